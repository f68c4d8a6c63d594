package script

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/jsontext"
)

func (r *runner) printSizes() error {
	var tables []*engine.Table
	for id := range r.db.Program.Tables {
		if def := &r.db.Program.Tables[id]; !def.Global && !def.Hidden && r.db.Declared[id] {
			tables = append(tables, &r.db.Tables[id])
		}
	}
	slices.SortFunc(tables, func(a, b *engine.Table) int { return strings.Compare(r.db.Def(a).Name, r.db.Def(b).Name) })
	text := []byte{'('}
	for i, table := range tables {
		if i > 0 {
			text = append(text, "\n "...)
		}
		text = append(append(append(text, '('), r.db.Def(table).Name...), ' ')
		text = append(strconv.AppendInt(text, int64(table.Size()), 10), ')')
	}
	_, err := r.out.Write(append(text, ")\n"...))
	return err
}

// currentTotals also lists the rules that were declared after the last run.
func (r *runner) currentTotals() runtime.Report {
	totals, _ := r.db.Run(context.Background(), &engine.Schedule{Kind: engine.Sequence}, runtime.Limits{}) // nothing runs
	return totals
}

// shownName bounds the characters of a rule's name in the statistics: an unnamed rule goes by its whole text.
const shownName = 80

func briefName(rule runtime.RuleReport) string {
	name := []rune(strings.ReplaceAll(rule.Name, "\n", " "))
	if len(name) > shownName {
		name = append(name[:shownName], '.', '.', '.')
	}
	return string(name)
}

// mostRows names the rules that have added most, for a run that was stopped before it could print its statistics.
func mostRows(rules []runtime.RuleReport) (text string) {
	const shown = 3
	rules = slices.DeleteFunc(slices.Clone(rules), func(rule runtime.RuleReport) bool { return rule.Rows <= 0 })
	slices.SortStableFunc(rules, func(a, b runtime.RuleReport) int { return cmp.Compare(b.Rows, a.Rows) })
	for _, rule := range rules[:min(shown, len(rules))] {
		text += fmt.Sprintf("\n\t%s: %d rows were added by %s", rule.Pos, rule.Rows, briefName(rule))
	}
	return text
}

func (r *runner) printStats(w *bufio.Writer, asJSON bool) error {
	if asJSON {
		_, err := w.Write(r.statsJSON())
		return err
	}
	totals := r.currentTotals()
	text := []byte("Overall statistics:\n")
	var rulesets []string
	spent := map[string]time.Duration{}
	for _, rule := range totals.Rules {
		text = fmt.Appendf(text, "Rule %s: search and apply %.3fs, num matches %d, rows %d, unions %d, ruleset %s, at %s\n",
			briefName(rule), rule.Time.Seconds(), rule.Matches, rule.Rows, rule.Unions, cmp.Or(rule.Ruleset, "(default)"), rule.Pos)
		if _, seen := spent[rule.Ruleset]; !seen {
			rulesets = append(rulesets, rule.Ruleset)
		}
		spent[rule.Ruleset] += rule.Time
	}
	for _, ruleset := range rulesets {
		text = fmt.Appendf(text, "Ruleset %s: search %.3fs\n", ruleset, spent[ruleset].Seconds())
	}
	if totals.Iterations > 0 {
		text = fmt.Appendf(text, "Total: %d iterations in %.3fs, merge and rebuild %.3fs\n", totals.Iterations, totals.Elapsed.Seconds(), totals.Rebuild.Seconds())
	}
	_, err := w.Write(text)
	return err
}

func (r *runner) statsJSON() []byte {
	totals := r.currentTotals()
	text := fmt.Appendf(nil, `{"iterations": %d, "seconds": %.9f, "rebuild_seconds": %.9f, "rules": [`,
		totals.Iterations, totals.Elapsed.Seconds(), totals.Rebuild.Seconds())
	for i, rule := range totals.Rules {
		if i > 0 {
			text = append(text, ',')
		}
		text = jsontext.Append(append(text, "\n  {\"name\": "...), rule.Name)
		text = jsontext.Append(append(text, `, "ruleset": `...), rule.Ruleset)
		text = jsontext.Append(append(text, `, "position": `...), rule.Pos)
		text = fmt.Appendf(text, `, "matches": %d, "rows": %d, "unions": %d, "seconds": %.9f}`, rule.Matches, rule.Rows, rule.Unions, rule.Time.Seconds())
	}
	return append(text, "\n]}\n"...)
}
