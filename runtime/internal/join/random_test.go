package join_test

import (
	"math/rand/v2"
	"slices"

	"github.com/joingen/joingen/internal/testing/tabletest"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
)

// world is a graph and a query, which follow from a seed, as does each change to them.
type world struct {
	*graph
	*query
	random  *rand.Rand
	domain  uint32
	sources []source // by table
}

// source says what a table's rows are like.
type source struct {
	rows      int
	deadShare float64   // of the rows that are hidden; the others are subsumed
	hubShare  []float64 // by column: how many of its values are one of the first few
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func newWorld(seed uint64, n threads) *world {
	random := rand.New(rand.NewPCG(seed, 1))
	w := &world{graph: newGraph(n), query: &query{}, random: random, domain: pick[uint32](random, 4, 12, 30, 100, 300, 1000, 3000)}
	for range 1 + random.IntN(5) {
		layout := pick(random, [][2]int{{2, 2}, {2, 2}, {2, 2}, {2, 2}, {1, 1}, {3, 3}, {1, 2}, {1, 2}, {2, 3}, {2, 3}, {0, 1}, {5, 6}}...)
		s := source{rows: pick(random, 8, 60, 300, 600, 1200), deadShare: pick(random, 0, 0.5, 1)}
		if w.domain > 1000 {
			s.rows = 2000 + s.rows
		}
		for range w.addTable(layout[0], layout[1]).Stride {
			s.hubShare = append(s.hubShare, pick(random, 0, 0, 0, 0.05, 0.3, 0.9))
		}
		w.sources = append(w.sources, s)
	}
	w.constants = []uint32{0, random.Uint32N(3), random.Uint32N(w.domain)}
	w.regs, w.counted, w.hide = len(w.constants), random.IntN(3) == 0, pick(random, table.Subsumed, table.Dead)
	w.addAtoms()
	w.addCalls()
	share := pick(random, 0, 0.2, 0.2, 0.5, 1)
	for reg := len(w.constants); reg < w.regs; reg++ {
		if random.Float64() < share {
			w.frame = append(w.frame, join.Reg(reg))
		}
	}
	if len(w.frame) == 0 {
		w.frame = []join.Reg{0}
	}
	w.grow(1)
	return w
}

func (w *world) newReg() join.Reg {
	w.regs++
	return join.Reg(w.regs - 1)
}

// oldReg returns a variable, most often a recent one, or a constant if there is none yet.
func (w *world) oldReg() join.Reg {
	variables := max(1, w.regs-len(w.constants))
	return join.Reg(w.regs - 1 - w.random.IntN(pick(w.random, variables, min(variables, 3))))
}

func (w *world) addAtoms() {
	cycles, constants := pick(w.random, 0, 0.15, 0.5), pick(w.random, 0, 0, 0.15)
	for i := range 1 + w.random.IntN(pick(w.random, 4, 7, 12)) {
		t := pick(w.random, w.tables...)
		a, link, linked := atom{table: t.ID}, w.oldReg(), w.random.IntN(t.Stride)
		for c := range t.Stride {
			switch {
			case w.random.Float64() < constants:
				a.cols = append(a.cols, w.random.Uint32N(uint32(len(w.constants))))
			case i > 0 && c == linked && w.random.IntN(20) > 0:
				a.cols = append(a.cols, link)
			case i > 0 && w.random.Float64() < cycles:
				a.cols = append(a.cols, w.oldReg())
			default:
				a.cols = append(a.cols, w.newReg())
			}
		}
		w.atoms = append(w.atoms, a)
	}
}

func (w *world) addCalls() {
	inAtoms := w.regs
	for range pick(w.random, 0, 0, 1, 2, 4) {
		c := call{failEvery: pick[uint32](w.random, 0, 2, 5), modulus: pick(w.random, 3, w.domain), late: w.random.IntN(4) == 0}
		for range 1 + w.random.IntN(2) {
			arg := pick(w.random, w.oldReg(), w.random.Uint32N(uint32(w.regs)))
			c.args = append(c.args, arg)
			c.late = c.late || slices.ContainsFunc(w.calls, func(c call) bool { return c.late && c.result && c.out == arg })
		}
		switch w.random.IntN(4) {
		case 0:
			c.result, c.out = true, w.random.Uint32N(uint32(inAtoms))
		case 1:
			c.result, c.out = true, w.newReg()
		case 2:
			c.result, c.out, c.interns, c.modulus = true, w.newReg(), true, 5000
		}
		w.calls = append(w.calls, c)
	}
}

// grow adds a share of each table's rows, hides some, and publishes them.
func (w *world) grow(share float64) {
	for i, t := range w.tables {
		s, hidden := w.sources[i], pick(w.random, 0, 0, 0.1, 0.5)
		row := make([]uint32, t.Stride)
		for range 1 + int(share*float64(s.rows)) {
			for c := range row {
				if row[c] = w.random.Uint32N(w.domain); w.random.Float64() < s.hubShare[c] {
					row[c] %= 2
				}
			}
			if tabletest.Add(t, row...) && w.random.Float64() < hidden {
				if victim := w.random.Uint32N(t.Len()); w.random.Float64() < s.deadShare {
					t.Kill(victim)
				} else if t.State(victim) == table.Live {
					t.Subsume(victim)
				}
			}
		}
	}
	w.publish()
}

// compact compacts every table, and moves the row numbers in the marks and the rest.
func (w *world) compact(marks []uint32, rest *join.Rest) {
	for id, t := range w.tables {
		var live table.Ranks
		t.Compact(&live, nil)
		t.Publish()
		w.indexes[id].Forget()
		for i, a := range w.atoms {
			if a.table == t.ID {
				marks[i] = live.Rank(marks[i])
				rest.Renumber(i, &live)
			}
		}
	}
}

// digests returns one for a frame's words, and one for the values that they stand for.
func (w *world) digests(frame []uint32) (words, values digest) {
	return digestOf(len(w.frame), func(i int) uint32 { return frame[i] }),
		digestOf(len(w.frame), func(i int) uint32 { return w.valueOf(frame[i]) })
}

func (w *world) addAnyRow(t *table.Table) {
	row := make([]uint32, t.Stride)
	for c := range row {
		row[c] = w.random.Uint32N(w.domain)
	}
	tabletest.Add(t, row...)
}
