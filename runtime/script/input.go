package script

import (
	"fmt"
	"os"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/host/staged"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/facts"
)

func (r *runner) input(c *Command) error {
	def := &r.db.Program.Tables[c.Table]
	columns, err := r.columnsOf(def)
	if err != nil {
		return err
	}
	path := r.factPath(c.Text)
	if moved, ok := r.redirected[path]; ok {
		path = moved
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", path, staged.Reason(err))
	}
	defer arena.Release(data)
	key := r.inputKey(c, data)
	if r.alreadyDone(key) {
		return nil
	}
	rows, problem := facts.Read(data, columns, r.db.Values, r.db.Pool())
	if problem != nil {
		return fmt.Errorf("cannot load %s: %s:%d: %s", def.Name, path, problem.Line, problem.Message)
	}
	for _, warning := range rows.Warnings {
		say(r.stderr, "%s:%d: warning: %s\n", path, warning.Line, warning.Message)
	}
	r.db.Insert(c.Table, rows.Words, rows.Count)
	arena.Release(rows.Words)
	if err := r.db.Commit(); err != nil {
		return err
	}
	r.recordDone(key)
	return nil
}

func (r *runner) columnsOf(def *engine.TableDef) ([]facts.Column, error) {
	count := len(def.Inputs)
	if def.Kind == engine.Function {
		count++
	}
	columns := make([]facts.Column, count)
	for c := range columns {
		sort, isOutput := &r.db.Program.Sorts[def.Column(c)], c == len(def.Inputs)
		switch {
		case sort.Kind == engine.I64:
			columns[c] = facts.Int
		case sort.Kind == engine.String:
			columns[c] = facts.Text
		case sort.Kind == engine.F64 && !isOutput:
			columns[c] = facts.Float
		case sort.Kind == engine.Unit && isOutput:
			columns[c] = facts.Ignored
		case isOutput:
			return nil, fmt.Errorf("cannot load %s: its output has sort %s, want i64, String or Unit", def.Name, sort.Name)
		default:
			return nil, fmt.Errorf("cannot load %s: argument %d has sort %s, want i64, f64 or String", def.Name, c+1, sort.Name)
		}
	}
	return columns, nil
}
