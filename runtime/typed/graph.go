// Package typed is the part of the typed API that every program needs: it converts
// between Go values and words, reads and writes tables, and catches misuse. Package
// terms adds what eq-sorts need, and package graph containers and big numbers.
//
// Only generated code may use this package: see the engine package's contract.
//
// The methods that generated code calls for each declaration are kept from
// being inlined, since a program may have thousands of declarations.
package typed

import (
	"fmt"
	"maps"
	goruntime "runtime"
	"sync"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/collect"
)

// Package describes a generated package. What it describes never changes.
type Package struct {
	Program *engine.Program
	// Tables and Rules are those declared outside push and pop, in order.
	Tables  []engine.TableID
	Rules   []engine.RuleID
	Prelude []Step
	// BeforeZero is how many steps stand before the f64 literal of zero.
	BeforeZero int

	once   sync.Once
	bySort [][]engine.TableID // the constructors, once needed
}

// Step is part of what a new graph contains.
type Step struct {
	Code engine.Code
	// Global is the global that Code defines, or NoGlobal.
	Global engine.TableID
}

// NoGlobal marks a Step that adds facts.
const NoGlobal engine.TableID = -1

// UsageError is the value of a panic caused by misuse of a generated API.
type UsageError struct{ message string }

func (e *UsageError) Error() string { return "joingen: " + e.message }

// Misuse returns the value to panic with.
func Misuse(format string, args ...any) *UsageError {
	return &UsageError{fmt.Sprintf(format, args...)}
}

// state says what may be done with a graph.
type state uint8

const (
	unmade  state = iota
	idle          // anything
	reading       // an Until condition is running
	running       // the engine is at work, and may call primitives
	broken        // a panic passed through the engine
)

// Graph is a database with the state that keeps its use safe. Calls that
// start with Read may run at the same time, and any other must run alone.
type Graph struct {
	db      *engine.DB
	pkg     *Package
	options engine.Options
	state   state
	staged  bool         // rows await a commit
	writing atomic.Bool  // from Build to the next Read: conversions intern
	lent    atomic.Int32 // calls under way whose callbacks may only read

	collector collect.Collector
	lineage   lineage
	bans      map[*Scheduler]*bans

	Queries atomic.Value // belongs to package query

	mu       sync.Mutex     // between readers, guards the end of writing and what follows
	cursors  []*Cursor      // that are open
	littered map[group]bool // whose rows readers found mostly dead
}

// Option configures a new graph.
type Option struct {
	threads  int
	receiver any
}

// Receiver returns the option of package gosort.
func Receiver(receiver any) Option { return Option{receiver: receiver} }

// Threads returns the option of using n threads, or all cores if n is 0.
func Threads(n int) Option {
	if n < 0 {
		panic(Misuse("the thread count is negative: %d", n))
	}
	if n == 0 {
		n = goruntime.GOMAXPROCS(0)
	}
	return Option{threads: n}
}

// Init makes g a new graph of pkg. It panics if the prelude fails.
func (g *Graph) Init(pkg *Package, options []Option) {
	g.configure(pkg, options)
	g.runPrelude()
}

// configure gives g its options and an empty database.
func (g *Graph) configure(pkg *Package, options []Option) {
	g.pkg, g.bans = pkg, map[*Scheduler]*bans{}
	for _, option := range options {
		if option.threads != 0 {
			g.options.Threads = option.threads
		} else if option.receiver != nil {
			g.options.Receivers = append(g.options.Receivers, option.receiver)
		}
	}
	g.lineage.restart()
	g.open()
}

// open gives g an empty database.
func (g *Graph) open() {
	g.attach(engine.New(g.pkg.Program, g.options), 0)
	for _, table := range g.pkg.Tables {
		g.db.Declared[table] = true
	}
	for _, rule := range g.pkg.Rules {
		g.db.Rules[rule].Active = true
	}
}

func (g *Graph) runPrelude() {
	g.db.Values.ZeroUnseen = true
	for i, step := range g.pkg.Prelude {
		g.db.Values.ZeroUnseen = g.db.Values.ZeroUnseen && i < g.pkg.BeforeZero
		must(g.eval(step.Code))
	}
	g.db.Values.ZeroUnseen = false
}

func (g *Graph) eval(code engine.Code) (err error) {
	g.work(func() { _, err = g.db.Eval(code) })
	return err
}

// work surrounds each call that lets the engine run user code.
func (g *Graph) work(call func()) {
	after := broken
	defer func() { g.state = after }()
	g.state = running
	call()
	after = idle
}

