package zoo

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

// randomGraph has cycles, ties, free rows, subsumed rows and classes without a term.
func randomGraph(tb testing.TB, seed uint64) (f fixture, exprs []uint32) {
	random := rand.New(rand.NewPCG(seed, 1))
	f = newFixture(tb, &jgProgram)
	exprs = []uint32{f.make("Zero"), f.make("Secret"), f.make("Num", 1)}
	stmts := []uint32{f.make("Skip")}
	pick := func(from []uint32) uint32 { return f.Find(from[random.IntN(len(from))]) }
	for range 10 + random.IntN(50) {
		switch choice := random.IntN(12); choice {
		case 0, 1, 2:
			exprs = append(exprs, f.make([]string{"Add", "Add", "Times"}[choice], pick(exprs), pick(exprs)))
		case 3, 4:
			exprs = append(exprs, f.make([]string{"Neg", "Same"}[choice-3], pick(exprs)))
		case 5:
			exprs = append(exprs, f.make("Num", random.Uint32N(9)))
		case 6:
			exprs = append(exprs, f.make("Sum", f.container("Exprs", pick(exprs), pick(exprs))))
		case 7:
			stmts = append(stmts, f.make("Use", pick(exprs)), f.make("Then", pick(stmts), pick(stmts)))
			exprs = append(exprs, f.make("Wrap", pick(stmts)))
		case 8:
			f.Subsume(tableID("Num"), random.Uint32N(9))
		default:
			f.Union(pick(exprs[len(exprs)/2:]), pick(exprs))
		}
		f.commit()
	}
	for i := range exprs {
		exprs[i] = f.Find(exprs[i])
	}
	return f, exprs
}

// sweeps is egglog's extraction, as plainly as it can be written.
type sweeps struct {
	fixture
	rows  []sweptRow
	costs map[uint32]uint64
	ranks map[uint32]int
}

type sweptRow struct {
	def   *engine.TableDef
	words []uint32
}

func (r sweptRow) class() uint32 { return r.words[len(r.words)-1] }

func sweep(f fixture) *sweeps {
	s := &sweeps{fixture: f, costs: map[uint32]uint64{}, ranks: map[uint32]int{}}
	for _, name := range strings.Fields("Num Add Times Neg Same Zero Sum Wrap Use Then Skip") {
		table := &f.Tables[tableID(name)]
		for r := range table.Len() {
			if table.State(r) == engine.Live {
				s.rows = append(s.rows, sweptRow{table.Def, table.Row(r)})
			}
		}
	}
	for rank, changed := 0, true; changed; {
		changed = false
		for _, row := range s.rows {
			cost, _, ok := s.price(row)
			if old, known := s.costs[row.class()]; ok && (!known || cost < old) {
				rank++
				s.costs[row.class()], s.ranks[row.class()], changed = cost, rank, true
			}
		}
	}
	return s
}

func (s *sweeps) children(row sweptRow) []uint32 {
	switch row.def.Name {
	case "Num":
		return nil
	case "Sum":
		return s.Containers.Contents(int32(sortID("Exprs")), row.words[0])
	}
	return row.words[:len(row.words)-1]
}

func (s *sweeps) price(row sweptRow) (cost uint64, rank int, ok bool) {
	if cost = row.def.Cost; row.def.Name == "Num" {
		cost++
	}
	for _, child := range s.children(row) {
		if _, ok := s.costs[child]; !ok {
			return 0, 0, false
		}
		cost, rank = cost+s.costs[child], max(rank, s.ranks[child])
	}
	return cost, rank, true
}

func (s *sweeps) term(class uint32) string {
	for _, row := range s.rows {
		if cost, rank, ok := s.price(row); !ok || row.class() != class || cost != s.costs[class] || rank >= s.ranks[class] {
			continue
		}
		var args string
		for _, child := range s.children(row) {
			args += " " + s.term(child)
		}
		switch row.def.Name {
		case "Num":
			args = fmt.Sprint(" ", row.words[0])
		case "Sum":
			args = " (vec-of" + args + ")"
		}
		return "(" + row.def.Name + args + ")"
	}
	return "no term"
}

