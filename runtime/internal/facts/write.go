package facts

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/internal/base"
)

// Field is a value to write: the member that its column names.
type Field struct {
	Int   int64
	Float float64
	Text  string
}

// Unwritable is the error for a row that a file cannot hold.
type Unwritable struct {
	Row     int // counted from 1
	Message string
}

func (e *Unwritable) Error() string { return fmt.Sprintf("row %d: %s", e.Row, e.Message) }

// Writer writes egglog's format. What it writes is read back as the same rows.
type Writer struct {
	To      io.Writer
	Columns []Column

	rows    int
	pending []byte // whole rows
}

// Write adds a row. If the error is an *Unwritable, it adds nothing.
func (w *Writer) Write(row []Field) error {
	if len(w.Columns) == 0 {
		return &Unwritable{w.rows + 1, "a file cannot hold a row without fields"}
	}
	text := w.pending
	for c, column := range w.Columns {
		switch field := &row[c]; column {
		case Int:
			text = strconv.AppendInt(text, field.Int, 10)
		case Float:
			text = appendFloat(text, field.Float)
		case Text:
			if problem := textProblem(field.Text, w.rows == 0 && c == 0); problem != "" {
				return &Unwritable{w.rows + 1, fmt.Sprintf("field %d is %.60q, which a fact file cannot hold: it %s", c+1, field.Text, problem)}
			}
			text = append(text, field.Text...)
		case Ignored:
			text = append(text, "()"...)
		}
		text = append(text, '\t')
	}
	text[len(text)-1] = '\n'
	if w.pending, w.rows = text, w.rows+1; len(text) < blockBytes {
		return nil
	}
	return w.Flush()
}

// Flush writes the rows that are still pending.
func (w *Writer) Flush() error {
	_, err := w.To.Write(w.pending)
	w.pending = w.pending[:0]
	return err
}

func appendFloat(text []byte, f float64) []byte {
	if math.IsInf(f, 1) {
		return append(text, "inf"...)
	}
	return base.AppendFloatCompact(text, f)
}

// textProblem says why reading would not give a string back, or returns "".
func textProblem(s string, startsFile bool) string {
	switch {
	case strings.IndexByte(s, '\t') >= 0:
		return "has a tab"
	case strings.IndexByte(s, '\n') >= 0 || strings.IndexByte(s, '\r') >= 0:
		return "has a line break"
	case len(strings.TrimSpace(s)) != len(s):
		return "starts or ends with white space"
	case !utf8.ValidString(s):
		return "is not UTF-8"
	case startsFile && strings.HasPrefix(s, byteOrderMark):
		return "would start the file with a byte-order mark"
	case len(s) >= maxField:
		return "is 2 GiB or longer"
	}
	return ""
}
