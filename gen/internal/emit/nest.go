package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/templates"
)

// nestPrinter prints one loop nest. It prints each step's scope before the step,
// and so knows which of its variables to declare.
type nestPrinter struct {
	*Emitter
	query  *plan.Query
	nest   *plan.Nest
	locals *scope

	regs   []string      // by register
	forms  []prims.Form  // by register
	atoms  []string      // by atom
	stored []string      // by atom: its rows
	lists  []string      // by step: what a Probe found
	sides  [][]sideNames // by step
	used   map[string]bool
	rooms  []jen.Code // the residual indexes
}

func (e *Emitter) nest(f *jen.File, name string, q *plan.Query, nest *plan.Nest) {
	p := &nestPrinter{Emitter: e, query: q, nest: nest, locals: newScope(e.hosts), used: map[string]bool{}}
	p.nameAll()
	loops := p.from(0)

	var body []jen.Code
	for _, i := range nest.Order {
		layout := p.layout(i)
		e.atoms[layout] = true
		body = append(body, jen.Id(p.atoms[i]).Op(":=").Id("jgAtom"+layout.Suffix()).Values(jen.Id("w").Dot("Atom").Call(jen.Lit(i))))
		if p.used[p.stored[i]] {
			body = append(body, jen.Id(p.stored[i]).Op(":=").Id(p.atoms[i]).Dot("rows").Call())
		}
	}
	for reg := q.Constants; reg < len(q.Regs); reg++ {
		if q.IsGround(plan.Reg(reg)) && p.used[p.regs[reg]] {
			body = append(body, jen.Id(p.regs[reg]).Op(":=").Id("w").Dot("Regs").Index(jen.Lit(reg)))
		}
	}
	if len(p.rooms) > 0 {
		slices.Reverse(p.rooms)
		body = append(body, jen.Var().List(p.rooms...).Add(engine("Residual")))
	}
	body = append(append(body, loops...), jen.Return(jen.Id("out")))
	f.Func().Id(name).Params(worker(), jen.List(jen.Id("start"), jen.Id("out")).Index().Uint32()).Index().Uint32().Block(body...).Line()
}

func (p *nestPrinter) layout(atom int) templates.Layout { return p.layoutOf(p.query.Atoms[atom].Table) }

// nameAll gives the author's variables their names first.
func (p *nestPrinter) nameAll() {
	q, steps := p.query, p.nest.Steps
	p.regs, p.forms = make([]string, len(q.Regs)), make([]prims.Form, len(q.Regs))
	p.atoms, p.stored = make([]string, len(q.Atoms)), make([]string, len(q.Atoms))
	p.lists, p.sides = make([]string, len(steps)), make([][]sideNames, len(steps))
	for reg, register := range q.Regs {
		if register.Name != "" {
			p.regs[reg] = p.locals.local(register.Name, "v")
		}
	}
	for reg := q.Constants; reg < len(q.Regs); reg++ {
		if p.regs[reg] == "" {
			p.regs[reg] = p.locals.unique(fmt.Sprint("v", reg-q.Constants))
		}
	}
	for _, i := range p.nest.Order {
		p.atoms[i] = p.locals.local(q.Atoms[i].Table.Name, "atom")
		p.stored[i] = p.locals.unique(p.atoms[i] + "Rows")
	}
	for i, step := range steps {
		switch {
		case step.Kind == plan.Probe:
			p.lists[i] = p.locals.unique(p.atoms[step.Atom] + "Hits")
		case step.Kind == plan.Apply && !step.Compare:
			_, p.forms[q.Calls[step.Call].Out] = prims.Signature(q.Calls[step.Call].Primitive)
		}
		for j, side := range step.Sides {
			atom := p.atoms[side.Atom]
			p.sides[i] = append(p.sides[i], sideNames{p.locals.unique(atom + "Trie"), p.locals.unique(string(rune('i' + j))), p.locals.unique(atom + "Group")})
		}
	}
}

func (p *nestPrinter) use(name string) *jen.Statement {
	p.used[name] = true
	return jen.Id(name)
}

