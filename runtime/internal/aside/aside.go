// Package aside matches queries apart from a graph's iteration, over the graph's
// tables and some private ones. Subqueries, named queries and derived tables use it.
package aside

import (
	"math"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// AllSeen is the mark of an atom none of whose rows is new.
const AllSeen = math.MaxUint32

// Matcher runs one request at a time.
type Matcher struct {
	join.Matcher
	host host
}

// host adds the private tables, whose numbers are negative, to the graph's.
type host struct {
	join.Host
	private []*trie.Indexes
}

func (h *host) Indexes(t engine.TableID) *trie.Indexes {
	if t < 0 {
		return h.private[^t]
	}
	return h.Host.Indexes(t)
}

// Settle has nothing to do, since Each keeps no frames.
func (*host) Settle() {}

// New returns a matcher for a graph. See [join.Matcher] for what a guest is.
func New(db *engine.DB, threads *par.Pool, guest bool) *Matcher {
	m := &Matcher{host: host{Host: db.Matcher().Host}}
	m.Host, m.Stop, m.Guest = &m.host, db.Matcher().Stop, guest
	m.SetPool(threads)
	return m
}

// Start plans a request, whose frames Next then returns until End. It returns nil if a table is empty.
func (m *Matcher) Start(r join.Request) *join.Job {
	for i := range r.Body.Atoms {
		if m.Indexes(r.Body.Atoms[i].Table).Table.Visible() == 0 {
			return nil
		}
	}
	m.Begin(false)
	return m.Add(r)
}

// Each visits the frames of a request, some at a time, until visit returns false. It reports whether it saw them all.
func (m *Matcher) Each(r join.Request, visit func(frames []uint32) bool) bool {
	defer m.End()
	job := m.Start(r)
	if job == nil {
		return true
	}
	for frames, ok := m.Next(job); ok; frames, ok = m.Next(job) {
		if !visit(frames) {
			return false
		}
	}
	return !job.Exceeded && m.Stop.Load() == 0
}
