package oracle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// A row never changes once it is stored, so states can share it.
type row struct {
	table    *ir.Table
	cells    []value // the key, then the output
	subsumed bool
	stamp    int
}

func (r *row) args() []value { return r.cells[:len(r.cells)-1] }
func (r *row) out() value    { return r.cells[len(r.cells)-1] }

func newRow(t *ir.Table, args []value, out value, subsumed bool) *row {
	return &row{table: t, cells: append(slices.Clip(args), out), subsumed: subsumed}
}

// state is all that pop restores.
type state struct {
	tables  []*ir.Table
	rules   []*ir.Rule
	rows    map[*ir.Table]map[string]*row
	parent  map[value]value
	lastRun map[*ir.Rule]int
	// held has the matches of each rule with absent or an aggregate, when it last ran.
	held map[*ir.Rule]map[string]bool
	// changed and emptied are when a table last gained or lost a row, and when a derived one last started over.
	changed, emptied map[*ir.Table]int
}

func newState() *state {
	return &state{
		rows: map[*ir.Table]map[string]*row{}, parent: map[value]value{}, lastRun: map[*ir.Rule]int{},
		held: map[*ir.Rule]map[string]bool{}, changed: map[*ir.Table]int{}, emptied: map[*ir.Table]int{},
	}
}

func (s *state) clone() *state {
	c := &state{
		slices.Clone(s.tables), slices.Clone(s.rules), maps.Clone(s.rows), maps.Clone(s.parent), maps.Clone(s.lastRun),
		maps.Clone(s.held), maps.Clone(s.changed), maps.Clone(s.emptied),
	}
	for t, rows := range s.rows {
		c.rows[t] = maps.Clone(rows)
	}
	return c
}

func (s *state) lookup(t *ir.Table, args []value) *row { return s.rows[t][keyOf(args)] }

// ordered lists the rows of t, oldest first.
func (s *state) ordered(t *ir.Table) []*row {
	return slices.SortedFunc(maps.Values(s.rows[t]), byStamp)
}

func byStamp(a, b *row) int { return cmp.Compare(a.stamp, b.stamp) }

type place struct {
	table *ir.Table
	key   string
}

// staged is what an iteration will commit.
type staged struct {
	deletes []place
	writes  []*row
	unions  [][2]value
	made    map[place]value // the ids of constructor rows among writes
}

func (s *staged) size() int { return len(s.deletes) + len(s.writes) + len(s.unions) }

func (m *machine) canonical(v value) value {
	if v.sort.Kind == ir.Eq {
		for m.parent[v] != nil {
			v = m.parent[v]
		}
		return v
	}
	items, changed := m.canonicalAll(v.items)
	switch {
	case !changed:
		return v
	case v.sort.Kind == ir.Fn:
		return m.values.function(v.target, items)
	}
	return m.values.container(v.sort, items)
}

func (m *machine) canonicalAll(items []value) (result []value, changed bool) {
	result = items
	for i, v := range items {
		if c := m.canonical(v); c != v {
			if !changed {
				result, changed = slices.Clone(items), true
			}
			result[i] = c
		}
	}
	return result, changed
}

// union reports whether a and b were distinct classes.
func (m *machine) union(a, b value) bool {
	a, b = m.canonical(a), m.canonical(b)
	if a == b {
		return false
	}
	if m.random == nil && b.serial < a.serial || m.random != nil && m.random.IntN(2) == 0 {
		a, b = b, a
	}
	m.parent[b] = a
	return true
}

// finish ends an iteration whose actions ended with failure, which may be nil.
func (m *machine) finish(failure error) (updated bool, err error) {
	m.view = nil
	unions := len(m.parent)
	updated, err = m.commit()
	if err = cmp.Or(failure, err); err == nil && len(m.parent) > unions {
		err = m.rebuild()
	}
	return updated, err
}

func (m *machine) commit() (updated bool, err error) {
	for m.staged.size() > 0 {
		batch := m.staged
		m.staged = staged{made: batch.made}
		for _, d := range batch.deletes {
			if m.rows[d.table][d.key] != nil {
				delete(m.rows[d.table], d.key)
				m.noteChange(d.table)
			}
		}
		for _, r := range batch.writes {
			changed, failure := m.write(r)
			updated, err = updated || changed, cmp.Or(err, failure)
		}
		for _, pair := range batch.unions {
			updated = m.union(pair[0], pair[1]) || updated
		}
		updated = updated || m.staged.size() > 0
		if err := m.spend(4 * batch.size()); err != nil {
			return false, err
		}
	}
	m.staged = staged{}
	return updated, err
}

func (m *machine) write(r *row) (changed bool, err error) {
	t, key := r.table, keyOf(r.args())
	if old := m.rows[t][key]; old != nil {
		out := old.out()
		if t.Kind == ir.Function {
			out, err = m.merge(t, old.out(), r.out())
		} else {
			changed = m.union(old.out(), r.out())
		}
		r = newRow(t, r.args(), out, old.subsumed || r.subsumed)
		if out == old.out() && r.subsumed == old.subsumed {
			return changed, err
		}
	}
	m.noteChange(t)
	r.stamp = m.clock
	m.rows[t][key] = r
	return true, err
}

func (m *machine) merge(t *ir.Table, stored, incoming value) (value, error) {
	if t.Merge == nil {
		if stored != incoming {
			return stored, fmt.Errorf("two values for one key of %s", t.Name)
		}
		return stored, nil
	}
	if stored == incoming && isTableCall(&t.Merge.Expr) {
		return stored, nil
	}
	env := make([]value, len(t.Merge.Vars))
	env[0], env[1] = stored, incoming
	if err := m.act(t.Merge.Steps, env, access{writes: true}); err != nil {
		return stored, err
	}
	return m.term(t.Merge.Result, env), nil
}

func isTableCall(e *ir.Expr) bool {
	return e.Result.Lit == nil && slices.ContainsFunc(e.Steps, func(s ir.Step) bool {
		return s.Out == e.Result.Var && (s.Op == ir.OpConstruct || s.Op == ir.OpLookup)
	})
}

func (m *machine) rebuild() (err error) {
	for {
		var moved []*row
		for _, t := range m.tables {
			for key, r := range m.rows[t] {
				if cells, changed := m.canonicalAll(r.cells); changed {
					delete(m.rows[t], key)
					if m.noteChange(t); t.Derived {
						m.emptied[t] = -1 // so that it starts over
					} else {
						moved = append(moved, &row{t, cells, r.subsumed, r.stamp})
					}
				}
			}
			if err := m.spend(len(m.rows[t])); err != nil {
				return err
			}
		}
		if len(moved) == 0 {
			return err
		}
		slices.SortFunc(moved, byStamp)
		m.staged.writes = moved
		_, failure := m.commit()
		err = cmp.Or(err, failure)
	}
}
