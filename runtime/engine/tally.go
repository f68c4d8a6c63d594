package engine

import (
	"slices"
	"time"

	"github.com/joingen/joingen/runtime"
)

// tally is the statistics of one run or of many. Its cost follows the rules that ran.
type tally struct {
	iterations       int
	elapsed, rebuild time.Duration
	byRule           []ruleTally
	ran              []RuleID
}

type ruleTally struct {
	matches int64
	time    time.Duration
	listed  bool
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

func (t *tally) add(other *tally) {
	if t.byRule == nil {
		t.reset(len(other.byRule))
	}
	t.iterations += other.iterations
	t.elapsed += other.elapsed
	t.rebuild += other.rebuild
	for _, rule := range other.ran {
		entry := t.of(rule)
		entry.matches += other.byRule[rule].matches
		entry.time += other.byRule[rule].time
	}
}

func (t *tally) report(db *DB) runtime.Report {
	slices.Sort(t.ran)
	report := runtime.Report{Iterations: t.iterations, Rows: db.rows, Elapsed: t.elapsed, Rebuild: t.rebuild}
	report.Rules = make([]runtime.RuleReport, len(t.ran))
	for i, rule := range t.ran {
		report.Rules[i] = runtime.RuleReport{Name: db.Program.Rules[rule].Name, Matches: t.byRule[rule].matches, Time: t.byRule[rule].time}
	}
	return report
}

// Totals reports on all runs so far.
func (db *DB) Totals() runtime.Report { return db.runner.totals.report(db) }

// TotalRules returns the rule of each entry of Totals().Rules.
func (db *DB) TotalRules() []RuleID {
	slices.Sort(db.runner.totals.ran)
	return slices.Clone(db.runner.totals.ran)
}
