package query

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/aside"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/typed"
)

// all asks for every match.
const all = join.Unlimited

// evaluator runs one query on one worker.
type evaluator struct {
	*Query
	worker  *engine.Worker
	matcher *aside.Matcher
	body    *join.Body
	seen    *aside.Table

	found   bool
	outputs []uint32
}

func newEvaluator(q *Query, w *engine.Worker) *evaluator {
	w.Alone = true
	e := &evaluator{Query: q, worker: w, matcher: aside.New(w.DB(), nil, true), body: w.Body(&q.Query, true)}
	if e.body.Constants = slices.Clone(e.body.Constants); q.Outputs != nil {
		e.seen = e.matcher.NewTable(q.Outputs)
	}
	return e
}

func (e *evaluator) forget() {
	if e.matcher.Release(); e.worker.Subqueries != nil {
		e.worker.Subqueries.Release()
	}
}

func (e *evaluator) clear() {
	if e.found, e.outputs = false, e.outputs[:0]; e.seen != nil {
		e.seen.Clear()
	}
}

func (e *evaluator) run(inputs []uint32, most int) {
	if e.clear(); e.Query.Query.Never {
		return
	}
	for i, input := range e.Inputs {
		if !input.Compared {
			e.body.Constants[input.Reg] = inputs[i]
		} else if e.body.Constants[input.Reg] != inputs[i] {
			return
		}
	}
	e.found = !e.matcher.Each(join.Request{Body: e.body, Most: most}, e.add) && e.matcher.Stop.Load() == 0
	if err := e.worker.AbortedBy(); err != nil {
		panic(typed.Misuse("the query %s has no way to return this error: %v", e.Name, err))
	}
}

func (e *evaluator) add(frames []uint32) bool {
	if e.seen == nil {
		e.outputs = append(e.outputs, frames...)
		return true
	}
	for width := e.seen.Keys; len(frames) > 0; frames = frames[width:] {
		if _, added := e.seen.Put(frames, 0); added {
			e.outputs = append(e.outputs, frames[:width]...)
		}
	}
	return true
}
