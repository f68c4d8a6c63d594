package oracle

import (
	"math"
	"math/big"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// question is an absent or an aggregate with the values that it is given.
type question struct {
	form *ir.Subquery
	args string
}

// answer returns the value of an absent or an aggregate, or nil if it fails.
func (s *search) answer(c ir.Call, args []value) (value, error) {
	asked := question{c.Sub, keyOf(args)}
	if v, known := s.answers[asked]; known {
		return v, nil
	}
	inner := search{machine: s.machine, access: s.access, withSubsumed: s.withSubsumed, env: make([]value, len(c.Sub.Vars)), counted: true}
	var values []value // one for each match
	inner.found = func(bool) error {
		if c.Sub.HasValue() {
			values = append(values, inner.term(c.Sub.Value, inner.env))
		} else {
			values = append(values, nil)
		}
		return nil
	}
	if inner.unifyAll(c.Sub.Params, args) {
		if err := inner.run(&c.Sub.Query, s.cache); err != nil {
			return nil, err
		}
	}
	s.answers[asked] = s.values.aggregate(c.Sub.Kind, c.Primitive.Output, values)
	return s.answers[asked], nil
}

func (vs *values) aggregate(kind ir.SubqueryKind, sort *ir.Sort, values []value) value {
	switch {
	case kind == ir.Absent:
		return vs.test(len(values) == 0)
	case kind == ir.CountOver:
		return vs.count64(len(values))
	case kind == ir.SumOver:
		return vs.sum(sort, values)
	case kind == ir.SetOver:
		return vs.container(sort, values)
	case len(values) == 0:
		return nil
	case kind == ir.MinOver:
		return slices.MinFunc(values, numericOrder)
	}
	return slices.MaxFunc(values, numericOrder)
}

// sum adds exactly, and only then rounds or overflows.
func (vs *values) sum(sort *ir.Sort, values []value) value {
	total, unbounded := new(big.Rat), 0.0
	for _, v := range values {
		switch {
		case sort.Kind == ir.I64:
			total.Add(total, big.NewRat(v.n, 1))
		case sort.Kind == ir.BigInt:
			total.Add(total, new(big.Rat).SetInt(v.z))
		case sort.Kind == ir.BigRat:
			total.Add(total, v.q)
		case math.IsInf(v.f, 0) || math.IsNaN(v.f):
			unbounded += v.f
		default:
			total.Add(total, new(big.Rat).SetFloat64(v.f))
		}
	}
	switch f, _ := total.Float64(); {
	case sort.Kind == ir.I64:
		return vs.exact(total.Num())
	case sort.Kind == ir.BigInt:
		return vs.bigInt(total.Num())
	case sort.Kind == ir.BigRat:
		return vs.bigRat(total)
	case unbounded != 0:
		return vs.float(unbounded)
	default:
		return vs.float(f)
	}
}
