package proof

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
)

// stratumOf returns the derived tables that depend on each other and include one, or nil if that is not derived.
func (w *witness) stratumOf(table engine.TableID) []engine.TableID {
	for _, stratum := range w.source.Strata {
		if slices.Contains(stratum, table) {
			return stratum
		}
	}
	return nil
}

func (w *witness) isDerived(table engine.TableID) bool { return w.stratumOf(table) != nil }

// recordAt returns the record of a row that a match at some time used. A derived row outlasts the match
// that wrote it if older rows give it too, so for a match of the present it gets a reason that still holds.
func (x *explainer) recordAt(e entry, at journal.Time) *record {
	first := x.record(e)
	if at != x.Now() || !x.isDerived(e.table) || !x.Idempotent(e.table) || first.cause().Rule == journal.Commit {
		return first
	}
	if x.supported[e] == nil {
		x.supported[e] = first
		if m, step := x.presentSupport(e, first); m != nil {
			r, columns := *first, x.operands(m, step)
			r.by, r.searched, r.explanation, r.key, r.isPresent = m, true, nil, columns[:len(first.key)], true
			if r.value != nil {
				r.value = columns[len(r.key)]
			}
			x.supported[e] = &r
		}
	}
	return x.supported[e]
}

// presentSupport prefers the match that wrote the row. It returns nil if the table has yet to follow a change.
func (x *explainer) presentSupport(e entry, first *record) (m *match, step int) {
	now, born := journal.Cause{Time: x.Now(), Rule: journal.Caller}, e.cause().Epoch
	row := x.past(now.Time).CanonicalRow(e.table, e.words())
	accept := func(m *match) bool {
		for i, atom := range m.clause.Atoms {
			older := x.rowOf(atom.Table, m.Rows[i]).cause().Epoch < born || atom.Table == e.table && m.Rows[i] < e.row
			if !older && slices.Contains(x.stratumOf(e.table), atom.Table) {
				return false
			}
		}
		step = m.writer(e.table, row, first.value != nil)
		return step >= 0 && !m.lenient
	}
	if !first.searched {
		x.findWriter(first)
	}
	if old := first.by; old != nil {
		again := func(start search.Match) bool {
			for _, atom := range old.clause.Atoms {
				for _, v := range atom.Cols {
					start.Values[v] = x.Current(old.clause.Vars[v].Sort, old.Values[v])
				}
			}
			return true
		}
		if m = x.findMatch(old.clause, now, again, accept); m != nil {
			m.rule = old.rule
			return m, step
		}
	}
	m = x.findSupport(e.table, row, now, accept)
	return m, step
}

// findSupport returns a match of any rule that gives a derived row. No frame is kept for one that was derived again.
func (x *explainer) findSupport(table engine.TableID, row []uint32, cause journal.Cause, accept func(*match) bool) *match {
	// A lenient match of one rule must not stand in for a true match of another.
	for _, accept := range []func(*match) bool{func(m *match) bool { return !m.lenient && accept(m) }, accept} {
		for rule := range x.source.Rules {
			if m := x.findByHead(engine.RuleID(rule), table, row, cause, accept); m != nil {
				return m
			}
		}
	}
	return nil
}
