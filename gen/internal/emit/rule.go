package emit

import (
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/internal/ir"
)

// rule prints a rule's actions, and returns its engine.Rule.
func (e *Emitter) rule(f *jen.File, rule *plan.Rule) jen.Code {
	about := fields{field("Pos", position(rule.Pos)), field("Fingerprint", hex(fingerprint(rule)))}
	about.flag("Naive", rule.Naive)
	about.flag("Reads", rule.Reads)
	about.flag("Internal", rule.Feeds != nil)
	about.add("Writes", number(rule.Writes))
	about.add("Ruleset", number(rule.Ruleset.Index))
	var lines noted
	lines.add(field("Name", jen.Lit(rule.Name)), "")
	lines.fields(about, rule.Ruleset.Name)
	lines.add(field("Query", e.query(rule.Body)), "")
	if rule.AsData {
		lines.add(field("Code", e.ruleCode(rule)), "")
	} else {
		name := e.globals.unique("jgApply" + stemOf(rule))
		f.Comment(fmt.Sprintf("// %s runs the actions of\n//\n%s", name, quoted(rule.Text)))
		e.apply(f, name, rule)
		lines.add(field("Apply", jen.Id(name)), "")
	}
	return lines.literal(jen.Null())
}

// stemOf names a rule for profiles: by its :name, or else by the main tables that it reads and writes.
func stemOf(rule *plan.Rule) string {
	if rule.Feeds != nil {
		return "Matches"
	}
	if stem := camel(rule.Name); rule.Named && stem != "" {
		return stem
	}
	read, written := "", ""
	for _, atom := range rule.Body.Atoms {
		// A pattern's outermost constructor comes last, and says more than the functions that guard it.
		if !atom.Table.Global && (read == "" || atom.Table.Kind == ir.Constructor) {
			read = camel(atom.Table.Name)
		}
	}
	for _, step := range rule.Steps {
		if step.Table != nil && step.Op != ir.OpLookup {
			written = "To" + camel(step.Table.Name)
		}
	}
	return read + written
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
