package oracle

import (
	"fmt"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// apply calls the function value f. A nil value without an error means that it failed.
func (m *machine) apply(f value, allowed access, rest ...value) (value, error) {
	args, t := slices.Concat(f.items, rest), f.target.TargetTable
	switch {
	case t == nil:
		return m.call(f.target.TargetPrimitive, args, allowed)
	case t.Kind != ir.Function && allowed.writes:
		return m.construct(t, args), nil
	case t.Kind == ir.Function && allowed.reads:
		if r := m.lookup(t, args); r != nil {
			return r.out(), nil
		}
		return nil, nil
	}
	return nil, fmt.Errorf("%s cannot be applied here", t.Name)
}

func (m *machine) functionPrimitive(p *ir.Primitive, args []value, allowed access) (value, error) {
	switch p.Name {
	case "unstable-fn":
		return m.values.function(p, args), nil
	case "unstable-app":
		return m.apply(args[0], allowed, args[1:]...)
	case "unstable-multiset-reduce":
		return m.reduce(args[0], args[1], args[2].items, allowed)
	case "unstable-multiset-fill-index", "unstable-multiset-clear-index":
		return m.editIndex(args[0], args[1], p.Name == "unstable-multiset-fill-index"), nil
	}
	var items []value
	for _, v := range args[1].items {
		image, err := m.apply(args[0], allowed, v)
		if err != nil {
			return nil, err
		}
		switch p.Name {
		case "unstable-vec-map", "unstable-multiset-map":
			if image != nil {
				items = append(items, image)
			}
		case "unstable-multiset-filter", "unstable-multiset-filter-not":
			if (image != nil) == (p.Name == "unstable-multiset-filter") {
				items = append(items, v)
			}
		case "unstable-multiset-flat-map":
			if image != nil {
				items = append(items, image.items...)
			} else {
				items = append(items, v)
			}
		default:
			return unknown, nil
		}
	}
	return m.values.container(p.Output, items), nil
}

func (m *machine) reduce(f, ifEmpty value, items []value, allowed access) (value, error) {
	if len(items) == 0 {
		return ifEmpty, nil
	}
	total := items[0]
	for _, v := range items[1:] {
		var err error
		if total, err = m.apply(f, allowed, total, v); total == nil {
			return nil, err
		}
	}
	return total, nil
}

func (m *machine) editIndex(multiset, f value, fill bool) value {
	t := f.target.TargetTable
	if t == nil {
		return nil
	}
	for _, v := range distinct(multiset.items) {
		key := slices.Concat(f.items, []value{multiset, v})
		if !fill {
			m.stageDelete(t, key)
			continue
		}
		if m.lookup(t, key) != nil {
			break
		}
		m.stage(newRow(t, key, m.values.count64(occurrences(multiset.items, v)), false))
	}
	return m.values.unit()
}
