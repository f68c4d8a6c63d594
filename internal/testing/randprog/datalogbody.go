package randprog

import (
	"fmt"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// A datalogBody is a query, or the inside of an absent or an aggregate.
type datalogBody struct {
	*datalog
	complete []*table // what its forms may look at
	vars     []variable
	facts    []string
	cycles   int  // how often, in percent, an atom shares a further variable
	compares bool // it may ask whether two classes differ
}

func (g *datalog) newBody(complete []*table) *datalogBody {
	return &datalogBody{datalog: g, complete: complete, cycles: 12, compares: true}
}

func (b *datalogBody) fresh(of *sort) variable {
	b.vars = append(b.vars, variable{name: b.variableName(), sort: of})
	return b.vars[len(b.vars)-1]
}

// known returns a variable of a sort, more often a late one, or "".
func (b *datalogBody) known(of *sort) string {
	vars := filter(b.vars, func(v variable) bool { return v.sort == of })
	if len(vars) == 0 {
		return ""
	}
	return vars[max(b.IntN(len(vars)), b.IntN(len(vars)))].name
}

// value returns something of a sort that needs no constructor, and so may stand in the actions.
func (b *datalogBody) value(of *sort) string {
	if name := b.known(of); name != "" {
		return name
	}
	if of != b.key {
		return b.literal(of)
	}
	name := b.fresh(of).name
	b.facts = append(b.facts, call(b.nodes.name, name))
	return name
}

func (b *datalogBody) row(t *table) string {
	var args []string
	for _, of := range t.inputs {
		arg := b.value(of)
		if slices.Contains(args, arg) {
			arg = b.value(of)
		}
		args = append(args, arg)
	}
	return call(t.name, args...)
}

// pattern returns a call of a table that, if it can, shares a variable with the facts so far.
func (b *datalogBody) pattern(t *table) string {
	args, shared := make([]string, len(t.inputs)), false
	for _, i := range b.Perm(len(args)) {
		if !shared || b.chance(b.cycles) {
			args[i] = b.known(t.inputs[i])
			shared = shared || args[i] != ""
		}
	}
	for i, of := range t.inputs {
		switch {
		case args[i] != "":
		case b.chance(4):
			args[i] = b.literal(of)
		case b.chance(12):
			args[i] = "_"
		default:
			args[i] = b.fresh(of).name
		}
	}
	return call(t.name, args...)
}

func (b *datalogBody) atom(t *table) {
	text := b.pattern(t)
	if t.kind == ir.Function {
		output := b.fresh(t.output)
		text = call("=", output.name, text)
		b.measure(output)
	}
	b.facts = append(b.facts, text)
}

// measure gives a set a number for the other facts to use.
func (b *datalogBody) measure(v variable) {
	if v.sort == b.set {
		b.facts = append(b.facts, call("=", b.fresh(b.number).name, call("set-length", v.name)))
	}
}

// fill adds some atoms, and perhaps a condition and forms.
func (b *datalogBody) fill(matched []*table, atoms int) {
	b.atoms(matched, atoms)
	for range pick(b.generator, 0, 0, 1, 1, 1, 2) {
		b.form(0)
	}
}

func (b *datalogBody) atoms(tables []*table, n int) {
	for range n {
		b.atom(tables[max(b.IntN(len(tables)), b.IntN(len(tables)*2/3+1))])
	}
	if b.chance(30) {
		b.condition()
	}
}

func (b *datalogBody) condition() {
	x, y, n := b.known(b.key), b.known(b.key), b.known(b.number)
	var choices []string
	if x != y && (b.compares || !b.classes) {
		choices = append(choices, call("!=", x, y), call("!=", x, y))
	}
	if n != "" {
		choices = append(choices, call("<", n, fmt.Sprint(b.between(2, 9))), call("=", "0", call("%", n, "2")), call(">=", n, b.known(b.number)))
	}
	if x != "" && b.key.kind == ir.String {
		choices = append(choices, call("string-matches", x, `"[0-46]$"`), call("string-has-prefix", x, y), call("absent", call("string-contains", x, `"2"`)),
			call("<", call("parse-i64", call("substring", x, "1", call("string-length", x))), "9"))
	}
	if x != "" && b.classes {
		choices = append(choices, call("=", x, call("Leaf", "_")), call("absent", call("=", x, call("Next", "_"))))
	}
	if len(choices) > 0 {
		b.facts = append(b.facts, pick(b.generator, choices...))
	}
}

// inside returns the facts of a form, which can use the variables so far.
func (b *datalogBody) inside(depth int) *datalogBody {
	inner := &datalogBody{datalog: b.datalog, complete: b.complete, vars: slices.Clone(b.vars), cycles: pick(b.generator, 10, 50), compares: true}
	if inner.atoms(b.complete, pick(b.generator, 1, 1, 1, 2, 2, 3, 3, 4, 5)); depth < 2 && b.chance(20) {
		inner.form(depth + 1)
	}
	return inner
}

// form adds an absent or an aggregate.
func (b *datalogBody) form(depth int) {
	if b.chance(45) {
		b.facts = append(b.facts, call("absent", b.inside(depth).facts...))
	} else if result := b.aggregate(depth); result.sort == b.number && b.chance(30) {
		b.facts = append(b.facts, call(pick(b.generator, "<", ">"), result.name, fmt.Sprint(b.between(1, 3))))
	}
}

// aggregate gives a new variable the value of one.
func (b *datalogBody) aggregate(depth int) variable {
	inner, of := b.inside(depth), b.number
	// The remainder keeps sums from overflowing, and recursion through them from making new numbers for ever.
	amount := fmt.Sprintf("(%% %s 11)", inner.value(b.number))
	over := func(name, value string) string { return call(name, slices.Concat([]string{value}, inner.facts)...) }
	text := call("count-over", inner.facts...)
	switch b.IntN(9) {
	case 0, 1:
		text = over("sum-over", amount)
	case 2, 3:
		text = over(pick(b.generator, "min-over", "max-over"), amount)
	case 4:
		text = call("to-i64", over(pick(b.generator, "sum-over", "max-over"), call("/", call("to-f64", amount), "4.0")))
	case 5:
		text, of = over("set-over", amount), b.set
	}
	result := b.fresh(of)
	b.facts = append(b.facts, call("=", result.name, text))
	b.measure(result)
	return result
}
