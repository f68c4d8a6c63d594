package oracle

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

func (m *machine) containerPrimitive(p *ir.Primitive, args []value) value {
	vs := m.values
	name, swapped := strings.CutSuffix(p.Name, "-swapped")
	if swapped {
		args = []value{args[1], args[0]}
	}
	family, operation, _ := strings.Cut(name, "-")
	build := func(parts ...[]value) value { return vs.container(p.Output, slices.Concat(parts...)) }
	if operation == "" || operation == "of" || operation == "empty" {
		return build(args)
	}
	if name == "vec-append" || name == "set-union" || name == "multiset-sum" {
		return build(flatten(args))
	}
	if family == "map" {
		return vs.mapPrimitive(operation, args)
	}
	items, last := args[0].items, args[len(args)-1]
	switch operation {
	case "length":
		return vs.count64(len(items))
	case "contains":
		return vs.test(slices.Contains(items, last))
	case "not-contains":
		return vs.test(!slices.Contains(items, last))
	case "push", "insert":
		return build(items, args[1:])
	case "get":
		return at(items, last.n)
	case "first", "pick":
		return at(items, 0)
	case "second":
		return items[1]
	}
	switch name {
	case "vec-pop":
		return build(items[:max(len(items)-1, 0)])
	case "vec-set", "vec-remove":
		i := args[1].n
		if at(items, i) == nil {
			return nil
		}
		return build(items[:i], args[2:], items[i+1:])
	case "vec-range":
		var numbers []value
		for i := range last.n {
			numbers = append(numbers, vs.integer(i))
		}
		return build(numbers)
	case "vec-union":
		if len(items) != len(last.items) {
			return nil
		}
		for i, v := range items {
			m.stageUnion(v, last.items[i])
		}
		return args[0]
	case "set-remove":
		return build(without(items, args[1:]))
	case "set-diff":
		return build(without(items, last.items))
	case "set-intersect", "multiset-intersection":
		return build(without(items, without(items, last.items)))
	case "multiset-single":
		if last.n < 0 {
			return nil
		}
		return build(slices.Repeat(args[:1], int(last.n)))
	case "multiset-remove":
		if !slices.Contains(items, last) {
			return nil
		}
		return build(without(items, args[1:]))
	case "multiset-subtract":
		if len(without(last.items, items)) > 0 {
			return nil
		}
		return build(without(items, last.items))
	case "multiset-count":
		return vs.count64(occurrences(items, last))
	case "multiset-reset-counts":
		return build(distinct(items))
	case "multiset-pick-max":
		var best value
		for _, v := range distinct(items) {
			if occurrences(items, v) >= occurrences(items, best) {
				best = v
			}
		}
		return best
	case "multiset-sum-multisets":
		return build(flatten(items))
	case "multiset-union-values":
		for _, v := range items {
			m.stageUnion(items[0], v)
		}
		return at(items, 0)
	}
	return unknown
}

func (vs *values) mapPrimitive(operation string, args []value) value {
	sort, items := args[0].sort, args[0].items
	if operation == "length" {
		return vs.count64(len(items) / 2)
	}
	var found value
	var others []value
	for entry := range slices.Chunk(items, 2) {
		if entry[0] == args[1] {
			found = entry[1]
		} else {
			others = append(others, entry...)
		}
	}
	switch operation {
	case "insert":
		return vs.container(sort, append(others, args[1:]...))
	case "remove":
		return vs.container(sort, others)
	case "get":
		return found
	case "contains":
		return vs.test(found != nil)
	case "not-contains":
		return vs.test(found == nil)
	}
	return unknown
}

func at(items []value, i int64) value {
	if i < 0 || i >= int64(len(items)) {
		return nil
	}
	return items[i]
}

func flatten(containers []value) []value {
	var items []value
	for _, c := range containers {
		items = append(items, c.items...)
	}
	return items
}

// without removes one copy from items for each element of removed.
func without(items, removed []value) []value {
	items = slices.Clone(items)
	for _, v := range removed {
		if i := slices.Index(items, v); i >= 0 {
			items = slices.Delete(items, i, i+1)
		}
	}
	return items
}

func distinct(sorted []value) []value { return slices.Compact(slices.Clone(sorted)) }

func occurrences(items []value, v value) int {
	n := 0
	for _, item := range items {
		if item == v {
			n++
		}
	}
	return n
}
