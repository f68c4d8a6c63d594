package lang_test

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// dump prints the commands of a program, for golden files.
func dump(p *ir.Program) string {
	var lines []string
	for _, command := range p.Commands {
		if _, end := command.(*ir.EndOfFile); !end {
			lines = append(lines, dumpCommand(command))
		}
	}
	return strings.Join(lines, "\n")
}

func dumpCommand(command ir.Command) string {
	switch c := command.(type) {
	case *ir.DeclareTable:
		return dumpTable(c.Table)
	case *ir.DeclareRule:
		r := c.Rule
		return fmt.Sprintf("rule %s%s%s", r.Name, dumpDecl(r.Decl), marks("naive", r.Naive)+marks("reads", r.Reads)) +
			dumpQuery(r.Query, r.Vars) + dumpSteps(r.Actions, r.Vars)
	case *ir.Do:
		return "do" + dumpSteps(c.Steps, c.Vars)
	case *ir.ProveExists:
		return "prove-exists " + c.Table.Name
	case *ir.Check:
		return "check " + c.Facts.Text + dumpQuery(c.Facts.Query, c.Facts.Vars)
	case *ir.Extract:
		return "extract" + dumpExpr(c.Root)
	case *ir.Run:
		return "run " + dumpSchedule(c.Schedule)
	case *ir.Block:
		return fmt.Sprintf("block %d %d\n%s\nend", c.Kind, c.Times, dump(&ir.Program{Commands: c.Body}))
	case *ir.Fail:
		return "fail " + dumpCommand(c.Command)
	case *ir.Raise:
		return "raise " + c.Message
	case *ir.PrintFunction:
		return fmt.Sprintf("print-function %s %d %q%s", c.Table.Name, c.Limit, c.File, marks("csv", c.CSV)+marks("tsv", c.TSV))
	}
	return strings.TrimPrefix(fmt.Sprintf("%T", command), "*ir.")
}

func marks(word string, set bool) string {
	if set {
		return " " + word
	}
	return ""
}

func dumpDecl(d ir.Decl) string {
	return marks("scoped", d.Scoped) + marks("doc="+strconv.Quote(d.Doc), d.Doc != "")
}

func dumpSorts(sorts []*ir.Sort) string {
	var names []string
	for _, sort := range sorts {
		names = append(names, sort.Name)
	}
	return "(" + strings.Join(names, " ") + ")"
}

func dumpTable(t *ir.Table) string {
	text := fmt.Sprintf("table %s %s %s", t.Name, dumpSorts(t.Inputs), t.Output.Name) + dumpDecl(t.Decl) +
		marks(fmt.Sprint("cost=", t.Cost), t.Cost != 1) + marks("unextractable", t.Unextractable) +
		marks("hidden", t.Hidden) + marks("global", t.Global)
	if t.Output.Leaders != nil {
		text += " leaders=" + t.Output.Leaders.Name
	}
	if t.Merge != nil {
		text += dumpExpr(t.Merge.Expr)
	}
	return text
}

func dumpSchedule(s *ir.Schedule) string {
	words := []string{[]string{"iterate", "seq", fmt.Sprint("repeat ", s.Times), "saturate"}[s.Kind]}
	if s.Ruleset != nil {
		for _, r := range append([]*ir.Ruleset{s.Ruleset}, s.Ruleset.Members...) {
			words = append(words, fmt.Sprintf("%s#%d", r.Name, r.Index))
		}
	}
	if s.Until != nil {
		words = append(words, "until", s.Until.Text)
	}
	for _, part := range s.Body {
		words = append(words, dumpSchedule(part))
	}
	return "(" + strings.Join(words, " ") + ")"
}

func dumpTerms(vars []ir.Var, terms ...ir.Term) string {
	var words []string
	for _, t := range terms {
		switch {
		case t.Lit == nil:
			words = append(words, fmt.Sprintf("%s.%d", vars[t.Var].Name, t.Var))
		case t.Lit.Sort.Kind == ir.String:
			words = append(words, strconv.Quote(t.Lit.Text))
		case t.Lit.Sort.Kind == ir.F64:
			words = append(words, fmt.Sprintf("f64:%g", t.Lit.Float))
		default:
			words = append(words, fmt.Sprintf("%s:%d", t.Lit.Sort.Name, t.Lit.Int))
		}
	}
	return strings.Join(words, ", ")
}

func dumpPrimitive(p *ir.Primitive) string {
	text := p.Name + "[" + dumpSorts(p.Inputs) + " " + p.Output.Name +
		marks("fails", p.Fails) + marks("reads", p.Reads) + marks("writes", p.Writes) + marks("host", p.Host != nil)
	if p.TargetTable != nil {
		text += " of " + p.TargetTable.Name
	}
	if p.TargetPrimitive != nil {
		text += " of " + dumpPrimitive(p.TargetPrimitive)
	}
	return text + "]"
}

func dumpQuery(q ir.Query, vars []ir.Var) string {
	if q.Never {
		return "\n  never"
	}
	text := ""
	for _, a := range q.Atoms {
		text += fmt.Sprintf("\n  match %s = %s(%s)", dumpTerms(vars, a.Out), a.Table.Name, dumpTerms(vars, a.Args...))
	}
	for _, c := range q.Calls {
		text += fmt.Sprintf("\n  test %s = %s(%s)", dumpTerms(vars, c.Out), dumpPrimitive(c.Primitive), dumpTerms(vars, c.Args...))
	}
	return text
}

func dumpSteps(steps []ir.Step, vars []ir.Var) string {
	text := ""
	for _, s := range steps {
		text += "\n  " + []string{"construct", "lookup", "call", "set", "assign", "union", "delete", "subsume", "panic"}[s.Op] + " "
		if s.Out >= 0 {
			text += dumpTerms(vars, ir.Term{Var: s.Out}) + " = "
		}
		if s.Table != nil {
			text += s.Table.Name
		}
		if s.Primitive != nil {
			text += dumpPrimitive(s.Primitive)
		}
		text += "(" + dumpTerms(vars, s.Args...) + s.Message + ")"
	}
	return text
}

func dumpExpr(e ir.Expr) string {
	return dumpSteps(e.Steps, e.Vars) + "\n  result " + dumpTerms(e.Vars, e.Result)
}
