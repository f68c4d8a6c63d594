package derive

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// stratum is the state of a Stratum in one graph. It is in one of three conditions:
//
//   - Sound: its Watch has run. The marks say how many rows of each input its rules may have
//     seen, and for an Improved table how many are known to have older rows as support.
//   - Damaged: the Watch counts as not run, and the log has every row that was lost since.
//   - Stale: the Watch counts as not run, and there is no log. The tables must start over.
//
// So a copy of the graph, which lacks the log, is stale where this one is damaged.
type stratum struct {
	*Stratum
	db      *engine.DB
	watched []*engine.Table
	inside  []int // the atoms of the Watch whose tables are in Looks

	damaged bool
	// undermined means that more is lost than rows of its own which better ones replaced.
	undermined bool
	log        [][]uint32 // by atom of the Watch: whole rows
	lost       []int      // how many, since a row may have no words
	room       int        // for how many more

	repairing bool
	scratch   *scratch
}

func (s *stratum) init(plan *Stratum, db *engine.DB) {
	if s.Stratum, s.db = plan, db; len(s.Tables) == 0 {
		return
	}
	for i, atom := range db.Program.Rules[s.Watch].Query.Atoms {
		if s.watched = append(s.watched, &db.Tables[atom.Table]); slices.Contains(s.Looks, atom.Table) || s.Volatile && !s.owns(i) {
			s.inside = append(s.inside, i)
		}
	}
	s.log, s.lost = make([][]uint32, len(s.watched)), make([]int, len(s.watched))
}

// owns reports whether an atom of the Watch is one of the stratum's tables.
func (s *stratum) owns(atom int) bool { return atom < len(s.Tables) }

// size returns the rows in the tables and their inputs, which the cost of starting over follows.
func (s *stratum) size() (rows int) {
	for _, t := range s.watched {
		rows += t.Size()
	}
	return rows
}

// leastChange is the number of rows that are always worth repairing.
const leastChange = 256

func (s *stratum) noteLoss(atom int, row uint32, inRebuild bool) {
	marks, sound := marksOf(s.db, s.Watch)
	if !sound && !s.damaged || row >= marks[atom] && (!inRebuild || !s.owns(atom)) {
		return
	}
	if sound {
		setMarks(s.db, s.Watch, marks, false)
		s.damaged, s.room = true, leastChange+s.size()/8
	}
	// Writes that a limit has left unmerged may come from the row.
	if s.room--; s.room < 0 || len(s.db.Unmerged) > 0 {
		s.dropLog()
		return
	}
	s.undermined = s.undermined || inRebuild || !s.owns(atom)
	s.log[atom] = append(s.log[atom], s.watched[atom].Row(row)...)
	s.lost[atom]++
}

func (s *stratum) dropLog() {
	if s.damaged {
		s.damaged, s.undermined = false, false
		clear(s.log)
		clear(s.lost)
	}
}

// spoil makes the stratum stale.
func (s *stratum) spoil() {
	if s.dropLog(); len(s.Tables) > 0 {
		setMarks(s.db, s.Watch, nil, false)
	}
}

// hasGrownInside reports whether a table in which new rows can undo a match has any.
func (s *stratum) hasGrownInside(marks []uint32) bool {
	return len(s.inside) > 0 && slices.ContainsFunc(s.inside, func(atom int) bool { return s.watched[atom].Visible() > marks[atom] })
}

// needsRepair reports whether the tables may hold too much, or lack what their rules will not find by themselves.
func (s *stratum) needsRepair() bool {
	if len(s.Tables) == 0 {
		return false
	}
	marks, sound := marksOf(s.db, s.Watch)
	return !sound || s.hasGrownInside(marks)
}

// catchUp makes the stratum sound, with the marks that are given for its own tables.
func (s *stratum) catchUp(marks []uint32) {
	s.dropLog()
	s.seeInputs(marks)
	setMarks(s.db, s.Watch, marks, true)
}

func (s *stratum) seeInputs(marks []uint32) {
	for atom := len(s.Tables); atom < len(s.watched); atom++ {
		marks[atom] = s.watched[atom].Visible()
	}
}

// marksOf returns a rule's own marks, and whether they count.
func marksOf(db *engine.DB, rule engine.RuleID) (marks []uint32, ran bool) {
	return db.Rules[rule].Marks, db.Rules[rule].Ran
}

// setMarks replaces a rule's progress, and drops what an interruption has left of it.
func setMarks(db *engine.DB, rule engine.RuleID, marks []uint32, ran bool) {
	p := &db.Rules[rule]
	p.Marks, p.Ran, p.Resume = marks, ran, nil
}
