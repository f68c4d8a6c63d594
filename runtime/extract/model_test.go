package extract_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

// sweeps is egglog's extraction, as plainly as it can be written.
type sweeps struct {
	zoo.Graph
	rows  []sweptRow
	costs map[uint32]uint64
	ranks map[uint32]int
}

type sweptRow struct {
	def   *engine.TableDef
	words []uint32
}

func (r sweptRow) class() uint32 { return r.words[len(r.words)-1] }

func sweep(f zoo.Graph) *sweeps {
	s := &sweeps{Graph: f, costs: map[uint32]uint64{}, ranks: map[uint32]int{}}
	for _, name := range strings.Fields("Num Add Times Neg Same Zero Sum Wrap Use Then Skip") {
		table := &f.Tables[zoo.TableID(name)]
		for r := range table.Len() {
			if table.State(r) == engine.Live {
				s.rows = append(s.rows, sweptRow{&f.Program.Tables[zoo.TableID(name)], table.Row(r)})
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
		return s.Containers.Contents(int32(zoo.SortID("Exprs")), row.words[0])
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
		f, exprs := zoo.RandomGraph(t, seed)
		want, terms := sweep(f), extract.New(f.DB, nil)
		for _, class := range exprs {
			term := terms.Best(zoo.SortID("Expr"), class)
			if got := zoo.Printed(t, term); got != want.term(class) || term != nil && term.Cost != want.costs[class] {
				t.Fatalf("seed %d: got %s, want %s at cost %d", seed, got, want.term(class), want.costs[class])
			}
		}
	}
}
