package emit

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
	rtengine "github.com/joingen/joingen/runtime/engine"
)

var (
	sortKinds     = [...]string{"Unit", "Bool", "I64", "F64", "String", "BigInt", "BigRat", "Go", "Eq", "Vec", "Set", "MultiSet", "Map", "Pair", "Fn"}
	tableKinds    = [...]string{"Constructor", "Relation", "Function"}
	scheduleKinds = [...]string{"Iterate", "Sequence", "Repeat", "Saturate"}
)

// program declares jgProgram.
func (e *Emitter) program(f *jen.File, rules []jen.Code, merges map[*ir.Table]fields) {
	f.Comment("A build error here means that this file and the runtime disagree: run go generate.")
	f.Const().List(jen.Id("_"), jen.Id("_")).Uint().Op("=").List(
		engine("NewestContract").Op("-").Lit(rtengine.NewestContract), jen.Lit(rtengine.NewestContract).Op("-").Add(engine("OldestContract")))

	if len(e.tableNames) > 0 {
		f.Line().Comment("The tables that rules and merges name.")
		f.Const().DefsFunc(func(g *jen.Group) {
			for _, t := range slices.SortedFunc(maps.Keys(e.tableNames), func(a, b *ir.Table) int { return a.Index - b.Index }) {
				g.Id(e.tableNames[t]).Add(engine("TableID")).Op("=").Lit(t.Index)
			}
		})
	}

	e.goSorts(f)
	p := e.plan
	all := fields{field("Contract", jen.Lit(rtengine.NewestContract))}
	all.list("Files", jen.String(), each(e.files, func(name string) jen.Code { return jen.Lit(filepath.ToSlash(name)) }))
	all.lines("Sorts", engine("Sort"), each(p.Sorts, describeSort))
	all.lines("Tables", engine("TableDef"), each(p.Tables, func(t *ir.Table) jen.Code { return e.describeTable(t, merges[t]) }))
	all.lines("Rulesets", engine("Ruleset"), each(p.Rulesets, e.describeRuleset))
	all.lines("Rules", engine("Rule"), rules)
	all.lines("Primitives", engine("Primitive"), each(p.Primitives, e.describePrimitive))
	var targets []jen.Code
	for _, primitive := range p.Primitives {
		if _, isTarget := e.targets[primitive.Index]; isTarget {
			targets = append(targets, describeTarget(primitive))
		}
	}
	all.lines("Targets", engine("Target"), targets)
	if p.Upkeep != nil {
		all.add("Deriver", jen.Id("jgUpkeep").Dot("New"))
	}
	if p.Debug {
		e.source(f)
	}
	if p.Proofs {
		all.add("Witness", jen.Qual(Proof, "Keep").Call(jen.Op("&").Id("jgSource")))
	}
	if e.hasCode {
		all.add("Interpreter", jen.Qual(Runtime+"/code", "New"))
	}
	all.flag("CanAbort", slices.ContainsFunc(p.Primitives, func(p *ir.Primitive) bool { return plan.Call{Primitive: p}.CanStop() }))
	all.list("Ints", jen.Int64(), each(p.Ints, func(n int64) jen.Code { return jen.Id(strconv.FormatInt(n, 10)) }))
	all.list("Floats", jen.Uint64(), each(p.Floats, hex))
	all.lines("Strings", jen.String(), each(p.Strings, func(s string) jen.Code { return jen.Lit(s) }))
	f.Line().Comment("jgProgram describes the program to the engine. Nothing changes it.")
	f.Var().Id("jgProgram").Op("=").Add(engine("Program")).Custom(onLines, all...)
}

func each[T comparable](list []T, code func(T) jen.Code) []jen.Code {
	codes := make([]jen.Code, len(list))
	for i, element := range list {
		codes[i] = code(element)
	}
	return codes
}

func hex(n uint64) jen.Code { return jen.Id("0x" + strconv.FormatUint(n, 16)) }

func sortID(s *ir.Sort) jen.Code { return number(s.Index) }

