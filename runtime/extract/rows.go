package extract

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
)

// rowIndex lists the usable rows of each class, by constructor and then in row
// order. A sort's rows are indexed when the first of its classes is asked for.
type rowIndex struct {
	db           *engine.DB
	constructors [][]engine.TableID // by sort: those that extraction may use
	indexedIn    []uint64           // by sort: an epoch
	epoch        uint64
	first        []uint32 // by id: an entry, or 0 for none
	entries      []rowEntry
}

type rowEntry struct {
	table     engine.TableID
	row, next uint32
}

func newRowIndex(db *engine.DB) rowIndex {
	sorts := len(db.Program.Sorts)
	x := rowIndex{db: db, constructors: make([][]engine.TableID, sorts), indexedIn: make([]uint64, sorts)}
	for id := range db.Program.Tables {
		if def := &db.Program.Tables[id]; def.Kind != engine.Function && !def.Unextractable && !def.Hidden && !def.Global {
			x.constructors[def.Output] = append(x.constructors[def.Output], engine.TableID(id))
		}
	}
	return x
}

// firstOf returns the first entry of a class.
func (x *rowIndex) firstOf(epoch uint64, sort engine.SortID, class uint32) uint32 {
	if x.indexedIn[sort] != epoch {
		x.add(epoch, sort)
	}
	return x.first[class]
}

func (x *rowIndex) add(epoch uint64, sort engine.SortID) {
	if x.epoch != epoch {
		x.epoch = epoch
		x.first = arena.Resize(x.first, x.db.IDs())
		clear(x.first)
		x.entries = append(x.entries[:0], rowEntry{})
	}
	x.indexedIn[sort] = epoch
	// Backwards, since each entry goes to the front of its list.
	tables := x.constructors[sort]
	for i := len(tables) - 1; i >= 0; i-- {
		table := &x.db.Tables[tables[i]]
		if table.Stride == table.Keys {
			continue
		}
		for r := table.Len(); r > 0; r-- {
			if table.State(r-1) == engine.Live {
				first := &x.first[table.Row(r - 1)[table.Keys]]
				x.entries = push(x.entries, rowEntry{tables[i], r - 1, *first})
				*first = uint32(len(x.entries) - 1)
			}
		}
	}
}
