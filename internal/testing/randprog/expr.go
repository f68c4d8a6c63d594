package randprog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

type variable struct {
	name string
	sort *sort
	made bool // it may hold an id that this iteration made, which cannot be compared yet
}

// A scope says what an expression may use. Its methods return "" when they
// cannot make what was asked within those bounds.
type scope struct {
	*generator
	vars        []variable
	risk        risk // the worst form allowed
	constructs  bool // constructors may be called
	volatile    bool // volatile tables may be written
	extractable bool // only constructors that always have a cost may be called
}

// ground is the scope of a top-level command, without the globals.
func (g *generator) ground() scope {
	return scope{generator: g, risk: grows, constructs: true, volatile: true}
}

func (g *generator) topLevel() scope {
	s := g.ground()
	s.vars = slices.Clone(g.globals)
	return s
}

func (s scope) variable(of *sort) string {
	return pick(s.generator, filter(s.vars, func(v variable) bool { return v.sort == of && (s.constructs || !v.made) })...).name
}

func (s scope) expr(of *sort, depth int) string {
	if of == nil {
		return ""
	}
	if v := s.variable(of); v != "" && (depth <= 0 && s.chance(92) || s.chance(65)) {
		return v
	}
	if depth > 0 && (len(s.vars) > 0 || of.kind >= ir.Eq || s.chance(15)) {
		if text := s.compound(of, depth); text != "" {
			return text
		}
	}
	if text := s.simple(of); text != "" {
		return text
	}
	return s.variable(of)
}

func (s scope) exprs(sorts []*sort, depth int) []string {
	texts := make([]string, len(sorts))
	for i, of := range sorts {
		texts[i] = s.expr(of, depth)
	}
	return texts
}

// arguments are for a table, whose columns give an empty container its sort.
func (s scope) arguments(sorts []*sort, depth int) []string {
	if len(sorts) > 4 {
		depth = 0
	}
	texts := s.exprs(sorts, depth)
	for i, of := range sorts {
		if empty := empties[of.kind]; empty != "" && s.chance(6) {
			texts[i] = empty
		}
	}
	return texts
}

// simple makes a small value, from a variable of another sort if it can.
func (s scope) simple(of *sort) string {
	switch {
	case of.kind == ir.Eq && !s.constructs:
		return ""
	case of.kind == ir.Eq:
		return call(of.leaf.name, s.expr(s.integer(), 0))
	case of.kind == ir.Fn:
		return s.function(of)
	case of.kind > ir.Eq:
		return s.fill(plainest[of.kind], of, 0)
	}
	return pick(s.generator, literals[of.kind]...)
}

func (s scope) compound(of *sort, depth int) string {
	for range 4 {
		var text string
		switch {
		case s.containers && s.chance(30):
			text = s.observe(of, depth)
		case of.kind == ir.Eq:
			text = s.construct(of, depth)
		case of.kind == ir.Fn:
			text = s.function(of)
		default:
			if f := pick(s.generator, builders[of.kind]...); f.risk <= s.risk {
				text = s.fill(f.text, of, depth-1)
			}
		}
		if text != "" {
			return text
		}
	}
	return ""
}

func (s scope) observe(of *sort, depth int) string {
	container := pick(s.generator, filter(s.vars, func(v variable) bool { return v.sort.kind > ir.Eq })...).sort
	if container == nil {
		container = pick(s.generator, s.sorts...)
	}
	o := pick(s.generator, filter(observers[container.kind], func(o observer) bool {
		results := map[byte]*sort{'i': s.integer(), 't': s.base[ir.Unit], 'e': container.args[0], 'v': container.args[len(container.args)-1]}
		return o.risk <= s.risk && results[o.result] == of
	})...)
	return s.fill(o.text, container, depth-1)
}

// mayCall reports whether an action may make rows of the constructor t.
func (s scope) mayCall(t *table) bool {
	return (s.volatile || !t.volatile()) && (s.risk >= grows || !t.keyHoldsIDs()) &&
		(!s.extractable || !t.deletable && !t.subsumable && !t.unextractable)
}

func (s scope) construct(of *sort, depth int) string {
	if !s.constructs {
		return ""
	}
	if maker := s.findSort(ir.Fn, s.integer(), of); maker != nil && s.risk >= grows && s.chance(30) {
		return call("unstable-app", s.expr(maker, depth-1), s.expr(s.integer(), depth-1))
	}
	t := pick(s.generator, filter(s.tables, func(t *table) bool { return t.kind == ir.Constructor && t.output == of && s.mayCall(t) })...)
	return call(t.name, s.arguments(t.inputs, depth-1)...)
}

