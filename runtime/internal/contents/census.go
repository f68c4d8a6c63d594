package contents

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
)

// Census finds the values that a graph mentions, at any depth.
type Census struct {
	db *engine.DB
	// spaces holds the sort plus 1 of each word that is mentioned. There is a space for
	// each sort, and a last one that all sorts of ids share.
	spaces     [][]uint32
	containers []Value // mentioned, but their elements not yet
}

// Value is a word with its sort.
type Value struct {
	Sort engine.SortID
	Word uint32
}

// NewCensus returns a census in which nothing is mentioned.
func NewCensus(db *engine.DB) *Census {
	return &Census{db: db, spaces: make([][]uint32, len(db.Program.Sorts)+1)}
}

// locate returns the entry of a value in spaces, or -1 if it is its own word.
func (c *Census) locate(sort engine.SortID, word uint32) (space int, index uint32) {
	switch def := &c.db.Program.Sorts[sort]; {
	case def.HoldsIDs:
		return len(c.spaces) - 1, word
	case def.Kind > engine.I64:
		return int(sort), word
	case def.Kind == engine.I64 && word >= base.FirstLargeInt:
		return int(sort), word - base.FirstLargeInt
	}
	return -1, 0
}

// Mention notes a canonical value.
func (c *Census) Mention(sort engine.SortID, word uint32) {
	space, index := c.locate(sort, word)
	if space < 0 {
		return
	}
	if entries := c.spaces[space]; int(index) >= len(entries) {
		c.spaces[space] = append(entries, make([]uint32, int(index)+1-len(entries))...)
	}
	if entry := &c.spaces[space][index]; *entry == 0 {
		*entry = uint32(sort) + 1
		if c.db.Program.Sorts[sort].Kind > engine.Eq {
			c.containers = append(c.containers, Value{sort, word})
		}
	}
}

// List returns what has been mentioned, and the elements of it, by space and then by word.
func (c *Census) List() (values []Value) {
	for i := 0; i < len(c.containers); i++ {
		elements := Of(c.db, c.containers[i].Sort, c.containers[i].Word)
		for k := range elements.Len() {
			c.Mention(elements.At(k))
		}
	}
	for space, entries := range c.spaces {
		for index, mentioned := range entries {
			if v := (Value{engine.SortID(mentioned) - 1, uint32(index)}); mentioned != 0 {
				if space == int(engine.I64) {
					v.Word += base.FirstLargeInt
				}
				values = append(values, v)
			}
		}
	}
	return values
}

// Entry returns a place for a number for a value that List returned, or nil for a value that is its own word.
func (c *Census) Entry(sort engine.SortID, word uint32) *uint32 {
	if space, index := c.locate(sort, word); space >= 0 {
		return &c.spaces[space][index]
	}
	return nil
}
