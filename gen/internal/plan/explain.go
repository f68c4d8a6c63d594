package plan

import (
	"fmt"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// Explain describes each rule's plan in words.
func (p *Program) Explain() string {
	var text strings.Builder
	for i, r := range p.Plans {
		if i > 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(&text, "%s: %s\n", r.Pos, r.Text)
		for _, line := range r.explain() {
			fmt.Fprintf(&text, "  %s\n", line)
		}
	}
	return text.String()
}

func (r *Rule) explain() []string {
	q := r.Body
	if q.Never {
		return []string{"never matches: it equates different literals"}
	}
	var lines, ground, rest []string
	for i := range q.Atoms {
		if q.groundAtoms[i] {
			ground = append(ground, q.atomText(i))
		} else {
			rest = append(rest, q.atomText(i))
		}
	}
	for i := range q.Calls {
		if q.groundCalls[i] {
			ground = append(ground, q.callText(i))
		}
	}
	if len(ground) > 0 {
		lines = append(lines, "once per iteration: "+strings.Join(ground, ", "))
	}
	switch {
	case len(q.Nests) > 1:
		lines = append(lines, "compiled loops, from whichever start the sizes of the tables favour:")
	case len(q.Nests) == 1:
		lines = append(lines, "compiled loops:")
	case len(rest) > 0:
		lines = append(lines, fmt.Sprintf("%d atoms, ordered at run time: each partial match goes on with the one that has the fewest rows left", len(rest)))
		for _, atom := range rest {
			lines = append(lines, "  "+atom)
		}
		for i := range q.Calls {
			if !q.groundCalls[i] {
				lines = append(lines, "  "+q.callText(i)+", "+q.whenCalled(i))
			}
		}
	}
	for _, nest := range q.Nests {
		lines = append(lines, "  "+strings.Join(q.Describe(nest), "; "))
	}
	if q.Counted {
		lines = append(lines, "every match counts, since repeating the actions could change a merge")
	}
	if r.AsData {
		return append(lines, "actions run from data, one match at a time")
	}
	return append(lines, "actions are compiled, and run in batches")
}

func (q *Query) whenCalled(call int) string {
	if q.Calls[call].Late() {
		return "after all atoms"
	}
	return "as soon as its arguments are known"
}

// Describe puts each step of a nest into words.
func (q *Query) Describe(nest *Nest) []string {
	var parts []string
	for i, step := range nest.Steps {
		switch step.Kind {
		case Probe:
			var regs []Reg
			for _, c := range step.Columns {
				regs = append(regs, q.Atoms[step.Atom].Cols[c])
			}
			parts = append(parts, fmt.Sprintf("probe %s by%s", q.Atoms[step.Atom].Table.Name, q.regsText(regs)))
		case Loop:
			verb := map[Source]string{FromStart: "scan ", FromRange: "cross with every ", FromProbe: "for each ", FromIntersection: "for each "}[step.Source]
			if i > nest.Resume {
				verb = "find some "
			}
			parts = append(parts, verb+q.atomText(step.Atom))
		case Exists:
			parts = append(parts, "test for "+q.atomText(step.Atom))
		case Lookup:
			parts = append(parts, "look up "+q.atomText(step.Atom))
		case Intersect:
			parts = append(parts, "intersect on"+q.regsText([]Reg{step.Reg}))
		case Apply:
			parts = append(parts, "compute "+q.callText(step.Call))
		}
	}
	return parts
}

func (q *Query) atomText(i int) string {
	atom := q.Atoms[i]
	text := "(" + atom.Table.Name + q.regsText(atom.Key()) + ")"
	if atom.Table.Global {
		text = atom.Table.Name
	}
	if outputs := atom.Cols[len(atom.Key()):]; len(outputs) > 0 {
		text += " =" + q.regsText(outputs)
	}
	return text
}

func (q *Query) callText(i int) string {
	call := q.Calls[i]
	text := "(" + call.Primitive.Name + q.regsText(call.Args) + ")"
	if call.Primitive.Output.Kind != ir.Unit {
		text += " =" + q.regsText([]Reg{call.Out})
	}
	return text
}

func (q *Query) regsText(regs []Reg) string {
	var text strings.Builder
	for _, reg := range regs {
		switch r := q.Regs[reg]; {
		case r.Literal != nil:
			text.WriteString(" " + literalText(r.Literal))
		case r.Name != "":
			text.WriteString(" " + r.Name)
		default:
			fmt.Fprintf(&text, " #%d", int(reg)-q.Constants)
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
	case ir.String:
		return fmt.Sprintf("%q", literal.Text)
	}
	return "()"
}
