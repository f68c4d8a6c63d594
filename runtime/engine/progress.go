package engine

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
)

// Progress is how far a rule has got.
type Progress struct {
	Active bool // it runs with its ruleset
	Ran    bool
	Marks  []uint32 // by atom: the rows that it has seen. They may be missing unless it Ran.
	Resume *Resume
	empty  int // the atom whose table was last found empty
}

// Resume is what is left of a run of a rule that was interrupted. All of it is in
// terms of rows and variables, so it outlives changes to the graph and to the plan.
type Resume struct {
	join.Rest
	// Pending holds the frames that were matched and still await their actions.
	Pending []uint32
	// Applied holds frames of the marked boxes that are taken care of. Only a graph saved in format 1 brings any.
	Applied []uint32
}

func (p *Progress) clone() Progress {
	clone := *p
	if clone.Marks = slices.Clone(p.Marks); p.Resume != nil {
		clone.Resume = &Resume{p.Resume.Clone(), slices.Clone(p.Resume.Pending), slices.Clone(p.Resume.Applied)}
	}
	return clone
}

func (p *Progress) reset() {
	clear(p.Marks)
	p.Ran, p.Resume = false, nil
}

// hasWork reports whether a rule may have matches beyond the marks. A quiet rule
// costs a comparison per atom, and one that reads an empty table just one.
func (p *Progress) hasWork(tables []Table, q *Query, marks []uint32) bool {
	if len(q.Atoms) == 0 {
		return marks == nil
	}
	if tables[q.Atoms[p.empty].Table].Visible() == 0 {
		return false
	}
	fresh := marks == nil
	for i := range q.Atoms {
		visible := tables[q.Atoms[i].Table].Visible()
		if visible == 0 {
			p.empty = i
			return false
		}
		fresh = fresh || marks[i] < visible
	}
	return fresh
}

// finish records that a run has seen the rows up to ends.
func (p *Progress) finish(ends []uint32) {
	p.Ran, p.Resume, p.Marks = true, nil, append(p.Marks[:0], ends...)
}

// reader is an atom of a rule.
type reader struct {
	rule RuleID
	atom int
}

// renumberMarks moves the row numbers that rules hold to their place after a compaction.
func (db *DB) renumberMarks(id TableID, live *table.Ranks) {
	for _, reader := range db.runner.readersOf(id) {
		rule := &db.Rules[reader.rule]
		if len(rule.Marks) > 0 {
			rule.Marks[reader.atom] = live.Rank(rule.Marks[reader.atom])
		}
		if rule.Resume != nil {
			rule.Resume.Renumber(reader.atom, live)
		}
	}
	for _, mend := range db.AfterCompaction {
		mend(id, live)
	}
}

func (r *runner) readersOf(t TableID) []reader {
	if p := r.db.Program; r.readers == nil {
		r.readers = make([][]reader, len(p.Tables))
		for rule := range p.Rules {
			for i, atom := range p.Rules[rule].Query.Atoms {
				r.readers[atom.Table] = append(r.readers[atom.Table], reader{RuleID(rule), i})
			}
		}
	}
	return r.readers[t]
}
