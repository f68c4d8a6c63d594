package main

import (
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/joingen/joingen/examples/queryopt/plans"
)

// A row holds a row number for each source.
type row [maxTables]int32

// in returns an operand's value, or false for NULL.
func (o operand) in(r *row) (value, bool) {
	if o.column == nil {
		return o.constant, true
	}
	return o.column.values[r[o.source]], o.column.fields[r[o.source]] != ""
}

func (q *query) holds(conditions set, r *row) bool {
	for i := range members(conditions) {
		c := &q.conditions[i]
		left, leftKnown := c.left.in(r)
		right, rightKnown := c.right.in(r)
		if !leftKnown || !rightKnown || !c.accepts[1+left.compare(right)] {
			return false
		}
	}
	return true
}

// hashKeys picks the conditions of a join that a hash table can serve.
func (q *query) hashKeys(conditions set) (keys set) {
	for i := range members(conditions) {
		if q.conditions[i].accepts == equality {
			keys |= 1 << i
		}
	}
	return keys
}

func tablesOf(plan plans.PlanTerm) set {
	switch p := plan.(type) {
	case *plans.FilterTerm:
		return tablesOf(p.Input)
	case *plans.JoinTerm:
		return tablesOf(p.Left) | tablesOf(p.Right)
	}
	return plan.(*plans.ScanTerm).Table
}

// An execution is one run of a plan.
type execution struct {
	query    *query
	plan     plans.PlanTerm
	result   [][]string // sorted
	produced map[plans.PlanTerm]*int
	current  row
}

func execute(q *query, plan plans.PlanTerm) *execution {
	e := &execution{query: q, plan: plan, produced: map[plans.PlanTerm]*int{}}
	e.run(plan, func() {
		record := make([]string, len(q.outputs))
		for i, o := range q.outputs {
			record[i] = o.column.fields[e.current[o.source]]
		}
		e.result = append(e.result, record)
	})
	slices.SortFunc(e.result, slices.Compare)
	return e
}

// run makes each row of a plan the current one, and calls consume.
func (e *execution) run(plan plans.PlanTerm, consume func()) {
	count := new(int)
	e.produced[plan] = count
	emitIf := func(conditions set) {
		if e.query.holds(conditions, &e.current) {
			*count++
			consume()
		}
	}
	switch p := plan.(type) {
	case *plans.ScanTerm:
		source := first(p.Table)
		for i := range int32(e.query.sources[source].rows) {
			e.current[source] = i
			emitIf(0)
		}
	case *plans.FilterTerm:
		e.run(p.Input, func() { emitIf(p.Condition) })
	case *plans.JoinTerm:
		left, right, keys := tablesOf(p.Left), tablesOf(p.Right), e.query.hashKeys(p.Conditions)
		seed, stored := maphash.MakeSeed(), map[uint64][]row{}
		e.run(p.Right, func() {
			if hash, ok := e.hash(seed, keys, right); ok {
				stored[hash] = append(stored[hash], e.current)
			}
		})
		e.run(p.Left, func() {
			hash, ok := e.hash(seed, keys, left)
			if !ok {
				return
			}
			for _, match := range stored[hash] {
				for source := range members(right) {
					e.current[source] = match[source]
				}
				emitIf(p.Conditions)
			}
		})
	}
}

// hash digests one side's half of each key. It fails for NULL, which joins with nothing.
func (e *execution) hash(seed maphash.Seed, keys, side set) (hash uint64, ok bool) {
	for i := range members(keys) {
		o := e.query.conditions[i].left
		if o.tables()&side == 0 {
			o = e.query.conditions[i].right
		}
		v, known := o.in(&e.current)
		if !known {
			return 0, false
		}
		hash = hash*31 + maphash.Comparable(seed, v)
	}
	return hash, true
}

// work is the number of rows that all the steps produced.
func (e *execution) work() (rows int) {
	for _, count := range e.produced {
		rows += *count
	}
	return rows
}

// String draws the plan, with the number of rows from each step.
func (e *execution) String() string { return e.draw(e.plan, "") }

func (e *execution) draw(plan plans.PlanTerm, indent string) string {
	line := func(step string, conditions set) string {
		var texts []string
		for i := range members(conditions) {
			texts = append(texts, e.query.conditions[i].text)
		}
		return fmt.Sprintf("%10d  %s%s%s\n", *e.produced[plan], indent, step, strings.Join(texts, " AND "))
	}
	switch p := plan.(type) {
	case *plans.FilterTerm:
		return line("filter ", p.Condition) + e.draw(p.Input, indent+"  ")
	case *plans.JoinTerm:
		step := "join on "
		if p.Conditions == 0 {
			step = "cross product"
		}
		return line(step, p.Conditions) + e.draw(p.Left, indent+"  ") + e.draw(p.Right, indent+"  ")
	}
	s := e.query.sources[first(tablesOf(plan))]
	if s.alias != s.name {
		return line("scan "+s.name+" "+s.alias, 0)
	}
	return line("scan "+s.name, 0)
}
