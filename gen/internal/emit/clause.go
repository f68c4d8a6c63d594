package emit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/runtime/clause"
)

// The packages that answer questions about a graph.
const (
	NoMatch = Runtime + "/nomatch"
	Proof   = Runtime + "/proof"
	Why     = Runtime + "/why"
	clauses = Runtime + "/clause"
)

func nameQuestionImports(f *jen.File) {
	for _, name := range []string{"nomatch", "proof", "why", "clause"} {
		f.ImportAlias(Runtime+"/"+name, "jg"+name)
	}
}

// source declares jgSource, the clause.Source of the program.
func (e *Emitter) source(f *jen.File) {
	p := e.plan.Source
	var all fields
	var rules noted
	for i, rule := range p.Rules {
		rules.add(jen.Lit(e.ruleClause(rule, e.plan.Plans[i].Body)), rule.Name)
	}
	if len(rules) > 0 {
		all.add("Rules", rules.literal(jen.Index().String()))
	}
	if p.Proofs {
		var idempotent, evident []int
		for _, t := range p.Tables {
			if t.Merge != nil && plan.Idempotent(t.Merge) {
				idempotent = append(idempotent, t.Index)
			}
		}
		for i, rule := range p.Rules {
			if isEvident(rule, e.plan.Plans[i].Body) {
				evident = append(evident, i)
			}
		}
		all.list("Evident", engine("RuleID"), numbers(evident))
		all.add("Actions", jen.Lit(e.actionClauses()))
		all.list("Idempotent", engine("TableID"), numbers(idempotent))
		all.list("Strata", jen.Index().Add(engine("TableID")), e.derivedStrata())
	}
	f.Line().Comment("jgSource describes the rules to the code that answers questions about them.")
	f.Var().Id("jgSource").Op("=").Qual(clauses, "Source").Custom(onLines, all...)
}

// isEvident reports whether a rule only adds rows, each of which has all the variables of its frame.
func isEvident(rule *ir.Rule, body *plan.Query) bool {
	return !slices.ContainsFunc(rule.Actions, func(step ir.Step) bool {
		return step.Op != ir.OpConstruct || slices.ContainsFunc(body.Frame, func(reg plan.Reg) bool {
			return body.Regs[reg].Literal == nil && !slices.Contains(step.Args, ir.Term{Var: body.Regs[reg].Var})
		})
	})
}

func (e *Emitter) derivedStrata() (strata []jen.Code) {
	if e.plan.Upkeep == nil {
		return nil
	}
	for _, stratum := range e.plan.Upkeep.Strata {
		var tables []int
		for _, t := range stratum.Tables {
			tables = append(tables, t.Index)
		}
		if len(tables) > 0 {
			strata = append(strata, jen.Values(numbers(tables)...))
		}
	}
	return strata
}

// iterator returns the engine.Primitive.Each of a primitive with several results.
func iterator(p *ir.Primitive) jen.Code {
	args := make([]value, len(p.Inputs))
	for k := range args {
		args[k] = word(jen.Id("m").Dot("Args").Index(jen.Lit(k)).Index(jen.Id("i")))
	}
	return jen.Func().Params(worker(), jen.Id("m").Op("*").Add(engine("Matches"))).Block(manyResults(plan.Call{Primitive: p}, plan.Bound, args)...)
}

func (e *Emitter) ruleClause(rule *ir.Rule, body *plan.Query) string {
	frame := make([]int, len(body.Frame))
	for i, reg := range body.Frame {
		if frame[i] = body.Regs[reg].Var; body.Regs[reg].Literal != nil {
			frame[i] = -1
		}
	}
	return e.newClause(rule.Vars, rule.IncludeSubsumed).text(rule.Query, rule.Actions, frame)
}

// CheckClause returns the clause of a check.
func (e *Emitter) CheckClause(c *ir.Check) string {
	return e.newClause(c.Facts.Vars, !c.Prove).text(c.Facts.Query, nil, nil)
}

// actionClauses leaves out the actions whose rows say all that there is to say.
func (e *Emitter) actionClauses() string {
	var lines strings.Builder
	namesClass := func(v ir.Var) bool {
		return v.Sort.HoldsIDs() && (v.Sort.Relation == nil || e.HasOutput(v.Sort.Relation))
	}
	var describe func(commands ...ir.Command)
	describe = func(commands ...ir.Command) {
		for _, command := range commands {
			switch c := command.(type) {
			case *ir.Fail:
				describe(c.Command)
			case *ir.Block:
				describe(c.Body...)
			case *ir.Do:
				if slices.ContainsFunc(c.Vars, namesClass) {
					steps, _ := plan.Share(c.Steps, ir.Term{Var: -1})
					fmt.Fprintf(&lines, "%s\t%q\n", e.newClause(c.Vars, true).text(ir.Query{}, steps, nil), positionText(c.Pos))
				}
			}
		}
	}
	describe(e.plan.Commands...)
	return lines.String()
}

