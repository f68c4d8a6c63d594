package snapshot

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

type saver struct {
	output
	db      *engine.DB
	program *engine.Program
	values  *contents.Census
	tables  []*engine.Table // those with rows
	rules   []savedRule
	ranks   map[engine.TableID][]uint32 // of tables with dead rows: how many others precede each row
}

type savedRule struct {
	def   *engine.Rule
	state engine.RuleState
}

func appendBody(file []byte, db *engine.DB, done []uint64) []byte {
	s := &saver{output: output{file}, db: db, program: db.Program, values: contents.NewCensus(db), ranks: map[engine.TableID][]uint32{}}
	s.gather()
	s.writeSorts()
	s.writeSignatures()
	values := s.listValues()
	s.count(len(values))
	for _, v := range values {
		s.writeValue(v)
	}
	for _, table := range s.tables {
		s.writeRows(table)
	}
	s.count(len(s.rules))
	for _, rule := range s.rules {
		s.writeRule(rule)
	}
	s.count(len(done))
	for _, key := range done {
		s.fixed(key)
	}
	s.count(len(db.Unmerged))
	for _, late := range db.Unmerged {
		s.count(slices.Index(s.tables, &db.Tables[late.Table]))
		s.count(len(late.Rows))
		s.eachUnmerged(late, s.writeCell)
	}
	return s.data
}

// gather finds the tables, rules and values to save.
func (s *saver) gather() {
	cells, unmerged := 0, map[engine.TableID]bool{}
	for _, late := range s.db.Unmerged {
		unmerged[late.Table] = true
		s.eachUnmerged(late, s.values.Mention)
	}
	for id := range s.db.Tables {
		if table := &s.db.Tables[id]; table.Size() > 0 || unmerged[table.ID] {
			s.tables = append(s.tables, table)
			cells += table.Size() * table.Stride
			s.eachCell(table, s.values.Mention)
		}
	}
	const usualCellBytes = 3
	s.data = slices.Grow(s.data, usualCellBytes*cells)
	for id := range s.program.Rules {
		rule := savedRule{&s.program.Rules[id], s.db.RuleState(engine.RuleID(id))}
		if rule.state.Ran || rule.state.Resume != nil {
			s.rules = append(s.rules, rule)
		}
		if resume := rule.state.Resume; resume != nil {
			s.eachInFrames(rule.def, resume.Applied, s.values.Mention)
			s.eachInFrames(rule.def, resume.Pending, s.values.Mention)
		}
	}
}

func (s *saver) eachCell(table *engine.Table, visit func(engine.SortID, uint32)) {
	for r := range table.Len() {
		if table.State(r) != engine.Dead {
			for c, word := range table.Row(r) {
				visit(s.db.Def(table).Column(c), word)
			}
		}
	}
}

func (s *saver) eachUnmerged(late engine.Unmerged, visit func(engine.SortID, uint32)) {
	for i, word := range late.Rows {
		sort := s.program.Tables[late.Table].Column(i % s.db.Tables[late.Table].Stride)
		visit(sort, s.db.Canonical(sort, word))
	}
}

// eachInFrames visits the values in matches of an interrupted rule.
func (s *saver) eachInFrames(rule *engine.Rule, frames []uint32, visit func(engine.SortID, uint32)) {
	for i, word := range frames {
		sort := rule.Query.FrameSorts[i%len(rule.Query.FrameSorts)]
		visit(sort, s.db.Canonical(sort, word))
	}
}

func (s *saver) writeSorts() {
	s.count(len(s.program.Sorts))
	for _, sort := range s.program.Sorts {
		s.text(sort.Name)
		s.count(slices.Index(sortKinds(), sort.Kind))
		s.sortList(sort.Args)
	}
}

func (s *saver) writeSignatures() {
	s.count(len(s.tables))
	for _, table := range s.tables {
		s.text(s.db.Def(table).Name)
		s.count(slices.Index(tableKinds(), s.db.Def(table).Kind))
		s.sortList(s.db.Def(table).Inputs)
		s.count(int(s.db.Def(table).Output))
		s.flag(table.Stride > table.Keys)
	}
}

