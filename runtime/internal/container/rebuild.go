package container

import "github.com/joingen/joingen/runtime/internal/par"

// Rebuild makes all contents canonical, given that the ids in the union-find's
// Displaced list are the only ones to have lost a union since the last call.
// Containers that become equal are united, which adds to that list.
//
// It returns the canonical ids whose contents changed at any depth. The slice is
// valid until the next call.
func (s *Store) Rebuild(pool *par.Pool) (dirty []uint32) {
	if len(s.withIDs) == 0 {
		return nil
	}
	s.dirty = s.dirty[:0]
	for seen := 0; seen < len(s.ids.Displaced); {
		s.batch, seen = s.appendMentioned(s.batch[:0], s.ids.Displaced[seen:]), len(s.ids.Displaced)
		if len(s.batch) == 0 {
			break
		}
		for _, id := range s.batch {
			s.mentioned.add(s.ids.Find(id))
		}
		for _, t := range s.withIDs {
			s.rebuildTable(pool, t)
		}
	}
	s.spreadDirt(pool)
	return s.dirty
}

// appendMentioned appends those of ids that a container may hold.
func (s *Store) appendMentioned(dst, ids []uint32) []uint32 {
	for _, id := range ids {
		if s.mentioned.has(id) {
			dst = append(dst, id)
		}
	}
	return dst
}

// rebuildTable rewrites the rows of t that hold an id of s.batch.
func (s *Store) rebuildTable(pool *par.Pool, t *table) {
	first, generation := t.rows.Len(), t.rows.Generation()
	stale := t.rows.Rebuild(pool, s.batch, t.form)
	if len(stale) == 0 {
		return
	}
	for _, row := range stale {
		s.markDirty(t.rows.Tail(row)[0])
	}
	t.rows.Merge(pool)
	if t.rows.Generation() != generation {
		first = 0
	}
	for row := first; row < t.rows.Len(); row++ {
		if t.rows.Live(row) {
			s.rowOf[t.rows.Tail(row)[0]] = row
		}
	}
}

// unite is the merge hook: of two containers with equal contents, the leader's row stays.
func (s *Store) unite(stored, staged []uint32) bool {
	leader := s.ids.Union(stored[0], staged[0])
	s.rowOf[stored[0]^staged[0]^leader] = lost
	return leader == staged[0]
}

func (s *Store) markDirty(id uint32) {
	if !s.isDirty.has(id) {
		s.isDirty.add(id)
		s.dirty = append(s.dirty, id)
	}
}

// spreadDirt drops from s.dirty the ids that lost a union, whose mentions are
// rewritten anyway, and adds the containers around the rest.
func (s *Store) spreadDirt(pool *par.Pool) {
	changed := s.dirty
	s.dirty = s.dirty[:0]
	for _, id := range changed {
		if s.rowOf[id] == lost {
			s.isDirty.remove(id)
		} else {
			s.dirty = append(s.dirty, id)
		}
	}
	for seen := 0; seen < len(s.dirty); {
		s.batch, seen = s.appendMentioned(s.batch[:0], s.dirty[seen:]), len(s.dirty)
		if len(s.batch) == 0 {
			break
		}
		for _, t := range s.withIDs {
			for _, row := range t.rows.Mentioning(pool, s.batch) {
				s.markDirty(t.rows.Tail(row)[0])
			}
		}
	}
	for _, id := range s.dirty {
		s.isDirty.remove(id)
	}
}
