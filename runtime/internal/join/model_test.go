package join_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
)

var worlds = flag.Uint64("worlds", 150, "how many random graphs and bodies to try")

// naiveSteps is where the naive evaluator gives up on a world.
const naiveSteps = 150_000

// eachWorld runs a test on each seed. The test skips those that are too much for the naive evaluator, which must leave most.
func eachWorld(t *testing.T, seeds uint64, test func(t *testing.T, seed uint64)) {
	var skipped uint64
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			defer func() {
				if t.Skipped() {
					skipped++
				}
			}()
			test(t, seed)
		})
	}
	if skipped > seeds/2 {
		t.Errorf("%d of %d worlds were too large to check", skipped, seeds)
	}
}

func (w *world) expected(t *testing.T, marks []uint32) []digest {
	want, ok := naiveMatches(w.graph, w.query, marks, naiveSteps)
	if !ok {
		t.SkipNow()
	}
	return want
}

// compare requires each frame, as often as it has matches if the body is Distinct, and otherwise no more often.
func (w *world) compare(t *testing.T, b *join.Body, got, want []digest) {
	t.Helper()
	got = slices.Sorted(slices.Values(got))
	if !b.Distinct && len(got) <= len(want) {
		got, want = slices.Compact(got), slices.Compact(slices.Clone(want))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%d frames differ from the naive %d for %+v", len(got), len(want), *w.query)
	}
}

// widen pads the frames of some worlds so that they overflow chunks.
func (w *world) widen(matches int) {
	if matches > 1500 && matches < 5000 {
		w.padding = 512
	}
}

func TestFramesAreTheNaiveOnesInOneOrderAtAnyThreadCount(t *testing.T) {
	eachWorld(t, *worlds, func(t *testing.T, seed uint64) {
		growth := []float64{0.3, 0, 0.05}
		var wants [][]digest
		var sequence []digest
		others := []threads{{2, true}, {3, false}, {8, true}, {2, false}, {3, true}, {8, false}}
		for _, n := range []threads{oneThread, others[seed%3*2], others[seed%3*2+1]} {
			w := newWorld(seed, n)
			var b *join.Body
			var marks []uint32
			var all []digest
			for round := range len(growth) + 1 {
				if n == oneThread {
					want, ok := naiveMatches(w.graph, w.query, marks, naiveSteps)
					if !ok && round == 0 {
						t.SkipNow()
					} else if !ok {
						growth = growth[:round-1]
						break
					}
					wants = append(wants, want)
				}
				if round == 0 {
					w.widen(len(wants[0]))
					b = w.body(w.query)
				}
				var got []digest
				marks = w.iterate(func(_ int, frame []uint32) {
					words, values := w.digests(frame)
					all, got = append(all, words), append(got, values)
				}, join.Request{Body: b, Marks: marks, Most: join.Unlimited})[0].ends
				if w.compare(t, b, got, wants[round]); round < len(growth) {
					w.grow(growth[round])
				}
			}
			if n == oneThread {
				sequence = all
			} else if !slices.Equal(all, sequence) {
				t.Fatalf("with %+v the frames are not those of one thread, in order, for %+v", n, *w.query)
			}
			for _, x := range w.indexes {
				expect.NoError(t, x.Verify())
			}
		}
	})
}

func TestStoppedJobsAdvanceAndFindEachMatchOnce(t *testing.T) {
	eachWorld(t, *worlds/2, func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 2))
		w := newWorld(seed, pick(random, oneThread, oneThread, threads{3, true}))
		marks := make([]uint32, len(w.atoms))
		for i, a := range w.atoms {
			marks[i] = w.tables[a.table].Len() * uint32(seed%3) / 3
		}
		// This call lets everything pass. It is there to stop the run in the middle of a chunk.
		w.calls = append(w.calls, call{args: []join.Reg{pick(random, w.atoms...).cols[0]}, modulus: 1})
		want := w.expected(t, marks)
		w.widen(len(want))
		request := join.Request{Body: w.body(w.query), Marks: marks, Most: join.Unlimited}
		var got []digest
		for runs, patience := 0, int64(50+len(want)/20); runs == 0 || request.Rest != nil; runs++ {
			before, stopAt := len(got), len(got)+1+random.IntN(len(want)+1)
			w.patience.Store(patience + random.Int64N(patience))
			rest := w.iterate(func(_ int, frame []uint32) {
				_, values := w.digests(frame)
				if got = append(got, values); len(got) == stopAt {
					w.stop.Store(1)
				}
			}, request)[0].rest
			if rest != nil && !rest.Fits(request.Body) {
				t.Fatalf("%+v does not fit its own body", *rest)
			}
			stuck := rest != nil && len(got) == before && reflect.DeepEqual(rest, request.Rest)
			if stuck && w.pool != nil {
				patience *= 2 // other threads have used it up on later chunks
			} else if stuck || runs > 5000 {
				t.Fatalf("run %d is stuck at %+v for %+v", runs, rest, *w.query)
			}
			if request.Rest = rest; rest != nil && runs%4 == 1 {
				w.compact(marks, rest)
				request.Body = w.body(w.query) // as in a new process
			}
			// Rows that come later are for the next job.
			for _, table := range w.tables {
				w.addAnyRow(table)
			}
			w.publish()
		}
		w.compare(t, request.Body, got, want)
	})
}

