package engine

import (
	"errors"
	"slices"

	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
)

// ruleProgress is how far a rule has got.
type ruleProgress struct {
	active bool
	ran    bool
	empty  int      // the atom whose table was last found empty
	marks  []uint32 // by atom: the rows that it has seen
	resume *Resume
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

// RuleState is a rule's progress, for saving.
type RuleState struct {
	Ran    bool
	Marks  []uint32 // by atom: how many row numbers the rule has seen
	Resume *Resume
}

func (r *Resume) clone() *Resume {
	if r == nil {
		return nil
	}
	return &Resume{r.Clone(), slices.Clone(r.Pending), slices.Clone(r.Applied)}
}

func (p *ruleProgress) clone() ruleProgress {
	return ruleProgress{active: p.active, ran: p.ran, marks: slices.Clone(p.marks), resume: p.resume.clone()}
}

func (p *ruleProgress) reset() {
	clear(p.marks)
	p.ran, p.resume = false, nil
}

// hasWork reports whether a rule may have matches beyond the marks. A quiet rule
// costs a comparison per atom, and one that reads an empty table just one.
func (p *ruleProgress) hasWork(tables []Table, q *Query, marks []uint32) bool {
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
func (p *ruleProgress) finish(ends []uint32) {
	p.ran, p.resume, p.marks = true, nil, append(p.marks[:0], ends...)
}

// RuleState returns a copy of a rule's progress.
func (db *DB) RuleState(r RuleID) RuleState {
	p := &db.rules[r]
	marks := make([]uint32, len(db.Program.Rules[r].Query.Atoms))
	copy(marks, p.marks)
	return RuleState{Ran: p.ran, Marks: marks, Resume: p.resume.clone()}
}

// SetRuleState restores a rule's progress. The caller vouches for the words in frames.
func (db *DB) SetRuleState(r RuleID, state RuleState) error {
	q := &db.Program.Rules[r].Query
	ends := state.Marks
	if state.Resume != nil {
		ends = state.Resume.Ends
	}
	if len(state.Marks) != len(q.Atoms) || len(ends) != len(q.Atoms) {
		return errors.New("its marks do not fit the rule's atoms")
	}
	for i, atom := range q.Atoms {
		if state.Marks[i] > ends[i] || ends[i] > db.Tables[atom.Table].Len() {
			return errors.New("it has seen rows that do not exist")
		}
	}
	if state.Resume != nil && !state.Resume.fits(q, db.queries.ofRule(r)) {
		return errors.New("its interrupted run does not fit the rule")
	}
	p := &db.rules[r]
	p.ran, p.marks, p.resume = state.Ran, slices.Clone(state.Marks), state.Resume.clone()
	return nil
}

func (r *Resume) fits(q *Query, body *join.Body) bool {
	return !q.Never && r.Fits(body) && len(r.Applied)%len(q.Frame) == 0 && len(r.Pending)%len(q.Frame) == 0
}

// reader is an atom of a rule.
type reader struct {
	rule RuleID
	atom int
}

// renumberMarks moves the row numbers that rules and queries hold to their place after a compaction.
func (db *DB) renumberMarks(id TableID, live *table.Ranks) {
	for _, reader := range db.runner.readersOf(id) {
		rule := &db.rules[reader.rule]
		if len(rule.marks) > 0 {
			rule.marks[reader.atom] = live.Rank(rule.marks[reader.atom])
		}
		if rule.resume != nil {
			rule.resume.Renumber(reader.atom, live)
		}
	}
	if db.AfterCompaction != nil {
		db.AfterCompaction(id, live)
	}
	for query, marks := range db.refuted {
		for i, atom := range query.Atoms {
			if atom.Table == id {
				marks[i] = live.Rank(marks[i])
			}
		}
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
