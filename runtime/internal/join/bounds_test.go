package join_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime/internal/join"
)

// workPerRow is the most work for each row of an atom's table, and for each atom of a frame. It
// leaves room for the plans that are abandoned. Taking n*n steps costs hundreds at the larger size.
const workPerRow = 64

func TestWorkFollowsInputAndOutput(t *testing.T) {
	for _, f := range slices.Concat(acyclicFamilies, cyclicFamilies) {
		t.Run(f.name, func(t *testing.T) {
			for _, n := range []int{200, 3000} {
				m := newMeter()
				f.facts(m, n)
				for _, rule := range slices.Sorted(maps.Keys(f.rules)) {
					for order := range uint64(3) {
						q, want := m.parse(rule, order), f.rules[rule](n)
						request := join.Request{Body: m.body(q), Most: join.Unlimited}
						if strings.HasSuffix(rule, "check") {
							request.Most = 0
						}
						size := m.input(q) + want*len(q.atoms)
						work, frames := m.run(&request, 10*workPerRow*size)
						if work > workPerRow*size {
							t.Errorf("%s, n = %d, order %d: visited %d rows, over %d for each of %d", rule, n, order, work, workPerRow, size)
						} else if frames != want {
							t.Errorf("%s, n = %d, order %d: %d frames, want %d", rule, n, order, frames, want)
						}
					}
				}
			}
		})
	}
}

// deltas add a row or two in each iteration, which have a few matches whatever the size n of the tables.
var deltas = []struct {
	name  string
	facts func(m *meter, n int)
	grow  func(m *meter, n, i int)
	rules []string
}{
	{
		"in a sparse graph",
		func(m *meter, n int) { ring(m, "e f", n) },
		func(m *meter, n, i int) { m.add("e", 7*i%n, (11*i+5)%n) },
		[]string{"e(a,b) f(b,c) -> *", "f(a,b) e(b,c) f(c,d) -> + a", "e(a,b) e(b,c) e(c,a) -> *", chain(4, "e", "f") + "-> x0"},
	},
	{
		"next to a hub",
		func(m *meter, n int) { hub(m, "e f g", n) },
		func(m *meter, n, i int) { m.add("e", n+1+i, 0); m.add("g", i+1, n+1+i) },
		[]string{
			"e(a,b) f(b,_) -> a", "e(a,b) f(b,c) g(c,a) -> *", "e(a,b) f(b,c) f(a,d) -> *", "e(a,b) f(b,c) f(a,d) f(d,k) -> +",
			"e(a,b) e(a,c) e(a,d) f(b,c) f(b,d) f(c,d) -> *",
		},
	},
	{
		"with a hub behind it that need only have a solution",
		func(m *meter, n int) { hub(m, "f", n); ring(m, "g", n) },
		func(m *meter, n, i int) { m.add("e", n+1+i, 0) },
		[]string{"e(a,x) f(x,y) g(y,u) g(u,_) -> a", "e(a,_) f(0,y) g(y,u) g(u,_) -> a"},
	},
	{
		"between two hubs",
		func(m *meter, n int) {
			for i := range n {
				m.add("w", 0, i+2, i)
				m.add("w", i+2, 1, i)
				m.add("k", i+2, i+2, 0)
			}
		},
		func(m *meter, _, i int) { m.add("k", 0, 1, i) },
		[]string{"k(a,b,c) w(a,b,d) -> *"},
	},
	{
		"in a fat class",
		func(m *meter, n int) {
			for i := 2; i < n; i++ {
				m.add("Add", i, i, 0)
				m.add("Mul", 0, i, 1)
			}
		},
		func(m *meter, n, i int) { m.add("Mul", 0, n+i, 1); m.add("Add", n+i, 5, 0) },
		[]string{"Mul(s,y,r) Add(y,z,s) -> *", "Mul(s,y,r) Add(z,y,s) Add(z,z,s) -> r"},
	},
}

func TestSmallDeltasCostLittleInLargeTables(t *testing.T) {
	// The first iterations may pay for learning a plan or an index.
	const warmUp, iterations, workPerIteration = 5, 40, 300
	for _, d := range deltas {
		for _, rule := range d.rules {
			for _, n := range []int{500, 8000} {
				for order := range uint64(2) {
					m := newMeter()
					d.facts(m, n)
					q := m.parse(rule, order)
					request, total := join.Request{Body: m.body(q), Most: join.Unlimited}, 0
					for _, a := range q.atoms {
						request.Marks = append(request.Marks, m.tables[a.table].Len())
					}
					for i := range warmUp + iterations {
						d.grow(m, n, i)
						work, _ := m.run(&request, workPerRow*m.input(q))
						if i >= warmUp {
							total += work
						} else if work > workPerRow*m.input(q) {
							t.Fatalf("%s, %s, n = %d: iteration %d visited %d rows", d.name, rule, n, i, work)
						}
					}
					if total > workPerIteration*iterations {
						t.Errorf("%s, %s, n = %d, order %d: visited %d rows in each iteration", d.name, rule, n, order, total/iterations)
					}
				}
			}
		}
	}
}

func TestWarmIterationsAllocateNothingForEachRow(t *testing.T) {
	for _, rule := range []string{"e(a,b) e(b,c) -> *", "e(a,b) h(b,c) h(c,a) -> *", "w(a,b,c) w(b,a,d) -> *"} {
		allocations := func(n int) float64 {
			m := newMeter()
			m.limit = math.MaxInt64
			ring(m, "e", n)
			hub(m, "e", 30)
			hub(m, "h", n)
			for i := range n {
				m.add("w", i%20, i/20, i)
			}
			m.publish()
			request := join.Request{Body: m.body(m.parse(rule, 0)), Most: join.Unlimited}
			iterate := func() { m.iterate(func(int, []uint32) {}, request) }
			for range 4 {
				iterate()
			}
			return testing.AllocsPerRun(2, iterate)
		}
		// Planning allocates, and more rows are worth trying more plans. One allocation for each batch would add 125.
		if few, many := allocations(2000), allocations(32_000); many > few+100 {
			t.Errorf("%s: %v allocations for few rows, and %v for many", rule, few, many)
		}
	}
}

func TestOneRowWithManyMatchesComesInChunks(t *testing.T) {
	const n = 1100
	m := newMeter()
	m.limit = math.MaxInt64
	m.add("r", 5, 0)
	hub(m, "e", n)
	m.publish()
	b := m.body(m.parse("r(a,x) e(x,y) e(x,z) -> y z", 0))
	m.matcher.Begin(false)
	defer m.matcher.End()
	job, seen, total := m.matcher.Add(join.Request{Body: b, Most: join.Unlimited}), new([n][n]bool), 0
	for frames, ok := m.matcher.Next(job); ok; frames, ok = m.matcher.Next(job) {
		for ; len(frames) > 0; frames, total = frames[2:], total+1 {
			seen[frames[0]-1][frames[1]-1] = true
		}
	}
	expect.Equal(t, "frames", total, n*n)
	expect.Equal(t, "some pair is missing", slices.ContainsFunc(seen[:], func(row [n]bool) bool { return slices.Contains(row[:], false) }), false)
	if bytes := m.matcher.Bytes(); bytes == 0 || bytes >= 8*n*n {
		t.Errorf("the matcher holds %d bytes, and all frames together take %d", bytes, 8*n*n)
	}
}
