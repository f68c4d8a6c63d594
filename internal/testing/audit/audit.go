// Package audit runs a script that keeps reasons, and has package replay check the explanations
// of its checks, and of random rows and equalities. It does so for clones and saved copies too.
package audit

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"

	"github.com/joingen/joingen/internal/testing/replay"
	"github.com/joingen/joingen/lang"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/proof"
	"github.com/joingen/joingen/runtime/script"
	"github.com/joingen/joingen/runtime/snapshot"
	"github.com/joingen/joingen/runtime/why"
)

// samples is how many rows, and how many equalities, are explained at each stop.
const samples = 24

// mostStops bounds the pushes and the pops at which the graph is sampled.
const mostStops = 12

type auditor struct {
	*replay.Checker
	random *rand.Rand
	pushed []int    // how many ids there were at each open push
	popped [][2]int // ranges of ids, which nobody can name any more
}

// Main is script.Main for a script whose rule file is the first argument. Its last line of output counts the steps.
func Main(s *script.Script, args []string, stdout, stderr io.Writer) int {
	if args[0] == Without {
		return script.Main(withoutReasons(*s), args[1:], stdout, stderr)
	}
	program, err := lang.Load(args[:1], lang.Options{})
	if err != nil {
		_, _ = fmt.Fprintln(stderr, err)
		return 1
	}
	a := &auditor{Checker: replay.New(program), random: rand.New(rand.NewPCG(1, 2))}
	audited, stops := *s, 0
	audited.Commands = nil
	add := func(pos string, plugin func(*engine.DB) error) {
		audited.Commands = append(audited.Commands, script.Command{Op: script.RunPlugin, Pos: pos,
			Plugin: func(_ context.Context, db *engine.DB, _ []uint32, _ *bufio.Writer) error { return plugin(db) }})
	}
	for i, c := range s.Commands {
		if i == s.BeforeZero {
			audited.BeforeZero = len(audited.Commands)
		}
		if c.Op == script.EndOfFile || stops < mostStops && (c.Op == script.Pop || c.Op == script.Push) {
			add(c.Pos, a.copies)
			stops++
		}
		if c.Op == script.Push || c.Op == script.Pop {
			add(c.Pos, func(db *engine.DB) error { return a.follow(c.Op, db.IDs()) })
		}
		if audited.Commands = append(audited.Commands, c); c.Clause != "" {
			add(c.Pos, func(db *engine.DB) error { return a.check(db, c) })
		}
	}
	status := script.Main(&audited, args[1:], stdout, stderr)
	_, _ = fmt.Fprintf(stdout, "%s%d %d\n", Counts, a.Steps, a.Trusted)
	return status
}

// Without, in place of the rule file, runs the script as if it had been built without reasons.
const Without = "-without"

func withoutReasons(s script.Script) *script.Script {
	program := *s.Program
	program.Witness, s.Program = nil, &program
	s.Commands = slices.DeleteFunc(slices.Clone(s.Commands), func(c script.Command) bool { return c.Op == script.Prove || c.Op == script.ProveExists })
	return &s
}

// Counts starts the line with the steps that were checked, and how often something was trusted.
const Counts = "; steps and trust: "

func (a *auditor) follow(op script.Op, ids int) error {
	if last := len(a.pushed) - 1; op == script.Pop {
		a.pushed, a.popped = a.pushed[:last], append(a.popped, [2]int{a.pushed[last], ids})
	} else {
		a.pushed = append(a.pushed, ids)
	}
	return nil
}

func (a *auditor) check(db *engine.DB, c script.Command) error {
	prover := db.Witness.(interface {
		Prove(clause, facts string) fmt.Stringer
	})
	return a.CheckQuery(c.Pos, prover.Prove(c.Clause, c.Text).(*why.Explanation))
}

func (a *auditor) copies(db *engine.DB) error {
	graphs := []*engine.DB{db, db.Clone()}
	if len(a.pushed) == 0 { // a script saves no scope
		var file bytes.Buffer
		loaded := engine.New(db.Program, engine.Options{})
		if err := snapshot.Save(db, &file); err != nil {
			return err
		}
		if _, err := snapshot.Load(loaded, &file); err != nil {
			return err
		}
		graphs = append(graphs, loaded)
	}
	for i, graph := range graphs {
		rows, unions := graph.Rows(), len(graph.Forest().Displaced)
		err := a.sample(graph)
		if err == nil && (graph.Rows() != rows || len(graph.Forest().Displaced) != unions) {
			err = errors.New("a question has changed it")
		}
		if err != nil {
			return fmt.Errorf("in the %s: %w", []string{"graph", "clone", "saved graph"}[i], err)
		}
	}
	return nil
}

func (a *auditor) sample(db *engine.DB) error {
	var tables []*engine.Table
	sorts := map[uint32]engine.SortID{} // by leader
	for id := range db.Tables {
		if t := &db.Tables[id]; t.Size() > 0 && !db.Def(t).Internal {
			tables = append(tables, t)
			for row := range t.Len() {
				if db.Def(t).Kind == engine.Constructor && !t.IsDead(row) {
					sorts[t.Output(row)] = db.Def(t).Output
				}
			}
		}
	}
	for i := 0; i < samples && len(tables) > 0; i++ {
		t := tables[a.random.IntN(len(tables))]
		row := a.random.Uint32N(t.Len())
		for t.IsDead(row) {
			row = (row + 1) % t.Len()
		}
		if err := a.Check(proof.Row(db, t.ID, slices.Clone(t.Row(row)[:t.Keys])...)); err != nil {
			return err
		}
	}
	classes := map[uint32][]uint32{}
	var losers []uint32
	for id := range uint32(db.IDs()) {
		if leader := db.Find(id); sorts[leader] != 0 && !slices.ContainsFunc(a.popped, func(r [2]int) bool { return r[0] <= int(id) && int(id) < r[1] }) {
			if classes[leader] = append(classes[leader], id); id != leader {
				losers = append(losers, id)
			}
		}
	}
	for range min(samples, len(losers)) {
		id := losers[a.random.IntN(len(losers))]
		class := classes[db.Find(id)]
		if err := a.Check(proof.Equality(db, sorts[db.Find(id)], id, class[a.random.IntN(len(class))])); err != nil {
			return err
		}
	}
	return nil
}
