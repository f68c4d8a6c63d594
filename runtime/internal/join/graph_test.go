package join_test

import (
	"sync/atomic"

	"github.com/joingen/joingen/internal/testing/tabletest"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// graph is the least that a Matcher can work for.
type graph struct {
	tables  []*table.Table
	indexes []*trie.Indexes
	matcher join.Matcher
	pool    *par.Pool
	stop    atomic.Uint32

	frozen bool
	words  map[uint32]uint32 // of the values that conditions have interned
	values []uint32
	// patience, while positive, is how many more matches the conditions may see before they stop the run.
	patience atomic.Int64
}

// firstInterned is the first word that does not stand for itself.
const firstInterned = 1 << 30

type threads struct {
	count int
	eager bool
}

var oneThread = threads{count: 1}

func newGraph(n threads) *graph {
	g := &graph{pool: par.New(n.count, n.eager), words: map[uint32]uint32{}}
	g.matcher.Host, g.matcher.Stop = g, &g.stop
	g.matcher.SetPool(g.pool)
	return g
}

func (g *graph) Indexes(id table.ID) *trie.Indexes { return g.indexes[id] }
func (g *graph) Freeze(frozen bool)                { g.frozen = frozen }
func (g *graph) Settle()                           {}

func (g *graph) addTable(keys, stride int) *table.Table {
	t := tabletest.New(keys, stride, tabletest.Mixed)
	t.ID = table.ID(len(g.tables))
	g.tables, g.indexes = append(g.tables, t), append(g.indexes, trie.New(t))
	return t
}

func (g *graph) publish() {
	for _, t := range g.tables {
		t.Publish()
	}
}

// intern numbers values in the order of the calls.
func (g *graph) intern(value uint32) uint32 {
	word, known := g.words[value]
	if !known {
		if g.frozen {
			panic(base.Miss{})
		}
		word = firstInterned + uint32(len(g.values))
		g.words[value], g.values = word, append(g.values, value)
	}
	return word
}

func (g *graph) valueOf(word uint32) uint32 {
	if word < firstInterned {
		return word
	}
	return g.values[word-firstInterned]
}

// iterate runs one iteration with a job for each request, and passes on each frame.
// It returns the jobs' Ends, whether each Exceeded its request, and the Rest of one that was stopped.
func (g *graph) iterate(visit func(job int, frame []uint32), requests ...join.Request) []result {
	m := &g.matcher
	defer g.pool.Stop()
	g.stop.Store(0)
	m.Begin(true)
	defer m.End()
	var jobs []*join.Job
	for _, request := range requests {
		jobs = append(jobs, m.Add(request))
	}
	var results []result
	for i, job := range jobs {
		width := len(requests[i].Body.Frame)
		for frames, ok := m.Next(job); ok; frames, ok = m.Next(job) {
			for ; len(frames) > 0; frames = frames[width:] {
				visit(i, frames[:width])
			}
		}
		r := result{ends: append([]uint32{}, job.Ends...), exceeded: job.Exceeded}
		if m.HasWork(job) {
			rest := m.Rest(job)
			r.rest = &rest
		}
		results = append(results, r)
	}
	return results
}

type result struct {
	ends     []uint32
	exceeded bool
	rest     *join.Rest
}