func TestBestBreaksTiesAsEgglogDoes(t *testing.T) {
	for seed := range uint64(1000) {
		f, exprs := randomGraph(t, seed)
		want, terms := sweep(f), extract.New(f.DB, nil)
		for _, class := range exprs {
			term := terms.Best(sortID("Expr"), class)
			if got := printed(t, term); got != want.term(class) || term != nil && term.Cost != want.costs[class] {
				t.Fatalf("seed %d: got %s, want %s at cost %d", seed, got, want.term(class), want.costs[class])
			}
		}
	}
}

// priced checks that a term is made of live rows. It returns the term's cost as
// a tree under the given function, and its declared cost with sharing.
func priced(f fixture, term *extract.Term, price extract.CostFunc) (tree, shared uint64) {
	costs := make([]uint64, len(term.Nodes))
	for i, node := range term.Nodes {
		var row []uint32
		var children []uint64
		for _, arg := range node.Args {
			row, children = append(row, term.Nodes[arg].Value), append(children, costs[arg])
			costs[i] += costs[arg]
		}
		if node.Table != extract.NoTable {
			if class, ok := f.Lookup(node.Table, row...); !ok || class != node.Value {
				f.tb.Fatalf("node %d of %s is no row of its class", i, printed(f.tb, term))
			}
			costs[i] = price(node.Table, append(row, node.Value), children)
			shared += jgProgram.Tables[node.Table].Cost
		} else if jgProgram.Sorts[node.Sort].Kind == engine.I64 {
			costs[i] = 1
			shared++
		}
	}
	return costs[len(costs)-1], shared
}

func declaredCost(table engine.TableID, _ []uint32, children []uint64) uint64 {
	cost := jgProgram.Tables[table].Cost
	for _, child := range children {
		cost += child
	}
	return cost
}

func TestSharedIsNeverWorseThanTheTree(t *testing.T) {
	better := 0
	for seed := range uint64(1000) {
		f, exprs := randomGraph(t, seed)
		terms := extract.New(f.DB, nil)
		for _, class := range exprs {
			best := terms.Best(sortID("Expr"), class)
			if best == nil {
				continue
			}
			_, bound := priced(f, best, declaredCost)
			term := terms.Shared(sortID("Expr"), class)
			if _, cost := priced(f, term, declaredCost); cost != term.Cost || cost > bound || term.Nodes[len(term.Nodes)-1].Value != class {
				t.Fatalf("seed %d: %s costs %d, claims %d, and the tree costs %d", seed, printed(t, term), cost, term.Cost, bound)
			}
			if term.Cost < bound {
				better++
			}
		}
	}
	if better == 0 {
		t.Error("sharing never improved on the tree")
	}
}

func TestSharedReusesWhatTheTermAlreadyHas(t *testing.T) {
	f := newFixture(t, &jgProgram)
	dear := f.make("Times", f.make("Num", 1), f.make("Num", 2))
	other := f.make("Times", f.make("Zero"), f.make("Zero"))
	f.Union(other, f.make("Neg", dear))
	root := f.make("Add", dear, other)
	f.commit()
	term := extract.New(f.DB, nil).Shared(sortID("Expr"), f.Find(root))
	if got := printed(t, term); got != "(Add (Times (Num 1) (Num 2)) (Neg (Times (Num 1) (Num 2))))" || term.Cost != 9 {
		t.Errorf("got %s at cost %d", got, term.Cost)
	}
}

func TestAnyCostFunctionGivesATermAndItsTrueCost(t *testing.T) {
	erratic := func(table engine.TableID, row []uint32, children []uint64) uint64 {
		return (declaredCost(table, row, children)*7919 + uint64(row[0])) % 13
	}
	for seed := range uint64(300) {
		f, exprs := randomGraph(t, seed)
		declared, terms := extract.New(f.DB, nil), extract.New(f.DB, erratic)
		for _, class := range exprs {
			term := terms.Best(sortID("Expr"), class)
			if _, exists := declared.Cost(sortID("Expr"), class); exists != (term != nil) {
				t.Fatalf("seed %d: a term exists: %v, but got %s", seed, exists, printed(t, term))
			}
			if term == nil {
				continue
			}
			if cost, _ := priced(f, term, erratic); cost != term.Cost {
				t.Fatalf("seed %d: %s costs %d, not %d", seed, printed(t, term), cost, term.Cost)
			}
		}
	}
}

