package emit

import (
	"fmt"
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/templates"
)

// sideNames are the variables of one side of an intersection.
type sideNames struct {
	trie, cursor string
	rows         string // those with the current value
}

// intersect prints a loop over the values that all sides have.
func (p *nestPrinter) intersect(i int, step *plan.Step, scope []jen.Code) []jen.Code {
	names, value := p.sides[i], p.regs[step.Reg]
	var cursors, zeros, nexts, tries, groups, found []jen.Code
	for j, side := range step.Sides {
		cursor, trie := names[j].cursor, names[j].trie
		cursors, zeros, nexts = append(cursors, jen.Id(cursor)), append(zeros, jen.Lit(0)), append(nexts, jen.Id(cursor).Op("+").Lit(1))
		tries = append(tries, jen.Id(trie))
		rows := jen.Id(trie).Dot("Rows").Call(jen.Id(cursor))
		if side.PresenceOnly {
			rows = jen.Id(p.atoms[side.Atom]).Dot("Present").Call(jen.Id(trie), jen.Id(cursor))
		}
		if !side.Unused {
			groups, found = append(groups, jen.Id(names[j].rows)), append(found, rows)
		}
	}
	meet := []jen.Code{jen.If(
		jen.List(cursors...).Op("=").Add(engine(map[int]string{2: "Meet", 3: "Meet3"}[len(tries)])).Call(append(slices.Clip(tries), cursors...)...),
		jen.Add(cursors[0]).Op("<").Lit(0),
	).Block(jen.Break())}
	if len(groups) > 0 {
		meet = append(meet, jen.List(groups...).Op("=").List(found...))
	}

	var before, body []jen.Code
	if len(step.Sides) == 2 {
		var few []jen.Code
		before, few = p.pairOfSides(step, names)
		if p.used[value] {
			meet = append(meet, jen.Id(value).Op("=").Add(tries[0]).Dot("Key").Call(cursors[0]))
		}
		body = []jen.Code{jen.If(jen.Id(names[0].trie).Op("==").Nil()).Block(few...).Else().Block(meet...)}
	} else {
		for j, side := range step.Sides {
			before = append(before, jen.Id(names[j].trie).Op(":=").Add(p.group(side, p.lists[side.Probe])))
		}
		if body = meet; p.used[value] {
			body = append(body, jen.Id(value).Op("=").Add(tries[0]).Dot("Key").Call(cursors[0]))
		}
	}

	declarations := p.poll(i)
	if p.used[value] {
		declarations = append(declarations, jen.Var().Id(value).Uint32())
	}
	if len(groups) > 0 {
		declarations = append(declarations, jen.Var().List(groups...).Index().Uint32())
	}
	loop := jen.For(jen.List(cursors...).Op(":=").List(zeros...), jen.Empty(), jen.List(cursors...).Op("=").List(nexts...))
	return append(append(before, p.label(i)...), loop.Block(append(append(declarations, body...), scope...)...))
}

// pairOfSides returns the code that builds both tries if the first side is large,
// and the step of the loop for when it is not: each of its few rows probes the second.
func (p *nestPrinter) pairOfSides(step *plan.Step, names []sideNames) (before, few []jen.Code) {
	first, second := step.Sides[0], step.Sides[1]
	hits, others, cursor := p.lists[first.Probe], p.locals.unique(p.atoms[second.Atom]+"Hits"), jen.Id(names[0].cursor)
	limit := engine("Small")
	if second.Direct == nil && !second.Unused {
		limit = jen.Id(p.atoms[second.Atom]).Dot("FewLookups").Call()
	}
	before = []jen.Code{
		jen.Var().List(jen.Id(names[0].trie), jen.Id(names[1].trie)).Add(engine("Node")),
		jen.If(jen.Len(jen.Id(hits)).Op(">").Add(limit)).Block(append(p.probe(others, second.Atom, second.Columns),
			jen.List(jen.Id(names[0].trie), jen.Id(names[1].trie)).Op("=").List(p.group(first, hits), p.group(second, others)))...),
	}

	var rows jen.Code
	switch {
	case second.Unused:
	case second.Direct != nil:
		rows = p.probeCall(second.Atom, second.Direct)
	default:
		rows = jen.Id(p.atoms[second.Atom]).Dot("byKey").Call(append([]jen.Code{p.room()}, p.words(p.query.Atoms[second.Atom].Key())...)...)
	}
	few = []jen.Code{jen.If(jen.Add(cursor).Op("==").Len(jen.Id(hits))).Block(jen.Break())}
	if value := p.regs[step.Reg]; p.used[value] {
		few = append(few, jen.Id(value).Op("=").Add(p.use(p.stored[first.Atom])).Index(jen.Id(hits).Index(cursor)).Index(jen.Lit(first.Column)))
	}
	if rows != nil {
		few = append(few, jen.If(jen.Id(names[1].rows).Op("=").Add(rows), jen.Len(jen.Id(names[1].rows)).Op("==").Lit(0)).Block(jen.Continue()))
	}
	return before, append(few, jen.Id(names[0].rows).Op("=").Id(hits).Index(cursor, jen.Add(cursor).Op("+").Lit(1)))
}

// group returns the call that groups rows by a side's column.
func (p *nestPrinter) group(side plan.Side, rows string) jen.Code {
	p.tries[templates.Trie{Layout: p.layout(side.Atom), Column: side.Column}] = true
	return jen.Id(p.atoms[side.Atom]).Dot(fmt.Sprint("group", side.Column)).Call(p.room(), jen.Id(rows))
}
