package oracle

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// Result is what a program printed, and the state it ended in.
type Result struct {
	Matches []int // how often each rule fired, by its index

	outputs    []output
	final      *view
	finalSizes string
}

// An output is what one command prints.
type output interface {
	stable() string
	verify(*reader) error
}

func (r *Result) add(o output) { r.outputs = append(r.outputs, o) }

// Stable returns what joingen run -stable prints.
func (r *Result) Stable() string {
	var text strings.Builder
	for _, o := range r.outputs {
		text.WriteString(o.stable())
	}
	return text.String() + r.finalSizes
}

// Dump lists the final rows of every table, sorted, with a best term that
// depends on no id in place of each class.
func (r *Result) Dump() string {
	var lines []string
	for _, t := range r.final.tables {
		first := len(lines)
		for _, row := range r.final.rows[t] {
			if row.subsumed {
				lines = append(lines, r.final.rowText(row)+" subsumed\n")
			} else {
				lines = append(lines, r.final.rowText(row)+"\n")
			}
		}
		slices.Sort(lines[first:])
	}
	return strings.Join(lines, "")
}

// Verify checks the full output of another implementation. Rows may come in any
// order, and any cheapest term may stand for a class: each printed term is
// looked up in the graph as the oracle had it at that command.
func (r *Result) Verify(printed string) error {
	in := &reader{printed}
	for _, o := range r.outputs {
		if err := o.verify(in); err != nil {
			line := 1 + strings.Count(printed[:len(printed)-len(in.rest)], "\n")
			return fmt.Errorf("output line %d: %w", line, err)
		}
	}
	if in.rest != "" {
		return fmt.Errorf("the output goes on with %q", in.line())
	}
	return nil
}

type exactText string

func (t exactText) stable() string          { return string(t) }
func (t exactText) verify(in *reader) error { return in.expect(string(t)) }

type statistics struct{}

func (statistics) stable() string { return "" }

func (statistics) verify(in *reader) error {
	err := in.expect("Overall statistics:\n")
	for strings.HasPrefix(in.rest, "Rule") {
		in.line()
	}
	return err
}

type bestTerm struct {
	view *view
	root value
	cost uint64
}

func (b bestTerm) stable() string { return fmt.Sprintf("(extraction-costs %d)\n", b.cost) }

func (b bestTerm) verify(in *reader) error {
	t, err := in.tree()
	if err != nil {
		return err
	}
	x, err := b.view.resolveBest(t, b.root.sort)
	if err != nil {
		return err
	}
	if x != b.root {
		return fmt.Errorf("got %s, want %s", t, b.view.name(b.root))
	}
	return in.expect("\n")
}

type variantList struct {
	view  *view
	root  value
	count int64
}

func (variantList) stable() string { return "" }

func (l variantList) verify(in *reader) error {
	if err := in.expect("(\n"); err != nil {
		return err
	}
	if cost, ok := l.view.cost(l.root); ok && l.root.sort.Kind != ir.Eq && in.accept("   ") {
		if err := (bestTerm{l.view, l.root, cost}).verify(in); err != nil {
			return err
		}
	}
	var costs []uint64
	unprinted := map[*row]uint64{}
	for _, r := range l.view.nodes {
		if cost, ok := l.view.sum(r.table.Cost, r.args()); ok && r.out() == l.root {
			costs, unprinted[r] = append(costs, cost), cost
		}
	}
	slices.Sort(costs)
	for _, want := range costs[:min(int64(len(costs)), l.count)] {
		if err := in.expect("   "); err != nil {
			return err
		}
		t, err := in.tree()
		if err != nil {
			return err
		}
		r, err := l.view.resolveNode(t, l.root.sort)
		if err != nil {
			return err
		}
		if cost, ok := unprinted[r]; !ok || cost != want || !in.accept("\n") {
			return fmt.Errorf("got %s, want another variant of %s with cost %d", t, l.view.name(l.root), want)
		}
		delete(unprinted, r)
	}
	return in.expect(")\n")
}

