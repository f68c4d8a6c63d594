package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/internal/ir"
)

// Facts returns a *engine.Query.
func (e *Emitter) Facts(facts *ir.Facts, includeSubsumed bool) jen.Code {
	return jen.Op("&").Add(e.query(e.plan.Facts(facts, includeSubsumed)))
}

// noted is the lines of a composite literal, each with a comment that says it in the rule's own names.
type noted []jen.Code

func (n *noted) add(code jen.Code, note string) {
	const longest = 100
	line := jen.Add(code).Op(",")
	if runes := []rune(note); len(runes) > longest {
		note = string(runes[:longest]) + "..."
	}
	if note != "" {
		line.Comment(Comment(printable(note)))
	}
	*n = append(*n, line)
}

func (n noted) literal(of *jen.Statement) jen.Code {
	return of.Custom(jen.Options{Open: "{", Close: "}", Multi: true}, n...)
}

func (n *noted) list(name string, element jen.Code, elements noted) {
	if len(elements) > 0 {
		n.add(field(name, elements.literal(jen.Index().Add(element))), "")
	}
}

// fields adds several fields on one line.
func (n *noted) fields(f fields, note string) {
	if len(f) > 0 {
		n.add(jen.List(f...), note)
	}
}

// query returns an engine.Query.
func (e *Emitter) query(q *plan.Query) jen.Code {
	var lines, atoms, calls, conditions noted
	head := fields{field("Regs", number(len(q.Regs)))}
	var constants []plan.Reg
	for reg := range plan.Reg(q.Constants) {
		constants = append(constants, reg)
	}
	head.list("Constants", jen.Uint32(), each(constants, func(reg plan.Reg) jen.Code { return number(e.plan.Word(q.Regs[reg].Literal)) }))
	head.flag("Never", q.Never)
	head.flag("IncludeSubsumed", q.IncludeSubsumed)
	head.flag("Counted", q.Counted)
	head.flag("Distinct", q.Distinct)
	head.flag("Reads", slices.ContainsFunc(q.Calls, func(c plan.Call) bool { return c.Primitive.Reads }))

	for i, atom := range q.Atoms {
		f := fields{field("Table", e.table(atom.Table))}
		f.list("Cols", engine("Reg"), numbers(atom.Cols))
		f.list("By", jen.Uint8(), numbers(atom.By))
		atoms.add(jen.Values(f...), q.ItemText(plan.Item{Index: i}))
	}
	var ground []int
	for _, item := range q.Ground {
		if !item.IsCall {
			ground = append(ground, item.Index)
			continue
		}
		call := q.Calls[item.Index]
		f := fields{field("Primitive", number(call.Primitive.Index))}
		f.list("Args", engine("Reg"), numbers(call.Args))
		f.add("Out", number(call.Out))
		ground = append(ground, len(atoms)+len(calls))
		calls.add(jen.Values(f...), q.ItemText(item))
	}
	head.list("Ground", jen.Int(), numbers(ground))
	for _, c := range q.Conditions {
		f := fields{field("Run", e.run(q, c))}
		if f.list("Args", engine("Reg"), numbers(c.Args)); c.Use >= plan.LookedFor {
			f.add("Out", number(c.Out))
			f.flag("Result", true)
		}
		f.flag("Late", c.Late)
		f.flag("Dear", c.Dear)
		f.flag("Interns", c.Interns)
		conditions.add(jen.Values(f...), q.ConditionText(c))
	}
	lines.fields(head, q.RegsText(constants...))
	lines.list("Atoms", engine("Atom"), atoms)
	lines.list("Calls", engine("Call"), calls)
	lines.list("Conditions", engine("Condition"), conditions)

	var frame, determined fields
	frame.list("Frame", engine("Reg"), numbers(q.Frame))
	frame.list("FrameSorts", engine("SortID"), each(q.Frame, func(reg plan.Reg) jen.Code { return sortID(q.Regs[reg].Sort) }))
	determined.list("Determined", engine("Reg"), numbers(q.Determined))
	lines.fields(frame, q.RegsText(q.Frame...))
	lines.fields(determined, q.RegsText(q.Determined...))
	return lines.literal(engine("Query"))
}
