package probetest

import (
	"context"
	"slices"
	"testing"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
)

const (
	linkTable engine.TableID = iota
	hopTable
)

const (
	trianglesRule = iota
	hopsRule
)

// fill gives node 0 many links and hops, and node 1 a few.
func fill(db *engine.DB, nodes uint32) {
	for r := range db.Program.Rules {
		db.Activate(engine.RuleID(r))
	}
	for n := range nodes {
		db.Construct(linkTable, 0, n)
		db.Construct(linkTable, n, (n+1)%nodes)
		db.Construct(linkTable, n, (n+2)%nodes)
		db.Construct(hopTable, 0, n/2, n)
		db.Construct(hopTable, 1, n%2, n%4)
	}
	if err := db.Commit(); err != nil {
		panic(err)
	}
}

var once = engine.Schedule{Kind: engine.Iterate}

// insideNest calls visit with a worker that is prepared for one of the rule's nests.
func insideNest(t *testing.T, rule int, visit func(w *engine.Worker)) {
	program, visited := jgProgram, false
	program.Rules = slices.Clone(program.Rules)
	nests := slices.Clone(program.Rules[rule].Query.Nests)
	program.Rules[rule].Query.Nests = nests
	for i := range nests {
		nests[i].Match = func(w *engine.Worker, _, out []uint32) []uint32 {
			if !visited {
				visit(w)
			}
			visited = true
			return out
		}
	}
	db := engine.New(&program, engine.Options{})
	fill(db, 100)
	if _, err := db.Run(context.Background(), &once, runtime.Limits{}); err != nil || !visited {
		t.Fatalf("visited: %v, error: %v", visited, err)
	}
}

func wantNoAllocation(t *testing.T, name string, want int, probe func() int) {
	t.Helper()
	got := 0
	if allocs := testing.AllocsPerRun(50, func() { got = probe() }); allocs != 0 || got != want {
		t.Errorf("%s: found %d with %v allocations, want %d with none", name, got, allocs, want)
	}
}

func TestOneColumnProbesDoNotAllocate(t *testing.T) {
	insideNest(t, trianglesRule, func(w *engine.Worker) {
		link := jgAtom2{w.Atom(0)}
		wantNoAllocation(t, "persistent index", 100, func() int { return len(link.by0(0)) })
		wantNoAllocation(t, "packed trie", 100, func() int { return len(link.trie1(link.by0(0)).Keys()) })
		wantNoAllocation(t, "residual index", 2, func() int {
			var room engine.Residual
			return len(link.group1(&room, link.by0(5)).Keys())
		})
		wantNoAllocation(t, "primary key", 1, func() int {
			var room engine.Residual
			return len(link.byKey(&room, 5, 7))
		})
	})
}

func TestMultiColumnProbesDoNotAllocate(t *testing.T) {
	insideNest(t, hopsRule, func(w *engine.Worker) {
		hop := jgAtom3{w.Atom(1)}
		for name, first := range map[string]uint32{"through a trie": 0, "through a residual index": 1} {
			wantNoAllocation(t, name, 2, func() int {
				var room engine.Residual
				return len(hop.by0And1(&room, first, 1))
			})
		}
	})
}

func TestAllocationsDoNotGrowWithRows(t *testing.T) {
	allocs := func(nodes uint32) float64 {
		db := engine.New(&jgProgram, engine.Options{})
		cycle := func() {
			db.Reset()
			fill(db, nodes)
			if report, err := db.Run(context.Background(), &once, runtime.Limits{}); err != nil || len(report.Rules) != 3 {
				t.Fatalf("%+v, %v", report, err)
			}
		}
		cycle()
		return testing.AllocsPerRun(2, cycle)
	}
	// The one allocation is the report's list of rules.
	if few, many := allocs(20), allocs(2000); few != 1 || many != 1 {
		t.Errorf("a warm run allocates %v times for 20 nodes and %v for 2,000, want 1", few, many)
	}
}