// function makes a function value that can be applied wherever it may end up.
func (s scope) function(of *sort) string {
	output := of.args[len(of.args)-1]
	switch {
	case len(of.args) == 3:
		return call("unstable-fn", pick(s.generator, `"max"`, `"min"`, `"|"`, `"^"`))
	case output.kind == ir.Unit:
		return call("unstable-fn", pick(s.generator, `"<"`, `">="`), s.expr(s.integer(), 0))
	case output.kind == ir.I64:
		return call("unstable-fn", pick(s.generator, `"max"`, `"min"`, `"&"`), s.expr(s.integer(), 0))
	}
	t := pick(s.generator, filter(s.tables, func(t *table) bool {
		return t.kind == ir.Constructor && t.output == output && !t.volatile() && s.mayCall(t) &&
			(slices.Equal(t.inputs, s.integers(1)) || slices.Equal(t.inputs, []*sort{output, s.integer()}))
	})...)
	captured := s.exprs(t.inputs[:len(t.inputs)-1], 0)
	if slices.Contains(captured, "") {
		return ""
	}
	return call(`unstable-fn "`+t.name+`"`, captured...)
}

// fill puts expressions in the holes of a form about the sort subject.
func (s scope) fill(text string, subject *sort, depth int) string {
	var filled strings.Builder
	for {
		before, after, found := strings.Cut(text, "{")
		filled.WriteString(before)
		if !found {
			return filled.String()
		}
		text = after[2:]
		if after[0] == 'I' && subject.args[0] == s.integer() || after[0] == 'J' && !s.portable {
			continue
		}
		part := s.hole(after[0], subject, depth)
		if part == "" {
			return ""
		}
		filled.WriteString(part)
	}
}

func (s scope) hole(letter byte, subject *sort, depth int) string {
	i64 := s.integer()
	if i := strings.IndexByte("ibsfzq", letter); i >= 0 {
		return s.expr(s.base[[]ir.SortKind{ir.I64, ir.Bool, ir.String, ir.F64, ir.BigInt, ir.BigRat}[i]], depth)
	}
	if letter == 'C' || letter == 'E' {
		s.constructs = false
	}
	switch letter {
	case 'n':
		return fmt.Sprint(s.between(0, 5))
	case 'm':
		return fmt.Sprint(s.between(2, 9))
	case 'c', 'C':
		return s.expr(subject, depth)
	case 'e', 'E':
		return s.expr(subject.args[0], depth)
	case 'v':
		if subject.kind == ir.Map && subject.args[0].holdsIDs() {
			return s.constant(subject.args[1]) // keys may collide, and either value may stay
		}
		return s.expr(subject.args[1], depth)
	case 'F':
		return s.expr(s.findSort(ir.Fn, i64, i64), depth)
	case 'T':
		return s.expr(s.findSort(ir.Fn, i64, s.base[ir.Unit]), depth)
	case 'O':
		return s.expr(s.findSort(ir.Fn, i64, i64, i64), depth)
	case 'M':
		if subject.args[0].kind == ir.Eq && s.constructs {
			return s.expr(s.findSort(ir.Fn, i64, subject.args[0]), depth)
		}
	case 'V':
		return s.expr(s.findSort(ir.Vec, i64), depth)
	case 'U':
		return s.expr(s.findSort(ir.MultiSet, i64), depth)
	}
	return ""
}

func (s scope) constant(of *sort) string {
	if of.holdsIDs() && !s.constructs {
		return ""
	}
	return fixed(of, "1")
}

// fixed makes a value that depends on nothing but the i64 expression number.
func fixed(of *sort, number string) string {
	switch of.kind {
	case ir.I64:
		return number
	case ir.String:
		return call("to-string", number)
	case ir.Eq:
		return call(of.leaf.name, number)
	case ir.Fn:
		if output := of.args[1]; output.kind == ir.Eq {
			return fmt.Sprintf(`(unstable-fn "%s")`, output.leaf.name)
		}
		return call(`unstable-fn "max"`, number)
	}
	if of.kind < ir.Eq {
		return literals[of.kind][0]
	}
	value := fixed(of.args[len(of.args)-1], number)
	if of.kind == ir.Map && of.args[0].holdsIDs() {
		value = fixed(of.args[1], "1")
	}
	return strings.NewReplacer("{e}", fixed(of.args[0], number), "{v}", value).Replace(plainest[of.kind])
}