func describeSort(s *ir.Sort) jen.Code {
	f := fields{field("Name", jen.Lit(s.Name)), field("Kind", engine(sortKinds[s.Kind]))}
	f.flag("HoldsIDs", s.HoldsIDs())
	f.list("Args", engine("SortID"), each(s.Args, sortID))
	if s.Kind == ir.Go {
		f.add("Go", prims.SortVar(s))
	}
	if s.Leaders != nil {
		f.list("Leaders", engine("TableID"), []jen.Code{number(s.Leaders.Index)})
	}
	return jen.Values(f...)
}

func (e *Emitter) describeTable(t *ir.Table, merge fields) jen.Code {
	f := fields{
		field("Name", jen.Lit(t.Name)), field("Pos", position(t.Pos)), field("Kind", engine(tableKinds[t.Kind])),
		field("Layout", jen.Op("&").Id("jgLayout"+e.layoutOf(t).Suffix())),
	}
	f.list("Inputs", engine("SortID"), each(t.Inputs, sortID))
	f.add("Output", sortID(t.Output))
	f.add("Cost", number(t.Cost))
	f.flag("Unextractable", t.Unextractable)
	f.flag("Hidden", t.Hidden)
	f.flag("Global", t.Global)
	f.flag("Internal", t.Index >= len(e.plan.Source.Tables))
	e.describeCosts(&f, t)
	f.flag("Deleted", e.plan.Deleted(t))
	if t.Merge == nil && (t.Kind == ir.Function && !t.Global || e.plan.Deleted(t) && e.HasOutput(t)) {
		f.add("Shrink", foldWrites())
	}
	return jen.Values(append(f, merge...)...)
}

func (e *Emitter) describeRuleset(set *ir.Ruleset) jen.Code {
	members := set.Members
	if !set.Combined {
		members = []*ir.Ruleset{set}
	}
	var rules []int
	for _, member := range members {
		for _, rule := range e.plan.Source.Rules {
			if rule.Ruleset == member {
				rules = append(rules, rule.Index)
			}
		}
	}
	f := fields{field("Name", jen.Lit(set.Name))}
	f.list("Rules", engine("RuleID"), numbers(rules))
	return jen.Values(f...)
}

func (e *Emitter) describePrimitive(p *ir.Primitive) jen.Code {
	f := fields{field("Name", jen.Lit(p.Name)), field("Arity", number(len(p.Inputs)))}
	if !p.HasMany() {
		f.add("Call", jen.Id(e.primitiveName("jgCall", p)))
	} else {
		f.add("Each", iterator(p))
	}
	f.flag("Reads", p.Reads)
	f.flag("Writes", p.Writes)
	return jen.Values(f...)
}

func describeTarget(p *ir.Primitive) jen.Code {
	var f fields
	if p.TargetTable != nil {
		f = fields{field("Name", jen.Lit(p.TargetTable.Name)), field("Table", number(p.TargetTable.Index))}
	} else {
		f = fields{field("Name", jen.Lit(p.TargetPrimitive.Name)), field("Table", jen.Lit(-1)), field("Primitive", number(p.TargetPrimitive.Index))}
	}
	f = append(f, field("Sort", sortID(p.Output)))
	f.list("Captured", engine("SortID"), each(p.Inputs, sortID))
	return jen.Values(f...)
}

// Schedule returns an engine.Schedule.
func (e *Emitter) Schedule(s *ir.Schedule) jen.Code { return engine("Schedule").Add(e.schedule(s)) }

func (e *Emitter) schedule(s *ir.Schedule) jen.Code {
	f := fields{field("Kind", engine(scheduleKinds[s.Kind]))}
	if s.Kind == ir.Iterate {
		f.add("Ruleset", number(s.Ruleset.Index))
	}
	if s.Until != nil {
		f.add("Until", e.Facts(s.Until, true))
	}
	if s.Kind == ir.Repeat {
		f.add("Times", jen.Id(strconv.FormatInt(s.Times, 10)))
	}
	f.lines("Body", engine("Schedule"), each(s.Body, e.schedule))
	return jen.Values(f...)
}
