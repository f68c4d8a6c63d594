package engine

import (
	"time"

	"github.com/joingen/joingen/runtime"
)

// tally is the statistics of one run or of many. But for its report, its cost follows the rules that ran.
type tally struct {
	iterations       int
	elapsed, rebuild time.Duration
	byRule           []ruleTally
	ran              []RuleID
}

type ruleTally struct {
	matches, rows, unions int64
	time                  time.Duration
	listed                bool
}

func (t *tally) of(rule RuleID) *ruleTally {
	entry := &t.byRule[rule]
	if !entry.listed {
		entry.listed = true
		t.ran = append(t.ran, rule)
	}
	return entry
}

func (t *tally) reset(rules int) {
	for _, rule := range t.ran {
		t.byRule[rule] = ruleTally{}
	}
	*t = tally{byRule: t.byRule, ran: t.ran[:0]}
	if t.byRule == nil {
		t.byRule = make([]ruleTally, rules)
	}
}

func (t *tally) report(db *DB) runtime.Report {
	report := runtime.Report{Iterations: t.iterations, Rows: db.rows, Elapsed: t.elapsed, Rebuild: t.rebuild}
	report.Rules = make([]runtime.RuleReport, 0, len(t.byRule))
	for id, work := range t.byRule {
		if rule := &db.Program.Rules[id]; !rule.Internal && (work.listed || db.Rules[id].Active) {
			report.Rules = append(report.Rules, runtime.RuleReport{
				Name: rule.Name, Pos: rule.Pos, Ruleset: db.Program.Rulesets[rule.Ruleset].Name,
				Matches: work.matches, Rows: work.rows, Unions: work.unions, Time: work.time,
			})
		}
	}
	return report
}
