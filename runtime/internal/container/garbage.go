package container

import (
	"github.com/joingen/joingen/runtime/internal/base"
)

// Weight returns about how many bytes the containers have taken. Unlike Bytes, it is the same at every thread count.
func (s *Store) Weight() int64 { return s.weight }

func weightOf(words []uint32) int64 { return base.EntryWeight + 4*int64(len(words)) }

// Functions visits the function values whose ids are under a bound.
func (s *Store) Functions(below uint32, visit func(sort int32, id uint32)) {
	for _, t := range s.withIDs {
		for row := uint32(0); t.form.kind == Fn && row < t.rows.Len(); row++ {
			if id := t.rows.Tail(row)[0]; t.rows.Live(row) && id < below {
				visit(t.sort, id)
			}
		}
	}
}

// Drop forgets every container, and lets go of the memory. What Contents has returned stays valid.
func (s *Store) Drop() { *s = *NewStore(s.sorts, s.captured, s.ids) }

// Restore adds a container after Drop. It takes the given id, which is above all before it,
// if its sort has ids, and otherwise the next number.
func (s *Store) Restore(sort int32, words []uint32, id uint32) {
	t := s.tableOf(sort)
	row, _ := t.rows.Intern(words)
	if s.weight += weightOf(words); t.form != nil {
		s.adopt(t, row, id)
	}
}

// trial is what Undo takes back.
type trial struct {
	open   bool
	tables []*table // that have new rows
	ids    int
	weight int64
}

// Try starts a time in which nothing changes but by Intern.
func (s *Store) Try() { s.trial = trial{true, s.trial.tables[:0], s.ids.Len(), s.weight} }

// Tried reports whether a container is new since Try.
func (s *Store) Tried(sort int32, handle uint32) bool {
	t := s.tables[sort]
	if t.form != nil {
		return int(handle) >= s.trial.ids
	}
	return handle >= t.rows.Len()-t.tried
}

// Undo forgets the containers that are new since Try, and their ids.
func (s *Store) Undo() {
	for _, t := range s.trial.tables {
		t.rows.Truncate(t.rows.Len() - t.tried)
		t.tried = 0
	}
	s.ids.Truncate(s.trial.ids)
	s.rowOf = s.rowOf[:min(len(s.rowOf), s.trial.ids)]
	s.weight, s.trial.open = s.trial.weight, false
}

// note counts a new row.
func (s *Store) note(t *table, words []uint32) {
	if s.weight += weightOf(words); s.trial.open {
		if t.tried++; t.tried == 1 {
			s.trial.tables = append(s.trial.tables, t)
		}
	}
}
