package engine

import (
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// queries connects a graph to package join.
type queries struct {
	db      *DB
	matcher join.Matcher
	rules   []*join.Body // each made when it first has rows to look at
}

func (q *queries) init(db *DB) {
	q.db, q.rules = db, make([]*join.Body, len(db.Program.Rules))
	q.matcher.Host, q.matcher.Stop = q, &db.stop
}

// Indexes is part of join.Host.
func (q *queries) Indexes(t TableID) *trie.Indexes { return q.db.indexesOf(t) }

// Freeze is part of join.Host.
func (q *queries) Freeze(frozen bool) {
	q.db.Values.Frozen = frozen
	q.db.Containers.Freeze(frozen)
}

// Settle is part of join.Host.
func (q *queries) Settle() { q.db.runner.stream.Settle() }

func (q *queries) begin(again bool) {
	q.db.phase = matching
	q.db.Values.MarkStored()
	q.matcher.Begin(again)
}

func (q *queries) end() {
	q.matcher.End()
	for _, w := range q.db.workers {
		if w.Subqueries != nil {
			w.Subqueries.Release()
		}
	}
	q.db.phase = idle
}

func (q *queries) reset() {
	q.end()
	for _, body := range q.rules {
		if body != nil {
			body.Forget()
		}
	}
}

func (q *queries) ofRule(id RuleID) *join.Body {
	if q.rules[id] == nil {
		rule := &q.db.Program.Rules[id]
		q.rules[id] = q.db.main.Body(&rule.Query, rule.Reads)
	}
	return q.rules[id]
}

// Body prepares a query for a matcher whose first thread is w. An atom's table is negative if it is not the graph's.
func (w *Worker) Body(query *Query, reads bool) *join.Body {
	p := w.Program
	if p.Contract == 0 {
		query = Contract1.Plan(p, query)
	}
	b := &join.Body{
		Regs: query.Regs, Constants: query.Constants, Ground: query.Ground, Frame: query.Frame, Determined: query.Determined,
		Counted: query.Counted, Distinct: query.Counted || query.Distinct, Hide: Subsumed, Atoms: make([]join.Atom, len(query.Atoms)),
	}
	if query.IncludeSubsumed {
		b.Hide = Dead
	}
	for i, atom := range query.Atoms {
		if b.Atoms[i] = (join.Atom{Table: atom.Table, Cols: atom.Cols, Keys: len(atom.Cols) - 1, By: atom.By}); atom.Table >= 0 {
			b.Atoms[i].Keys, b.Atoms[i].Class = p.Tables[atom.Table].Layout.Keys, p.Tables[atom.Table].Kind != Function
		}
	}
	for _, call := range query.Calls {
		b.Conditions = append(b.Conditions, call.asCondition(p).on(w, reads))
	}
	for _, c := range query.Conditions {
		b.Conditions = append(b.Conditions, c.on(w, reads))
	}
	return b
}

func (c Condition) on(first *Worker, reads bool) join.Condition {
	return join.Condition{Args: c.Args, Out: c.Out, Result: c.Result, Late: c.Late, Dear: c.Dear, Interns: c.Interns, Run: func(worker int, m *Matches) bool {
		w := first
		if worker > 0 {
			w = first.db.workers[worker]
		}
		w.reads = reads
		c.Run(w, m)
		if w.aborted != nil && w.Values.Frozen {
			w.aborted = nil
			panic(base.Miss{}) // see Abort
		}
		return w.aborted == nil
	}}
}

func (c Call) asCondition(p *Program) Condition {
	primitive := &p.Primitives[c.Primitive]
	return Condition{Args: c.Args, Out: c.Out, Result: true, Late: c.Late, Interns: true, Run: func(w *Worker, m *Matches) {
		for i := range m.N {
			w.args = w.args[:0]
			for _, values := range m.Args {
				w.args = append(w.args, values[i])
			}
			if result, ok := primitive.Call(w, w.args); ok {
				m.Yield(i, result)
			}
		}
	}}
}

// BeginMatching lets queries run between iterations, until the function that it returns is called. That forgets any error.
func (db *DB) BeginMatching() (end func()) {
	db.queries.begin(false)
	return func() {
		db.queries.end()
		db.pool.Stop()
		db.main.aborted = nil
		db.stop.And(^halted)
	}
}

// Matcher returns the graph's own.
func (db *DB) Matcher() *join.Matcher { return &db.queries.matcher }
