package oracle

import (
	"errors"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// indexes groups the rows of a database that is not changing by one column's value.
type indexes map[*ir.Table]*index

type index struct {
	all      []*row
	byColumn []map[value][]*row
}

func (m *machine) index(cache indexes, t *ir.Table) *index {
	if cache[t] == nil {
		cache[t] = &index{all: m.ordered(t), byColumn: make([]map[value][]*row, len(t.Inputs)+1)}
		m.work += 2 * int64(len(cache[t].all))
	}
	return cache[t]
}

func (x *index) having(column int, v value) []*row {
	if x.byColumn[column] == nil {
		x.byColumn[column] = map[value][]*row{}
		for _, r := range x.all {
			x.byColumn[column][r.cells[column]] = append(x.byColumn[column][r.cells[column]], r)
		}
	}
	return x.byColumn[column][v]
}

// A pattern is an atom with its rows.
type pattern struct {
	number int
	terms  []ir.Term
	index  *index
}

// search enumerates the matches of one query, an atom to a loop.
type search struct {
	*machine
	calls        []ir.Call
	access       access
	withSubsumed bool
	env          []value
	since        int                    // a row is new if its stamp is later
	found        func(isNew bool) error // is told whether the match has a new row
	// Unless counted is set, matches that agree on the wanted terms need not all be found.
	counted bool
	wanted  []ir.Term
	atoms   int
	cache   indexes
	answers map[question]value
	memo
}

func (s *search) run(q *ir.Query, cache indexes) error {
	if q.Never {
		return nil
	}
	var patterns []pattern
	for i, a := range q.Atoms {
		patterns = append(patterns, pattern{i, append(slices.Clone(a.Args), a.Out), s.index(cache, a.Table)})
	}
	s.calls, s.atoms, s.memo = q.Calls, len(patterns), memo{map[situation]bool{}, map[exploration]bool{}}
	s.cache, s.answers = cache, map[question]value{}
	_, err := s.join(patterns, s.since < 0)
	return err
}

// join takes the pattern with the fewest candidate rows first. It reports whether there is a match.
func (s *search) join(patterns []pattern, isNew bool) (bool, error) {
	if len(patterns) == 0 {
		return s.applyCalls(isNew)
	}
	next, rows := 0, s.candidates(patterns[0])
	for i := 1; i < len(patterns) && len(rows) > 1; i++ {
		if other := s.candidates(patterns[i]); len(other) < len(rows) {
			next, rows = i, other
		}
	}
	if err := s.spend(len(patterns)); err != nil {
		return false, err
	}
	if len(rows) < 2 || len(patterns) == 1 { // too little work to remember
		return s.loop(patterns, next, rows, isNew)
	}
	here := s.exploration(patterns, isNew)
	s.work += int64(len(patterns))
	if s.deadEnds[here.situation] || s.explored[here] {
		return s.explored[here], nil
	}
	matched, err := s.loop(patterns, next, rows, isNew)
	if !matched {
		s.deadEnds[here.situation] = true
	} else if !s.counted {
		s.explored[here] = true
	}
	return matched, err
}

// loop joins the other patterns with each of the rows that fits patterns[next].
func (s *search) loop(patterns []pattern, next int, rows []*row, isNew bool) (matched bool, err error) {
	terms, rest := patterns[next].terms, slices.Delete(slices.Clone(patterns), next, next+1)
	before := slices.Clone(s.env)
	for _, r := range rows {
		if (s.withSubsumed || !r.subsumed) && s.unifyAll(terms, r.cells) {
			found, err := s.join(rest, isNew || r.stamp > s.since)
			if err != nil {
				return false, err
			}
			matched = matched || found
		}
		copy(s.env, before)
	}
	return matched, s.spend(len(rows) / 2)
}

func (s *search) candidates(p pattern) []*row {
	rows := p.index.all
	for column, t := range p.terms {
		if v := s.term(t, s.env); v != nil && len(rows) > 1 {
			if group := p.index.having(column, v); len(group) < len(rows) {
				rows = group
			}
		}
	}
	return rows
}

func (s *search) unifyAll(terms []ir.Term, cells []value) bool {
	for i, t := range terms {
		if !s.unify(t, cells[i]) {
			return false
		}
	}
	return true
}

func (s *search) unify(t ir.Term, v value) bool {
	if t.Lit == nil && s.env[t.Var] == nil {
		s.env[t.Var] = v
	}
	return s.term(t, s.env) == v
}

func (s *search) applyCalls(isNew bool) (bool, error) {
	if err := s.spend(1 + len(s.calls)); err != nil {
		return false, err
	}
	for _, c := range s.calls {
		v, err := s.result(c, s.terms(c.Args, s.env))
		if err != nil || v == nil || !s.unify(c.Out, v) {
			return false, err
		}
	}
	return true, s.found(isNew)
}

func (s *search) result(c ir.Call, args []value) (value, error) {
	if c.Sub != nil {
		return s.answer(c, args)
	}
	return s.call(c.Primitive, args, s.access)
}

// newMatches finds every match of rule, and keeps those that use a row stamped
// since the rule last ran. If it has an absent or an aggregate, it keeps those that it did not have then.
func (m *machine) newMatches(rule *ir.Rule, cache indexes) (matches [][]value, held map[string]bool, err error) {
	since, hasRun := m.lastRun[rule]
	seesAll, hasForms := rule.Naive || !hasRun, rule.Query.HasSubqueries()
	if !seesAll && !m.changedSinceRun(rule) {
		return nil, m.held[rule], nil
	}
	held = map[string]bool{}
	s := search{machine: m, access: access{reads: rule.Reads}, withSubsumed: rule.IncludeSubsumed, env: make([]value, len(rule.Vars))}
	if s.since, s.counted = since, hasForms || mayCount(rule.Actions); seesAll {
		s.since = -1
	}
	for _, step := range rule.Actions {
		s.wanted = append(s.wanted, step.Args...)
	}
	s.found = func(isNew bool) error {
		if hasForms {
			key := keyOf(slices.DeleteFunc(slices.Clone(s.env), func(v value) bool { return v == nil || v.sort.Relation != nil }))
			held[key], isNew = true, seesAll || !m.held[rule][key]
		}
		if isNew {
			matches = append(matches, slices.Clone(s.env))
			return m.spend(2 * len(rule.Actions))
		}
		return nil
	}
	err = s.run(&rule.Query, cache)
	return matches, held, err
}

var errFound = errors.New("found a match")

func (m *machine) holds(f *ir.Facts) (bool, error) {
	s := search{machine: m, access: access{reads: true}, withSubsumed: true, env: make([]value, len(f.Vars))}
	s.found = func(bool) error { return errFound }
	err := s.run(&f.Query, indexes{})
	if errors.Is(err, errFound) {
		return true, nil
	}
	return false, err
}