func TestARowMayCostLessThanItsChild(t *testing.T) {
	f := newFixture(t, &jgProgram)
	root := f.make("Num", 1)
	f.Union(root, f.make("Neg", f.make("Times", f.make("Zero"), f.make("Zero"))))
	f.commit()
	terms := extract.New(f.DB, func(table engine.TableID, row []uint32, children []uint64) uint64 {
		if table == tableID("Neg") {
			return children[0] / 5
		}
		return declaredCost(table, row, children)
	})
	if got := printed(t, terms.Best(sortID("Expr"), root)); got != "(Neg (Times (Zero) (Zero)))" {
		t.Errorf("got %s", got)
	}
}

func TestExtractorSurvivesAPanickingCostFunction(t *testing.T) {
	f := newFixture(t, &jgProgram)
	root := f.make("Neg", f.make("Zero"))
	f.commit()
	calls := 0
	terms := extract.New(f.DB, func(table engine.TableID, row []uint32, children []uint64) uint64 {
		if calls++; calls == 2 {
			panic("cost")
		}
		return declaredCost(table, row, children)
	})
	func() {
		defer func() { _ = recover() }()
		terms.Best(sortID("Expr"), root)
	}()
	if got := printed(t, terms.Best(sortID("Expr"), root)); got != "(Neg (Zero))" {
		t.Errorf("got %s", got)
	}
}

func TestExtractorFollowsTheGraph(t *testing.T) {
	f := newFixture(t, &jgProgram)
	root := f.make("Neg", f.make("Num", 1))
	terms := extract.New(f.DB, nil)
	for _, step := range []struct {
		change func()
		want   string
	}{
		{func() {}, "(Neg (Num 1))"},
		{func() { f.Push(); f.Union(root, f.make("Zero")) }, "(Zero)"},
		{func() { f.Subsume(tableID("Zero")) }, "(Neg (Num 1))"},
		{func() { f.Delete(tableID("Num"), 1) }, "no term"},
		{f.Pop, "(Neg (Num 1))"},
		{func() { f.Reset(); root = f.make("Same", f.make("Num", 2)) }, "(Same (Num 2))"},
	} {
		step.change()
		f.commit()
		if got := printed(t, terms.Best(sortID("Expr"), f.Find(root))); got != step.want {
			t.Fatalf("got %s, want %s", got, step.want)
		}
	}
}

func TestCostsSaturate(t *testing.T) {
	f := newFixture(t, &jgProgram)
	root := f.make("Dear", f.make("Dear", f.make("Dear", f.make("Zero"))))
	f.Union(root, f.make("Neg", root))
	f.commit()
	term := extract.New(f.DB, nil).Best(sortID("Expr"), root)
	if got := printed(t, term); got != "(Dear (Dear (Dear (Zero))))" || term.Cost != math.MaxUint64 {
		t.Errorf("got %s at cost %d", got, term.Cost)
	}
}

func TestDeepList(t *testing.T) {
	const depth = 100_000
	f := newFixture(t, &jgProgram)
	first := f.make("Zero")
	root := first
	for range depth {
		f.Set(tableID("Times"), root, root, f.make("Neg", root))
		root = f.make("Neg", root)
	}
	f.Set(tableID("Same"), root, first) // makes the whole list one cycle
	f.commit()
	terms, want := extract.New(f.DB, nil), strings.Repeat("(Neg ", depth)+"(Zero)"+strings.Repeat(")", depth)
	if printed(t, terms.Best(sortID("Expr"), root)) != want || printed(t, terms.Shared(sortID("Expr"), root)) != want {
		t.Error("got another term")
	}
}

// fibonacci returns a term whose size grows by the golden ratio with each level.
func fibonacci(f fixture, levels int) *extract.Term {
	a, b := f.make("Zero"), f.make("Num", 12345)
	for range levels {
		a, b = b, f.make("Add", b, a)
	}
	f.commit()
	return extract.New(f.DB, nil).Best(sortID("Expr"), b)
}

