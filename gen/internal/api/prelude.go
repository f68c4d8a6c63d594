package api

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// prelude is what New does: the actions before the first run, push, input or fail,
// and then the later lets that rules and merges need.
type prelude struct {
	steps   []preludeStep
	globals map[*ir.Table]bool // all that the script defines: true if the prelude does
	end     ir.Command         // nil if the prelude is the whole script
	// movable has the later lets whose values do not depend on what the script has done by then.
	movable map[*ir.Table]*ir.Do
	// beforeZero is how many steps stand before the f64 literal of zero.
	beforeZero int
}

// preludeStep defines one global, or is a run of other actions.
type preludeStep struct {
	actions []*ir.Do
	global  *ir.Table
}

func newPrelude(prog *ir.Program) *prelude {
	p := &prelude{globals: map[*ir.Table]bool{}, movable: map[*ir.Table]*ir.Do{}}
	for i, command := range prog.Commands {
		if i == prog.BeforeZero {
			p.beforeZero = len(p.steps)
		}
		switch command.(type) {
		case *ir.Run, *ir.Block, *ir.KeepBest, *ir.Push, *ir.Input, *ir.Fail:
			if p.end == nil {
				p.end = command
			}
		}
		_, failing := command.(*ir.Fail)
		for fail, ok := command.(*ir.Fail); ok; fail, ok = command.(*ir.Fail) {
			command = fail.Command
		}
		if action, ok := command.(*ir.Do); ok {
			p.add(action, failing)
		}
	}
	return p
}

func (p *prelude) add(action *ir.Do, failing bool) {
	var global *ir.Table
	for _, step := range action.Steps {
		if _, seen := p.globals[step.Table]; step.Op == ir.OpSet && step.Table.Global && len(step.Table.Inputs) == 0 && !seen {
			global = step.Table
			p.globals[global] = p.end == nil
		}
	}
	switch last := len(p.steps) - 1; {
	case p.end != nil:
		if global != nil && !failing && !slices.ContainsFunc(action.Steps, p.readsScriptState) {
			p.movable[global] = action
		}
	case global == nil && last >= p.beforeZero && p.steps[last].global == nil:
		p.steps[last].actions = append(p.steps[last].actions, action)
	default:
		p.steps = append(p.steps, preludeStep{[]*ir.Do{action}, global})
	}
}

func (p *prelude) readsScriptState(step ir.Step) bool {
	switch step.Op {
	case ir.OpLookup:
		return !p.globals[step.Table] && p.movable[step.Table] == nil
	case ir.OpCall:
		// Given ids, a primitive may compare them or call a function, unless it only collects them.
		collects := slices.Contains([]string{"vec-of", "set-of", "multiset-of", "pair", "unstable-fn"}, step.Primitive.Name)
		return step.Primitive.Reads || !collects && slices.ContainsFunc(step.Primitive.Inputs, (*ir.Sort).HoldsIDs)
	}
	return false
}

// include makes sure that the prelude defines the table if it is a global, and reports false if it cannot.
func (p *prelude) include(t *ir.Table) bool {
	if !p.isLate(t) {
		return true
	}
	action := p.movable[t]
	if action == nil {
		return false
	}
	p.globals[t] = true
	for _, step := range action.Steps {
		p.include(step.Table)
	}
	p.steps = append(p.steps, preludeStep{[]*ir.Do{action}, t})
	return true
}

func (p *prelude) isGlobal(t *ir.Table) bool {
	_, ok := p.globals[t]
	return ok
}

func (p *prelude) isLate(t *ir.Table) bool { return p.isGlobal(t) && !p.globals[t] }

