package cheapest

import "github.com/joingen/joingen/runtime/engine"

const (
	// alwaysList is the cost of listing below which that is never worth avoiding.
	alwaysList = 512
	// rowsPerLookup is how many rows can be listed in the time of one lookup.
	rowsPerLookup = 4
	// idsPerRow is how many ids' lists can be emptied in the time that it takes to list a row.
	idsPerRow = 64
)

// rowIndex finds the usable rows of a class, by constructor and then in row order.
//
// It has two ways. Listing all rows of a sort by class is the faster for a large
// term, but must be done again after any change to the graph. Looking a class up
// in each constructor's index costs more to begin with, but the engine keeps those
// indexes up to date. So a sort that has changed little since the last search is
// looked up, until that has cost a quarter of what listing it would.
type rowIndex struct {
	db      *engine.DB
	sorts   []sortRows
	version uint64   // of the graph
	epoch   uint64   // counts the times that everything was forgotten
	listing bool     // still set on entry if a listing was stopped
	first   []uint32 // by id of a listed sort: an entry, or 0 for none
	entries []rowEntry
	visited int // rows and lookups, for tests
}

type sortRows struct {
	constructors []engine.TableID // those that extraction may use
	epoch        uint64
	listed       bool
	rows         int // when last asked for
	allowance    int // what lookups may still cost, in rows
}

type rowEntry struct {
	table     engine.TableID
	row, next uint32
}

func newRowIndex(db *engine.DB) *rowIndex {
	x := &rowIndex{db: db, sorts: make([]sortRows, len(db.Program.Sorts))}
	for id := range db.Program.Tables {
		if def := &db.Program.Tables[id]; def.Kind != engine.Function && !def.Unextractable && !def.Hidden && !def.Global {
			x.sorts[def.Output].constructors = append(x.sorts[def.Output].constructors, engine.TableID(id))
		}
	}
	return x
}

// refresh forgets lists that are out of date or half made.
func (x *rowIndex) refresh() {
	if version := x.db.Version(); version != x.version || x.listing || x.epoch == 0 {
		x.version, x.listing = version, false
		x.epoch++
		x.first, x.entries = x.first[:0], append(x.entries[:0], rowEntry{})
	}
}

// firstOf returns the first entry of a class.
func (x *rowIndex) firstOf(w *watch, sort engine.SortID, class uint32) uint32 {
	if x.listing { // a cost function used another extractor, which was stopped
		x.refresh()
	}
	s := &x.sorts[sort]
	if s.epoch != x.epoch {
		x.allow(s)
	}
	if !s.listed {
		if s.allowance > 0 {
			return x.lookUp(w, s, class)
		}
		x.list(w, s)
	}
	return x.first[class]
}

// allow decides how much may be spent on lookups in a graph that has changed.
func (x *rowIndex) allow(s *sortRows) {
	rows := 0
	for _, id := range s.constructors {
		rows += int(x.db.Tables[id].Len())
	}
	cost, change := rows+x.db.IDs()/idsPerRow, max(rows-s.rows, s.rows-rows)
	s.epoch, s.listed, s.rows, s.allowance = x.epoch, false, rows, 0
	if cost > alwaysList && change <= cost/8 {
		s.allowance = cost / 4
	}
}

// lookUp makes the list of one class. Like list it goes backwards, since each
// entry goes to the front.
func (x *rowIndex) lookUp(w *watch, s *sortRows, class uint32) (first uint32) {
	for i := len(s.constructors) - 1; i >= 0; i-- {
		id := s.constructors[i]
		table := &x.db.Tables[id]
		if table.Stride == table.Keys || table.Size() == 0 {
			s.allowance--
			continue
		}
		w.poll() // the lookup may have to build its index
		rows := x.db.RowsWith(id, table.Keys, class)
		s.allowance -= rowsPerLookup + len(rows)
		x.visited += 1 + len(rows)
		for k := len(rows) - 1; k >= 0; k-- {
			if w.Spend(1); table.State(rows[k]) == engine.Live {
				x.entries = push(w, x.entries, rowEntry{id, rows[k], first})
				first = uint32(len(x.entries) - 1)
			}
		}
	}
	return first
}

// list makes the lists of all classes of a sort.
func (x *rowIndex) list(w *watch, s *sortRows) {
	x.listing = true
	if len(x.first) == 0 {
		ids := x.db.IDs()
		if ids > cap(x.first) {
			x.first = zeros(max(ids, 2*cap(x.first)))
		}
		x.first = x.first[:ids]
		for at := 0; at < len(x.first); at += copyPiece {
			piece := x.first[at:min(at+copyPiece, len(x.first))]
			w.Spend(len(piece))
			clear(piece)
		}
	}
	for i := len(s.constructors) - 1; i >= 0; i-- {
		id := s.constructors[i]
		table := &x.db.Tables[id]
		if table.Stride == table.Keys {
			continue
		}
		x.visited += int(table.Len())
		for r := table.Len(); r > 0; r-- {
			if r%stepsPerPoll == 0 {
				w.poll()
			}
			if table.State(r-1) == engine.Live {
				first := &x.first[table.Row(r - 1)[table.Keys]]
				x.entries = push(w, x.entries, rowEntry{id, r - 1, *first})
				*first = uint32(len(x.entries) - 1)
			}
		}
	}
	x.listing, s.listed = false, true
}
