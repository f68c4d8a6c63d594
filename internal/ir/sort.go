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
	Go // a Go type. The sorts of this kind stand among those that the program declares.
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
	Go       *GoType
	Slot     int // its place among the sorts of kind Go
}

// IsGoInteger reports whether s is a Go integer type other than int64.
func (s *Sort) IsGoInteger() bool { return s.Kind == Go && s.Go.Bits > 0 }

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
