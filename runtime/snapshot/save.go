package snapshot

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// Saver writes a body.
type Saver struct {
	output
	Err     error // of the first value that cannot be saved
	db      *engine.DB
	program *engine.Program
	values  *contents.Census
	tables  []*engine.Table // those with rows
	rules   []savedRule
	ranks   map[engine.TableID][]uint32 // of tables with dead rows: how many others precede each row
}

type savedRule struct {
	def   *engine.Rule
	state *engine.Progress
}

func appendBody(file []byte, db *engine.DB, done []uint64) ([]byte, error) {
	s := &Saver{output: output{file}, db: db, program: db.Program, values: contents.NewCensus(db), ranks: map[engine.TableID][]uint32{}}
	s.gather()
	var writeAnnex func()
	if annexed, ok := db.Witness.(Annexed); ok {
		writeAnnex = annexed.Annex(s, s.values.Mention)
	}
	s.writeSorts()
	s.writeSignatures()
	values := s.listValues()
	s.Count(len(values))
	for _, v := range values {
		s.writeValue(v)
	}
	for _, table := range s.tables {
		s.writeRows(table)
	}
	s.Count(len(s.rules))
	for _, rule := range s.rules {
		s.writeRule(rule)
	}
	s.Count(len(done))
	for _, key := range done {
		s.fixed(key)
	}
	s.Count(len(db.Unmerged))
	for _, late := range db.Unmerged {
		s.Count(slices.Index(s.tables, &db.Tables[late.Table]))
		s.Count(len(late.Rows))
		s.eachUnmerged(late, s.WriteCell)
	}
	if writeAnnex != nil {
		s.data = append(s.data, annexTag...)
		writeAnnex()
	}
	return s.data, s.Err
}

// gather finds the tables, rules and values to save.
func (s *Saver) gather() {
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
		rule := savedRule{&s.program.Rules[id], &s.db.Rules[id]}
		if rule.state.Ran || rule.state.Resume != nil {
			s.rules = append(s.rules, rule)
		}
		if resume := rule.state.Resume; resume != nil {
			s.eachInFrames(rule.def, resume.Applied, s.values.Mention)
			s.eachInFrames(rule.def, resume.Pending, s.values.Mention)
		}
	}
}

func (s *Saver) eachCell(table *engine.Table, visit func(engine.SortID, uint32)) {
	for r := range table.Len() {
		if table.State(r) != engine.Dead {
			for c, word := range table.Row(r) {
				visit(s.db.Def(table).Column(c), word)
			}
		}
	}
}

func (s *Saver) eachUnmerged(late engine.Unmerged, visit func(engine.SortID, uint32)) {
	for i, word := range late.Rows {
		sort := s.program.Tables[late.Table].Column(i % s.db.Tables[late.Table].Stride)
		visit(sort, s.db.Canonical(sort, word))
	}
}

// eachInFrames visits the values in matches of an interrupted rule.
func (s *Saver) eachInFrames(rule *engine.Rule, frames []uint32, visit func(engine.SortID, uint32)) {
	for i, word := range frames {
		sort := rule.Query.FrameSorts[i%len(rule.Query.FrameSorts)]
		visit(sort, s.db.Canonical(sort, word))
	}
}

func (s *Saver) writeSorts() {
	s.Count(len(s.program.Sorts))
	for _, sort := range s.program.Sorts {
		s.Text(sort.Name)
		s.Count(slices.Index(sortKinds(), sort.Kind))
		s.SortList(sort.Args)
	}
}

func (s *Saver) writeSignatures() {
	s.Count(len(s.tables))
	for _, table := range s.tables {
		s.Text(s.db.Def(table).Name)
		s.Count(slices.Index(tableKinds(), s.db.Def(table).Kind))
		s.SortList(s.db.Def(table).Inputs)
		s.Count(int(s.db.Def(table).Output))
		s.Flag(table.Stride > table.Keys)
	}
}

func (s *Saver) writeValue(v contents.Value) {
	s.Count(int(v.Sort))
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
		s.Text(values.String(v.Word))
	case engine.Eq:
	default:
		WriteRich(s, s.db, v)
	}
}

func (s *Saver) writeRows(table *engine.Table) {
	s.Count(table.Size())
	s.eachCell(table, s.WriteCell)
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
	s.Count(len(subsumed))
	for _, number := range subsumed {
		s.Count(number)
	}
}

func (s *Saver) writeRule(rule savedRule) {
	atoms, resume := rule.def.Query.Atoms, rule.state.Resume
	s.Text(rule.def.Name)
	s.Text(s.program.Rulesets[rule.def.Ruleset].Name)
	s.fixed(rule.def.Fingerprint)
	s.Flag(rule.state.Ran)
	s.writeMarks(atoms, rule.state.Marks)
	if s.Flag(resume != nil); resume == nil {
		return
	}
	s.writeMarks(atoms, resume.Ends)
	s.Count(resume.Variant)
	s.Count(len(resume.Boxes))
	for _, box := range resume.Boxes {
		s.Flag(box.Marked)
		s.Count(len(box.Cuts))
		for _, cut := range box.Cuts {
			s.Count(cut.Atom)
			s.Number(uint64(s.rank(atoms[cut.Atom].Table, cut.From)))
			s.Number(uint64(s.rank(atoms[cut.Atom].Table, cut.To)))
		}
	}
	s.SortList(rule.def.Query.FrameSorts)
	for _, frames := range [][]uint32{resume.Applied, resume.Pending} {
		s.Count(len(frames))
		s.eachInFrames(rule.def, frames, s.WriteCell)
	}
}

func (s *Saver) writeMarks(atoms []engine.Atom, marks []uint32) {
	s.Count(len(atoms))
	for i, mark := range slices.Concat(marks, make([]uint32, len(atoms)-len(marks))) {
		s.Number(uint64(s.rank(atoms[i].Table, mark)))
	}
}

// rank turns a row number into one of the file's, which has no dead rows.
func (s *Saver) rank(id engine.TableID, row uint32) uint32 {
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