func TestJobsExceedMostOnlyWithMoreMatches(t *testing.T) {
	eachWorld(t, *worlds/3, func(t *testing.T, seed uint64) {
		w := newWorld(seed, []threads{oneThread, {3, true}}[seed%2])
		want := w.expected(t, nil)
		b, frames := w.body(w.query), len(want)
		if !b.Distinct {
			frames = len(slices.Compact(slices.Clone(want)))
		}
		var requests []join.Request
		for _, most := range []int{0, len(want), frames / 2, max(0, frames-1), join.Unlimited} {
			requests = append(requests, join.Request{Body: b, Most: most})
		}
		got := make([][]digest, len(requests))
		for i, r := range w.iterate(func(job int, frame []uint32) {
			_, values := w.digests(frame)
			got[job] = append(got[job], values)
		}, requests...) {
			most := requests[i].Most
			expect.Equal(t, fmt.Sprintf("%d frames exceed %d", frames, most), r.exceeded, most != join.Unlimited && frames > most)
			expect.Equal(t, "what is left of a job", r.rest, nil)
			if !r.exceeded {
				w.compare(t, b, got[i], want)
			} else if len(got[i]) > most {
				t.Fatalf("%d frames were reported, past %d", len(got[i]), most)
			}
		}
	})
}

func TestRestsFromFilesMustFitTheirBody(t *testing.T) {
	b := &join.Body{Atoms: make([]join.Atom, 2), Ground: []int{1}}
	for cut, want := range map[join.Cut]bool{
		{Atom: 0, From: 2, To: 5}: true, {Atom: 0, From: 2, To: 6}: false, {Atom: 0, From: 3, To: 2}: false,
		{Atom: 1, To: 1}: false, {Atom: 2}: false, {Atom: -1}: false,
	} {
		rest := join.Rest{Ends: []uint32{5, 5}, Boxes: []join.Box{{Cuts: []join.Cut{cut}}}}
		expect.Equal(t, fmt.Sprintf("%+v fits", cut), rest.Fits(b), want)
	}
	expect.Equal(t, "a negative variant fits", (&join.Rest{Variant: -1}).Fits(b), false)
}

func TestAConditionThatStopsTheRunLosesNoMatch(t *testing.T) {
	const n = 3000
	m := newMeter()
	ring(m, "e", n)
	request, refusals := join.Request{Body: m.body(m.parse("e(a,b) e(b,c) -> + a", 0)), Most: join.Unlimited}, 0
	request.Body.Conditions = []join.Condition{{Args: request.Body.Frame, Late: true, Run: func(_ int, matches *join.Matches) bool {
		for i := range matches.N {
			if matches.Args[0][i] == n/2 && refusals < 3 {
				refusals++
				m.stop.Store(1)
				return false
			}
			matches.Keep(i)
		}
		return true
	}}}
	m.limit = math.MaxInt64
	m.publish()
	counts, runs := make([]int, n), 0
	for ; runs == 0 || request.Rest != nil; runs++ {
		request.Rest = m.iterate(func(_ int, frame []uint32) { counts[frame[0]]++ }, request)[0].rest
	}
	expect.Equal(t, "runs", runs, 4)
	expect.Same(t, "matches for each node", counts, slices.Repeat([]int{16}, n))
}

// No plan can avoid the pairs, so the last resort must get through them in chunks that are small enough to stop between.
func TestLongSearchesWithFewMatchesAreSplit(t *testing.T) {
	const n = 1600
	m := newMeter()
	m.add("r", 5)
	for i := range n {
		m.add("s", i)
	}
	q := m.parse("r(a) s(y) s(z) -> *", 0)
	q.calls = []call{{args: q.frame}}
	b := m.body(q)
	b.Conditions[0].Run = func(_ int, matches *join.Matches) bool {
		for i := range matches.N {
			if matches.Args[1][i] == matches.Args[2][i] {
				matches.Keep(i)
			}
		}
		return true
	}
	b.Conditions[0].Late, m.limit = true, math.MaxInt64
	m.publish()
	var got []uint32
	request := join.Request{Body: b, Most: join.Unlimited}
	request.Rest = m.iterate(func(_ int, frame []uint32) { got = append(got, frame[1]); m.stop.Store(1) }, request)[0].rest
	if request.Rest == nil {
		t.Fatal("the whole search was one chunk")
	}
	m.iterate(func(_ int, frame []uint32) { got = append(got, frame[1]) }, request)
	expect.Equal(t, "frames", len(got), n)
	expect.Equal(t, "different frames", len(slices.Compact(slices.Sorted(slices.Values(got)))), n)
}

func TestAHiddenRowIsNoWitness(t *testing.T) {
	for _, state := range []table.State{table.Subsumed, table.Dead} {
		m := newMeter()
		for i := range 30 {
			m.add("s", i%3, i)
		}
		m.add("s", 3, 0)
		m.add("r", 2)
		m.add("r", 3)
		if s := m.named["s"]; state == table.Dead {
			s.Kill(s.Len() - 1)
		} else {
			s.Subsume(s.Len() - 1)
		}
		_, frames := m.run(&join.Request{Body: m.body(m.parse("r(x) s(x,_) -> x", 0)), Most: join.Unlimited}, 1000)
		expect.Equal(t, "frames", frames, 1)
	}
}
