package search

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
)

// Searcher matches clauses in one World.
type Searcher struct {
	Answers Answers
	DB      *engine.DB
	World   World
	// Lenient takes rows that are not usable, and skips an absent or an aggregate that fails.
	Lenient bool
	// Budget, if not nil, is how many more rows may be visited. Below zero, every search ends.
	Budget *int
}

// Match has a canonical word for each variable, or Free, and the row of each atom.
type Match struct {
	Values []uint32
	Rows   []uint32
}

// NewMatch returns a match of a clause that has only its constants.
func NewMatch(c *clause.Clause) Match {
	m := Match{make([]uint32, len(c.Vars)), make([]uint32, len(c.Atoms))}
	for i, v := range c.Vars {
		if m.Values[i] = Free; v.IsConst {
			m.Values[i] = v.Word
		}
	}
	return m
}

// Clone returns an independent copy.
func (m Match) Clone() Match { return Match{slices.Clone(m.Values), slices.Clone(m.Rows)} }

// Of returns the values of some variables.
func (m Match) Of(vars []int) []uint32 {
	words := make([]uint32, len(vars))
	for i, v := range vars {
		words[i] = m.Values[v]
	}
	return words
}

// bind gives a variable a value, and reports false if it has another.
func (m Match) bind(v int, word uint32) bool {
	if m.Values[v] == Free {
		m.Values[v] = word
	}
	return m.Values[v] == word
}

// First returns a match of some items of a clause that extends start. Older rows are preferred.
func (s *Searcher) First(c *clause.Clause, items []int, start Match) (first Match, found bool) {
	s.Each(c, items, start, func(m Match) bool {
		first, found = m.Clone(), true
		return false
	})
	return first, found
}

// Each yields all such matches, no two with the same values. One is valid until yield returns.
func (s *Searcher) Each(c *clause.Clause, items []int, start Match, yield func(Match) bool) {
	if !c.Never {
		q := query{Searcher: s, clause: c, Match: start.Clone(), yield: yield, failed: map[string]bool{}}
		q.extend(items)
	}
}

// query is one search: depth first, and always through the atom with the fewest rows.
type query struct {
	*Searcher
	Match
	clause  *clause.Clause
	yield   func(Match) bool
	matches int
	failed  map[string]bool // the dead ends
	stopped bool
}

func (q *query) extend(items []int) {
	state, before := q.state(items), q.matches
	switch {
	case q.failed[state]:
	case !q.step(items, q.extend):
		q.matches++
		q.stopped = !q.yield(q.Match)
	case q.matches == before:
		q.failed[state] = true
	}
}

// step matches one item, and calls next with the others for each way that it fits. It reports false if the match is complete.
func (q *query) step(items []int, next func(rest []int)) bool {
	c := q.clause
	hasAtoms := slices.ContainsFunc(items, func(item int) bool { return item < len(c.Atoms) })
	for i, item := range items {
		if item >= len(c.Atoms) {
			// An aggregate is dear, so it waits for the atoms to rule out the keys that they can.
			call := &c.Calls[item-len(c.Atoms)]
			if waits := hasAtoms && call.Sub != nil && call.Sub.Name != "absent"; !waits && !slices.Contains(q.Of(call.Args), Free) {
				q.call(call, without(items, i), next)
				return true
			}
		}
	}
	// A call that is still left waits for one whose result cannot be known.
	if hasAtoms {
		i, rows := q.choose(items)
		q.atom(items[i], rows, without(items, i), next)
	}
	return hasAtoms
}

func without(items []int, i int) []int { return slices.Concat(items[:i], items[i+1:]) }

// state spells what is left to match, with the values that it depends on.
func (q *query) state(items []int) string {
	var key []byte
	for _, item := range items {
		key = binary.AppendUvarint(key, uint64(item))
		inputs, output := q.clause.Operands(q.DB.Program, item)
		for _, v := range inputs {
			key = binary.AppendUvarint(key, uint64(q.Values[v]+1))
		}
		if output >= 0 {
			key = binary.AppendUvarint(key, uint64(q.Values[output]+1))
		}
	}
	return string(key)
}

// choose returns the place of an atom that has few candidates, and those.
func (q *query) choose(items []int) (int, []uint32) {
	type option struct {
		place, free int
		rows        Rows
		pattern     []uint32
	}
	var options []option
	for i, item := range items {
		if item < len(q.clause.Atoms) {
			atom := &q.clause.Atoms[item]
			o := option{place: i, rows: q.World.Rows(atom.Table), pattern: q.Of(atom.Cols)}
			if slices.Contains(o.pattern[:len(o.rows.Def.Inputs)], Free) {
				o.free++
				if !slices.ContainsFunc(atom.Cols, func(v int) bool { return q.Values[v] != Free && !q.clause.Vars[v].IsConst }) {
					o.free++
				}
			}
			options = append(options, o)
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Or(a.free-b.free, cmp.Compare(a.rows.N, b.rows.N)) })
	for limit := firstLimit; ; limit *= limitGrowth {
		for _, o := range options {
			if rows, few := o.rows.candidates(q.DB.Program, q.World, o.pattern, limit); few {
				q.spend(limit * len(options) / limitGrowth)
				return o.place, rows
			}
		}
	}
}

func (q *query) spend(rows int) {
	if q.Budget != nil {
		*q.Budget -= rows
		q.stopped = q.stopped || *q.Budget < 0
	}
}

func (q *query) atom(item int, candidates []uint32, rest []int, next func([]int)) {
	atom := &q.clause.Atoms[item]
	rows, before := q.World.Rows(atom.Table), q.Of(atom.Cols)
	// Rows that were written apart may have become one, and their repeats would multiply.
	mayRepeat := len(candidates) > 1 && slices.ContainsFunc(atom.Cols, func(v int) bool { return q.DB.Program.Sorts[q.clause.Vars[v].Sort].HoldsIDs })
	seen := set[string]{}
	for _, row := range candidates {
		if q.spend(1); q.stopped {
			return
		}
		fits := true
		for c, stored := range rows.Row(row) {
			if fits = q.bind(atom.Cols[c], q.World.Canonical(rows.Def.Column(c), stored)); !fits {
				break
			}
		}
		if fits && (q.Lenient || q.World.Usable(atom.Table, row, q.clause.Subsumed)) && (!mayRepeat || seen.add(Key(q.Of(atom.Cols)))) {
			q.Rows[item] = row
			next(rest)
		}
		for c, v := range atom.Cols {
			q.Values[v] = before[c]
		}
	}
}

func (q *query) call(call *clause.Call, rest []int, next func([]int)) {
	results, known := q.Results(q.clause, call, q.Of(call.Args))
	before, passed := q.Values[call.Out], set[uint32]{}
	for _, result := range results {
		if !q.stopped && q.bind(call.Out, result) && passed.add(result) {
			next(rest)
		}
		q.Values[call.Out] = before
	}
	if !known || q.Lenient && len(passed) == 0 && call.Sub != nil {
		next(rest)
	}
}

type set[T comparable] map[T]struct{}

// add reports whether the element is new.
func (s set[T]) add(element T) bool {
	before := len(s)
	s[element] = struct{}{}
	return len(s) > before
}
