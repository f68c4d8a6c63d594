// Package keepbest is the command keep-best.
//
// Only generated code may use this package: see the engine package's contract.
package keepbest

import (
	"bufio"
	"context"
	"fmt"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/container"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/script"
)

// New returns the command. It leaves the given :derived tables to follow their inputs.
func New(derived ...engine.TableID) script.Plugin {
	return func(ctx context.Context, db *engine.DB, names []uint32, _ *bufio.Writer) error {
		return keep(ctx, db, names, derived)
	}
}

// keep empties the graph, but for the rows of the named tables and the best terms of their
// values. If one has no term, it returns an error and changes nothing.
func keep(ctx context.Context, db *engine.DB, names []uint32, derived []engine.TableID) error {
	var rows []engine.TableID // the table of each kept row
	var cells []extract.Root  // their stored words, row after row
	for _, name := range names {
		t, err := tableNamed(db, db.Values.String(name))
		if err != nil {
			return err
		}
		if slices.Contains(derived, t.ID) {
			return fmt.Errorf("keep-best: %s is :derived, so keep the tables that it is derived from", db.Def(t).Name)
		}
		for row := range t.Len() {
			if t.IsDead(row) {
				continue
			}
			if !t.HasOutput() && t.State(row) == engine.Subsumed {
				return noTerm(db, t.ID)
			}
			rows = append(rows, t.ID)
			for c, word := range t.Row(row) {
				cells = append(cells, extract.Root{Sort: db.Def(t).Column(c), Word: word})
			}
		}
	}
	term, nodes, err := bestTerms(ctx, db, rows, cells)
	if err != nil {
		return err
	}
	if err := empty(db, derived); err != nil {
		return err
	}
	words := insert(db, term)
	for i, node := range nodes {
		nodes[i] = words[node]
	}
	restore(db, rows, nodes)
	return db.Commit()
}

func tableNamed(db *engine.DB, name string) (*engine.Table, error) {
	for id := range db.Tables {
		if t := &db.Tables[id]; db.Declared[t.ID] && db.Def(t).Name == name {
			return t, nil
		}
	}
	return nil, fmt.Errorf("keep-best: there is no table %.200q", name)
}

func noTerm(db *engine.DB, table engine.TableID) error {
	return fmt.Errorf("keep-best: a row of %s has a value with no term: each needs a row that is unextractable, subsumed or deleted", db.Program.Tables[table].Name)
}

// bestTerms returns the terms of all cells as one, and the node of each cell.
func bestTerms(ctx context.Context, db *engine.DB, rows []engine.TableID, cells []extract.Root) (*extract.Term, []uint32, error) {
	extractor := extract.New(db, nil).WithCosts(extract.Costs{Static: true})
	extractor.SetContext(ctx)
	term, nodes := extractor.All(cells, false)
	if term == nil {
		return nil, nil, ctx.Err()
	}
	rest := nodes
	for _, table := range rows {
		for range db.Tables[table].Stride {
			if rest[0] == extract.NoNode {
				return nil, nil, noTerm(db, table)
			}
			rest = rest[1:]
		}
	}
	return term, nodes, nil
}

func empty(db *engine.DB, derived []engine.TableID) error {
	for id := range db.Tables {
		t := &db.Tables[id]
		if db.Def(t).Internal || slices.Contains(derived, t.ID) {
			continue
		}
		for row := range t.Len() {
			if !t.IsDead(row) {
				db.Delete(t.ID, t.Row(row)[:t.Keys]...)
			}
		}
	}
	return db.Commit()
}

// insert adds the nodes of a term under new ids, and returns their words.
func insert(db *engine.DB, term *extract.Term) []uint32 {
	words := make([]uint32, len(term.Nodes))
	var args []uint32
	for i, node := range term.Nodes {
		switch sort := &db.Program.Sorts[node.Sort]; {
		case !sort.HoldsIDs:
			words[i] = node.Value
		case sort.Kind == engine.Eq:
			args = args[:0]
			for _, arg := range node.Args {
				args = append(args, words[arg])
			}
			words[i] = db.Construct(node.Table, args...)
		default:
			next := -1 // the node's arguments are in the order of the elements
			args = contents.Of(db, node.Sort, node.Value).AppendMapped(args[:0], func(engine.SortID, uint32) uint32 {
				next++
				return words[node.Args[next]]
			})
			store := container.Of(db.Containers)
			words[i] = store.Intern(int32(node.Sort), store.Normalize(int32(node.Sort), args))
		}
	}
	return words
}

// restore writes rows, whose stored words follow one another.
func restore(db *engine.DB, rows []engine.TableID, words []uint32) {
	for _, table := range rows {
		t := &db.Tables[table]
		if row := words[:t.Stride]; t.HasOutput() {
			db.Set(table, row...)
		} else {
			db.Construct(table, row...)
		}
		words = words[t.Stride:]
	}
}
