package proof

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/why"
)

// entry names a row in a log of a table.
type entry struct {
	table engine.TableID
	log   *journal.Log
	row   uint32
}

func (e entry) words() []uint32 { return e.log.Row(e.row) }

func (e entry) cause() journal.Cause { return e.log.Cause(e.row) }

func (x *explainer) rowOf(table engine.TableID, row uint32) entry {
	return entry{table, &x.Table(table).Rows, row}
}

// record is a row in the terms that it was written with.
type record struct {
	entry
	def   *engine.TableDef
	key   []*node
	value *node // of a function
	self  *node // of a constructor
	given *node // the class that a constructor's row was put in, unless it got a new one

	isPresent   bool // by is a match of the present
	searched    bool
	by          *match
	inputs      []entry // of a merge
	partial     bool
	explanation *why.Explanation
}

func (x *explainer) record(e entry) *record {
	if x.records[e] == nil {
		x.deeper(func() { x.records[e] = x.newRecord(e) })
	}
	return x.records[e]
}

func (x *explainer) newRecord(e entry) *record {
	def, cause, words := &x.program.Tables[e.table], e.cause(), e.words()
	r, keys := &record{entry: e, def: def}, len(def.Inputs)
	columns := make([]*node, len(words))
	if cause.Rule == journal.Commit && !cause.Fresh {
		if same, found := x.findInputs(r); found {
			return x.record(same)
		}
		if len(r.inputs) > 0 {
			copy(columns, x.record(r.inputs[0]).key)
		}
	} else if slices.ContainsFunc(def.Inputs, x.holdsIDs) || len(words) > keys && !cause.Fresh && x.holdsIDs(def.Output) {
		if step := x.findWriter(r); step >= 0 {
			copy(columns, x.operands(r.by, step))
		}
	}
	known := func(c int) *node {
		if columns[c] == nil || columns[c].word == search.Free {
			return x.ofStored(def.Column(c), words[c])
		}
		return columns[c]
	}
	for c := range keys {
		r.key = append(r.key, known(c))
	}
	if def.Kind == engine.Function {
		r.value = known(keys)
	} else if makesIDs(def) {
		r.self = x.applied(e, r.key, cause.Time)
		if !cause.Fresh && (cause.Epoch > journal.LoadedEpoch || x.loadedTerms()[words[keys]] != search.Ref{Table: e.table, Row: e.row}) {
			r.given = known(keys)
		}
	}
	return r
}

// findInputs lists what a commit made a row from. If that just kept one of them, it returns it.
func (x *explainer) findInputs(r *record) (same entry, found bool) {
	cause, history := r.cause(), x.Table(r.table)
	past := x.past(cause.Time)
	row := past.CanonicalRow(r.table, r.words())
	key := row[:len(r.def.Inputs)]
	var earlier []entry
	since := uint32(0)
	for _, prior := range past.Rows(r.table).Find(x.program, past, key) {
		e := x.rowOf(r.table, prior)
		if earlier = append(earlier, e); !past.Usable(r.table, prior, true) {
			continue
		}
		if x.past(after(cause.Time)).WasDeleted(r.table, e.words(), e.cause().Epoch) {
			since = cause.Epoch - 1
		} else {
			r.inputs, since = append(r.inputs, e), max(since, e.cause().Epoch)
		}
	}
	offers := 0
	for _, offer := range past.Before(r.table, &history.Offers).Find(x.program, past, key) {
		// One may have gone to a row that was deleted before a union gave it this key.
		if e := (entry{r.table, &history.Offers, offer}); e.cause().Epoch >= since && !past.WasDeleted(r.table, e.words(), e.cause().Epoch) {
			r.inputs, offers = append(r.inputs, e), offers+1
		}
	}
	r.partial = offers > journal.MostOffers
	if !x.Idempotent(r.table) && len(r.inputs) != 1 {
		return entry{}, false
	}
	slices.Reverse(earlier)
	candidates := slices.Concat(r.inputs, earlier)
	i := slices.IndexFunc(candidates, func(e entry) bool { return slices.Equal(past.CanonicalRow(r.table, e.words()), row) })
	if i < 0 {
		return entry{}, false
	}
	return candidates[i], true
}

