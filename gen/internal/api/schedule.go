package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/gen/internal/naming"
)

// schedules emits rulesets, the ways to combine them, and Run.
func (w *writer) schedules() {
	for _, path := range []string{"cmp", "fmt", "slices", "strings"} {
		w.file.ImportAlias(path, "jg"+path) // the user may have declared these names
	}
	w.define("Schedule", `says which rulesets run, and how often. It is a [Ruleset], or the result of
[Sequence], [Repeat], [Saturate], [Until], [BackOff], [Scheduler.Step] or [WithRulesOff],
and works with any graph.`, jen.Interface(
		field("String", "describes the schedule in the style of egglog.", jen.Params().String()),
		jen.Id("jgPlan").Add(planSignature())))
	w.rulesets()
	w.combinators()
	w.scheduler()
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
			name, doc = naming.Ruleset.Of(wordStem(&r.Decl)), fmt.Sprintf("is the ruleset %s.", r.Name)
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

// composite returns a jgSchedule: the start of its text, the schedules in it, and the body of its plan.
func composite(head, parts jen.Code, plan ...jen.Code) jen.Code {
	return jen.Return(jen.Op("&").Id("jgSchedule").Values(head, parts, jen.Func().Add(planSignature()).Block(plan...)))
}

func sprintf(format string, args ...jen.Code) jen.Code {
	return jen.Qual("fmt", "Sprintf").Call(append([]jen.Code{jen.Lit(format)}, args...)...)
}

func schedulesOf(parts ...jen.Code) *jen.Statement {
	return jen.Index().Id("Schedule").Values(parts...)
}

// compositeType emits jgSchedule, which every schedule but a ruleset is.
func (w *writer) compositeType() {
	w.define("jgSchedule", "", jen.Struct(
		jen.Id("head").String(), jen.Id("parts").Index().Id("Schedule"), jen.Id("plan").Func().Add(planSignature())))
	receiver := func() jen.Code { return jen.Id("s").Add(pointer("jgSchedule")) }
	w.method(receiver(), "jgPlan", "", planSignature(), jen.Return(call("s", "plan", jen.Id("g"))))
	w.method(receiver(), "String", "is part of [Schedule].", jen.Params().String(),
		jen.Id("words").Op(":=").Index().String().Values(jen.Id("s").Dot("head")),
		jen.For(jen.List(jen.Id("_"), jen.Id("part")).Op(":=").Range().Id("s").Dot("parts")).Block(
			appendTo("words", jen.Qual("cmp", "Or").Call(call("part", "String"), jen.Lit("(run)")))),
		jen.Return(jen.Lit("(").Op("+").Qual("strings", "Join").Call(jen.Id("words"), jen.Lit(" ")).Op("+").Lit(")")))
}

func (w *writer) combinators() {
	w.compositeType()
	w.function("jgCompose", "",
		jen.Params(jen.Id("head").String(), jen.Id("kind").Add(engine("ScheduleKind")), jen.Id("times").Int(), jen.Id("body").Index().Id("Schedule")).
			Add(pointer("jgSchedule")),
		jen.Id("parts").Op(":=").Make(jen.Index().Id("Schedule"), jen.Len(jen.Id("body"))),
		jen.For(jen.List(jen.Id("i"), jen.Id("part")).Op(":=").Range().Id("body")).Block(
			w.require("part", "part of a schedule"),
			jen.Id("parts").Index(jen.Id("i")).Op("=").Id("part")),
		composite(jen.Id("head"), jen.Id("parts"),
			jen.Id("steps").Op(":=").Make(jen.Index().Add(engine("Schedule")), jen.Len(jen.Id("parts"))),
			jen.For(jen.List(jen.Id("i"), jen.Id("part")).Op(":=").Range().Id("parts")).Block(
				jen.Id("steps").Index(jen.Id("i")).Op("=").Add(call("part", "jgPlan", jen.Id("g")))),
			jen.Return(engine("Schedule").Values(
				jen.Id("Kind").Op(":").Id("kind"), jen.Id("Times").Op(":").Int64().Call(jen.Id("times")), jen.Id("Body").Op(":").Id("steps")))))

	signature := func(first ...jen.Code) jen.Code {
		return jen.Params(append(first, jen.Id("body").Op("...").Id("Schedule"))...).Id("Schedule")
	}
	compose := func(head jen.Code, kind string, times jen.Code) jen.Code {
		return jen.Id("jgCompose").Call(head, engine(kind), times, jen.Id("body"))
	}
	w.function("Sequence", "runs each schedule once, in order.", signature(), jen.Return(compose(jen.Lit("seq"), "Sequence", jen.Lit(0))))
	w.function("Repeat", "runs the schedules in order at most n times, and stops after a pass that changes nothing.",
		signature(jen.Id("n").Int()), jen.Return(compose(sprintf("repeat %d", jen.Id("n")), "Repeat", jen.Id("n"))))
	w.function("Saturate", "runs the schedules in order until a pass changes nothing.",
		signature(), jen.Return(compose(jen.Lit("saturate"), "Saturate", jen.Lit(0))))
	w.function("Until", `is [Saturate] that also stops once done reports true. It asks before each
iteration, however deep in body. done may read the graph, and extract from it, but not change it.`,
		signature(jen.Id("done").Func().Params(pointer("Graph")).Bool()),
		w.require("done", "the condition"),
		jen.Id("loop").Op(":=").Add(compose(jen.Lit("until <func>"), "Saturate", jen.Lit(0))),
		composite(jen.Id("loop").Dot("head"), jen.Id("loop").Dot("parts"),
			jen.Return(core().Dot("Until").Call(call("loop", "jgPlan", jen.Id("g")),
				jen.Func().Params().Bool().Block(jen.Return(jen.Id("done").Call(jen.Id("g"))))))))
	w.function("WithRulesOff", `is schedule without the rules of the given names, which are those in a [RuleReport].
Such a rule loses no match: it catches up when it next runs. An unknown name makes Run panic.`,
		jen.Params(jen.Id("schedule").Id("Schedule"), jen.Id("names").Op("...").String()).Id("Schedule"),
		w.require("schedule", "the schedule"),
		jen.Id("names").Op("=").Qual("slices", "Clone").Call(jen.Id("names")),
		composite(sprintf("rules-off %q", jen.Id("names")), schedulesOf(jen.Id("schedule")),
			jen.Return(core().Dot("WithRulesOff").Call(call("schedule", "jgPlan", jen.Id("g")), jen.Id("names")))))
}

// scheduler emits the two ways to hold back explosive rules.
func (w *writer) scheduler() {
	options := func(matchLimit, banLength jen.Code) jen.Code {
		or := func(value jen.Code, otherwise int) jen.Code {
			return jen.Qual("cmp", "Or").Call(value, jen.Lit(otherwise))
		}
		return sprintf("(back-off :match-limit %d :ban-length %d)", or(matchLimit, 1000), or(banLength, 5))
	}
	w.define("Scheduler", `holds back explosive rules, one iteration at a time: see [Scheduler.Step].
A rule with more than MatchLimit matches in a step sits out BanLength steps, and both numbers
then double for that rule. Its matches are put off, not lost. Zero means 1,000 and 5.

The bans are kept in the graph, from run to run until [Graph.Reset], and each *Scheduler has
its own. So one Scheduler can serve many graphs at once.`,
		jen.Struct(jen.List(jen.Id("MatchLimit"), jen.Id("BanLength")).Int()))
	w.method(jen.Id("s").Id("Scheduler"), "String", "describes the scheduler in the style of egglog.", jen.Params().String(),
		jen.Return(options(jen.Id("s").Dot("MatchLimit"), jen.Id("s").Dot("BanLength"))))
	w.method(jen.Id("s").Add(pointer("Scheduler")), "Step", `is one iteration of the rules of r that are not banned. While it holds back a
rule that has work, a loop around it goes on and a run does not end as [Saturated].`,
		jen.Params(jen.Id("r").Id("Ruleset")).Id("Schedule"),
		w.require("s", "the scheduler"),
		composite(jen.Lit("run-with ").Op("+").Add(call("s", "String")), schedulesOf(jen.Id("r")),
			jen.Return(core().Dot("Step").Call(jen.Parens(jen.Op("*").Add(w.support("Scheduler"))).Call(jen.Id("s")), rulesetID()))))
	w.function("BackOff", `saturates a ruleset under a [Scheduler] of its own, which starts with no bans each time.`,
		jen.Params(jen.Id("r").Id("Ruleset"), jen.List(jen.Id("matchLimit"), jen.Id("banLength")).Int()).Id("Schedule"),
		jen.Id("step").Op(":=").Parens(jen.Op("&").Id("Scheduler").Values(jen.Id("matchLimit"), jen.Id("banLength"))).Dot("Step").Call(jen.Id("r")),
		composite(jen.Lit("saturate"), schedulesOf(jen.Id("step")),
			jen.Return(core().Dot("BackOff").Call(rulesetID(), jen.Id("matchLimit"), jen.Id("banLength")))))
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
