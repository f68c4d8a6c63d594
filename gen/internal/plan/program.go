// Package plan decides everything about generated code that does not depend on
// the sizes of tables: how rows are stored, what in a query follows from its
// constants, which columns to probe by, which calls make one loop, and which matches
// are repeats. The emitter only prints what is decided here, and the runtime only
// puts the steps in order.
package plan

import (
	"math"

	"github.com/joingen/joingen/internal/ir"
)

// Program is the plan of a whole program.
type Program struct {
	// Program has more tables and rules than the source: see lower.
	*ir.Program
	Source *ir.Program
	Plans  []*Rule // by rule
	Upkeep *Upkeep // nil if no table is derived and no rule has to wait

	// The literals that are not their own word, in order of their words.
	Ints     []int64
	Floats   []uint64
	Strings  []string
	Numerals map[*ir.Sort][]string // of each Go integer sort

	words    []uint32 // by literal
	observed []bool   // by table: a relation whose ids matter
	deleted  []bool   // by table
	forms    map[formKey]*Form
	parts    map[*ir.Subquery]bool // that stand for a piece of another
	feeds    map[*ir.Rule]*ir.Rule // by each rule that lower added: the one whose matches it finds
}

// New plans a program.
func New(source *ir.Program) *Program {
	p := &Program{Program: source, observed: make([]bool, len(source.Tables)), deleted: make([]bool, len(source.Tables))}
	p.Source, p.forms, p.parts = source, map[formKey]*Form{}, map[*ir.Subquery]bool{}
	p.numberLiterals()
	p.survey()
	p.lower()
	for _, rule := range p.Rules {
		p.Plans = append(p.Plans, p.planRule(rule))
	}
	p.planUpkeep()
	return p
}

// firstLargeInt is the word of the first i64 that is not its own word.
const firstLargeInt = 1 << 31

func (p *Program) numberLiterals() {
	p.words, p.Numerals = make([]uint32, len(p.Literals)), map[*ir.Sort][]string{}
	for i, literal := range p.Literals {
		switch kind := literal.Sort.Kind; {
		case kind == ir.F64:
			p.words[i] = uint32(len(p.Floats))
			p.Floats = append(p.Floats, floatBits(literal.Float))
		case kind == ir.Go:
			p.words[i] = uint32(len(p.Numerals[literal.Sort]))
			p.Numerals[literal.Sort] = append(p.Numerals[literal.Sort], literal.Text)
		case kind == ir.String:
			p.words[i] = uint32(len(p.Strings))
			p.Strings = append(p.Strings, literal.Text)
		case literal.Int < 0 || literal.Int >= firstLargeInt:
			p.words[i] = firstLargeInt + uint32(len(p.Ints))
			p.Ints = append(p.Ints, literal.Int)
		default:
			p.words[i] = uint32(literal.Int)
		}
	}
}

// floatBits spells NaN the same on every machine.
func floatBits(f float64) uint64 {
	if math.IsNaN(f) {
		return 0x7ff8 << 48
	}
	return math.Float64bits(f)
}

// Word returns a literal's stored form.
func (p *Program) Word(literal *ir.Literal) uint32 {
	if literal == nil || literal.Sort.Kind == ir.Unit {
		return 0 // also an input, and the constant that fills an empty frame, which the program need not contain
	}
	return p.words[literal.Index]
}

// HasOutput reports whether a table's rows store an output. A relation's do
// only if the program uses the id of one.
func (p *Program) HasOutput(t *ir.Table) bool { return t.Kind != ir.Relation || p.observed[t.Index] }

// Deleted reports whether an action may delete from a table.
func (p *Program) Deleted(t *ir.Table) bool { return p.deleted[t.Index] }
