package emit

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/internal/depend"
	"github.com/joingen/joingen/internal/ir"
)

func derive(name string) *jen.Statement { return jen.Qual(Runtime+"/derive", name) }

// upkeep declares jgUpkeep, if the program needs it, and returns the rules that hold its state.
func (e *Emitter) upkeep(f *jen.File) (watches []jen.Code) {
	upkeep := e.plan.Upkeep
	if upkeep == nil {
		return nil
	}
	var all, strata, causes noted
	for _, s := range upkeep.Strata {
		strata.add(e.stratum(s, len(e.plan.Plans)+len(watches)), "")
		if len(s.Tables) > 0 {
			watches = append(watches, e.watch(s))
		}
	}
	for node, list := range upkeep.Causes {
		causes.add(jen.Values(numbers(list)...), e.nodeName(depend.Node(node)))
	}
	all.list("Strata", derive("Stratum"), strata)
	all.list("Causes", jen.Index().Int32(), causes)
	if len(upkeep.Unwritten) > 0 {
		all.add(field("Unwritten", jen.Index().Add(engine("TableID")).Values(each(upkeep.Unwritten, e.table)...)), "")
	}
	all.add(field("Rules", number(len(e.plan.Plans))), "")
	f.Comment("jgUpkeep says how the derived tables follow their inputs, and which rules wait for which.")
	f.Var().Id("jgUpkeep").Op("=").Add(all.literal(derive("Plan"))).Line()
	return watches
}

func (e *Emitter) nodeName(node depend.Node) string {
	p, n := e.plan, int(node)
	if n < len(p.Rules) {
		return fmt.Sprint(n, ": ", p.Rules[n].Name)
	}
	if n-len(p.Rules) < len(p.Tables) {
		return fmt.Sprint(n, ": ", p.Tables[n-len(p.Rules)].Name)
	}
	return fmt.Sprint(n, ": ", p.Sorts[n-len(p.Rules)-len(p.Tables)].Name)
}

func (e *Emitter) stratum(s *plan.Stratum, watch int) jen.Code {
	var lines, tables, heads noted
	var about fields
	about.list("Rules", engine("RuleID"), each(s.Rules, func(r *ir.Rule) jen.Code { return number(r.Index) }))
	if about.list("Looks", engine("TableID"), each(s.Looks, e.table)); len(s.Tables) > 0 {
		about.add("Watch", number(watch))
	}
	if fed := e.plan.Plans[s.Rules[0].Index].Feeds; fed != nil {
		about.list("Feeds", engine("RuleID"), numbers([]int{fed.Index}))
	}
	about.flag("Volatile", s.Volatile)
	about.flag("Strict", s.Strict)
	for i, t := range s.Tables {
		tables.add(jen.Values(field("ID", e.table(t)), field("Method", derive(string(s.Methods[i])))), "")
	}
	for _, h := range s.Heads {
		heads.add(e.head(h), "")
	}
	lines.list("Tables", derive("Table"), tables)
	lines.fields(about, "")
	lines.list("Heads", derive("Head"), heads)
	return lines.literal(jen.Null())
}

func (e *Emitter) head(h plan.Head) jen.Code {
	var lines, effects noted
	about := fields{field("Rule", number(h.Rule.Index)), field("Table", number(h.Table)), field("Premises", number(h.Premises))}
	about.flag("Tangled", h.Tangled)
	for _, effect := range h.Effects {
		f := fields{field("From", number(effect.From)), field("To", number(effect.To))}
		f.flag("Inside", effect.Inside)
		f.flag("Gain", effect.Gain)
		effects.add(jen.Values(append(f, field("Query", e.query(effect.Query)))...), "")
	}
	lines.fields(about, h.Rule.Text)
	lines.add(field("Support", e.query(h.Support)), "")
	lines.list("Effects", derive("Effect"), effects)
	return lines.literal(jen.Null())
}

// watch returns the rule whose marks are a stratum's state. A saved graph keeps that only if nothing in the stratum was edited.
func (e *Emitter) watch(s *plan.Stratum) jen.Code {
	var text strings.Builder
	for _, r := range s.Rules {
		fmt.Fprintf(&text, "%s\x00%s\x00%s\x00", r.Name, r.Text, r.Ruleset.Name)
	}
	for _, t := range s.Watched {
		if fmt.Fprintf(&text, "%s\x00", t.Name); t.Merge != nil {
			text.WriteString(t.Merge.Text)
		}
	}
	var query fields
	query.list("Atoms", engine("Atom"), each(s.Watched, func(t *ir.Table) jen.Code { return jen.Values(field("Table", e.table(t))) }))
	return jen.Values(field("Name", jen.Lit("@watch "+s.Tables[0].Name)), field("Fingerprint", hex(xxhash.Sum64String(text.String()))),
		field("Internal", jen.True()), field("Query", engine("Query").Values(query...)))
}
