package replay

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/testing/oracle"
	"github.com/joingen/joingen/runtime/why"
)

// term is the checker's own copy of a why.Term. Equal ones are the same pointer, and nil is one that cannot be known.
type term struct {
	name    string
	args    []*term // a multiset repeats them, and a function value starts with its target
	literal any
	serial  int
}

// terms makes terms, and applies primitives to them.
type terms struct {
	program    *ir.Program
	calculator *oracle.Calculator
	byKey      map[string]*term
	copies     map[*why.Term]*term
	opaque     map[*term]oracle.Value
	ofOpaque   map[oracle.Value]*term
}

func newTerms(p *ir.Program) *terms {
	return &terms{p, oracle.NewCalculator(p), map[string]*term{}, map[*why.Term]*term{}, map[*term]oracle.Value{}, map[oracle.Value]*term{}}
}

var containerNames = map[ir.SortKind]string{
	ir.Vec: "vec-of", ir.Set: "set-of", ir.MultiSet: "multiset-of", ir.Map: "map-of", ir.Pair: "pair", ir.Fn: "unstable-fn",
}

func isContainer(t *term) bool {
	return t.literal == nil && (strings.HasSuffix(t.name, "-of") || t.name == "pair" || t.name == "unstable-fn")
}

func bySerial(a, b *term) int { return a.serial - b.serial }

func (ts *terms) intern(key string, t term) *term {
	if ts.byKey[key] == nil {
		t.serial = len(ts.byKey)
		ts.byKey[key] = &t
	}
	return ts.byKey[key]
}

// apply returns a name applied to arguments, as they are.
func (ts *terms) apply(name string, args ...*term) *term {
	if slices.Contains(args, nil) {
		return nil
	}
	key := []byte("(" + name)
	for _, arg := range args {
		key = fmt.Append(append(key, ' '), arg.serial)
	}
	return ts.intern(string(key), term{name: name, args: args})
}

// normal is apply that puts a container in its normal form.
func (ts *terms) normal(name string, args []*term) *term {
	switch name {
	case "set-of":
		args = slices.Compact(slices.SortedFunc(slices.Values(args), bySerial))
	case "multiset-of":
		args = slices.SortedFunc(slices.Values(args), bySerial)
	case "map-of":
		entries := slices.SortedFunc(slices.Chunk(args, 2), func(a, b []*term) int { return slices.CompareFunc(a, b, bySerial) })
		args = slices.Concat(slices.CompactFunc(entries, slices.Equal)...)
	}
	return ts.apply(name, args...)
}

func (ts *terms) literal(v any) *term {
	if f, isFloat := v.(float64); isFloat && f == 0 {
		v = math.Abs(f)
	}
	return ts.intern(fmt.Sprintf("%T %v", v, v), term{literal: v})
}

func (ts *terms) constant(l *ir.Literal) *term {
	literals := map[ir.SortKind]any{ir.Unit: struct{}{}, ir.Bool: l.Int != 0, ir.I64: l.Int, ir.F64: l.Float, ir.String: l.Text}
	if v, isBase := literals[l.Sort.Kind]; isBase {
		return ts.literal(v)
	}
	return nil
}

// mostRepeats bounds the copies of an element of a multiset.
const mostRepeats = 1 << 12

func (ts *terms) of(t *why.Term) *term {
	switch {
	case t == nil:
		return nil
	case ts.copies[t] != nil:
	case t.Value != nil:
		ts.copies[t] = ts.literal(t.Value)
	default:
		var args []*term
		for i, arg := range t.Args {
			count := uint64(1)
			if t.Counts != nil {
				count = min(t.Counts[i], mostRepeats)
			}
			args = append(args, slices.Repeat([]*term{ts.of(arg)}, int(count))...)
		}
		ts.copies[t] = ts.normal(t.Name, args)
	}
	return ts.copies[t]
}

// orderly lists the primitives whose results depend on the order in which values were made.
var orderly = []string{"ordering-min", "ordering-max", "set-get", "multiset-pick", "multiset-pick-max", "unstable-multiset-reduce"}