// clauseWriter writes what clause.Parse reads.
type clauseWriter struct {
	*Emitter
	vars     []ir.Var
	subsumed bool
	literals []*ir.Literal // which are numbered after vars
	places   map[*ir.Literal]int
}

func (e *Emitter) newClause(vars []ir.Var, subsumed bool) *clauseWriter {
	return &clauseWriter{Emitter: e, vars: slices.Clone(vars), subsumed: subsumed, places: map[*ir.Literal]int{}}
}

func spaced(parts ...any) string { return strings.TrimSuffix(fmt.Sprintln(parts...), "\n") }

func counted(parts []string) string {
	return strings.Join(append([]string{strconv.Itoa(len(parts))}, parts...), " ")
}

func bit(on bool) int {
	if on {
		return 1
	}
	return 0
}

func (w *clauseWriter) operand(term ir.Term) int {
	if term.Lit == nil {
		return term.Var
	}
	if _, known := w.places[term.Lit]; !known {
		w.places[term.Lit], w.literals = len(w.vars)+len(w.literals), append(w.literals, term.Lit)
	}
	return w.places[term.Lit]
}

func (w *clauseWriter) operands(terms []ir.Term) string {
	var parts []string
	for _, term := range terms {
		parts = append(parts, strconv.Itoa(w.operand(term)))
	}
	return counted(parts)
}

func (w *clauseWriter) text(q ir.Query, actions []ir.Step, frame []int) string {
	if q.Never {
		q, actions, frame = ir.Query{Never: true}, nil, nil
	}
	var vars, atoms, calls, steps, places []string
	for _, atom := range q.Atoms {
		columns := atom.Args
		if w.HasOutput(atom.Table) {
			columns = append(slices.Clip(columns), atom.Out)
		}
		atoms = append(atoms, spaced(atom.Table.Index, w.operands(columns)))
	}
	for _, call := range q.Calls {
		calls = append(calls, w.callText(call))
	}
	for _, step := range actions {
		if step.Op != ir.OpDelete && step.Op != ir.OpPanic {
			steps = append(steps, w.stepText(step))
		}
	}
	for _, v := range frame {
		places = append(places, strconv.Itoa(v))
	}
	for _, v := range w.vars {
		vars = append(vars, spaced(v.Sort.Index, "?"+v.Name))
	}
	for _, literal := range w.literals {
		vars = append(vars, spaced(literal.Sort.Index, w.plan.Word(literal)))
	}
	return spaced(bit(q.Never), bit(w.subsumed), counted(vars), counted(atoms), counted(calls), counted(steps), counted(places))
}

func (w *clauseWriter) callText(call ir.Call) string {
	sub := call.Sub
	if sub == nil {
		return spaced(call.Primitive.Index, w.operands(call.Args), w.operand(call.Out), 0)
	}
	inner, fold, value := w.newClause(sub.Vars, w.subsumed), -1, -1
	if sub.Fold != nil {
		fold = sub.Fold.Index
	}
	if sub.HasValue() && !sub.Query.Never {
		value = inner.operand(sub.Value)
	}
	params := inner.operands(sub.Params)
	return spaced(fold, w.operands(call.Args), w.operand(call.Out), 1, inner.text(sub.Query, nil, nil), sub.Kind, params, value)
}

var clauseOps = [...]clause.Op{
	ir.OpConstruct: clause.Construct, ir.OpSubsume: clause.Construct, ir.OpLookup: clause.Lookup,
	ir.OpCall: clause.Compute, ir.OpSet: clause.Set, ir.OpAssign: clause.Set, ir.OpUnion: clause.Union,
}

func (w *clauseWriter) stepText(step ir.Step) string {
	of := -1
	if step.Table != nil {
		of = step.Table.Index
	} else if step.Primitive != nil {
		of = step.Primitive.Index
	}
	if step.Out >= 0 {
		w.vars[step.Out].Name = "" // a let follows from the other variables
	}
	return spaced(int(clauseOps[step.Op]), of, w.operands(step.Args), step.Out)
}
