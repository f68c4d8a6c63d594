package engine

import (
	"os"
	"strings"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/container"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// Options configures a graph.
type Options struct {
	Threads int  // 0 or 1 for one
	Naive   bool // every rule matches everything in every iteration
}

// DB is one graph: the tables, classes and rule progress of a Program. It is
// not safe for concurrent use.
type DB struct {
	Program *Program
	Values  *base.Values
	contents
	saved []contents // by Push

	options Options
	checks  bool // verify the invariants after each iteration
	eager   bool // split all work across threads, however small
	maxRows int
	version uint64

	pool    *par.Pool
	main    *Worker
	workers []*Worker
	stop    atomic.Uint32
	err     *Error

	touched, queued []*Table
	changed         bool
	matching        bool
	committing      bool
	rebuilding      bool

	queries map[*Query]*shape // of checks
	shapes  []*shape          // of rules
	readers [][]reader
	totals  tally
	runner  runner

	// Buffers, kept for reuse.
	batch                            Batch
	machine                          machine
	cols                             []Col
	retired                          [][]uint32
	marks                            IDSet
	liveRows                         rankedBits
	changedIDs, deferred, hiddenRows []uint32
}

// contents is what Pop restores.
type contents struct {
	Tables     []Table
	Containers *container.Store
	ids        *unionfind.Forest
	rules      []ruleProgress
	rows       int
	used       []*Table // those that have ever had a row
	uses       useLists
}

// The bits of DB.stop.
const (
	canceled uint32 = 1 << iota // by the context, from another goroutine
	halted                      // by a limit, a ban or an error
)

// New returns an empty graph in which no table is declared and no rule is active.
//
// The environment variable JOINGEN_DEBUG may list "check", to verify the engine's
// invariants after each iteration, and "eager", to split even tiny work across threads.
func New(p *Program, opts Options) *DB {
	db := newDB(p, opts, base.NewValues(p.Ints, p.Floats, p.Strings))
	db.contents = emptyContents(p)
	db.ids = new(unionfind.Forest)
	db.ids.Fresh(1) // see IDSet
	db.Containers = newStore(p, db.ids)
	db.SetThreads(opts.Threads)
	return db
}

func newDB(p *Program, opts Options, values *base.Values) *DB {
	debug := os.Getenv("JOINGEN_DEBUG")
	db := &DB{
		Program: p, Values: values, options: opts, maxRows: maxRows,
		checks: strings.Contains(debug, "check"), eager: strings.Contains(debug, "eager"),
		shapes: make([]*shape, len(p.Rules)),
	}
	db.runner.db = db
	return db
}

func emptyContents(p *Program) contents {
	c := contents{Tables: make([]Table, len(p.Tables)), rules: make([]ruleProgress, len(p.Rules))}
	for i := range c.Tables {
		t, def := &c.Tables[i], &p.Tables[i]
		t.id, t.Def, t.Keys, t.Stride = TableID(i), def, def.Layout.Keys, def.Layout.Stride
	}
	return c
}

func newStore(p *Program, ids *unionfind.Forest) *container.Store {
	kinds := [...]container.Kind{
		Vec: container.Vec, Set: container.Set, MultiSet: container.MultiSet,
		Map: container.Map, Pair: container.Pair, Fn: container.Fn,
	}
	sorts := make([]container.Sort, len(p.Sorts))
	for i, sort := range p.Sorts {
		sorts[i].Kind = kinds[sort.Kind]
		for j, arg := range sort.Args[:min(2, len(sort.Args))] {
			sorts[i].IDs[j] = p.Sorts[arg].HoldsIDs
		}
	}
	captured := make([][]bool, len(p.Targets))
	for i, target := range p.Targets {
		for _, sort := range target.Captured {
			captured[i] = append(captured[i], p.Sorts[sort].HoldsIDs)
		}
	}
	return container.NewStore(sorts, captured, ids)
}

// SetThreads sets the number of threads, which changes nothing but speed.
func (db *DB) SetThreads(n int) {
	db.pool.Stop()
	db.options.Threads = n
	db.pool = par.New(n, db.eager)
	db.workers = db.workers[:min(len(db.workers), db.pool.Workers())]
	for len(db.workers) < db.pool.Workers() {
		db.workers = append(db.workers, db.newWorker())
	}
	db.main = db.workers[0]
	db.batch.Worker = db.main
}

// Pool returns the graph's threads. Whoever uses them stops them before returning to the user.
func (db *DB) Pool() *par.Pool { return db.pool }

// Declare makes a table exist.
func (db *DB) Declare(t TableID) { db.Tables[t].declared = true }

// Declared reports whether a table exists.
func (db *DB) Declared(t TableID) bool { return db.Tables[t].declared }

// Activate makes a rule run with its ruleset.
func (db *DB) Activate(r RuleID) { db.rules[r].active = true }

// Active reports whether a rule runs with its ruleset.
func (db *DB) Active(r RuleID) bool { return db.rules[r].active }

// Find returns the leader of an id's class.
func (db *DB) Find(id uint32) uint32 { return db.ids.Find(id) }

// Canonical returns the word that now stands for a value.
func (db *DB) Canonical(sort SortID, word uint32) uint32 {
	if db.Program.Sorts[sort].HoldsIDs {
		return db.ids.Find(word)
	}
	return word
}

// IDs returns a bound on the ids issued. None is 0.
func (db *DB) IDs() int { return db.ids.Len() }

// FreshID issues an id.
func (db *DB) FreshID() uint32 { return db.ids.Fresh(1) }

// Rows returns the number of rows in all tables.
func (db *DB) Rows() int { return db.rows }

// Version changes whenever rows or classes do.
func (db *DB) Version() uint64 { return db.version }

// RowsWith returns the rows with a value in a column, ascending. Some may be dead.
func (db *DB) RowsWith(table TableID, column int, value uint32) []uint32 {
	t := &db.Tables[table]
	if t.visible == 0 {
		return nil
	}
	t.prepareColumns()
	defer db.pool.Stop()
	access := Access{Table: t, worker: db.main}
	return access.Group(column, value)
}

// bytes returns the memory in use.
func (db *DB) bytes() int64 {
	total := db.ids.Bytes() + db.Values.Bytes() + db.Containers.Bytes() + db.runner.bytes()
	total += 4 * int64(len(db.uses.heads)+len(db.uses.entries))
	for _, t := range db.used {
		total += t.bytes()
	}
	for _, w := range db.workers {
		total += w.tries.arena.Bytes() + 4*int64(cap(w.frames))
	}
	return total
}

func (c *contents) copy(p *Program) contents {
	clone := emptyContents(p)
	ids := c.ids.Clone()
	clone.ids, clone.rows = &ids, c.rows
	clone.Containers = c.Containers.Clone(clone.ids)
	for i := range c.Tables {
		t := &clone.Tables[i]
		if t.copyFrom(&c.Tables[i]); t.used {
			clone.used = append(clone.used, t)
			clone.uses.watch(t)
		}
	}
	for i := range c.rules {
		clone.rules[i] = c.rules[i].clone()
	}
	return clone
}

// Clone returns an independent copy of the committed graph.
func (db *DB) Clone() *DB {
	clone := newDB(db.Program, db.options, db.Values.Clone())
	clone.contents = db.copy(db.Program)
	clone.SetThreads(db.options.Threads)
	return clone
}

// Push saves the committed graph. Base values and statistics are not part of it.
func (db *DB) Push() { db.saved = append(db.saved, db.copy(db.Program)) }

// Pop restores what the last Push saved.
func (db *DB) Pop() {
	last := len(db.saved) - 1
	db.contents, db.saved[last] = db.saved[last], contents{}
	db.saved = db.saved[:last]
	for _, w := range db.workers {
		w.Containers = db.Containers
	}
	db.version++
}

// Reset empties the graph, also after a panic. It keeps its memory, its declared tables and its active rules.
func (db *DB) Reset() {
	for _, t := range db.used {
		t.reset()
	}
	for i := range db.rules {
		db.rules[i].reset()
	}
	db.ids.Reset()
	db.ids.Fresh(1)
	db.uses.reset()
	db.Containers.Reset()
	db.Values.Reset()
	db.totals.reset(len(db.rules))
	db.rows, db.saved, db.err = 0, nil, nil
	db.touched, db.queued, db.deferred, db.marks = db.touched[:0], db.queued[:0], db.deferred[:0], db.marks[:0]
	db.changed, db.committing, db.rebuilding = false, false, false
	db.main.CanRead, db.main.CanWrite, db.main.aborted = true, true, nil
	db.stop.Store(0)
	db.version++
}
