// Package derive keeps :derived tables right as their inputs change, and makes
// the rules with absent or an aggregate wait for what they look at.
//
// The rules themselves add to a derived table, as to any other. This package takes
// away: before a stratum's rules run, it deletes the rows that have lost their
// support and derives again those that have another. If that turns out to be much of
// the stratum, it empties the tables and lets the rules start over.
//
// Only generated code may use this package: see the engine package's contract.
package derive

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/aside"
)

// Plan is what the generator has worked out for a program.
type Plan struct {
	// Strata has each after those whose tables it matches.
	Strata []Stratum
	// Causes lists, for each node, the nodes that can change it. The nodes are so many Rules, then the
	// tables, and then the sorts, which stand for unions. It is empty if no rule has to wait.
	Causes [][]int32
	Rules  int
	// Unwritten lists the derived tables that no rule writes. A graph that was saved before an edit may have rows in them.
	Unwritten []engine.TableID
}

// Stratum is derived tables that depend on each other, and the rules that write them.
// A :naive rule with absent or an aggregate is a stratum without tables, since it only has to wait.
type Stratum struct {
	Tables []Table
	Rules  []engine.RuleID
	// Looks lists the tables that the rules look at through absent or an aggregate.
	Looks []engine.TableID
	// Watch is a rule that never runs. It has an atom for each of the Tables, and then for each other
	// table that the rules read. Keeping the state in its marks makes that part of every copy of the graph.
	Watch engine.RuleID
	Heads []Head
	// Feeds has the rule whose matches the stratum holds, if it is one that the generator made for that.
	Feeds []engine.RuleID
	// Volatile means that what the tables hold depends on the order of work, so any change starts them over.
	Volatile bool
	// Strict means that a better row of its Improved table betters every row that rests on it.
	Strict bool
}

// Table is a derived table.
type Table struct {
	ID     engine.TableID
	Method Method
}

// Method says how the rows of a table are kept.
type Method uint8

// The methods.
const (
	// Supported is for rows that each come from one match. A row stays if older rows still give it.
	Supported Method = iota
	// Improved is Supported for a recursive minimum or maximum, whose rows may rest on rows that were since replaced.
	Improved
	// Merged is for outputs that combine many matches. A row that loses any is derived again.
	Merged
	// Counted is Merged for a :merge that must see each match just once.
	Counted
)

// Head is one write of a rule to a derived table.
type Head struct {
	Rule  engine.RuleID
	Table int // its place in the stratum
	// Support finds the matches that write the keys of its first atom. Its frame is the key, the
	// output of a function, and then the key of each row of the same table that the match uses.
	Support  engine.Query
	Premises int
	// Tangled means that the match also uses another table of the stratum, whose rows cannot be told older or newer.
	Tangled bool
	Effects []Effect
}

// Effect finds the keys that a change to the tables of some atoms may matter to.
type Effect struct {
	Query    engine.Query
	From, To int // the atoms
	// Inside means that they stand in absent or an aggregate, so that a new row matters as a lost one does.
	Inside bool
	// Gain means that it finds keys which may have a new match. If not, it finds rows which may have lost one.
	Gain bool
}

// deriver serves one graph.
type deriver struct {
	*Plan
	db       *engine.DB
	strata   []stratum
	watchers [][]watcher // by table
	owners   []*stratum  // by rule
	orders   []*order
	matcher  *aside.Matcher
	pass     pass
}

// watcher is an atom of a stratum's Watch.
type watcher struct {
	*stratum
	atom int
}

// New is a program's [engine.Program.Deriver].
func (p *Plan) New(db *engine.DB) engine.Deriver {
	d := &deriver{Plan: p, db: db, strata: make([]stratum, len(p.Strata))}
	d.watchers, d.owners = make([][]watcher, len(db.Tables)), make([]*stratum, len(db.Program.Rules))
	d.pass.turns = make([]turn, len(db.Program.Rules))
	for i := range p.Strata {
		s := &d.strata[i]
		s.init(&p.Strata[i], db)
		for atom, t := range s.watched {
			d.watchers[t.ID] = append(d.watchers[t.ID], watcher{s, atom})
		}
		for _, rule := range s.Rules {
			d.owners[rule] = s
		}
	}
	return d
}

// Lose is part of [engine.Deriver].
func (d *deriver) Lose(t *engine.Table, row uint32) {
	for _, w := range d.watchers[t.ID] {
		if !w.owns(w.atom) || w.Tables[w.atom].Method == Improved && !w.repairing {
			w.noteLoss(w.atom, row, false)
		}
	}
}

// Drops is part of [engine.Deriver]. Rewriting derived rows would merge them, where
// a fresh graph might have found fewer matches or a conflict that is none.
func (d *deriver) Drops(t *engine.Table, rows []uint32) (derived bool) {
	for _, w := range d.watchers[t.ID] {
		derived = derived || w.owns(w.atom)
		for _, row := range rows {
			w.noteLoss(w.atom, row, true)
		}
	}
	return derived
}

// Forget is part of [engine.Deriver].
func (d *deriver) Forget() {
	for i := range d.strata {
		d.strata[i].dropLog()
	}
}
