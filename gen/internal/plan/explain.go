package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// Explain describes each rule's plan in words.
func (p *Program) Explain() string {
	var text strings.Builder
	section := func(pos ir.Pos, title string, lines []string) {
		if text.Len() > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "%s: %s\n", pos, title)
		for _, line := range lines {
			fmt.Fprintf(&text, "  %s\n", line)
		}
	}
	finders := map[int]*Rule{}
	for _, r := range p.Plans[len(p.Source.Rules):] {
		finders[r.Feeds.Index] = r
	}
	for _, r := range p.Plans[:len(p.Source.Rules)] {
		if finder := finders[r.Index]; finder != nil {
			section(r.Pos, r.Text, slices.Concat(finder.Body.explain(), []string{"its matches are kept, so that each is applied once"}, r.explainActions()))
		} else {
			section(r.Pos, r.Text, append(r.Body.explain(), r.explainActions()...))
		}
	}
	for _, named := range p.Queries {
		section(named.Pos, named.Text, p.Named(named).explain())
	}
	return text.String()
}

func (q *Query) explain() []string {
	if q.Never {
		return []string{"never matches: it equates different literals"}
	}
	var lines, ground []string
	for _, item := range q.Ground {
		ground = append(ground, q.ItemText(item))
	}
	if len(ground) > 0 {
		lines = append(lines, "once per iteration: "+strings.Join(ground, ", "))
	}
	var steps []string
	for i, atom := range q.Atoms {
		if !q.groundAtoms[i] && (i > 0 || !q.keyed) {
			steps = append(steps, "  "+q.atomText(i)+q.probesText(atom))
		}
	}
	if q.keyed {
		lines = append(lines, "once for each "+q.listText(q.Atoms[0].Key(), "and")+", joins:")
	} else if len(steps) > 1 {
		lines = append(lines, "joins these, in an order that is chosen at run time:")
	} else if len(steps) == 1 {
		lines = append(lines, "reads the new rows of:")
	}
	lines = append(lines, steps...)
	for _, c := range q.Conditions {
		lines = append(lines, q.explainCondition(c))
		if form := q.Calls[c.Calls[0]].Form; form != nil && form.Body != nil {
			for _, line := range form.Body.explain() {
				lines = append(lines, "  "+line)
			}
		}
	}
	if len(steps) > 1 {
		lines = append(lines, q.explainCost()...)
	}
	return lines
}

func (r *Rule) explainActions() (lines []string) {
	if r.Body.Never {
		return nil
	}
	if r.Body.Counted {
		lines = append(lines, "every match is visited, even if the actions use few of its variables, because of "+r.CountedBy)
	}
	if r.AsData {
		return append(lines, "actions run from data, one match at a time")
	}
	return append(lines, "actions are compiled, and run in batches")
}

func (q *Query) probesText(atom Atom) string {
	var by []Reg
	for _, c := range atom.By {
		if q.Regs[atom.Cols[c]].Literal == nil {
			by = append(by, atom.Cols[c])
		}
	}
	if len(by) == 0 {
		return ""
	}
	return ", found by " + q.listText(by, "or")
}

func (q *Query) explainCondition(c Condition) string {
	text := []string{Dropped: "tests ", Compared: "tests ", LookedFor: "computes ", Bound: "computes "}[c.Use] + q.ConditionText(c)
	if args := slices.DeleteFunc(slices.Clone(c.Args), q.IsGround); c.Late {
		text += " after all atoms"
	} else if len(args) > 0 {
		text += " as soon as it has " + q.listText(args, "and")
	}
	if c.Use == LookedFor {
		text += ", and looks the result up"
	}
	return text
}

