package ir

// SortKind tells base sorts, eq-sorts and the containers apart.
type SortKind uint8

// The kinds of sort.
const (
	Unit SortKind = iota
	Bool
	I64
	F64
	String
	BigInt
	BigRat
	Eq
	Vec
	Set
	MultiSet
	Map
	Pair
	Fn
)

// Sort is a type.
type Sort struct {
	Decl
	Kind     SortKind
	Args     []*Sort // of a container; for Fn, the inputs and then the output
	Relation *Table  // the relation whose private eq-sort this is, if any
	Leaders  *Table  // the :internal-uf table, if any
}

// IsContainer reports whether values of s are interned sequences.
func (s *Sort) IsContainer() bool { return s.Kind >= Vec }

// HoldsIDs reports whether a union can change a value of s or its contents.
func (s *Sort) HoldsIDs() bool {
	if s.Kind == Eq || s.Kind == Fn {
		return true
	}
	for _, arg := range s.Args {
		if arg.HoldsIDs() {
			return true
		}
	}
	return false
}
