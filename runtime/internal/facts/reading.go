package facts

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"
)

// reading is a pass over a file in one dialect.
type reading struct {
	*records
	parsed
	firstLine     int
	warnings      []Note
	fault         *Note // why the file is not in this dialect
	progress      int   // grows with what fitted: the attempt that gets furthest explains a failure best
	decimals      decimals
	warnedOfZeros bool
}

func (l *Load) newReading(text *encoded, d dialect, firstLine int) *reading {
	r := &reading{records: newRecords(text.open(), d, firstLine), parsed: parsed{columns: l.Columns}, firstLine: firstLine}
	for range firstLine - 1 {
		r.lines.start()
	}
	return r
}

// read parses about limit bytes, and calls spill now and then to take the rows
// away. Its error is spill's or the file's. What does not fit goes to r.fault.
func (r *reading) read(limit int64, spill func() error) error {
	if r.skipPreamble() {
		r.warnOfSeparator()
		spillAt := int64(0)
		for more := true; more; more = r.consumed <= limit && r.next() {
			if problem := r.addRow(); problem != "" {
				r.fault = &Note{r.line, problem}
				break
			}
			if r.consumed > spillAt {
				spillAt = r.consumed + min(r.consumed, blockBytes)
				if err := spill(); err != nil {
					return err
				}
			}
		}
	}
	if err := r.lines.err; err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if r.fault == nil {
		var warnings []Note
		warnings, r.fault = r.decimals.verdict()
		r.warnings = append(r.warnings, warnings...)
	}
	return nil
}

func (r *reading) warnOfSeparator() {
	if r.separator == '\t' {
		return
	}
	message := "reading the fields as separated by " + r.name + ", not tabs"
	if !slices.ContainsFunc(r.columns, Column.numeric) {
		message += ", and this line as a fact, not a header"
	}
	r.warnings = append(r.warnings, Note{r.line, message})
}

// checkRow says what keeps the record from being a fact, if anything.
func (r *reading) checkRow() string {
	trial := reading{records: r.records, parsed: parsed{columns: r.columns}}
	problem := trial.addRow()
	r.progress += trial.progress
	return problem
}

func (r *reading) addRow() (problem string) {
	if r.broken != "" {
		return r.broken
	}
	if len(r.fields) < len(r.columns) || r.filled() > len(r.columns) {
		return fmt.Sprintf("want %s separated by %s, found %d", countFields(len(r.columns)), r.name, max(r.filled(), min(len(r.fields), len(r.columns)-1)))
	}
	r.progress++
	for c, column := range r.columns {
		field, start := r.fields[c], len(r.text)
		r.text = append(r.text, r.respelled(field, column)...)
		if column == Float {
			r.decimals.usePoint(r.text[start:], r.line)
		}
		word, list, ok := parseField(r.text, start, column, len(r.words), r.pending)
		if !ok {
			return fmt.Sprintf("field %d is %s, %s", c+1, excerpt(field), wanted(column, field))
		}
		if column != Text {
			r.text = r.text[:start]
		}
		r.words, r.pending = append(r.words, word), list
	}
	r.progress++
	return ""
}

func countFields(n int) string {
	if n == 1 {
		return "1 field"
	}
	return fmt.Sprintf("%d fields", n)
}

func wanted(column Column, field []byte) string {
	digits := bytes.TrimLeft(field, "+-")
	switch {
	case column == Float:
		return "want an f64 such as 1234.5"
	case column != Int:
		return "which is too long"
	case len(digits) > 0 && len(field)-len(digits) <= 1 && len(bytes.Trim(digits, "0123456789")) == 0:
		return "which is out of range for an i64"
	}
	return "want an i64 such as -1234"
}

func excerpt(field []byte) string {
	const shown = 40
	if len(field) == 0 {
		return "empty"
	}
	if utf8.RuneCount(field) > shown {
		return fmt.Sprintf("%.*q...", shown, field)
	}
	return fmt.Sprintf("%q", field)
}