// call returns the result of a primitive, which is nil if it is not known. It reports false if it fails.
func (ts *terms) call(p *ir.Primitive, args []*term) (result *term, ok bool) {
	values := make([]oracle.Value, len(args))
	for i, arg := range args {
		if values[i] = ts.value(arg, p.Inputs[i]); values[i] == nil {
			return nil, true
		}
	}
	if slices.Contains(orderly, p.Name) || p.Output.Kind == ir.Go {
		return nil, true
	}
	v, known := ts.calculator.Call(p, values)
	if !known || v == nil {
		return nil, !known
	}
	return ts.ofValue(v), true
}

func (ts *terms) value(t *term, sort *ir.Sort) oracle.Value {
	switch {
	case t == nil || sort.Kind == ir.Go:
		return nil
	case sort.Kind < ir.Eq:
		return ts.calculator.Literal(t.literal)
	case sort.Kind == ir.Eq:
		if ts.opaque[t] == nil {
			ts.opaque[t] = ts.calculator.Opaque(sort)
			ts.ofOpaque[ts.opaque[t]] = t
		}
		return ts.opaque[t]
	case t.name != containerNames[sort.Kind]:
		return nil
	}
	args, sorts, maker := t.args, sort.Args, ts.maker(t, sort)
	if maker != nil {
		args, sorts = args[1:], maker.Inputs
	} else if sort.Kind == ir.Fn {
		return nil
	}
	items := make([]oracle.Value, len(args))
	for i, arg := range args {
		if items[i] = ts.value(arg, sorts[i%len(sorts)]); items[i] == nil {
			return nil
		}
	}
	if maker != nil {
		v, _ := ts.calculator.Call(maker, items)
		return v
	}
	return ts.calculator.Container(sort, items)
}

// maker returns the unstable-fn that gives a function value, or nil.
func (ts *terms) maker(t *term, sort *ir.Sort) *ir.Primitive {
	for _, p := range ts.program.Primitives {
		if t != nil && sort.Kind == ir.Fn && p.Output == sort && len(p.Inputs) == len(t.args)-1 && targetOf(p) == t.args[0].literal {
			return p
		}
	}
	return nil
}

func targetOf(p *ir.Primitive) string {
	switch {
	case p.TargetTable != nil:
		return p.TargetTable.Name
	case p.TargetPrimitive != nil:
		return p.TargetPrimitive.Name
	}
	return ""
}

func (ts *terms) ofValue(v oracle.Value) *term {
	sort, literal, items, maker := ts.calculator.Inspect(v)
	switch {
	case sort.Kind < ir.Eq:
		return ts.literal(literal)
	case sort.Kind == ir.Eq:
		return ts.ofOpaque[v]
	}
	var args []*term
	if maker != nil {
		args = append(args, ts.literal(targetOf(maker)))
	}
	for _, item := range items {
		args = append(args, ts.ofValue(item))
	}
	return ts.normal(containerNames[sort.Kind], args)
}

// classes is the equalities that one step may use.
type classes struct {
	*terms
	parent map[*term]*term
}

func (ts *terms) classes(equalities []*why.Explanation) classes {
	c := classes{ts, map[*term]*term{}}
	for _, e := range equalities {
		if e.Equals != nil {
			if a, b := c.root(ts.of(e.Term)), c.root(ts.of(e.Equals)); a != b {
				c.parent[b] = a
			}
		}
	}
	return c
}

func (c classes) root(t *term) *term {
	for c.parent[t] != nil {
		t = c.parent[t]
	}
	return t
}

// leader also looks into containers, but not into constructors.
func (c classes) leader(t *term) *term {
	if t = c.root(t); t == nil || !isContainer(t) {
		return t
	}
	return c.normal(t.name, c.leaders(t.args))
}

func (c classes) leaders(list []*term) []*term {
	leaders := make([]*term, len(list))
	for i, t := range list {
		leaders[i] = c.leader(t)
	}
	return leaders
}

// congruent reports whether two terms have one head, and equal arguments.
func (c classes) congruent(a, b *term) bool {
	return a.literal == nil && a.name == b.name && c.normal(a.name, c.leaders(a.args)) == c.normal(b.name, c.leaders(b.args))
}
