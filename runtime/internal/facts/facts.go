// Package facts reads and writes the files of the input command. A file that egglog reads
// has egglog's meaning. Others are read as a spreadsheet would have saved them,
// if there is just one way to do so.
//
// A file is read a block at a time, in one or more passes: first as a clean file
// (egglog's format), and if that fails, once for each way it could have been saved.
package facts

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Column says what a field holds.
type Column uint8

// The kinds of column.
const (
	Int Column = iota
	Float
	Text
	Ignored // the output of a function to Unit: its word is 0
)

func (c Column) numeric() bool { return c == Int || c == Float }

// Note is a warning or an error about a line of the file, counted from 1.
type Note struct {
	Line    int
	Message string
}

func (n *Note) Error() string { return fmt.Sprintf("%d: %s", n.Line, n.Message) }

// Position is a place in a file, by its rows and not its bytes. Saved graphs hold it.
type Position struct {
	Rows   uint64
	Digest uint64 // of the values in those rows
}

// ErrChanged means that a file does not start with the rows that were loaded from it.
var ErrChanged = errors.New("the file does not start with the rows already loaded")

// errUntidy means that a text is not in egglog's format.
var errUntidy = errors.New("not a clean file")

// Load moves the rows of one file into a table.
type Load struct {
	Columns []Column
	Values  *base.Values // interns the rows' values, in file order
	Pool    *par.Pool
	// Insert takes n rows, one after the other. It must not keep the words.
	Insert func(words []uint32, n int) error
	// Step, if set, is asked before each Insert how many rows that may have. Its error ends the load.
	Step func() (int, error)
	// Early allows rows to be inserted once a few megabytes have been found sound,
	// which bounds memory. Otherwise a faulty file inserts and interns nothing. It needs Step.
	Early bool
	// Done is how far the file is loaded. Run skips that much, and advances it if there is a Step.
	Done Position
	// Warnings is set by Run.
	Warnings []Note

	sample int64 // if not 0, replaces sampleBytes
}

// sampleBytes is how much of a file an early load judges its form by.
const sampleBytes = 4 << 20

// Run loads the file. An error is a *Note, ErrChanged, or one of the file's, Step's or Insert's.
func (l *Load) Run(f *File) error {
	if len(l.Columns) == 0 {
		return nil // egglog finds no rows, whatever the file holds
	}
	l.sample = cmp.Or(l.sample, sampleBytes)
	start, err := f.textStart()
	if err != nil {
		return err
	}
	if err = l.loadClean(f.from(start), f); !errors.Is(err, errUntidy) {
		return err
	}
	if l.Early {
		// Where the start of the file misleads, the whole of it decides.
		var fault *Note
		if err = l.loadUntidy(f, start, l.sample); !errors.As(err, &fault) && !errors.Is(err, ErrChanged) {
			return err
		}
	}
	return l.loadUntidy(f, start, wholeFile)
}

const wholeFile = math.MaxInt64

// deliver empties t into the table, less the rows that an earlier pass or run has put there.
func (l *Load) deliver(t *parsed) error {
	row := 0
	if t.before.Rows < l.Done.Rows {
		row = int(min(uint64(t.rows()), l.Done.Rows-t.before.Rows))
		if t.pass(0, row); t.before.Rows == l.Done.Rows && t.before != l.Done {
			return ErrChanged
		}
	}
	for row < t.rows() {
		end := t.rows()
		if l.Step != nil {
			n, err := l.Step()
			if err != nil {
				return err
			}
			end = row + min(n, end-row)
			t.pass(row, end)
			l.Done = t.before
		}
		if err := l.Insert(t.intern(l.Values, row, end), end-row); err != nil {
			return err
		}
		row = end
	}
	t.clear()
	return nil
}

// finish delivers the last rows of a pass that has read the whole file.
func (l *Load) finish(t *parsed) error {
	if t.before.Rows+uint64(t.rows()) < l.Done.Rows {
		return ErrChanged
	}
	return l.deliver(t)
}
