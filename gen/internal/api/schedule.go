package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/gen/internal/naming"
)

// schedules emits rulesets, the ways to combine them, and Run.
func (w *writer) schedules() {
	w.define("Schedule", `says which rulesets run, and how often. It is a [Ruleset], or the result of
[Sequence], [Repeat], [Saturate], [Until] or [BackOff], and works with any graph.`,
		jen.Interface(jen.Id("jgPlan").Add(planSignature())))
	w.rulesets()
	w.combinators()
	w.graphMethod("Run", `runs a schedule until it ends, a limit is reached or ctx is done.
A limit is not an error: the report's Stop says what happened. However the run stops,
the graph is consistent, and after a limit or a cancellation the next run carries on.
The error is ctx.Err(), or that of a failed action, merge or primitive, with its position.`,
		jen.Params(jen.Id("ctx").Qual("context", "Context"), jen.Id("schedule").Id("Schedule"), jen.Id("limits").Id("Limits")).
			Params(jen.Id("Report"), jen.Error()),
		w.require("schedule", "the schedule"),
		jen.Id("c").Op(":=").Add(core()).Dot("Write").Call(),
		jen.Return(call("c", "Run", jen.Id("ctx"), call("schedule", "jgPlan", jen.Id("g")), jen.Id("limits"))))
	w.reports()
}

func planSignature() *jen.Statement { return jen.Params(graphParam()).Add(engine("Schedule")) }

func (w *writer) rulesets() {
	w.define("Ruleset", `is a group of rules. As a [Schedule] it is one iteration of them, as in egglog.
The numbers change with the rule file.`, jen.Int32())
	var constants []jen.Code
	for _, r := range w.prog.Rulesets {
		if r.Scoped {
			continue
		}
		name, doc := "DefaultRules", "holds the rules that name no ruleset."
		if r.Index != 0 {
			name, doc = naming.Ruleset.Of(naming.WordStem(r.Name)), fmt.Sprintf("is the ruleset %s.", r.Name)
		}
		if author := authorsComment(&r.Decl); author != "" {
			doc += "\n\n" + author
		}
		constants = append(constants, field(name, doc, jen.Id("Ruleset").Op("=").Lit(r.Index)))
	}
	w.declare("The rulesets.", jen.Const().Defs(constants...))
	receiver := func() jen.Code { return jen.Id("r").Id("Ruleset") }
	w.method(receiver(), "String", "returns the ruleset's name in the rule file.", jen.Params().String(),
		jen.Return(w.support("RulesetName").Call(jen.Op("&").Id("jgProgram"), rulesetID())))
	w.method(receiver(), "jgPlan", "", planSignature(), jen.Return(core().Dot("Iterate").Call(rulesetID())))
}

func rulesetID() jen.Code { return engine("RulesetID").Call(jen.Id("r")) }

