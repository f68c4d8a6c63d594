package driver

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// Table formats results as Markdown, a line at a time.
type Table struct {
	columns []column
	notes   string
}

// column shows either text or a ratio, which is 0 if it was not measured.
type column struct {
	title string
	text  func(Result) string
	ratio func(Result) float64
	peer  func(Result) Usage // of a ratio to a peer, which a time limit may have stopped
}

func (c column) isLowerBound(r Result) bool { return c.peer != nil && c.peer(r).Stopped }

// NewTable returns a table with the columns that config asks for.
func NewTable(config Config) Table {
	var t Table
	text := func(title string, text func(Result) string) {
		t.columns = append(t.columns, column{title: title, text: text})
	}
	ratio := func(title string, ratio func(Result) float64) {
		t.columns = append(t.columns, column{title: title, ratio: ratio})
	}
	usage := func(title string, of func(Result) Usage) {
		text(title+" s", func(r Result) string { return seconds(of(r)) })
		text(title+" MB", func(r Result) string { return megabytes(of(r)) })
	}
	peer := func(name, title string, of func(Result) Usage) {
		usage(name, of)
		t.columns = append(t.columns, column{title: title, peer: of, ratio: func(r Result) float64 { return slowdown(of(r), r.Ours) }})
	}
	text("Program", func(r Result) string { return r.Name })
	usage("joingen", func(r Result) Usage { return r.Ours })
	if config.Egglog != "" {
		peer("egglog", "Speed-up", func(r Result) Usage { return r.Egglog })
		text("egglog mode", egglogMode)
		if config.FrontEnd {
			text("egglog front end", frontEndShare)
		}
	}
	if config.Ascent != "" {
		peer("Ascent", "Speed-up on Ascent", func(r Result) Usage { return r.Ascent })
	}
	if config.DuckDB != "" {
		peer("DuckDB", "Speed-up on DuckDB", func(r Result) Usage { return r.DuckDB })
		t.notes = "\nDuckDB's time is loading and querying, without starting Python. Its memory is the whole process's, Python included.\n"
	}
	if config.Baseline != "" {
		peer("Baseline", "Speed-up on baseline", func(r Result) Usage { return r.Baseline })
		text("Baseline build s", func(r Result) string { return seconds(r.BaselineBuild) })
	}
	if config.Threads != 1 {
		text("One thread s", func(r Result) string { return seconds(r.OneThread) })
		ratio("Speed-up on one thread", func(r Result) float64 { return slowdown(r.OneThread, r.Ours) })
	}
	if config.Shuffles > 0 {
		ratio("Shuffled / as written", furthestShuffle)
	}
	usage("Build", func(r Result) Usage { return r.Build })
	if config.Check {
		text("Work", func(r Result) string { return r.Work })
	}
	return t
}

// Header returns the table's first two lines.
func (t Table) Header() string {
	return t.line(func(c column) string { return c.title }) +
		"| --- |" + strings.Repeat(" ---: |", len(t.columns)-1) + "\n"
}

// Row returns the line for one program.
func (t Table) Row(r Result) string {
	return t.line(func(c column) string {
		if c.ratio != nil {
			return over(c.isLowerBound(r)) + times(c.ratio(r))
		}
		return c.text(r)
	})
}

// Means returns a line with the geometric mean of each ratio, and any notes on the table.
func (t Table) Means(results []Result) string {
	return "| Geometric mean " + Table{columns: t.columns[1:]}.line(func(c column) string {
		logs, count := 0.0, 0.0
		for _, r := range results {
			if c.ratio != nil && c.ratio(r) > 0 {
				logs += math.Log(c.ratio(r))
				count++
			}
		}
		if count == 0 {
			return ""
		}
		return over(slices.ContainsFunc(results, c.isLowerBound)) + times(math.Exp(logs/count))
	}) + t.notes
}

func (t Table) line(cell func(column) string) string {
	line := "|"
	for _, c := range t.columns {
		line += " " + cell(c) + " |"
	}
	return line + "\n"
}

// slowdown is how many times as long as base u took, or 0.
func slowdown(u, base Usage) float64 {
	if base.Wall == 0 {
		return 0
	}
	return u.Wall.Seconds() / base.Wall.Seconds()
}

// furthestShuffle is the ratio that lies furthest from 1, in either direction.
func furthestShuffle(r Result) float64 {
	furthest := 0.0
	for _, shuffled := range r.Shuffled {
		if ratio := slowdown(shuffled, r.Ours); furthest == 0 || math.Abs(math.Log(ratio)) > math.Abs(math.Log(furthest)) {
			furthest = ratio
		}
	}
	return furthest
}

func egglogMode(r Result) string {
	switch {
	case r.Egglog.Wall == 0 || r.Egglog.Stopped:
		return ""
	case r.NoDecomp:
		return "no-decomp"
	}
	return "default"
}

func frontEndShare(r Result) string {
	if r.Egglog.Stopped || r.EgglogFrontEnd.Stopped {
		return ""
	}
	return format("%.0f%%", 100*slowdown(r.EgglogFrontEnd, r.Egglog))
}

func seconds(u Usage) string     { return over(u.Stopped) + format("%.3f", u.Wall.Seconds()) }
func megabytes(u Usage) string   { return format("%.0f", float64(u.Peak)/(1<<20)) }
func times(ratio float64) string { return format("%.2fx", ratio) }

// over marks a lower bound.
func over(lowerBound bool) string {
	if lowerBound {
		return ">"
	}
	return ""
}

// format leaves out what was not measured.
func format(layout string, value float64) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprintf(layout, value)
}
