// Package factfile reads and writes, from Go, the tab-separated files that the
// input command loads.
//
// A row is a struct with a field for each column, such as the Row types of a
// generated package. A field is an int64, a float64, a string or, for Unit, a
// struct{}. The Class of a constructor's Node is no column, and is left out.
//
//	rows, warnings, err := factfile.ReadFile[paths.EdgeRow]("edge.tsv")
//	g.EdgeTable().InsertAll(rows)
//	err = factfile.WriteFile("path.tsv", g.PathTable().All())
package factfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"

	"github.com/joingen/joingen/runtime/host/staged"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/facts"
)

// Problem is a fault in a file, a guess made in reading it, or a row that no file can hold.
type Problem struct {
	File    string // empty for a Reader or a Writer
	Line    int    // counted from 1
	Message string
}

func (p *Problem) Error() string {
	if p.File == "" {
		return fmt.Sprintf("line %d: %s", p.Line, p.Message)
	}
	return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Message)
}

// ReadFile returns the rows of a file, in order and with any repeats. It accepts what input
// accepts, and has the same warnings about a file that a spreadsheet saved. A faulty
// file gives no rows, and an error that is a *Problem.
func ReadFile[Row any](path string) (rows []Row, warnings []*Problem, err error) {
	file, err := facts.Open(context.Background(), path, false)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	return read[Row](file, path)
}

// Read is [ReadFile] for the rest of a stream.
func Read[Row any](r io.Reader) (rows []Row, warnings []*Problem, err error) {
	return read[Row](facts.Stream(r), "")
}

func read[Row any](file *facts.File, path string) (rows []Row, warnings []*Problem, err error) {
	load := facts.Load{Values: base.NewValues(nil, nil, nil)}
	if load.Columns, err = columnsOf(reflect.TypeFor[Row]()); err != nil {
		return nil, nil, err
	}
	load.Insert = func(words []uint32, n int) error {
		rows = slices.Grow(rows, n)[:len(rows)+n]
		for i := len(rows) - n; i < len(rows); i, words = i+1, words[len(load.Columns):] {
			decode(reflect.ValueOf(&rows[i]).Elem(), load.Columns, words, load.Values)
		}
		return nil
	}
	if err := load.Run(file); err != nil {
		if fault := (*facts.Note)(nil); errors.As(err, &fault) {
			err = &Problem{path, fault.Line, fault.Message}
		}
		return nil, nil, err
	}
	for _, note := range load.Warnings {
		warnings = append(warnings, &Problem{path, note.Line, note.Message})
	}
	return rows, warnings, nil
}

// WriteFile replaces a file by one with the rows. The error is a *Problem if the format
// cannot hold one of them. After any error the old file is as it was.
func WriteFile[Row any](path string, rows iter.Seq[Row]) error {
	err := staged.Replace(path, func(w io.Writer) error { return Write(w, rows) })
	if problem := (*Problem)(nil); errors.As(err, &problem) {
		problem.File = path
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, staged.Reason(err))
	}
	return err
}

// Write is [WriteFile] for a stream. Before a *Problem it may have written some whole rows.
func Write[Row any](w io.Writer, rows iter.Seq[Row]) error {
	columns, err := columnsOf(reflect.TypeFor[Row]())
	if err != nil {
		return err
	}
	writer, fields := facts.Writer{To: w, Columns: columns}, make([]facts.Field, len(columns))
	var row Row // one variable, so that one allocation serves all rows
	value := reflect.ValueOf(&row).Elem()
	for row = range rows {
		encode(value, columns, fields)
		if err := writer.Write(fields); err != nil {
			if unwritable := (*facts.Unwritable)(nil); errors.As(err, &unwritable) {
				return &Problem{Line: unwritable.Row, Message: unwritable.Message}
			}
			return err
		}
	}
	return writer.Flush()
}