func (s *saver) writeValue(v contents.Value) {
	s.count(int(v.Sort))
	switch values := s.db.Values; s.program.Sorts[v.Sort].Kind {
	case engine.I64:
		s.fixed(uint64(values.Int(v.Word)))
	case engine.F64:
		f := values.Float(v.Word)
		if math.IsNaN(f) {
			f = math.NaN() // CPUs differ in the NaNs that they make
		}
		s.fixed(math.Float64bits(f))
	case engine.String:
		s.text(values.String(v.Word))
	case engine.BigInt:
		s.bigInt(values.BigInt(v.Word))
	case engine.BigRat:
		s.bigInt(values.BigRat(v.Word).Num())
		s.bigInt(values.BigRat(v.Word).Denom())
	case engine.Eq:
	default:
		s.writeContainer(v)
	}
}

func (s *saver) writeContainer(v contents.Value) {
	elements, kind := contents.Of(s.db, v.Sort, v.Word), s.program.Sorts[v.Sort].Kind
	if kind == engine.Fn {
		s.text(elements.Target().Name)
		s.sortList(elements.Target().Captured)
	}
	s.count(elements.Len())
	for i := range elements.Len() {
		s.writeCell(elements.At(i))
		if kind == engine.MultiSet {
			s.number(elements.Count(i))
		}
	}
}

func (s *saver) writeRows(table *engine.Table) {
	s.count(table.Size())
	s.eachCell(table, s.writeCell)
	var subsumed []int
	number := 0
	for r := range table.Len() {
		switch table.State(r) {
		case engine.Dead:
			continue
		case engine.Subsumed:
			subsumed = append(subsumed, number)
		}
		number++
	}
	s.count(len(subsumed))
	for _, number := range subsumed {
		s.count(number)
	}
}

func (s *saver) writeRule(rule savedRule) {
	atoms, resume := rule.def.Query.Atoms, rule.state.Resume
	s.text(rule.def.Name)
	s.text(s.program.Rulesets[rule.def.Ruleset].Name)
	s.fixed(rule.def.Fingerprint)
	s.flag(rule.state.Ran)
	s.writeMarks(atoms, rule.state.Marks)
	if s.flag(resume != nil); resume == nil {
		return
	}
	s.writeMarks(atoms, resume.Ends)
	s.count(resume.Variant)
	s.count(len(resume.Boxes))
	for _, box := range resume.Boxes {
		s.flag(box.Marked)
		s.count(len(box.Cuts))
		for _, cut := range box.Cuts {
			s.count(cut.Atom)
			s.number(uint64(s.rank(atoms[cut.Atom].Table, cut.From)))
			s.number(uint64(s.rank(atoms[cut.Atom].Table, cut.To)))
		}
	}
	s.sortList(rule.def.Query.FrameSorts)
	for _, frames := range [][]uint32{resume.Applied, resume.Pending} {
		s.count(len(frames))
		s.eachInFrames(rule.def, frames, s.writeCell)
	}
}

func (s *saver) writeMarks(atoms []engine.Atom, marks []uint32) {
	s.count(len(marks))
	for i, mark := range marks {
		s.number(uint64(s.rank(atoms[i].Table, mark)))
	}
}

// rank turns a row number into one of the file's, which has no dead rows.
func (s *saver) rank(id engine.TableID, row uint32) uint32 {
	table := &s.db.Tables[id]
	if int(table.Len()) == table.Size() {
		return row
	}
	if s.ranks[id] == nil {
		ranks := make([]uint32, table.Len()+1)
		for r := range table.Len() {
			if ranks[r+1] = ranks[r]; table.State(r) != engine.Dead {
				ranks[r+1]++
			}
		}
		s.ranks[id] = ranks
	}
	return s.ranks[id][row]
}
