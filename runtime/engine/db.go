package engine

import (
	"os"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Options configures a graph.
type Options struct {
	Threads   int   // 0 or 1 for one
	Naive     bool  // every rule matches everything in every iteration
	Totals    bool  // a report covers all runs so far
	Receivers []any // of the Go primitives that are methods
}

// DB is one graph: the tables, classes and rule progress of a Program. While nobody
// writes, its tables, Find, Canonical, RowsWith and Clone are safe for concurrent use.
type DB struct {
	Program *Program
	Values  *base.Values
	// BeforeIteration, if set, is given the run's memory limit. It may renumber words: see package collect.
	BeforeIteration func(memory int64)
	// Match is the place in its batch of the match whose action is running alone.
	Match           int
	AfterCompaction []func(TableID, *Ranks) // to mend row numbers that are held outside the graph
	Holds           func(*Query) bool       // for Schedule.Until: see package checks
	Deriver         Deriver
	contents
	scopes  int // that are open
	version uint64
	settings

	pool     *par.Pool
	main     *Worker
	workers  []*Worker
	indexing sync.Mutex // lends the pool and the first reader to RowsWith

	phase phase
	stop  atomic.Uint32
	err   *Error

	queries      queries
	runner       runner
	batch        Batch
	machine      Interpreter
	mergeMachine Interpreter
	changes      changes
	rebuilder    rebuilder
}

type settings struct {
	options Options
	checks  bool // verify the invariants after each iteration
	eager   bool // split all work across threads, however small
	maxRows int
}

// Verify is set by package verify.
var Verify func(*DB)

// phase is what the graph is doing. An iteration goes back and forth between matching
// and acting, and then commits. A commit that finds unions has passes of rebuilding.
type phase uint8

const (
	idle       phase = iota // top-level actions may run
	matching                // nothing is written
	acting                  // new rows are appended past the visible ones, and other writes are staged
	committing              // staged writes are applied, and merges see them
	rebuilding              // as committing, but unions wait until the pass ends
)

// The bits of DB.stop.
const (
	canceled uint32 = 1 << iota // by the context, from another goroutine
	halted                      // by a limit or an error
)

// New returns an empty graph in which no table is declared and no rule is active.
//
// The environment variable JOINGEN_DEBUG may list "check", for package verify,
// and "eager", to split even tiny work across threads.
func New(p *Program, opts Options) *DB {
	return newDB(p, opts, p.NewValues(), newContents(p))
}

func newDB(p *Program, opts Options, values *base.Values, c contents) *DB {
	debug := os.Getenv("JOINGEN_DEBUG")
	db := &DB{Program: p, Values: values, contents: c, settings: settings{
		options: opts, maxRows: maxRows, checks: strings.Contains(debug, "check"), eager: strings.Contains(debug, "eager"),
	}}
	interpreter := p.Interpreter
	if p.Contract == 0 {
		interpreter = Contract1.Interpreter
	}
	if interpreter != nil {
		db.machine, db.mergeMachine = interpreter(), interpreter()
	}
	db.runner.db, db.rebuilder.db = db, db
	db.runner.tally.reset(len(p.Rules))
	db.queries.init(db)
	if db.SetThreads(opts.Threads); p.Witness != nil {
		db.Witness = p.Witness(db)
	}
	if p.Deriver != nil {
		db.Deriver = p.Deriver(db)
	}
	return db
}

// SetThreads sets the number of threads, which changes nothing but speed.
func (db *DB) SetThreads(n int) {
	db.pool.Stop()
	db.options.Threads = n
	db.pool = par.New(n, db.eager)
	db.workers = db.workers[:min(len(db.workers), db.pool.Workers())]
	for len(db.workers) < db.pool.Workers() {
		db.workers = append(db.workers, db.NewWorker())
	}
	db.main = db.workers[0]
	db.batch.Worker = db.main
	db.queries.matcher.SetPool(db.pool)
}

// Worker returns the worker that acts.
func (db *DB) Worker() *Worker { return db.main }

// Pool returns the graph's threads. Whoever uses them stops them before returning to the user.
func (db *DB) Pool() *par.Pool { return db.pool }

// Find returns the leader of an id's class.
func (db *DB) Find(id uint32) uint32 { return db.ids.Peek(id) }

// Canonical returns the word that now stands for a value.
func (db *DB) Canonical(sort SortID, word uint32) uint32 {
	if db.Program.Sorts[sort].HoldsIDs {
		return db.ids.Peek(word)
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
	if rows, ok := db.states[table].indexes.Load().Ready(column, value); ok || db.Tables[table].Visible() == 0 {
		return rows
	}
	db.indexing.Lock()
	defer db.indexing.Unlock()
	defer db.pool.Stop()
	return db.queries.matcher.Reader().Group(db.indexesOf(table), column, value)
}

// Purge makes RowsWith leave out the rows that are dead now.
func (db *DB) Purge(table TableID, column int, value uint32) {
	db.indexesOf(table).Purge(column, value)
}

// bytes returns the memory in use.
func (db *DB) bytes() int64 {
	return db.contents.bytes() + db.Values.Bytes() + db.queries.matcher.Bytes() + db.runner.stream.Bytes()
}

// Clone returns an independent copy of the committed graph.
func (db *DB) Clone() *DB {
	return newDB(db.Program, db.options, db.Values.Clone(), db.copy(db.Program))
}

// Shadow returns a graph for queries alone, which has the same tables for as long as they do not change, and values of its own.
func (db *DB) Shadow() *DB {
	ids := db.ids.Clone()
	shadow := &DB{Program: db.Program, Values: db.Values.Clone(), settings: db.settings}
	shadow.contents = contents{Tables: db.Tables, Declared: db.Declared, states: db.states, ids: &ids, Containers: db.Containers.Clone(&ids)}
	shadow.Values.MarkStored()
	shadow.queries.init(shadow)
	shadow.SetThreads(1)
	return shadow
}

// Reset empties the graph, also after a panic. It keeps its memory, its declared tables and its active rules.
func (db *DB) Reset() {
	db.reset()
	db.Values.Reset()
	db.note(Emptied)
	db.queries.reset()
	db.changes.reset()
	db.rebuilder.reset()
	db.forgetLosses()
	db.scopes, db.err, db.phase, db.main.aborted = 0, nil, idle, nil
	db.stop.Store(0)
	db.version++
}