// explainCost says what bounds the join, and what its author can do about it.
func (q *Query) explainCost() (lines []string) {
	edges, withTests, known := q.edges(false), q.edges(true), q.determined()
	var kept []Reg
	for reg := range Reg(len(q.Regs)) {
		if !q.ground[reg] && (known[reg] || q.Counted) {
			kept = append(kept, reg)
		}
	}
	isKept := func(reg Reg) bool { return slices.Contains(kept, reg) }
	isUnwanted := func(group []Reg) bool { return len(group) > 0 && !slices.ContainsFunc(group, isKept) }
	if linked := groups(withTests); len(groups(edges)) > len(linked) {
		lines = append(lines, "cost: only a test links some parts, so every combination of their matches may be tried"+equalityHint)
	} else if wanted := slices.DeleteFunc(linked, isUnwanted); len(wanted) > 1 {
		lines = append(lines, fmt.Sprintf("cost: %d parts share no variable, so every combination of their matches is tried; join them by a variable if you can", len(wanted)))
	}
	cycle, tested := cycles(edges), cycles(withTests)
	links := slices.DeleteFunc(cycles(append(edges, kept)), isKept)
	switch {
	case len(cycle) > 0:
		return append(lines, "cost: "+q.listText(cycle, "and")+" lie on or between cycles, where lists of rows are intersected; that is cheap for triangles and cliques, and grows with the length of a cycle that has no shortcut")
	case len(tested) > 0:
		return append(lines, "cost: a test needs variables of several atoms, so up to every combination of "+q.listText(tested, "and")+" is tried"+equalityHint)
	case len(links) > 0:
		return append(lines, "cost: the actions do not use "+q.listText(links, "or")+", so one result may be reached in many ways; at worst, the input times the output")
	case len(lines) == 0 && q.Counted:
		return []string{"cost: about its input plus the number of its matches"}
	case len(lines) == 0:
		return []string{"cost: about its input plus its output"}
	}
	return lines
}

const equalityHint = "; an equality is looked up only if one side is just a variable of an atom, as in (= c (+ a 1))"

func (q *Query) listText(regs []Reg, conjunction string) string {
	names := make([]string, len(regs))
	for i, reg := range regs {
		names[i] = q.RegsText(reg)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
	}
	return names[0]
}

// ItemText returns an atom or a call as its author might have written it.
func (q *Query) ItemText(item Item) string {
	if item.IsCall {
		return q.ConditionText(Condition{Calls: []int{item.Index}, Use: Bound})
	}
	return q.atomText(item.Index)
}

// ConditionText returns a condition as one expression.
func (q *Query) ConditionText(c Condition) string {
	computed, text := map[Reg]string{}, ""
	operand := func(reg Reg) string { return cmp.Or(computed[reg], q.RegsText(reg)) }
	for _, i := range c.Calls {
		call, words := q.Calls[i], []string{q.Calls[i].Primitive.Name}
		for _, reg := range call.Args {
			words = append(words, operand(reg))
		}
		if text = "(" + strings.Join(words, " ") + ")"; call.Form != nil {
			text = call.Form.Text
		}
		if i != c.Calls[len(c.Calls)-1] {
			computed[call.Out] = text
		} else if c.Use != Dropped && call.Primitive.Output.Kind != ir.Unit {
			text += " = " + operand(call.Out)
		}
	}
	return text
}

func (q *Query) atomText(i int) string {
	atom := q.Atoms[i]
	text := "(" + atom.Table.Name + q.regsText(atom.Key()) + ")"
	if i == 0 && q.keyed {
		return "the keys:" + q.regsText(atom.Key())
	}
	if atom.Table.Global {
		text = atom.Table.Name
	}
	if outputs := atom.Cols[len(atom.Key()):]; len(outputs) > 0 {
		text += " =" + q.regsText(outputs)
	}
	return text
}

// RegsText returns the names of registers. One that the author did not name is # and its number.
func (q *Query) RegsText(regs ...Reg) string { return strings.TrimPrefix(q.regsText(regs), " ") }

func (q *Query) regsText(regs []Reg) string {
	var text strings.Builder
	for _, reg := range regs {
		switch r := q.Regs[reg]; {
		case r.Literal != nil:
			text.WriteString(" " + literalText(r.Literal))
		case r.Name != "":
			text.WriteString(" " + r.Name)
		default:
			fmt.Fprintf(&text, " #%d", reg)
		}
	}
	return text.String()
}

func literalText(literal *ir.Literal) string {
	switch literal.Sort.Kind {
	case ir.Bool:
		return fmt.Sprint(literal.Int != 0)
	case ir.I64:
		return fmt.Sprint(literal.Int)
	case ir.F64:
		return fmt.Sprint(literal.Float)
	case ir.Go:
		return literal.Text
	case ir.String:
		return fmt.Sprintf("%q", literal.Text)
	}
	return "()"
}
