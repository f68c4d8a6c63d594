package script

import (
	"bufio"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/jsontext"
)

func (r *runner) printSizes() error {
	var tables []*engine.Table
	for id := range r.db.Program.Tables {
		if def := &r.db.Program.Tables[id]; !def.Global && !def.Hidden && r.db.Declared(engine.TableID(id)) {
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

// shownName bounds the characters of a rule's name in the statistics: an unnamed rule goes by its whole text.
const shownName = 80

func (r *runner) printStats(w *bufio.Writer, asJSON bool) error {
	if asJSON {
		_, err := w.Write(r.statsJSON())
		return err
	}
	totals, program := r.db.Totals(), r.db.Program
	text := []byte("Overall statistics:\n")
	ran, spent := make([]bool, len(program.Rulesets)), make([]time.Duration, len(program.Rulesets))
	for i, id := range r.db.TotalRules() {
		rule, ruleset := totals.Rules[i], program.Rules[id].Ruleset
		name := []rune(strings.ReplaceAll(rule.Name, "\n", " "))
		if len(name) > shownName {
			name = append(name[:shownName], '.', '.', '.')
		}
		text = fmt.Appendf(text, "Rule %s: search and apply %.3fs, num matches %d\n", string(name), rule.Time.Seconds(), rule.Matches)
		ran[ruleset] = true
		spent[ruleset] += rule.Time
	}
	for i, ruleset := range program.Rulesets {
		if ran[i] {
			text = fmt.Appendf(text, "Ruleset %s: search %.3fs\n", ruleset.Name, spent[i].Seconds())
		}
	}
	if totals.Iterations > 0 {
		text = fmt.Appendf(text, "Total: %d iterations in %.3fs, merge and rebuild %.3fs\n", totals.Iterations, totals.Elapsed.Seconds(), totals.Rebuild.Seconds())
	}
	_, err := w.Write(text)
	return err
}

func (r *runner) statsJSON() []byte {
	totals, program := r.db.Totals(), r.db.Program
	text := fmt.Appendf(nil, `{"iterations": %d, "seconds": %.9f, "rebuild_seconds": %.9f, "rules": [`,
		totals.Iterations, totals.Elapsed.Seconds(), totals.Rebuild.Seconds())
	for i, id := range r.db.TotalRules() {
		if i > 0 {
			text = append(text, ',')
		}
		rule := totals.Rules[i]
		text = jsontext.Append(append(text, "\n  {\"name\": "...), rule.Name)
		text = jsontext.Append(append(text, `, "ruleset": `...), program.Rulesets[program.Rules[id].Ruleset].Name)
		text = fmt.Appendf(text, `, "matches": %d, "seconds": %.9f}`, rule.Matches, rule.Time.Seconds())
	}
	return append(text, "\n]}\n"...)
}