// includeUsed includes the globals of rules and merges, and reports those that could never work in a graph from New.
func (p *prelude) includeUsed(prog *ir.Program) diag.List {
	var errors diag.List
	check := func(user *ir.Decl, what string, global *ir.Table) {
		if user.Scoped || p.include(global) {
			return
		}
		errors = append(errors, diag.New(user.Pos, "this %s needs the global %s, which a new graph does not have", what, global.Name).
			Relate(global.Pos, "%s is defined here, and may depend on what the script has computed", global.Name).
			Relate(p.end.Position(), "a new graph does not run the script from this command on").
			WithHint("build the global from literals and constructors, or put the %s between (push) and (pop)", what))
	}
	for _, rule := range prog.Rules {
		if !rule.Query.Never {
			for _, table := range append(tablesOfQuery(&rule.Query), tablesOfSteps(rule.Actions)...) {
				check(&rule.Decl, "rule", table)
			}
		}
	}
	for _, table := range prog.Tables {
		if table.Merge != nil {
			for _, used := range tablesOfSteps(table.Merge.Steps) {
				check(&table.Decl, "function", used)
			}
		}
	}
	for _, query := range prog.Queries {
		for _, table := range tablesOfQuery(&query.Query) {
			check(&query.Decl, "query", table)
		}
	}
	return errors
}

// tablesOfQuery returns the tables that a query and its defined primitives name, at any depth.
func tablesOfQuery(query *ir.Query) (tables []*ir.Table) {
	for q := range query.Nested() {
		for _, atom := range q.Atoms {
			tables = append(tables, atom.Table)
		}
		for _, call := range q.Calls {
			tables = append(tables, call.Primitive.DefinitionTables()...)
		}
	}
	return tables
}

// tablesOfSteps does the same for actions, less the tables that they only write.
func tablesOfSteps(steps []ir.Step) (tables []*ir.Table) {
	for _, step := range steps {
		switch step.Op {
		case ir.OpLookup:
			tables = append(tables, step.Table)
		case ir.OpCall:
			tables = append(tables, step.Primitive.DefinitionTables()...)
		}
	}
	return tables
}

// description emits what runtime/typed needs in order to make a graph.
func (w *writer) description() {
	var tables, rules, steps []jen.Code
	for _, t := range w.prog.Tables {
		if !t.Scoped && !w.prelude.isLate(t) {
			tables = append(tables, wrapped(len(tables), t.Index))
		}
	}
	for _, rule := range w.prog.Rules {
		if !rule.Scoped {
			rules = append(rules, wrapped(len(rules), rule.Index))
		}
	}
	for _, step := range w.prelude.steps {
		global := w.support("NoGlobal")
		if step.global != nil {
			global = jen.Lit(step.global.Index)
		}
		steps = append(steps, jen.Values(jen.Id("Global").Op(":").Add(global), jen.Id("Code").Op(":").Add(w.emit.Actions(step.actions))))
	}
	fields := []jen.Code{
		jen.Id("Program").Op(":").Op("&").Id("jgProgram"),
		jen.Id("Tables").Op(":").Index().Add(engine("TableID")).Values(tables...),
		jen.Id("Rules").Op(":").Index().Add(engine("RuleID")).Values(rules...),
		jen.Id("Prelude").Op(":").Index().Add(w.support("Step")).Add(lines(steps...)),
	}
	if w.prelude.beforeZero > 0 {
		fields = append(fields, jen.Id("BeforeZero").Op(":").Lit(w.prelude.beforeZero))
	}
	w.declare("", jen.Var().Id("jgPackage").Op("=").Add(w.support("Package")).Add(lines(fields...)))
}

// wrapped returns item i of a list of numbers, which may start a new line.
func wrapped(i, number int) jen.Code {
	const perLine = 20
	if i > 0 && i%perLine == 0 {
		return jen.Line().Lit(number)
	}
	return jen.Lit(number)
}

func (w *writer) globals() {
	w.define("Globals", "has a method for each global that [New] defines.", jen.Id("Graph"))
	w.graphMethod("Globals", "returns the values that the rule file names with let.",
		jen.Params().Add(pointer("Globals")), jen.Return(jen.Parens(pointer("Globals")).Call(jen.Id("g"))))
	for _, t := range w.prog.Tables {
		// The id of a relation's row has no Go type.
		if !w.prelude.globals[t] || t.Output.Relation != nil {
			continue
		}
		doc := "returns the value of " + t.Name + "."
		if author := authorsComment(&t.Decl); author != "" {
			doc += "\n\n" + author
		}
		w.method(jen.Id("g").Add(pointer("Globals")), naming.Global.Of(globalStem(&t.Decl)), doc,
			jen.Params().Add(valueType(t.Output)),
			jen.Id("c").Op(":=").Op("&").Add(core()),
			jen.Return(decode(t.Output, call("c", "Global", jen.Lit(t.Index)))))
	}
}