func (p *nestPrinter) value(reg plan.Reg) value {
	switch literal := p.query.Regs[reg].Literal; {
	case literal != nil:
		return p.literalValue(literal)
	case p.forms[reg] == prims.None:
		return word(jen.Lit(0))
	}
	return value{code: p.use(p.regs[reg]), form: p.forms[reg]}
}

func (p *nestPrinter) words(regs []plan.Reg) []jen.Code {
	return each(regs, func(reg plan.Reg) jen.Code { return p.value(reg).as(prims.Word) })
}

func (p *nestPrinter) room() jen.Code {
	name := p.locals.unique("room")
	p.rooms = append(p.rooms, jen.Id(name))
	return jen.Op("&").Id(name)
}

func skipIf(condition jen.Code) jen.Code { return jen.If(condition).Block(jen.Continue()) }

// from prints step i and its scope.
func (p *nestPrinter) from(i int) []jen.Code {
	if i == len(p.nest.Steps) {
		return p.match()
	}
	step, scope := &p.nest.Steps[i], p.from(i+1)
	switch step.Kind {
	case plan.Probe:
		return append(p.probe(p.lists[i], step.Atom, step.Columns), scope...)
	case plan.Lookup:
		return append(p.lookup(step), scope...)
	case plan.Exists:
		return append(p.exists(step), scope...)
	case plan.Apply:
		return append(p.apply(step), scope...)
	case plan.Intersect:
		return p.intersect(i, step, scope)
	}
	body := append(p.poll(i), p.row(step, "r", jen.Id(p.atoms[step.Atom]).Dot("Hides").Call(jen.Id("r")))...)
	return append(p.label(i), p.loop(step).Block(append(body, scope...)...))
}

// match appends the frame.
func (p *nestPrinter) match() []jen.Code {
	out := func() *jen.Statement { return jen.Id("out") }
	code := []jen.Code{
		jen.If(jen.Len(out()).Op("==").Cap(out())).Block(out().Op("=").Id("w").Dot("Flush").Call(out())),
		out().Op("=").Append(append([]jen.Code{out()}, p.words(p.query.Frame)...)...),
	}
	if p.loopsInside(p.nest.Resume, false) {
		code = append(code, jen.Continue().Id("matches"))
	}
	return code
}

func (p *nestPrinter) loopsInside(i int, orExists bool) bool {
	return slices.ContainsFunc(p.nest.Steps[i+1:], func(s plan.Step) bool { return s.IsLoop() || orExists && s.Kind == plan.Exists })
}

func (p *nestPrinter) label(i int) []jen.Code {
	if i == p.nest.Resume && p.loopsInside(i, false) {
		return []jen.Code{jen.Id("matches").Op(":")}
	}
	return nil
}

// poll lets a cancellation through, in every loop but the innermost.
func (p *nestPrinter) poll(i int) []jen.Code {
	if !p.loopsInside(i, true) {
		return nil
	}
	return []jen.Code{jen.If(jen.Id("w").Dot("Stopped").Call()).Block(jen.Return(jen.Id("out")))}
}

func (p *nestPrinter) loop(step *plan.Step) *jen.Statement {
	if step.Source == plan.FromRange {
		atom := p.atoms[step.Atom]
		return jen.For(jen.Id("r").Op(":=").Id(atom).Dot("Lo"), jen.Id("r").Op("<").Id(atom).Dot("Hi"), jen.Id("r").Op("++"))
	}
	return jen.For(jen.List(jen.Id("_"), jen.Id("r")).Op(":=").Range().Add(p.listOf(step)))
}

// listOf returns the rows of a loop that is not over a range.
func (p *nestPrinter) listOf(step *plan.Step) jen.Code {
	switch step.Source {
	case plan.FromProbe:
		return jen.Id(p.lists[step.From])
	case plan.FromIntersection:
		return jen.Id(p.sides[step.From][step.Side].rows)
	}
	return jen.Id("start")
}

