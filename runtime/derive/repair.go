package derive

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/aside"
)

// repair is one round of deleting and deriving again.
//
// A row is a suspect if a match that gives it has used a lost row. It is cleared if another match
// gives it from rows that are older, so that no cycle of rows can vouch for itself. If not it is
// lost in turn. In the end the keys of the lost rows are derived again from whatever is left.
type repair struct {
	*stratum
	deriver *deriver
	matcher *aside.Matcher

	// It gives up past so many deleted rows or suspicions, or when the matcher has visited so many rows.
	deleted, mostDeleted   int
	suspects, mostSuspects int
	mostVisited            int64
}

// leastVisits is the work that is always worth spending.
const leastVisits = 1 << 15

// run reports false if it gave up or was stopped, which leaves the tables in no state to be relied on.
func (r *repair) run() bool {
	r.prepare(leastChange+r.size()/32, leastVisits+2*int64(r.size()))
	marks, _ := marksOf(r.db, r.Watch)
	marks = slices.Clone(marks)
	// While nothing that they came from is lost, rows that rest on replaced ones do no harm.
	verify := r.Tables[0].Method == Improved && (r.undermined || r.hasGrownInside(marks))
	if verify && r.Strict && r.isSettled() {
		marks[0] = r.watched[0].Len()
	}
	for _, rule := range r.Rules {
		// It will find again the matches that it had not got to, and no others.
		r.db.Rules[rule].Resume = nil
	}
	// A panic must not leave it looking sound.
	setMarks(r.db, r.Watch, marks, false)
	loaded := r.loadLog()
	r.dropLog()
	rows, ok := r.match(loaded, marks, verify)
	if !ok {
		return false
	}
	if verify {
		marks[0] = r.watched[0].Len()
	}
	for i, t := range r.watched[:len(r.Tables)] {
		if rows[i].n > 0 {
			r.db.Insert(t.ID, rows[i].words, rows[i].n)
		}
	}
	r.catchUp(marks)
	return true
}

// written is rows for [engine.DB.Insert].
type written struct {
	words []uint32
	n     int
}

// match deletes what has lost its support, and returns the rows to add to each table.
func (r *repair) match(loaded bool, marks []uint32, verify bool) ([]written, bool) {
	defer r.db.BeginMatching()()
	if !loaded || !r.trace(marks) || !r.cascade() {
		return nil, false
	}
	if verify {
		unverified := r.watched[0].Len() - marks[0]
		r.mostSuspects, r.mostVisited = r.mostSuspects+2*int(unverified), r.mostVisited+verifyVisits*int64(unverified)
		if r.suspectFrom(marks[0]); !r.cascade() {
			return nil, false
		}
	}
	return r.rederive()
}

// cascade deletes the suspects that cannot be cleared, and so on for the rows that those lead to.
func (r *repair) cascade() bool {
	for doomed := r.judge(); doomed != 0; doomed = r.judge() {
		// Each match is traced while all its other rows are still there.
		if doomed < 0 || r.deleted+doomed > r.mostDeleted || !r.trace(nil) {
			return false
		}
		r.deleteDoomed()
	}
	return true
}

// isSettled reports whether the rules have seen every row of the stratum's one table.
func (r *repair) isSettled() bool {
	for _, rule := range r.Rules {
		seen, ran := marksOf(r.db, rule)
		for i, atom := range r.db.Program.Rules[rule].Query.Atoms {
			if atom.Table == r.Tables[0].ID && (!ran || seen[i] < r.watched[0].Len() || r.db.Rules[rule].Resume != nil) {
				return false
			}
		}
	}
	return true
}

// verifyVisits is the work allowed for finding the support of a new row of an Improved table, which happens once.
const verifyVisits = 256

// sweep deletes the rows that have no match, from the one table of a stratum that is not recursive.
func (r *repair) sweep() bool {
	if r.watched[0].Size() == 0 {
		return true
	}
	r.prepare(math.MaxInt/8, math.MaxInt64/2)
	defer r.db.BeginMatching()()
	r.suspectFrom(0)
	doomed := r.judge()
	if doomed > 0 {
		r.deleteDoomed()
	}
	return doomed >= 0
}

func (r *repair) prepare(mostDeleted int, visits int64) {
	d := r.deriver
	if d.matcher == nil {
		// It has no threads, since how many rows they visit is not the same on every run.
		d.matcher = aside.New(r.db, nil, false)
	}
	if r.scratch == nil {
		r.scratch = newScratch(r.stratum, d.matcher)
	}
	r.scratch.clear()
	r.matcher, r.mostDeleted, r.mostSuspects, r.mostVisited = d.matcher, mostDeleted, 4*mostDeleted, d.matcher.Visited()+visits
}

// loadLog reports false if a key was lost with two outputs, which a table cannot hold.
func (r *repair) loadLog() bool {
	for atom, words := range r.log {
		t := r.scratch.lost[atom]
		for range r.lost[atom] {
			output := uint32(0)
			if t.HasOutput() {
				output = words[t.Keys]
			}
			if row, _ := t.Put(words, output); t.Output(row) != output {
				return false
			}
			if r.owns(atom) {
				r.scratch.wanted[atom].Put(words, 0)
			}
			words = words[t.Stride:]
		}
	}
	return true
}

// suspect adds the row with a key, if there is one, to the suspects.
func (r *repair) suspect(table int, key []uint32) {
	if t := r.watched[table]; t.Find(key) != engine.NoRow {
		r.scratch.suspects[table].Put(key, 0)
	}
}

// suspectFrom adds the later rows of the stratum's one table.
func (r *repair) suspectFrom(first uint32) {
	for t, row := r.watched[0], first; row < t.Len(); row++ {
		if !t.IsDead(row) {
			r.scratch.suspects[0].Put(t.Row(row), 0)
		}
	}
}

// judge makes the suspects that it cannot clear the only lost rows. It returns how many, or -1 to give up.
func (r *repair) judge() (doomed int) {
	for _, lost := range r.scratch.lost {
		lost.Clear()
	}
	for i, suspects := range r.scratch.suspects {
		if suspects.Len() == 0 {
			continue
		}
		if r.Tables[i].Method <= Improved && !r.clearSupported(i) {
			return -1
		}
		t := r.watched[i]
		for n := range suspects.Len() {
			if key := suspects.Row(n); !suspects.IsDead(n) {
				// It may have been traced from a row that went with it.
				if row := t.Find(key); row != engine.NoRow {
					r.scratch.lost[i].Put(key, t.Output(row))
					doomed++
				}
			}
		}
		suspects.Clear()
	}
	return doomed
}

func (r *repair) deleteDoomed() {
	for i, t := range r.watched[:len(r.Tables)] {
		for lost, n := r.scratch.lost[i], uint32(0); n < lost.Len(); n++ {
			r.delete(t, t.Find(lost.Row(n)))
			r.scratch.wanted[i].Put(lost.Row(n), 0)
		}
	}
}
