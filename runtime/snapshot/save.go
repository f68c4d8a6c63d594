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
	rules   []int           // those that have run
	ranks   map[engine.TableID]*engine.Ranks
}

func appendBody(file []byte, db *engine.DB, done []uint64) ([]byte, error) {
	s := &Saver{output: output{file}, db: db, program: db.Program, values: contents.NewCensus(db), ranks: map[engine.TableID]*engine.Ranks{}}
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
	for _, id := range s.rules {
		s.writeRule(&s.program.Rules[id], &db.Rules[id])
	}
	s.Count(len(done))
	for _, key := range done {
		s.fixed(key)
	}
	s.Count(len(db.Unmerged))
	for _, late := range db.Unmerged {
		s.Count(slices.Index(s.tables, &db.Tables[late.Table]))
		s.Count(len(late.Rows))
		contents.Tuples(contents.Columns(db, late.Table), late.Rows, s.writeWord)
	}
	if writeAnnex != nil {
		s.data = append(s.data, annexTag...)
		writeAnnex()
	}
	return s.data, s.Err
}

// gather finds the tables and rules to save.
func (s *Saver) gather() {
	cells := 0
	for id := range s.db.Tables {
		table := &s.db.Tables[id]
		if table.Size() > 0 || slices.ContainsFunc(s.db.Unmerged, func(late engine.Unmerged) bool { return late.Table == table.ID }) {
			s.tables, cells = append(s.tables, table), cells+table.Size()*table.Stride
		}
	}
	const usualCellBytes = 3
	s.data = slices.Grow(s.data, usualCellBytes*cells)
	for id, state := range s.db.Rules {
		if state.Ran || state.Resume != nil {
			s.rules = append(s.rules, id)
		}
	}
}

// writeWord is the Visitor that writes a cell.
func (s *Saver) writeWord(sort engine.SortID, word uint32) uint32 {
	s.WriteCell(sort, s.db.Canonical(sort, word))
	return word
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
		s.fixed(math.Float64bits(values.Float(v.Word))) // package base keeps one NaN, whatever the CPU made
	case engine.String:
		s.Text(values.String(v.Word))
	case engine.Eq:
	default:
		WriteRich(s, s.db, v)
	}
}

func (s *Saver) writeRows(table *engine.Table) {
	s.Count(table.Size())
	var subsumed []int
	columns := contents.Columns(s.db, table.ID)
	for r := range table.Len() {
		if table.State(r) == engine.Subsumed {
			subsumed = append(subsumed, int(s.rank(table.ID, r)))
		}
		if !table.IsDead(r) {
			contents.Tuples(columns, table.Row(r), s.writeWord)
		}
	}
	s.Count(len(subsumed))
	for _, number := range subsumed {
		s.Count(number)
	}
}

func (s *Saver) writeRule(rule *engine.Rule, state *engine.Progress) {
	atoms, resume := rule.Query.Atoms, state.Resume
	s.Text(rule.Name)
	s.Text(s.program.Rulesets[rule.Ruleset].Name)
	s.fixed(rule.Fingerprint)
	s.Flag(state.Ran)
	s.writeMarks(atoms, state.Marks)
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
	s.SortList(rule.Query.FrameSorts)
	for _, frames := range [][]uint32{resume.Applied, resume.Pending} {
		s.Count(len(frames))
		contents.Tuples(rule.Query.FrameSorts, frames, s.writeWord)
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
	if s.ranks[id] == nil {
		s.ranks[id] = new(engine.Ranks)
		s.db.Tables[id].Live(s.ranks[id], 0, nil)
	}
	return s.ranks[id].Rank(row)
}
