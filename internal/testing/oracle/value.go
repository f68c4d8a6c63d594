package oracle

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/joingen/joingen/internal/ir"
)

// A value is interned, so equal values are the same pointer.
type value = *datum

type datum struct {
	sort   *ir.Sort
	serial int     // order of first appearance
	n      int64   // an i64, or 0 or 1 for a bool
	f      float64 // an f64
	s      string
	z      *big.Int
	q      *big.Rat
	items  []value       // of a container; a map alternates keys and values, a multiset repeats them
	target *ir.Primitive // the unstable-fn call that made a function value
}

type identity struct {
	sort *ir.Sort
	n    int64
	text string
}

type values struct {
	sorts    []*ir.Sort
	interned map[identity]value
	literals []value
	count    int
}

func newValues(p *ir.Program) *values {
	vs := &values{sorts: p.Sorts, interned: map[identity]value{}}
	for _, lit := range p.Literals {
		var v value
		switch lit.Sort.Kind {
		case ir.F64:
			v = vs.float(lit.Float)
		case ir.String:
			v = vs.text(lit.Text)
		default:
			v = vs.intern(lit.Int, "", datum{sort: lit.Sort, n: lit.Int})
		}
		vs.literals = append(vs.literals, v)
	}
	return vs
}

func (vs *values) fresh(d datum) value {
	vs.count++
	d.serial = vs.count
	return &d
}

func (vs *values) intern(n int64, text string, d datum) value {
	id := identity{d.sort, n, text}
	v := vs.interned[id]
	if v == nil {
		v = vs.fresh(d)
		vs.interned[id] = v
	}
	return v
}

func (vs *values) unit() value { return vs.intern(0, "", datum{sort: vs.sorts[ir.Unit]}) }

// test is the result of a primitive that fails when false.
func (vs *values) test(holds bool) value {
	if !holds {
		return nil
	}
	return vs.unit()
}

func (vs *values) boolean(b bool) value {
	var n int64
	if b {
		n = 1
	}
	return vs.intern(n, "", datum{sort: vs.sorts[ir.Bool], n: n})
}

func (vs *values) integer(n int64) value {
	return vs.intern(n, "", datum{sort: vs.sorts[ir.I64], n: n})
}

func (vs *values) count64(n int) value { return vs.integer(int64(n)) }

func (vs *values) float(f float64) value {
	bits := int64(math.Float64bits(f))
	if f == 0 {
		bits = 0
	} else if math.IsNaN(f) {
		bits = -1
	}
	return vs.intern(bits, "", datum{sort: vs.sorts[ir.F64], f: f})
}

func (vs *values) text(s string) value {
	return vs.intern(0, s, datum{sort: vs.sorts[ir.String], s: s})
}

func (vs *values) bigInt(z *big.Int) value {
	return vs.intern(0, z.String(), datum{sort: vs.sorts[ir.BigInt], z: z})
}

func (vs *values) bigRat(q *big.Rat) value {
	return vs.intern(0, q.String(), datum{sort: vs.sorts[ir.BigRat], q: q})
}

// container puts items in the normal form of the sort. Of map entries with one
// key, the last stays.
func (vs *values) container(sort *ir.Sort, items []value) value {
	items = slices.Clone(items)
	switch sort.Kind {
	case ir.Set:
		slices.SortFunc(items, valueOrder)
		items = slices.Compact(items)
	case ir.MultiSet:
		slices.SortFunc(items, valueOrder)
	case ir.Map:
		entries := map[value]value{}
		var keys []value
		for entry := range slices.Chunk(items, 2) {
			entries[entry[0]] = entry[1]
			keys = append(keys, entry[0])
		}
		slices.SortFunc(keys, valueOrder)
		items = nil
		for _, k := range slices.Compact(keys) {
			items = append(items, k, entries[k])
		}
	}
	return vs.intern(0, keyOf(items), datum{sort: sort, items: items})
}

func (vs *values) function(maker *ir.Primitive, captured []value) value {
	name := strconv.Quote(targetName(maker))
	return vs.intern(0, name+keyOf(captured), datum{sort: maker.Output, items: slices.Clone(captured), target: maker})
}

func targetName(maker *ir.Primitive) string {
	if maker.TargetTable != nil {
		return maker.TargetTable.Name
	}
	return maker.TargetPrimitive.Name
}

// valueOrder is egglog's order of handles.
func valueOrder(a, b value) int {
	handle := func(v value) int64 {
		if kind := v.sort.Kind; (kind == ir.I64 || kind == ir.Bool) && v.n >= 0 && v.n <= math.MaxInt32 {
			return v.n
		}
		return math.MaxInt32 + int64(v.serial)
	}
	return cmp.Compare(handle(a), handle(b))
}

func keyOf(items []value) string {
	key := make([]byte, 0, 64)
	for _, v := range items {
		key = binary.AppendUvarint(key, uint64(v.serial))
	}
	return string(key)
}
