package derive

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// restore makes a stratum sound, unless the run ends first. It reports whether that changed any row.
func (d *deriver) restore(s *stratum) (changed bool) {
	s.repairing = true
	defer func() { s.repairing = false }()
	r := repair{stratum: s, deriver: d}
	if !r.isPossible() || !r.run() {
		if d.isOver() {
			s.spoil()
		} else {
			r.startOver()
		}
	}
	// An iteration without rules is a commit whose errors are the run's.
	return d.db.Iterate(nil, nil) || r.deleted > 0
}

func (r *repair) isPossible() bool {
	if _, sound := marksOf(r.db, r.Watch); !sound && !r.damaged || r.Volatile {
		return false
	}
	// There is no telling which matches an interrupted rule has counted.
	return !slices.ContainsFunc(r.Heads, func(h Head) bool { return r.Tables[h.Table].Method == Counted && r.db.Rules[h.Rule].Resume != nil })
}

// startOver has the rules match everything again.
func (r *repair) startOver() {
	r.spoil()
	for _, rule := range r.Rules {
		setMarks(r.db, rule, nil, false)
	}
	if len(r.Feeds) == 0 {
		for _, t := range r.watched[:len(r.Tables)] {
			for row := range t.Len() {
				r.delete(t, row)
			}
		}
	} else if !r.sweep() { // a match that went and came back would be applied again
		return
	}
	r.catchUp(make([]uint32, len(r.watched)))
}

func (r *repair) delete(t *engine.Table, row uint32) {
	if !t.IsDead(row) {
		r.db.Kill(t, row)
		r.deleted++
	}
}

// emptyUnwritten reports whether those tables had any rows.
func (d *deriver) emptyUnwritten() (changed bool) {
	for _, id := range d.Unwritten {
		if d.db.Tables[id].Size() > 0 {
			d.db.Clear(id)
			d.db.Iterate(nil, nil)
			changed = true
		}
	}
	return changed
}
