// Package proof keeps the reasons of a graph, and explains its rows and equalities.
//
// Little is kept: package journal has each row and union with the rule and the frame that
// made it. The rest of a match is searched for when it is asked for, in the graph as that
// match saw it. So a step rests only on what came before it, and nothing is circular.
//
// Only generated code may use this package: see the engine package's contract.
package proof

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/snapshot"
	"github.com/joingen/joingen/runtime/why"
)

// witness is the engine.Witness of one graph.
type witness struct {
	*journal.Journal
	db       *engine.DB
	source   *clause.Source
	failures map[*engine.Error]failure // since the last commit

	// Made by the first question that needs them.
	clauses      map[string]*clause.Clause
	actions      map[string][]string // by position
	constructors [][]engine.TableID  // by sort
}

var _ snapshot.Annexed = (*witness)(nil)

// Keep returns the engine.Program.Witness of a program.
func Keep(source *clause.Source) func(*engine.DB) engine.Witness {
	return func(db *engine.DB) engine.Witness {
		if original, isClone := db.Witness.(*witness); isClone {
			return &witness{Journal: original.Clone(db), db: db, source: source}
		}
		return &witness{Journal: journal.New(db, source), db: db, source: source}
	}
}

func (w *witness) parse(text string) *clause.Clause {
	if w.clauses == nil {
		w.clauses = map[string]*clause.Clause{}
	}
	if w.clauses[text] == nil {
		w.clauses[text] = clause.Parse(text)
	}
	return w.clauses[text]
}

// actionsAt returns the clauses of the top-level actions at a position.
func (w *witness) actionsAt(pos string) []string {
	if w.actions == nil {
		w.actions = map[string][]string{}
		for line := range strings.Lines(w.source.Actions) {
			text, quoted, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
			at, _ := strconv.Unquote(quoted)
			w.actions[at] = append(w.actions[at], text)
		}
	}
	return w.actions[pos]
}

// constructorsOf returns the tables whose rows make the ids of a sort.
func (w *witness) constructorsOf(sort engine.SortID) []engine.TableID {
	if w.constructors == nil {
		w.constructors = make([][]engine.TableID, len(w.db.Program.Sorts))
		for id, def := range w.db.Program.Tables {
			if makesIDs(&def) {
				w.constructors[def.Output] = append(w.constructors[def.Output], engine.TableID(id))
			}
		}
	}
	return w.constructors[sort]
}

func makesIDs(def *engine.TableDef) bool {
	return def.Kind != engine.Function && def.Layout.Stride > def.Layout.Keys
}

// Equality explains why two ids, as the caller was given them, are equal. It returns nil if they are not.
func Equality(db *engine.DB, sort engine.SortID, a, b uint32) *why.Explanation {
	if db.Find(a) != db.Find(b) {
		return nil
	}
	x := db.Witness.(*witness).begin()
	defer x.end()
	to, _ := x.asBuilt(sort, b, x.Built())
	from, earlier := x.asBuilt(sort, a, x.Built())
	for from.term == to.term && earlier >= 0 {
		from, earlier = x.asBuilt(sort, a, x.Built()[:earlier])
	}
	return x.chain(from, to)
}

// Row explains why a table has a row with a key, whose ids are as the caller was given them. It returns nil if it has none.
func Row(db *engine.DB, table engine.TableID, key ...uint32) *why.Explanation {
	def, current := &db.Program.Tables[table], slices.Clone(key)
	if slices.Contains(key, search.Free) {
		return nil // the graph lacks one of the values
	}
	for c, sort := range def.Inputs {
		current[c] = db.Canonical(sort, key[c])
	}
	if _, found := db.Worker().Lookup(table, current...); !found {
		return nil
	}
	x := db.Witness.(*witness).begin()
	defer x.end()
	row, found := x.searcher(x.Now(), true).Lookup(table, current)
	if !found {
		return x.unrecorded(x.terms.Text(def.Name), nil)
	}
	written := x.recordAt(x.rowOf(table, row), x.Now())
	asked := slices.Clone(written.key)
	for c, sort := range def.Inputs {
		if db.Program.Sorts[sort].Kind == engine.Eq {
			asked[c], _ = x.asBuilt(sort, key[c], x.Built())
		}
	}
	return x.row(written, asked, written.value, x.Now())
}

// Prove explains one match of the clause of a prove or a check, which must have one.
func (w *witness) Prove(text, facts string) fmt.Stringer {
	x := w.begin()
	defer x.end()
	m := x.findMatch(clause.Parse(text), journal.Cause{Time: x.Now(), Rule: journal.Caller}, nil, nil)
	if m == nil {
		return x.unrecorded(x.terms.Text(facts), nil)
	}
	e := &why.Explanation{Term: x.terms.Text(facts), By: why.ByMatch, Bindings: x.bindings(m), Because: x.premises(m)}
	if len(e.Because) == 1 && len(e.Bindings) == 0 {
		return e.Because[0]
	}
	return e
}

// ProveExists explains the first row that a table ever had.
func (w *witness) ProveExists(table engine.TableID) (fmt.Stringer, error) {
	if w.Table(table).Rows.Len() == 0 {
		return nil, fmt.Errorf("%s has never had a row", w.db.Program.Tables[table].Name)
	}
	x := w.begin()
	defer x.end()
	return x.written(x.record(x.rowOf(table, 0))), nil
}
