package query

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/typed"
)

// state is what the queries of one graph keep between calls.
type state struct {
	db     *engine.DB
	pools  sync.Map // of readers, by query
	mu     sync.Mutex
	marked atomic.Uint64 // the graph's version, plus one, when its stored values were last marked
}

func stateOf(g *typed.Graph) *state {
	db := g.DB()
	s, _ := g.Queries.Load().(*state)
	for s == nil || s.db != db {
		if old := g.Queries.Load(); old == nil || old.(*state).db != db {
			g.Queries.CompareAndSwap(old, &state{db: db})
		}
		s = g.Queries.Load().(*state)
	}
	if s.marked.Load() != db.Version()+1 {
		s.mark()
	}
	return s
}

func (s *state) mark() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if version := s.db.Version() + 1; s.marked.Load() != version {
		s.db.Values.MarkStored()
		s.marked.Store(version)
	}
}

func (s *state) poolOf(q *Query) *sync.Pool {
	pool, ok := s.pools.Load(q)
	if !ok {
		pool, _ = s.pools.LoadOrStore(q, new(sync.Pool))
	}
	return pool.(*sync.Pool)
}

// reader is what one goroutine needs for one query.
type reader struct {
	db      *engine.DB
	version uint64
	inputs  []uint32
	values  base.Values // the view's

	view, shadow *evaluator
	shadowWeight int64 // past which its values are mostly garbage
}

// follow drops what was known of an earlier state of the graph.
func (r *reader) follow(db *engine.DB) {
	if r.db = db; r.version != db.Version() {
		if r.version, r.shadow = db.Version(), nil; r.view != nil {
			r.view.forget()
		}
	}
}

// noWord is the word of an input that the graph has never seen.
const noWord = ^uint32(0)

// askView reports whether the view could answer the query.
func (r *reader) askView(q *Query, most int) (answered bool) {
	if r.view == nil {
		r.view = newEvaluator(q, r.db.NewWorker())
	}
	for i, word := range r.inputs {
		hasInput := func(atom engine.Atom) bool { return slices.Contains(atom.Cols, q.Inputs[i].Reg) }
		if word == noWord && slices.ContainsFunc(q.Query.Atoms, hasInput) {
			r.view.clear()
			return true
		}
	}
	if q.Builds || slices.Contains(r.inputs, noWord) {
		return false
	}
	defer func() {
		if value := recover(); value != nil {
			if _, missed := value.(base.Miss); !missed {
				panic(value)
			}
			r.view = nil
		}
	}()
	r.values = *r.db.Values
	r.values.Frozen, r.view.worker.Values, r.view.worker.Containers = true, &r.values, r.db.Containers
	r.view.run(r.inputs, most)
	return true
}

func (r *reader) shadowFor(q *Query) *evaluator {
	const leastGarbage = 1 << 20
	weight := func(db *engine.DB) int64 { return db.Values.Weight() + db.Containers.Weight() }
	if r.shadow == nil || weight(r.shadow.worker.DB()) > r.shadowWeight {
		shadow := r.db.Shadow()
		r.shadow, r.shadowWeight = newEvaluator(q, shadow.Worker()), leastGarbage+2*weight(shadow)
	}
	return r.shadow
}
