package script

import (
	"bufio"
	"fmt"
	"io"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/host/staged"
	"github.com/joingen/joingen/runtime/internal/facts"
)

// printFacts is print-function in the format that input reads. If a row does not fit it, nothing is written.
func (r *runner) printFacts(c *Command) error {
	var err error
	if c.Text != "" && r.scratch == "" {
		if err = staged.Replace(c.Text, func(w io.Writer) error { return r.writeFacts(w, c) }); err != nil {
			err = fmt.Errorf("%s: %w", c.Text, staged.Reason(err))
		}
	} else if err = r.writeFacts(io.Discard, c); err == nil {
		return r.printTo(c.Text, func(w *bufio.Writer) error { return r.writeFacts(w, c) })
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", r.db.Program.Tables[c.Table].Name, err)
	}
	return nil
}

func (r *runner) writeFacts(to io.Writer, c *Command) error {
	table, values := &r.db.Tables[c.Table], r.db.Values
	w := facts.Writer{To: to, Columns: r.columnsOf(c.Table)}
	fields := make([]facts.Field, len(w.Columns))
	for row, written := uint32(0), int64(0); row < table.Len() && written != c.Limit; row++ {
		if table.IsDead(row) {
			continue
		}
		for i, column := range w.Columns {
			switch column {
			case facts.Int:
				fields[i].Int = values.Int(table.Row(row)[i])
			case facts.Float:
				fields[i].Float = values.Float(table.Row(row)[i])
			case facts.Text:
				fields[i].Text = values.String(table.Row(row)[i])
			}
		}
		if err := w.Write(fields); err != nil {
			return err
		}
		written++
	}
	return w.Flush()
}

// fieldKinds has the sorts that the generator lets into a fact file.
var fieldKinds = map[engine.Kind]facts.Column{engine.I64: facts.Int, engine.F64: facts.Float, engine.String: facts.Text, engine.Unit: facts.Ignored}

// columnsOf returns the fields of a table's fact file.
func (r *runner) columnsOf(table engine.TableID) []facts.Column {
	def := &r.db.Program.Tables[table]
	columns := make([]facts.Column, len(def.Inputs))
	if def.Kind == engine.Function {
		columns = append(columns, 0)
	}
	for c := range columns {
		columns[c] = fieldKinds[r.db.Program.Sorts[def.Column(c)].Kind]
	}
	return columns
}
