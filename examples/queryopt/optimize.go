package main

import (
	"context"
	"math"
	"sort"

	"github.com/joingen/joingen/examples/queryopt/plans"
)

// An optimizer holds every plan of one query, and prices them from the tables' statistics.
type optimizer struct {
	query       *query
	graph       *plans.Graph
	selectivity []float64 // the share of rows that each condition keeps
}

// optimize returns the cheapest plan, and how many joins it chose among.
func optimize(ctx context.Context, q *query) (plans.PlanTerm, int, error) {
	o := optimizer{query: q, graph: plans.New()}
	for _, c := range q.conditions {
		o.selectivity = append(o.selectivity, selectivity(c))
	}
	for tables := range set(1) << len(q.sources) {
		var within set
		for i, c := range q.conditions {
			if c.tables()&^tables == 0 {
				within |= 1 << i
			}
		}
		if err := o.graph.WithinTable().Set(tables, within); err != nil {
			return nil, 0, err
		}
	}
	root := o.graph.InsertPlan(q.plan)
	describe := plans.Saturate(plans.DescribeRules)
	schedule := plans.Sequence(plans.Saturate(describe, plans.PushDownRules), plans.Saturate(describe, plans.ReorderRules))
	if _, err := o.graph.Run(ctx, schedule, plans.Limits{}); err != nil {
		return nil, 0, err
	}
	best, _, err := o.graph.NewExtractor(plans.ExtractOptions{Cost: o.cost}).ExtractPlan(root)
	return best, o.graph.JoinNodes().Len(), err
}

// cost estimates how many rows a node handles.
func (o optimizer) cost(node plans.GraphNode, _ uint64) uint64 {
	const (
		storing = 2       // keeping a row costs more than passing it on
		most    = 1 << 55 // so that a plan's sum fits
	)
	var work float64
	switch n := node.(type) {
	case plans.ScanNode:
		work = o.rows(n.Class)
	case plans.FilterNode:
		work = o.rows(n.Input)
	case plans.JoinNode:
		pairs := o.rows(n.Left) * o.rows(n.Right)
		for i := range members(o.query.hashKeys(n.Conditions)) {
			pairs *= o.selectivity[i]
		}
		work = o.rows(n.Left) + storing*o.rows(n.Right) + pairs
	}
	return uint64(math.Ceil(min(work, most)))
}

// rows estimates the size of a plan's result, taking its conditions to be independent.
func (o optimizer) rows(plan plans.Plan) float64 {
	tables, _ := o.graph.TablesTable().Lookup(plan)
	applied, _ := o.graph.AppliedTable().Lookup(plan)
	rows := 1.0
	for i := range members(tables) {
		rows *= float64(o.query.sources[i].rows)
	}
	for i := range members(applied) {
		rows *= o.selectivity[i]
	}
	return rows
}

// selectivity is exact against a constant. Between columns it assumes that values are spread evenly.
func selectivity(c condition) float64 {
	left, right := c.left.column, c.right.column
	share := func(count int, of *column) float64 { return float64(count) / float64(max(1, len(of.fields))) }
	var outcomes [3]float64
	if right == nil {
		rank := func(order int) int {
			return sort.Search(len(left.sorted), func(i int) bool { return left.sorted[i].compare(c.right.constant) >= order })
		}
		outcomes = [3]float64{share(rank(0), left), share(rank(1)-rank(0), left), share(len(left.sorted)-rank(1), left)}
	} else {
		known := share(len(left.sorted), left) * share(len(right.sorted), right)
		equal := known / float64(max(1, left.distinct, right.distinct))
		outcomes = [3]float64{(known - equal) / 2, equal, (known - equal) / 2}
	}
	kept := 0.0
	for i, accepted := range c.accepts {
		if accepted {
			kept += outcomes[i]
		}
	}
	return kept
}