type rowListing struct {
	view    *view
	command *ir.PrintFunction
}

func (rowListing) stable() string { return "" }

// work estimates the size of the listing, since a small graph can hold huge terms.
func (l rowListing) work() int {
	var total uint64
	for _, r := range l.view.rows[l.command.Table] {
		for _, x := range r.cells {
			cost, _ := l.view.cost(x)
			total = addCosts(total, cost)
		}
	}
	return int(min(total/2, 1<<30))
}

// shown returns the cells that a listing prints of r, with a stand-in for those that have no term.
func (l rowListing) shown(r *row) []value {
	cells := slices.Clone(r.cells[:len(l.sorts())])
	for i, x := range cells {
		if _, ok := l.view.cost(x); !ok {
			cells[i] = unknown
		}
	}
	return cells
}

func (l rowListing) sorts() []*ir.Sort {
	t := l.command.Table
	if t.Output.Kind == ir.Unit {
		return t.Inputs
	}
	return append(slices.Clip(t.Inputs), t.Output)
}

func (l rowListing) verify(in *reader) error {
	rows := l.view.ordered(l.command.Table)
	unprinted := map[string]int{}
	for _, r := range rows {
		unprinted[keyOf(l.shown(r))]++
	}
	count := int64(len(rows))
	if l.command.Limit >= 0 {
		count = min(count, l.command.Limit)
	}
	opening, closing, read := "(\n", ")\n", l.readRow
	if l.command.CSV {
		opening, closing, read = "", "", l.readRecord
	}
	if err := in.expect(opening); err != nil {
		return err
	}
	for range count {
		if !l.command.CSV && strings.HasPrefix(in.rest, closing) {
			missing := slices.IndexFunc(rows, func(r *row) bool { return unprinted[keyOf(l.shown(r))] > 0 })
			return fmt.Errorf("the row %s is missing", l.view.rowText(rows[missing]))
		}
		trees, err := read(in)
		if err != nil {
			return err
		}
		key, err := l.resolve(trees)
		if err != nil {
			return err
		}
		if unprinted[key]--; unprinted[key] < 0 {
			return fmt.Errorf("%s should not have the row %s", l.command.Table.Name, trees)
		}
	}
	return in.expect(closing)
}

func (l rowListing) resolve(trees []tree) (key string, err error) {
	sorts := l.sorts()
	if len(trees) != len(sorts) {
		return "", fmt.Errorf("the row %s should have %d columns", trees, len(sorts))
	}
	cells := make([]value, len(trees))
	for i, t := range trees {
		if t.word == unextractable && !t.isCall && !t.quoted {
			cells[i] = unknown
		} else if cells[i], err = l.view.resolveBest(t, sorts[i]); err != nil {
			return "", err
		}
	}
	return keyOf(cells), nil
}

func (l rowListing) readRow(in *reader) ([]tree, error) {
	if err := in.expect("   "); err != nil {
		return nil, err
	}
	call, err := in.tree()
	if err != nil {
		return nil, err
	}
	if call.word != l.command.Table.Name {
		return nil, fmt.Errorf("%s is not a row of %s", call, l.command.Table.Name)
	}
	if !in.accept(" -> ") {
		return call.children, in.expect("\n")
	}
	out, err := in.tree()
	return append(call.children, out), errors.Join(err, in.expect("\n"))
}

func (l rowListing) readRecord(in *reader) ([]tree, error) {
	line := in.line()
	for strings.Count(line, `"`)%2 == 1 && in.rest != "" {
		line += "\n" + in.line()
	}
	fields, err := csv.NewReader(strings.NewReader(line)).Read()
	if err != nil || fields[0] != l.command.Table.Name {
		return nil, fmt.Errorf("%q is not a row of %s", line, l.command.Table.Name)
	}
	trees := make([]tree, len(fields)-1)
	for i, field := range fields[1:] {
		if trees[i], err = (&reader{field}).tree(); err != nil {
			return nil, err
		}
	}
	return trees, nil
}
