package emit

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
)

// rule prints a rule's functions, and returns its engine.Rule.
func (e *Emitter) rule(f *jen.File, rule *plan.Rule) jen.Code {
	q, stem := rule.Body, e.stemOf(rule)
	var nests []string
	for _, nest := range q.Nests {
		name := "jgMatch" + stem
		if len(q.Nests) > 1 {
			name += "From" + camel(q.Atoms[nest.Order[0]].Table.Name)
		}
		name = e.globals.unique(name)
		nests = append(nests, name)
		f.Comment(fmt.Sprintf("// %s finds matches of\n//\n%s\n//\n// by this plan:\n//\n%s",
			name, quoted(rule.Text), quoted(strings.Join(q.Describe(nest), "; "))))
		e.nest(f, name, q, nest)
	}

	d := fields{
		field("Name", jen.Lit(rule.Name)), field("Pos", position(rule.Pos)), field("Ruleset", number(rule.Ruleset.Index)),
		field("Fingerprint", hex(fingerprint(rule))), field("Query", engine("Query").Custom(onLines, e.describeQuery(q, nests)...)),
	}
	d.flag("Naive", rule.Naive)
	d.flag("Reads", rule.Reads)
	d.add("Writes", number(rule.Writes))
	if rule.AsData {
		d.add("Code", e.ruleCode(rule))
	} else {
		name := e.globals.unique("jgApply" + stem)
		f.Comment(fmt.Sprintf("// %s runs the actions of\n//\n%s", name, quoted(rule.Text)))
		e.apply(f, name, rule)
		d.add("Apply", jen.Id(name))
	}
	return jen.Custom(onLines, d...)
}

// stemOf names a rule for profiles: by its :name, or else by the tables that it reads.
func (e *Emitter) stemOf(rule *plan.Rule) string {
	stem := ""
	if rule.Named {
		stem = camel(rule.Name)
	}
	if atoms := rule.Body.Atoms; stem == "" {
		for i := len(atoms) - 1; i >= max(0, len(atoms)-3); i-- {
			stem += camel(atoms[i].Table.Name)
		}
	}
	return strings.TrimPrefix(e.globals.unique("Rule"+camel(stem)), "Rule")
}

// fingerprint covers what a saved graph's record of the rule's progress relies on.
func fingerprint(rule *plan.Rule) uint64 {
	var text strings.Builder
	text.WriteString(rule.Text)
	for _, atom := range rule.Body.Atoms {
		fmt.Fprintf(&text, "\x00%s", atom.Table.Name)
	}
	return xxhash.Sum64String(text.String())
}