func (w *writer) combinators() {
	w.define("jgSchedule", "", jen.Func().Add(planSignature()))
	w.method(jen.Id("s").Id("jgSchedule"), "jgPlan", "", planSignature(), jen.Return(jen.Id("s").Call(jen.Id("g"))))
	schedule := func(body ...jen.Code) jen.Code {
		return jen.Return(jen.Id("jgSchedule").Call(jen.Func().Add(planSignature()).Block(body...)))
	}
	w.function("jgCompose", "",
		jen.Params(jen.Id("kind").Add(engine("ScheduleKind")), jen.Id("times").Int(), jen.Id("body").Index().Id("Schedule")).Id("Schedule"),
		jen.Id("parts").Op(":=").Make(jen.Index().Id("Schedule"), jen.Len(jen.Id("body"))),
		jen.For(jen.List(jen.Id("i"), jen.Id("part")).Op(":=").Range().Id("body")).Block(
			w.require("part", "part of a schedule"),
			jen.Id("parts").Index(jen.Id("i")).Op("=").Id("part")),
		schedule(
			jen.Id("plan").Op(":=").Add(engine("Schedule")).Values(
				jen.Id("Kind").Op(":").Id("kind"), jen.Id("Times").Op(":").Int64().Call(jen.Id("times"))),
			jen.For(jen.List(jen.Id("_"), jen.Id("part")).Op(":=").Range().Id("parts")).Block(
				jen.Id("plan").Dot("Body").Op("=").Append(jen.Id("plan").Dot("Body"), call("part", "jgPlan", jen.Id("g")))),
			jen.Return(jen.Id("plan"))))

	signature := func(first ...jen.Code) jen.Code {
		return jen.Params(append(first, jen.Id("body").Op("...").Id("Schedule"))...).Id("Schedule")
	}
	compose := func(kind string, times jen.Code) jen.Code {
		return jen.Return(jen.Id("jgCompose").Call(engine(kind), times, jen.Id("body")))
	}
	w.function("Sequence", "runs each schedule once, in order.", signature(), compose("Sequence", jen.Lit(0)))
	w.function("Repeat", "runs the schedules in order at most n times, and stops after a pass that changes nothing.",
		signature(jen.Id("n").Int()), compose("Repeat", jen.Id("n")))
	w.function("Saturate", "runs the schedules in order until a pass changes nothing.", signature(), compose("Saturate", jen.Lit(0)))
	w.function("Until", `is [Saturate] that also stops once done reports true. It asks before each
iteration, however deep in body. done may read the graph, and extract from it, but not change it.`,
		signature(jen.Id("done").Func().Params(pointer("Graph")).Bool()),
		w.require("done", "the condition"),
		jen.Id("loop").Op(":=").Id("Saturate").Call(jen.Id("body").Op("...")),
		schedule(jen.Return(core().Dot("Until").Call(call("loop", "jgPlan", jen.Id("g")),
			jen.Func().Params().Bool().Block(jen.Return(jen.Id("done").Call(jen.Id("g"))))))))
	w.function("BackOff", `saturates a ruleset while holding back its explosive rules. A rule with more
than matchLimit matches in an iteration sits out banLength iterations, and both numbers
then double for that rule. Its matches are put off, not lost. Zero means 1,000 and 5.`,
		jen.Params(jen.Id("r").Id("Ruleset"), jen.List(jen.Id("matchLimit"), jen.Id("banLength")).Int()).Id("Schedule"),
		schedule(jen.Return(core().Dot("BackOff").Call(rulesetID(), jen.Id("matchLimit"), jen.Id("banLength")))))
}

// reports emits the aliases of package runtime's types.
func (w *writer) reports() {
	for _, alias := range []struct{ name, doc string }{
		{"Limits", "bounds the iterations, rows and memory of a run, and can ask for its progress.\nThe zero value means no limit."},
		{"Progress", "describes a run so far."},
		{"Report", "describes a run that has ended."},
		{"RuleReport", "is the work of one rule in a run."},
		{"StopReason", "says why a run ended."},
	} {
		w.define(alias.name, alias.doc, jen.Op("=").Qual(emit.Runtime, alias.name))
	}
	var constants []jen.Code
	for _, reason := range []struct{ name, doc string }{
		{"Finished", "means that the schedule ended while rules still made changes, or that an Until held."},
		{"Saturated", "means that the rules have nothing left to change."},
		{"IterationLimit", "means that the run reached Limits.Iterations."},
		{"RowLimit", "means that the graph reached Limits.Rows."},
		{"MemoryLimit", "means that the graph reached Limits.Memory."},
		{"Canceled", "means that the context was canceled or passed its deadline."},
		{"Failed", "means that an action, a merge or a primitive returned an error."},
	} {
		constants = append(constants, field(reason.name, reason.doc, jen.Op("=").Qual(emit.Runtime, reason.name)))
	}
	w.declare("The reasons for a run to end.", jen.Const().Defs(constants...))
}
