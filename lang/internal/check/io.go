package check

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

func (c *checker) printSize(n *syntax.Node) {
	if !c.shape(n, 0, 1, "(print-size) or (print-size TABLE)") {
		return
	}
	if len(n.Items) == 1 {
		c.emit(&ir.PrintSize{At: at(n)})
		return
	}
	switch table := c.tableNamed(n.Items[1]); {
	case table == nil:
	case table.Global:
		c.raise(diag.New(n.Items[1].Pos(), "%s is a global, which has no size", table.Name))
	case table.Hidden:
		c.raise(diag.New(n.Items[1].Pos(), "%s is hidden from print-size", table.Name))
	default:
		c.emit(&ir.PrintSize{At: at(n), Table: table})
	}
}

// fileOption returns the value of :file. In a command, "" means standard output.
func (c *checker) fileOption(opts options) string {
	if file := opts.value(":file"); file != nil && file.Text == "" {
		c.errorf(file, "the file name is empty")
	}
	return opts.text(":file")
}

func (c *checker) printFunction(n *syntax.Node) {
	if !c.shape(n, 1, unbounded, "(print-function TABLE COUNT OPTION...)") {
		return
	}
	command := &ir.PrintFunction{At: at(n), Limit: -1}
	rest := n.Items[2:]
	if len(rest) > 0 && !isOption(rest[0]) {
		command.Limit, rest = c.count(rest[0], "the number of rows"), rest[1:]
	}
	opts := c.options("print-function", rest, map[string]optionKind{":mode": symbolOption, ":file": stringOption})
	if mode := opts.value(":mode"); mode != nil && !slices.Contains([]string{"default", "csv", "tsv"}, mode.Text) {
		c.errorf(mode, "unknown mode %s, want default, csv or tsv", mode.Text)
	}
	command.CSV, command.TSV, command.File = opts.text(":mode") == "csv", opts.text(":mode") == "tsv", c.fileOption(opts)
	if command.Table = c.tableNamed(n.Items[1]); command.Table == nil {
		return
	}
	if command.TSV && !c.fitsFile(command.Table, n.Items[1], ":mode tsv cannot write") {
		return
	}
	c.emit(command)
}

func (c *checker) printStats(n *syntax.Node) {
	opts := c.options("print-stats", n.Items[1:], map[string]optionKind{":file": stringOption})
	c.emit(&ir.PrintStats{At: at(n), File: c.fileOption(opts)})
}

func (c *checker) input(n *syntax.Node) {
	if !c.shape(n, 2, 2, `(input TABLE "FILE")`) || !c.is(n.Items[2], syntax.String, "a file name in quotes") {
		return
	}
	table := c.tableNamed(n.Items[1])
	if table == nil {
		return
	}
	if table.Derived {
		c.refuseWrite(n.Items[1].Pos(), table)
	} else if c.fitsFile(table, n.Items[1], "input cannot read") {
		c.emit(&ir.Input{At: at(n), Table: table, File: n.Items[2].Text})
	}
}

// fitsFile reports whether a fact file can hold a table's rows, and otherwise raises an error that starts with refusal.
func (c *checker) fitsFile(table *ir.Table, name *syntax.Node, refusal string) bool {
	refuse := func(format string, args ...any) bool {
		c.raise(diag.New(name.Pos(), refusal+format, args...).Relate(table.Pos, "%s is declared here", table.Name))
		return false
	}
	for i, sort := range table.Inputs {
		if !slices.Contains([]ir.SortKind{ir.I64, ir.F64, ir.String}, sort.Kind) {
			return refuse(" argument %d of %s: it has sort %s, want i64, f64 or String", i+1, table.Name, sort.Name)
		}
	}
	if table.Kind == ir.Function && !slices.Contains([]ir.SortKind{ir.I64, ir.String, ir.Unit}, table.Output.Kind) {
		return refuse(" the output of %s: it has sort %s, want i64, String or Unit", table.Name, table.Output.Name)
	}
	return true
}

func (c *checker) output(n *syntax.Node) {
	if !c.shape(n, 1, unbounded, `(output "FILE" EXPR...)`) || !c.is(n.Items[1], syntax.String, "a file name in quotes") {
		return
	}
	command := &ir.Output{At: at(n), File: n.Items[1].Text}
	for _, item := range n.Items[2:] {
		command.Exprs = append(command.Exprs, c.value(item, nil, ""))
	}
	c.emit(command)
}
