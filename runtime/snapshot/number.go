package snapshot

import (
	"slices"

	"math"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// numbering gives the values that a graph mentions their places in the file's
// list. Each sort's values keep their order, and elements precede their containers.
type numbering struct {
	db *engine.DB
	// places maps a sort and word to a place plus 1. Before list is called it
	// holds the sort plus 1 of each word that is mentioned. All sorts of ids
	// share the last space, and an i64 counts from the first that is interned.
	places     [][]uint32
	containers []value // mentioned, but their elements not yet
}

type value struct {
	sort engine.SortID
	word uint32
}

func newNumbering(db *engine.DB) *numbering {
	return &numbering{db: db, places: make([][]uint32, len(db.Program.Sorts)+1)}
}

// firstInterned is the least i64 word that is not the number itself.
const firstInterned = math.MaxInt32 + 1

// locate returns the entry of a value in places, or -1 if it is written as itself.
func (n *numbering) locate(sort engine.SortID, word uint32) (space int, index uint32) {
	switch def := &n.db.Program.Sorts[sort]; {
	case def.HoldsIDs:
		return len(n.places) - 1, word
	case def.Kind > engine.I64:
		return int(sort), word
	case def.Kind == engine.I64 && word >= firstInterned:
		return int(sort), word - firstInterned
	}
	return -1, 0
}

func (n *numbering) mention(sort engine.SortID, word uint32) {
	space, index := n.locate(sort, word)
	if space < 0 {
		return
	}
	if places := n.places[space]; int(index) >= len(places) {
		n.places[space] = append(places, make([]uint32, int(index)+1-len(places))...)
	}
	if place := &n.places[space][index]; *place == 0 {
		*place = uint32(sort) + 1
		if n.db.Program.Sorts[sort].Kind > engine.Eq {
			n.containers = append(n.containers, value{sort, word})
		}
	}
}

// list numbers what has been mentioned, and the elements of it, and returns the values in order.
func (n *numbering) list() []value {
	for i := 0; i < len(n.containers); i++ {
		elements := contents.Of(n.db, n.containers[i].sort, n.containers[i].word)
		for k := range elements.Len() {
			n.mention(elements.At(k))
		}
	}
	var values []value
	for space, places := range n.places {
		first := len(values)
		for index, mentioned := range places {
			if mentioned != 0 {
				values = append(values, value{engine.SortID(mentioned - 1), uint32(index)})
			}
		}
		// A class may be led by a younger id than a container that holds it.
		isClass := func(v value) bool { return n.db.Program.Sorts[v.sort].Kind == engine.Eq }
		if ids := values[first:]; len(n.containers) > 0 && slices.ContainsFunc(ids, isClass) {
			others := slices.DeleteFunc(slices.Clone(ids), isClass)
			copy(ids[len(slices.DeleteFunc(ids, func(v value) bool { return !isClass(v) })):], others)
		}
		for i := first; i < len(values); i++ {
			if places[values[i].word] = uint32(i + 1); space == int(engine.I64) {
				values[i].word += firstInterned
			}
		}
	}
	return values
}

// cell returns how the file refers to a value.
func (n *numbering) cell(sort engine.SortID, word uint32) uint64 {
	space, index := n.locate(sort, word)
	if space < 0 {
		return uint64(word) << 1
	}
	return uint64(n.places[space][index]-1)<<1 | 1
}
