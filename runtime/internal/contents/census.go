package contents

import (
	"slices"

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

// Visitor is given a word, and returns the one to stand in its place.
type Visitor func(sort engine.SortID, word uint32) uint32

// Visit passes a graph's rows, unmerged writes and interrupted matches through a visitor.
func Visit(db *engine.DB, visit Visitor) {
	for id := range db.Tables {
		t, columns := &db.Tables[id], Columns(db, engine.TableID(id))
		for r := range t.Len() {
			if !t.IsDead(r) {
				Tuples(columns, t.Row(r), visit)
			}
		}
	}
	for _, late := range db.Unmerged {
		Tuples(Columns(db, late.Table), late.Rows, visit)
	}
	for id, rule := range db.Rules {
		if sorts := db.Program.Rules[id].Query.FrameSorts; rule.Resume != nil {
			Tuples(sorts, rule.Resume.Pending, visit)
			Tuples(sorts, rule.Resume.Applied, visit)
		}
	}
}

// Columns returns the sorts of the words in a table's rows.
func Columns(db *engine.DB, table engine.TableID) []engine.SortID {
	def := &db.Program.Tables[table]
	return append(slices.Clip(def.Inputs), def.Output)[:def.Layout.Stride]
}

// Tuples passes whole rows or frames through a visitor. It writes only the words that change, so a reader may call it.
func Tuples(sorts []engine.SortID, words []uint32, visit Visitor) {
	for ; len(words) > 0; words = words[len(sorts):] {
		for c, sort := range sorts {
			if word := visit(sort, words[c]); word != words[c] {
				words[c] = word
			}
		}
	}
}

// NewCensus returns a census of what Visit finds.
func NewCensus(db *engine.DB) *Census {
	c := &Census{db: db, spaces: make([][]uint32, len(db.Program.Sorts)+1)}
	Visit(db, c.Keep)
	return c
}

// Keep is the Visitor that mentions a value.
func (c *Census) Keep(sort engine.SortID, word uint32) uint32 {
	c.Mention(sort, c.db.Canonical(sort, word))
	return word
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
