package engine

import (
	"fmt"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// contents is the facts of a graph, and how far its rules have got.
type contents struct {
	Tables     []Table
	Declared   []bool // by table: it exists
	Containers base.Containers
	Rules      []Progress
	Unmerged   []Unmerged // for the next run
	Witness    Witness    // nil unless the program keeps reasons

	states []tableState // by table
	used   []*Table     // those that have ever had a row
	uses   table.Uses
	rows   int
	ids    *unionfind.Forest
}

// tableState is what the engine keeps beside a table's rows.
type tableState struct {
	indexes atomic.Pointer[trie.Indexes] // made when a query first reads the table
	staged  *Staged

	holdsIDs bool
	touched  bool // listed in changes.touched
	queued   bool // listed in changes.queued
}

func emptyContents(p *Program) contents {
	n := len(p.Tables)
	c := contents{Tables: make([]Table, n), Declared: make([]bool, n), states: make([]tableState, n), Rules: make([]Progress, len(p.Rules))}
	for i := range c.Tables {
		t, layout := &c.Tables[i], p.Tables[i].Layout
		t.ID, t.Keys, t.Stride = TableID(i), layout.Keys, layout.Stride
	}
	return c
}

// NewContainers makes a graph's store of containers. Package container replaces it on being
// imported, as it is by graph and script, one of which every program with a container sort imports.
var NewContainers = func(*Program, *unionfind.Forest) base.Containers { return base.NoContainers{} }

func newContents(p *Program) contents {
	c := emptyContents(p)
	c.ids = new(unionfind.Forest)
	c.ids.Fresh(1) // see IDSet
	c.Containers = NewContainers(p, c.ids)
	return c
}

// copy returns the committed contents, less their indexes.
func (c *contents) copy(p *Program) contents {
	clone := emptyContents(p)
	ids := c.ids.Clone()
	clone.ids, clone.rows, clone.Unmerged, clone.Witness = &ids, c.rows, c.Unmerged, c.Witness
	clone.Containers = c.Containers.Clone(clone.ids)
	copy(clone.Declared, c.Declared)
	for _, source := range c.used {
		t := &clone.Tables[source.ID]
		t.CopyFrom(source)
		if clone.used, clone.states[t.ID].holdsIDs = append(clone.used, t), c.states[t.ID].holdsIDs; c.states[t.ID].holdsIDs {
			clone.uses.Watch(t)
		}
	}
	clone.Rules = c.CloneRules()
	return clone
}

// CloneRules returns a copy of Rules.
func (c *contents) CloneRules() []Progress {
	rules := make([]Progress, len(c.Rules))
	for i := range rules {
		rules[i] = c.Rules[i].clone()
	}
	return rules
}

// reset empties the contents and keeps their memory, the declared tables and the active rules.
func (c *contents) reset() {
	for _, t := range c.used {
		state := &c.states[t.ID]
		t.Reset()
		if state.touched, state.queued = false, false; state.staged != nil {
			state.staged.reset()
		}
		if indexes := state.indexes.Load(); indexes != nil {
			indexes.Reset()
		}
	}
	for i := range c.Rules {
		c.Rules[i].reset()
	}
	c.ids.Reset()
	c.ids.Fresh(1)
	c.uses.Reset()
	c.Containers.Reset()
	c.rows, c.Unmerged = 0, nil
}

func (c *contents) bytes() int64 {
	total := c.ids.Bytes() + c.Containers.Bytes() + c.uses.Bytes()
	if c.Witness != nil {
		total += c.Witness.Bytes()
	}
	for _, late := range c.Unmerged {
		total += 4 * int64(len(late.Rows))
	}
	for _, t := range c.used {
		state := &c.states[t.ID]
		if total += t.Bytes(); state.staged != nil {
			total += state.staged.bytes()
		}
		if indexes := state.indexes.Load(); indexes != nil {
			total += indexes.Bytes()
		}
	}
	return total
}

func (c *contents) indexesOf(id TableID) *trie.Indexes {
	indexes := &c.states[id].indexes
	if indexes.Load() == nil {
		indexes.CompareAndSwap(nil, trie.New(&c.Tables[id]))
	}
	return indexes.Load()
}

// Def returns the description of a table.
func (db *DB) Def(t *Table) *TableDef { return &db.Program.Tables[t.ID] }

// maxRows is the default of DB.maxRows.
const maxRows = unionfind.MaxIDs

// reserve makes room for n more rows of t, and for an id each. It reports false,
// and fails the commit, if the numbers would not fit in a word.
func (db *DB) reserve(t *Table, n int) bool {
	db.touch(t)
	if n > db.maxRows-int(t.Len()) || n > db.maxRows-db.ids.Len() {
		db.fail(&Error{Pos: db.Def(t).Pos, Message: fmt.Sprintf(
			"%s is full: a table holds at most %d rows, and a graph as many ids", db.Def(t).Name, db.maxRows)})
		return false
	}
	if db.states[t.ID].holdsIDs {
		db.uses.Watch(t)
	}
	t.Reserve(n, db.pool, &db.runner.meter)
	return true
}

// touch notes that t is about to change.
func (db *DB) touch(t *Table) {
	state := &db.states[t.ID]
	if state.touched {
		return
	}
	state.touched, db.changes.touched = true, append(db.changes.touched, t)
	if t.Kernels != nil {
		return
	}
	def := db.Def(t)
	if t.Kernels, t.IDMasks, db.used = def.Layout.Kernels, make([]uint32, t.Stride), append(db.used, t); t.Kernels == nil {
		t.Kernels = Contract1.Kernels(def.Layout)
	}
	for c := range t.IDMasks {
		if db.Program.Sorts[def.Column(c)].HoldsIDs {
			t.IDMasks[c], state.holdsIDs = ^uint32(0), true
		}
	}
}
