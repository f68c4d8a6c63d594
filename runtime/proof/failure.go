package proof

import (
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/why"
)

// failure is an error in an action, or a conflict between two rows of a table. It is explained once its commit is over.
type failure struct {
	cause journal.Cause
	table engine.TableID
	rows  [][]uint32 // the stored one, and the write
}

// Failed is part of engine.Witness.
func (w *witness) Failed(err *engine.Error, conflict *engine.Table, write []uint32, stored uint32) {
	if _, known := w.failures[err]; known {
		return
	}
	f := failure{cause: w.Cause()}
	if conflict != nil {
		write = slices.Clone(write[:conflict.Stride])
		f.table, f.rows = conflict.ID, [][]uint32{append(slices.Clone(write[:conflict.Keys]), stored), write}
		w.Mention(f.table, slices.Concat(f.rows...))
	}
	if w.failures == nil {
		w.failures = map[*engine.Error]failure{}
	}
	w.failures[err] = f
}

// Committed is part of engine.Witness.
func (w *witness) Committed(err *engine.Error) {
	w.Journal.Committed(err)
	f, known := w.failures[err]
	if w.failures = nil; !known {
		return
	}
	x := w.begin()
	defer x.end()
	if f.rows != nil {
		x.explainConflict(err, f)
	} else if f.cause.Rule >= 0 {
		e := &why.Explanation{Term: x.terms.Text("error")}
		x.attribute(e, f.cause, x.findCause(f.cause, nil), false)
		err.Message += indented(e)
	}
}

func (x *explainer) explainConflict(err *engine.Error, f failure) {
	def, history, past := &x.program.Tables[f.table], x.Table(f.table), x.past(after(f.cause.Time))
	var sides []*record
	for _, row := range f.rows {
		for _, log := range []*journal.Log{&history.Rows, &history.Offers} {
			if found := past.Before(f.table, log).Find(x.program, past, past.CanonicalRow(f.table, row)); len(found) > 0 {
				sides = append(sides, x.record(entry{f.table, log, found[len(found)-1]}))
				break
			}
		}
	}
	if len(sides) < 2 {
		return
	}
	stored, written := x.written(sides[0]), x.row(sides[1], sides[0].key, sides[1].value, f.cause.Time)
	err.Message = fmt.Sprintf("merge conflict: %s is %s and cannot be set to %s, since %s is :no-merge%s%s",
		brief(stored.Term), brief(stored.Equals), brief(written.Equals), def.Name, indented(stored), indented(written))
}

// brief keeps the first line of an error short. The whole term follows it.
func brief(t *why.Term) string {
	const longest = 200
	if text := t.String(); len(text) <= longest || t.Atom {
		return text
	}
	return "(" + t.Name + " ...)"
}

func indented(e *why.Explanation) string {
	return "\n\t" + strings.ReplaceAll(e.String(), "\n", "\n\t")
}