// row explains a row under a key and a value that were equal to its own at a time.
func (x *explainer) row(r *record, key []*node, value *node, at journal.Time) *why.Explanation {
	written := x.written(r)
	e := &why.Explanation{Term: x.terms.Row(r.table, termsOf(key)), By: why.ByEqualRow, Because: []*why.Explanation{written}}
	e.Because = x.appendEqualities(e.Because, key, r.key, at)
	if value != nil {
		e.Equals, e.Because = value.term, x.appendEqualities(e.Because, []*node{r.value}, []*node{value}, at)
	}
	if len(e.Because) == 1 {
		return written
	}
	return e
}

// written explains a row in its own terms.
func (x *explainer) written(r *record) *why.Explanation {
	if r.explanation == nil {
		x.deeper(func() { r.explanation = x.newWritten(r) })
	}
	return r.explanation
}

func (x *explainer) newWritten(r *record) *why.Explanation {
	e, cause := &why.Explanation{Term: x.terms.Row(r.table, termsOf(r.key)), Deleted: !r.isPresent && x.isDeleted(r.entry)}, r.cause()
	if r.value != nil {
		e.Equals = r.value.term
	}
	if cause.Rule != journal.Commit {
		if !r.searched {
			x.findWriter(r)
		}
		x.attribute(e, cause, r.by, x.isDerived(r.table))
		return e
	}
	e.By, e.Pos, e.Partial = why.ByMerge, r.def.Pos, r.partial
	if cause.Fresh {
		if e.Pos = ""; x.findMerge(r) {
			e.Pos = x.program.Tables[r.inputs[0].table].Pos
			e.Because = append(e.Because, x.written(x.record(r.inputs[0])))
		}
		return e
	}
	for _, input := range r.inputs {
		merged := x.record(input)
		e.Because = append(e.Because, x.row(merged, r.key, merged.value, cause.Time))
	}
	return e
}

// findMerge looks for the merge that built a constructor's row, and makes its result the row's input.
func (x *explainer) findMerge(r *record) bool {
	at := r.cause().Time
	var contains func(n *node) bool
	contains = func(n *node) bool {
		isNew := n.row.log == nil || n.row.cause().Time == at
		return n.term == r.self.term || isNew && slices.ContainsFunc(n.args, contains)
	}
	for id, def := range x.program.Tables {
		if table := engine.TableID(id); def.Merge != nil && x.holdsIDs(def.Output) {
			for row := x.past(at).Rows(table).N; row < x.past(after(at)).Rows(table).N; row++ {
				if e := x.rowOf(table, row); contains(x.ofStored(def.Output, e.words()[len(def.Inputs)])) {
					r.inputs = []entry{e}
					return true
				}
			}
		}
	}
	return false
}

// attribute gives e the reason of a write that no commit made. Its sides need no conditions of their own.
func (x *explainer) attribute(e *why.Explanation, cause journal.Cause, m *match, derived bool, sides ...*node) {
	switch {
	case cause.Rule == journal.Caller && !derived:
		if e.By, e.Pos = why.ByFact, x.Pos(cause.Epoch); m != nil {
			e.Because = x.appendActions(nil, m)
		}
	case m == nil:
		e.By = why.Unrecorded
	default:
		rule := &x.program.Rules[m.rule]
		e.By, e.Rule, e.Pos, e.Bindings, e.Because = why.ByRule, rule.Name, rule.Pos, x.bindings(m), x.premises(m, sides...)
	}
}

// isDeleted reports whether a row has been deleted, other than to be put back at once.
func (x *explainer) isDeleted(e entry) bool {
	history, now := x.Table(e.table), x.past(x.Now())
	if history.Deleted.Len() == 0 || !now.WasDeleted(e.table, e.words(), e.cause().Epoch) {
		return false
	}
	row := now.CanonicalRow(e.table, e.words())
	return !slices.ContainsFunc(now.Rows(e.table).Find(x.program, now, row), func(again uint32) bool {
		return (x.isDerived(e.table) || history.Rows.Cause(again).Rule == journal.Commit) && now.Usable(e.table, again, true)
	})
}
