// Package container interns Vec, Set, MultiSet, Map, Pair and function values
// by content, in a sequence table for each sort, and keeps them canonical.
package container

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/seq"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// Kind says how a container's contents are laid out.
type Kind uint8

// The kinds of container, each with its normal form.
const (
	None     Kind = iota
	Vec           // the elements
	Set           // the elements, ascending
	MultiSet      // element, count's low word, count's high word; ascending by element
	Map           // key, value; ascending by key
	Pair          // first, second
	Fn            // the target's index, then the captured arguments
)

// Sort describes a container sort.
type Sort struct {
	Kind Kind
	IDs  [2]bool // whether the element (key, first) and the value (second) are ids
}

func (s Sort) holdsIDs() bool { return s.Kind == Fn || s.IDs[0] || s.IDs[1] }

// Store holds one graph's containers. A container that may hold ids is itself
// named by an id; any other by its number within its sort.
type Store struct {
	sorts    []Sort
	captured [][]bool
	ids      *unionfind.Forest
	frozen   bool

	tables  []*table // by sort; nil until first used
	used    []*table // those that are not nil
	withIDs []*table // those that hold ids and are not empty

	rowOf     []uint32 // by id: its row in its sort's table, or lost
	mentioned bitset   // has every id that some container holds

	weight int64
	trial  trial

	// Scratch space.
	batch, dirty []uint32
	isDirty      bitset
}

// lost marks in rowOf an id that has lost a union.
const lost = ^uint32(0)

// table is the containers of one sort. If they hold ids, a row's tail is its own id.
type table struct {
	rows  *seq.Table
	sort  int32
	form  *form  // nil if the sort holds no ids
	tried uint32 // how many of the last rows Undo will take back
}

// NewStore returns an empty store. Sorts has an entry for every sort of the
// program, and captured says for each function target which captures are ids.
func NewStore(sorts []Sort, captured [][]bool, ids *unionfind.Forest) *Store {
	return &Store{sorts: sorts, captured: captured, ids: ids}
}

// Freeze says whether Intern, Contents and Normalize must be safe for concurrent
// use. While they must, interning a new container panics with base.Miss.
func (s *Store) Freeze(frozen bool) { s.frozen = frozen }

// Intern returns the container with the given contents, which must be in normal
// form. Each id in them is canonical, or has been displaced since the last Rebuild.
func (s *Store) Intern(sort int32, words []uint32) uint32 {
	if s.frozen {
		handle, ok := s.Find(sort, words)
		if !ok {
			panic(base.Miss{})
		}
		return handle
	}
	t := s.tableOf(sort)
	row, added := t.rows.Intern(words)
	if added {
		s.note(t, words)
	}
	if t.form == nil {
		return row
	}
	if added {
		s.adopt(t, row, s.ids.Fresh(1))
	}
	return t.rows.Tail(row)[0]
}

func (s *Store) tableOf(sort int32) *table {
	if s.tables == nil || s.tables[sort] == nil {
		t, config := s.addTable(sort)
		t.rows = seq.New(config)
	}
	return s.tables[sort]
}

// Find returns the container with the given contents, which must be in normal form, if there is one.
func (s *Store) Find(sort int32, words []uint32) (uint32, bool) {
	if s.tables != nil && s.tables[sort] != nil {
		t := s.tables[sort]
		if row, ok := t.rows.Find(words); ok {
			if t.form == nil {
				return row, true
			}
			return t.rows.Tail(row)[0], true
		}
	}
	return 0, false
}

// addTable registers a table for sort. The caller makes its rows from the Config.
func (s *Store) addTable(sort int32) (*table, seq.Config) {
	if s.tables == nil {
		s.tables = make([]*table, len(s.sorts))
	}
	t := &table{sort: sort}
	s.tables[sort], s.used = t, append(s.used, t)
	if !s.sorts[sort].holdsIDs() {
		return t, seq.Config{}
	}
	t.form = newForm(s.sorts[sort], s.captured, s.ids)
	return t, seq.Config{Tail: 1, Merge: s.unite, IDs: t.form.appendIDs}
}

// adopt gives a new row its id, and notes the ids that it holds.
func (s *Store) adopt(t *table, row, id uint32) {
	if row == 0 && !slices.Contains(s.withIDs, t) {
		s.withIDs = append(s.withIDs, t)
	}
	t.rows.Tail(row)[0] = id
	s.rowOf = arena.Reserve(s.rowOf, int(id)+1-len(s.rowOf))[:id+1]
	s.rowOf[id] = row
	s.batch = t.form.appendIDs(s.batch[:0], t.rows.Row(row))
	for _, held := range s.batch {
		s.mentioned.add(held)
	}
}

// Contents returns a container's words, which must not be modified. They stay
// valid until the next Rebuild or Reset.
func (s *Store) Contents(sort int32, handle uint32) []uint32 {
	t := s.tables[sort]
	if t.form == nil {
		return t.rows.Row(handle)
	}
	row := s.rowOf[handle]
	if row == lost {
		row = s.rowOf[s.ids.Peek(handle)]
	}
	return t.rows.Key(row)
}

// Normalize brings words to normal form in place. A repeated Map key keeps its last value.
func (s *Store) Normalize(sort int32, words []uint32) []uint32 {
	return normalize(s.sorts[sort].Kind, words)
}

// Reset forgets every container and keeps the memory.
func (s *Store) Reset() {
	for _, t := range s.used {
		t.rows.Reset()
		t.tried = 0
	}
	s.weight, s.trial.open = 0, false
	s.withIDs, s.rowOf, s.mentioned, s.isDirty = s.withIDs[:0], s.rowOf[:0], s.mentioned[:0], s.isDirty[:0]
}

// Clone returns an independent copy that works with ids, a copy of this store's union-find.
func (s *Store) Clone(ids *unionfind.Forest) base.Containers {
	clone := NewStore(s.sorts, s.captured, ids)
	clone.rowOf, clone.mentioned, clone.weight = arena.Clone(s.rowOf), arena.Clone(s.mentioned), s.weight
	for _, t := range s.used {
		copied, config := clone.addTable(t.sort)
		copied.rows = t.rows.Clone(config)
	}
	for _, t := range s.withIDs {
		clone.withIDs = append(clone.withIDs, clone.tables[t.sort])
	}
	return clone
}

// Bytes returns the memory in use.
func (s *Store) Bytes() int64 {
	bytes := 4*int64(len(s.rowOf)) + 8*int64(len(s.mentioned)+len(s.isDirty))
	for _, t := range s.used {
		bytes += t.rows.Bytes()
	}
	return bytes
}

// bitset is a set of ids that grows on demand.
type bitset []uint64

func (b bitset) has(id uint32) bool { return int(id/64) < len(b) && b[id/64]>>(id%64)&1 != 0 }

func (b bitset) remove(id uint32) { b[id/64] &^= 1 << (id % 64) }

func (b *bitset) add(id uint32) {
	for int(id/64) >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[id/64] |= 1 << (id % 64)
}
