package engine

import (
	"errors"
	"slices"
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
	Ends []uint32 // by atom: the rows that the run was to see
	// The variants before Variant are done, and of Variant the rows of atom Start
	// before From. Start is -1 if all atoms are ground.
	Variant, Start int
	// Of the matches from the rows between From and To, the Count frames in Applied are taken care of.
	From, To uint32
	Applied  []uint32
	Count    int
	// Pending holds the frames that were matched and still await their actions.
	Pending []uint32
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
	clone := *r
	clone.Ends, clone.Applied, clone.Pending = slices.Clone(r.Ends), slices.Clone(r.Applied), slices.Clone(r.Pending)
	return &clone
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
	if tables[q.Atoms[p.empty].Table].visible == 0 {
		return false
	}
	fresh := marks == nil
	for i := range q.Atoms {
		visible := tables[q.Atoms[i].Table].visible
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
	if state.Resume != nil && !state.Resume.fits(db.shapeOf(r)) {
		return errors.New("its interrupted run does not fit the rule")
	}
	p := &db.rules[r]
	p.ran, p.marks, p.resume = state.Ran, slices.Clone(state.Marks), state.Resume.clone()
	return nil
}

func (r *Resume) fits(s *shape) bool {
	width := len(s.query.Frame)
	return !s.query.Never && r.Variant >= 0 && r.Start >= -1 && r.Start < len(s.atoms) &&
		(r.Start < 0 || !s.atoms[r.Start].ground) && r.From <= r.To &&
		len(r.Applied)%width == 0 && len(r.Applied)/width == r.Count && len(r.Pending)%width == 0
}

func (db *DB) shapeOf(r RuleID) *shape {
	if db.shapes[r] == nil {
		db.shapes[r] = db.newShape(&db.Program.Rules[r].Query)
	}
	return db.shapes[r]
}
