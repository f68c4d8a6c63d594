// Package tablestats is the command print-table-stats.
//
// Only generated code may use this package: see the engine package's contract.
package tablestats

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/script"
)

// Of returns the command that describes one table.
func Of(table engine.TableID) script.Plugin {
	return func(ctx context.Context, db *engine.DB, _ []uint32, out *bufio.Writer) error {
		return describeAll(ctx, db, []engine.TableID{table}, out)
	}
}

// All describes every table but the globals.
func All(ctx context.Context, db *engine.DB, _ []uint32, out *bufio.Writer) error {
	var tables []engine.TableID
	for id := range engine.TableID(len(db.Tables)) {
		if def := &db.Program.Tables[id]; db.Declared[id] && !def.Global && !def.Internal {
			tables = append(tables, id)
		}
	}
	slices.SortFunc(tables, func(a, b engine.TableID) int {
		return strings.Compare(db.Program.Tables[a].Name, db.Program.Tables[b].Name)
	})
	return describeAll(ctx, db, tables, out)
}

func describeAll(ctx context.Context, db *engine.DB, tables []engine.TableID, out *bufio.Writer) (err error) {
	text := []byte{'('}
	for i, table := range tables {
		if i > 0 {
			text = append(text, "\n "...)
		}
		if text, err = describe(ctx, text, db, table); err != nil {
			return err
		}
	}
	_, err = out.Write(append(text, ")\n"...))
	return err
}

func describe(ctx context.Context, text []byte, db *engine.DB, table engine.TableID) ([]byte, error) {
	def, columns := &db.Program.Tables[table], columnsOf(&db.Tables[table])
	text = fmt.Appendf(text, "(%s\n   (size %d)\n   (columns", def.Name, len(columns[0]))
	for i, column := range columns {
		text = fmt.Appendf(text, "\n     (%d %s %d)", i, db.Program.Sorts[def.Column(i)].Name, len(degrees(column, column)))
	}
	output := len(def.Inputs)
	if output == 0 {
		return append(text, "))"...), nil
	}
	text = append(text, ")\n   (out-degrees"...)
	for i := range columns {
		for j := range columns {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if i != j {
				text = appendSummary(fmt.Appendf(text, "\n     (%d %d", i, j), degrees(columns[i], columns[j]))
			}
		}
	}
	if output > 1 {
		text = fmt.Appendf(text, "\n     (%d (0", output)
		for i := 1; i < output; i++ {
			text = fmt.Appendf(text, " %d", i)
		}
		text = appendSummary(append(text, ')'), degrees(columns[output], ownValues(len(columns[0]))))
	}
	return append(text, "))"...), nil
}

// columnsOf returns the words of each input, and of the output.
func columnsOf(t *engine.Table) [][]uint32 {
	columns := make([][]uint32, t.Keys+1)
	for row := range t.Len() {
		if !t.IsDead(row) {
			for c, word := range t.Row(row) {
				columns[c] = append(columns[c], word)
			}
		}
	}
	if !t.HasOutput() {
		columns[t.Keys] = ownValues(t.Size())
	}
	return columns
}

// ownValues returns a column in which no two rows agree.
func ownValues(rows int) []uint32 {
	column := make([]uint32, rows)
	for row := range column {
		column[row] = uint32(row)
	}
	return column
}

// degrees returns, for each value of one column, how many values of another occur with it, in ascending order.
func degrees(from, to []uint32) (counts []int) {
	pairs := make([]uint64, len(from))
	for row := range pairs {
		pairs[row] = uint64(from[row])<<32 | uint64(to[row])
	}
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	for i, pair := range pairs {
		if i == 0 || pair>>32 != pairs[i-1]>>32 {
			counts = append(counts, 0)
		}
		counts[len(counts)-1]++
	}
	slices.Sort(counts)
	return counts
}

func appendSummary(text []byte, sorted []int) []byte {
	if len(sorted) == 0 {
		sorted = []int{0}
	}
	last, sum := len(sorted)-1, 0
	for _, n := range sorted {
		sum += n
	}
	// Quartiles lie a whole number of quarters between two neighbours.
	quartile := func(q int) float64 {
		low, quarters := q*last/4, q*last%4
		return float64((4-quarters)*sorted[low]+quarters*sorted[min(low+1, last)]) / 4
	}
	return fmt.Appendf(text, " (min %d) (p25 %.4f) (median %.4f) (mean %.4f) (p75 %.4f) (max %d))",
		sorted[0], quartile(1), quartile(2), float64(sum)/float64(len(sorted)), quartile(3), sorted[last])
}