func TestPrintingCopiesSharedTermsFaithfully(t *testing.T) {
	var printer extract.Printer
	a, want := "(Zero)", "(Num 12345)"
	for levels := range 30 { // the last are several times the printer's window
		var got strings.Builder
		must(t, printer.Prepare(fibonacci(newFixture(t, &jgProgram), levels)))
		must(t, printer.Write(&got))
		if got.String() != want {
			t.Fatalf("%d levels: the %d bytes printed differ from the %d wanted", levels, got.Len(), len(want))
		}
		a, want = want, "(Add "+want+" "+a+")"
	}
}

type fullDisk struct{ writes int }

func (d *fullDisk) Write([]byte) (int, error) {
	d.writes++
	return 0, io.ErrShortWrite
}

func TestPrintingStopsEarly(t *testing.T) {
	var printer extract.Printer
	if err := printer.Prepare(fibonacci(newFixture(t, &jgProgram), 500)); err == nil || !strings.Contains(err.Error(), "too large to print") {
		t.Errorf("an exponential term gave %v", err)
	}
	var disk fullDisk
	must(t, printer.Prepare(fibonacci(newFixture(t, &jgProgram), 40)))
	if err := printer.Write(&disk); !errors.Is(err, io.ErrShortWrite) || disk.writes != 1 {
		t.Errorf("got %v after %d writes", err, disk.writes)
	}
}

func TestVariantsComeCheapestFirst(t *testing.T) {
	f := newFixture(t, &jgProgram)
	zero, one := f.make("Zero"), f.make("Num", 1)
	for _, other := range []uint32{f.make("Add", one, zero), f.make("Neg", zero), f.make("Add", zero, one), f.make("Neg", f.make("Secret"))} {
		f.Union(one, other)
	}
	f.commit()
	var got []string
	extract.New(f.DB, nil).Variants(sortID("Expr"), one, 10, func(term *extract.Term) bool {
		got = append(got, printed(t, term))
		return true
	})
	if want := []string{"(Neg (Zero))", "(Num 1)", "(Add (Zero) (Num 1))", "(Add (Num 1) (Zero))"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRootIsReplacedByItsLeader(t *testing.T) {
	program := jgProgram
	program.Sorts = slices.Clone(program.Sorts)
	program.Sorts[sortID("Expr")].Leaders = []engine.TableID{tableID("Times")}
	f := newFixture(t, &program)
	one, two, three := f.make("Num", 1), f.make("Num", 2), f.make("Num", 3)
	f.make("Times", one, three)
	f.make("Times", one, two)
	f.make("Times", two, three)
	f.commit()
	if got := printed(t, extract.New(f.DB, nil).Best(sortID("Expr"), one)); got != "(Num 2)" {
		t.Errorf("got %s, want one hop by the last row", got)
	}
}

// smallExtraction writes to the graph on each call, so that it extracts from scratch.
func smallExtraction(tb testing.TB) func() {
	f := newFixture(tb, &jgProgram)
	two, x, three := f.make("Num", 2), f.make("Zero"), f.make("Num", 3)
	root := f.make("Times", two, f.make("Add", x, three))
	f.Union(f.make("Add", x, three), f.make("Add", three, x))
	f.Union(f.make("Times", two, three), f.make("Num", 6))
	f.Union(root, f.make("Add", f.make("Times", two, x), f.make("Num", 6)))
	f.commit()
	terms, sort, total := extract.New(f.DB, nil), sortID("Expr"), tableID("total")
	return func() {
		before := f.Version()
		f.Set(total, 0)
		if err := f.Commit(); err != nil || f.Version() == before {
			tb.Fatal("the graph did not change:", err)
		}
		terms.Best(sort, root)
	}
}

func TestSmallExtractionDoesNotAllocate(t *testing.T) {
	if n := testing.AllocsPerRun(10, smallExtraction(t)); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkSmallExtraction(b *testing.B) {
	run := smallExtraction(b)
	for b.Loop() {
		run()
	}
}

func BenchmarkPrintSharedTerm(b *testing.B) {
	term := fibonacci(newFixture(b, &jgProgram), 36)
	var printer extract.Printer
	for b.Loop() {
		must(b, printer.Prepare(term))
		must(b, printer.Write(io.Discard))
	}
}