// row checks the row in the named variable, skipping it also if unfit, and binds its columns.
func (p *nestPrinter) row(step *plan.Step, r string, unfit *jen.Statement) []jen.Code {
	cols := p.query.Atoms[step.Atom].Cols
	column := func(c int) *jen.Statement {
		stored := p.use(p.stored[step.Atom])
		return stored.Index(jen.Id(r)).Index(jen.Lit(c))
	}
	for _, c := range step.Checks {
		unfit.Op("||").Add(differs(word(column(c)), p.value(cols[c])))
	}
	for _, pair := range step.Repeats {
		unfit.Op("||").Add(column(pair[0])).Op("!=").Add(column(pair[1]))
	}
	var names, values []jen.Code
	for _, c := range step.Binds {
		if name := p.regs[cols[c]]; p.used[name] {
			names, values = append(names, jen.Id(name)), append(values, column(c))
		}
	}
	if len(names) == 0 {
		return []jen.Code{skipIf(unfit)}
	}
	return []jen.Code{skipIf(unfit), jen.List(names...).Op(":=").List(values...)}
}

func (p *nestPrinter) exists(step *plan.Step) []jen.Code {
	if step.PresenceOnly() {
		return []jen.Code{skipIf(jen.Id(p.atoms[step.Atom]).Dot("HidesAll").Call(p.listOf(step)))}
	}
	found := p.locals.unique("has" + camel(p.atoms[step.Atom]))
	body := p.row(step, "r", jen.Id(p.atoms[step.Atom]).Dot("Hides").Call(jen.Id("r")))
	return []jen.Code{
		jen.Id(found).Op(":=").False(),
		p.loop(step).Block(append(body, jen.Id(found).Op("=").True(), jen.Break())...),
		skipIf(jen.Op("!").Id(found)),
	}
}

func (p *nestPrinter) lookup(step *plan.Step) []jen.Code {
	atom := p.atoms[step.Atom]
	r := p.locals.unique(atom + "Row")
	find := jen.Id(r).Op(":=").Id(atom).Dot("find").Call(p.words(p.query.Atoms[step.Atom].Key())...)
	return append([]jen.Code{find}, p.row(step, r, jen.Op("!").Id(atom).Dot("Has").Call(jen.Id(r)))...)
}

// probeCall returns the call that finds an atom's rows by some columns.
func (p *nestPrinter) probeCall(atom int, columns []int) jen.Code {
	probe := templates.Probe{Layout: p.layout(atom), Columns: columns}
	p.probes[probe.Suffix()+probe.Name()] = probe
	var args []jen.Code
	if len(probe.Rest()) > 0 {
		args = append(args, p.room())
	}
	for _, c := range probe.Rest() {
		trie := templates.Trie{Layout: probe.Layout, Column: c}
		if !p.tries[trie] {
			p.tries[trie] = false
		}
	}
	for _, c := range columns {
		args = append(args, p.value(p.query.Atoms[atom].Cols[c]).as(prims.Word))
	}
	return jen.Id(p.atoms[atom]).Dot(probe.Name()).Call(args...)
}

func (p *nestPrinter) probe(list string, atom int, columns []int) []jen.Code {
	return []jen.Code{jen.Id(list).Op(":=").Add(p.probeCall(atom, columns)), skipIf(jen.Len(jen.Id(list)).Op("==").Lit(0))}
}

func (p *nestPrinter) apply(step *plan.Step) []jen.Code {
	call := p.query.Calls[step.Call]
	name := p.regs[call.Out]
	if step.Compare {
		name = p.locals.local(call.Primitive.Name, "result")
	} else if !p.used[name] {
		name = ""
	}
	args := make([]value, len(call.Args))
	for i, reg := range call.Args {
		args[i] = p.value(reg)
	}
	code, result := p.call(call.Primitive, args, name, jen.Continue())
	if _, form := prims.Signature(call.Primitive); step.Compare && form != prims.None {
		code = append(code, skipIf(differs(result, p.value(call.Out))))
	}
	return code
}