// Reset makes g new again, keeping its memory.
func (g *Graph) Reset() {
	if g.state == broken {
		g.open()
	} else {
		g.requireWritable()
		g.db.Reset()
		g.attach(g.db, 0)
	}
	g.staged = false
	clear(g.bans)
	g.lineage.restart()
	g.runPrelude()
}

// CloneTo makes clone an independent copy of g.
func (g *Graph) CloneTo(clone *Graph) {
	g.Read().require(g.state == idle)
	*clone = Graph{pkg: g.pkg, options: g.options, lineage: g.lineage.fork(g.db.IDs()), bans: map[*Scheduler]*bans{}}
	for scheduler, b := range g.bans {
		clone.bans[scheduler] = &bans{Records: maps.Clone(b.Records)}
	}
	// A class that exists must have one id in both graphs.
	g.pin(uint32(g.db.IDs()))
	clone.attach(g.db.Clone(), g.db.IDs())
}

// Receivers returns those that the graph was given.
func (g *Graph) Receivers() []any { return g.options.Receivers }

// Basic returns g, which the later layers embed.
func (g *Graph) Basic() *Graph { return g }

// Shade makes a zero Graph convert g's values with a shadow of its database, until release is called.
func (g *Graph) Shade(shadow *Graph, db *engine.DB) (release func()) {
	shadow.db, shadow.lineage = db, g.lineage
	shadow.writing.Store(true)
	return func() { g.pin(shadow.collector.Pinned) }
}

// DB returns the database, which is replaced by Compact, and when a broken graph is Reset.
func (g *Graph) DB() *engine.DB { return g.db }

// Rows returns the number of rows in all tables.
func (g *Graph) Rows() int { return g.Read().db.Rows() }

// Read starts a call that adds nothing to the graph, not even its arguments.
//
//go:noinline
func (g *Graph) Read() *Graph {
	if g.writing.Load() {
		g.endWriting()
	}
	g.requireReadable()
	return g
}

// endWriting lets the first reader commit, while the others wait.
func (g *Graph) endWriting() {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.flush()
	g.writing.Store(false)
}

// Build starts a call that adds rows which cannot conflict, so their commit can wait.
// It may renumber words, so it comes before the arguments are converted.
//
//go:noinline
func (g *Graph) Build() *Graph {
	if g.requireWritable(); g.Probing() {
		g.beginWriting()
	}
	if g.collector.Due(0) {
		g.flush()
		g.collector.Tidy(0)
	}
	return g
}

// beginWriting clears up after the readers.
func (g *Graph) beginWriting() {
	g.detachCursors()
	for at := range g.littered {
		g.db.Purge(at.table, at.column, at.word)
	}
	clear(g.littered)
	g.writing.Store(true)
}

// Write starts any other call that changes the graph.
//
//go:noinline
func (g *Graph) Write() *Graph {
	g.Build().flush()
	return g
}

// Remove starts a call that changes the graph without adding its arguments.
//
//go:noinline
func (g *Graph) Remove() *Graph { return g.Build().Read() }

func (g *Graph) requireWritable() { g.require(g.state == idle && g.lent.Load() == 0) }

func (g *Graph) requireReadable() { g.require(g.state == idle || g.state == reading) }

// require panics unless the graph's state allows a call.
func (g *Graph) require(allowed bool) {
	if !allowed {
		panic(g.unavailable())
	}
}

func (g *Graph) unavailable() *UsageError {
	switch g.state {
	case idle, reading:
		return Misuse("the graph can only be read from a cost function, a build function, an Until condition or a writer")
	case running:
		return Misuse("the graph cannot be used from a primitive or a progress callback")
	case broken:
		return Misuse("a panic interrupted the graph, so it must be Reset")
	}
	return Misuse("the graph was not made by New, Load or Clone")
}

// flush commits what Build calls have staged. That runs no user code, and fails only if the graph is full.
func (g *Graph) flush() {
	if g.staged {
		g.staged = false
		must(g.db.Commit())
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func (g *Graph) commit() (err error) {
	g.work(func() { err = g.db.Commit() })
	return err
}

// Lend keeps user code from changing the graph until Restore is called.
func (g *Graph) Lend() { g.lent.Add(1) }

// Restore undoes Lend.
func (g *Graph) Restore() { g.lent.Add(-1) }

// constructors returns the constructors of a sort that generated code knows.
func (p *Package) constructors(sort engine.SortID) []engine.TableID {
	p.once.Do(func() {
		p.bySort = make([][]engine.TableID, len(p.Program.Sorts))
		for _, id := range p.Tables {
			if def := &p.Program.Tables[id]; def.Kind == engine.Constructor {
				p.bySort[def.Output] = append(p.bySort[def.Output], id)
			}
		}
	})
	return p.bySort[sort]
}
