package facts

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/internal/par"
)

// maxPreamble bounds the title and header rows above the facts.
const maxPreamble = 10

// parseUntidy reads a file that egglog would refuse. It tries each dialect, and
// accepts the file if those that fit agree.
func parseUntidy(data []byte, columns []Column, pool *par.Pool) (*table, *Note) {
	text, warnings, err := toUTF8(data)
	if err != nil {
		return nil, err
	}
	text = withLineFeeds(bytes.TrimSuffix(text, []byte{0x1A})) // DOS ended files with Ctrl-Z
	t, ok := parseClean(text, columns, pool)
	if !ok {
		if t, err = parseDialects(text, columns); err != nil {
			return nil, err
		}
	}
	t.warnings = append(warnings, t.warnings...)
	return t, nil
}

func withLineFeeds(text []byte) []byte {
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

func parseDialects(text []byte, columns []Column) (*table, *Note) {
	dialects := []dialect{{'\t', false, "tabs"}, {'\t', true, "tabs"}, {',', true, "commas"}, {';', true, "semicolons"}, {'|', true, "vertical bars"}}
	if !slices.Contains(columns, Text) {
		dialects = append(dialects, dialect{' ', false, "spaces"})
	}
	firstLine := 1
	if line, rest, _ := bytes.Cut(text, []byte{'\n'}); len(line) == len("sep=;") && bytes.HasPrefix(line, []byte("sep=")) {
		text, firstLine = rest, 2
		dialects = []dialect{{line[4], line[4] != '"' && line[4] != 0, fmt.Sprintf("%q", line[4])}}
	}
	var accepted, furthest *reading
	for i, d := range dialects {
		if i > 0 && (d.separator == '\t' && bytes.IndexByte(text, '"') < 0 || d.separator != '\t' && bytes.IndexByte(text, d.separator) < 0) {
			continue
		}
		r := &reading{records: newRecords(bytes.NewReader(text), d, firstLine), columns: columns}
		switch r.read(); {
		case r.err != nil:
			if furthest == nil || r.progress > furthest.progress {
				furthest = r
			}
		case d.separator == '\t':
			return &r.table, nil
		case accepted == nil:
			accepted = r
		case !r.equal(&accepted.table):
			return nil, &Note{firstLine, fmt.Sprintf("the fields could be separated by %s or by %s; separate them by tabs", accepted.name, r.name)}
		}
	}
	if accepted == nil {
		return nil, furthest.err
	}
	return &accepted.table, nil
}

func (t *table) equal(other *table) bool {
	return slices.Equal(t.words, other.words) && slices.Equal(t.pending[0], other.pending[0]) && bytes.Equal(t.text, other.text)
}

// reading is an attempt to read a file in one dialect.
type reading struct {
	*records
	table
	columns       []Column
	err           *Note
	progress      int // grows with what fitted: the attempt that gets furthest explains a failure best
	decimals      decimals
	warnedOfZeros bool
}

func (r *reading) read() {
	r.pending = make([][]pending, 1)
	if !r.skipPreamble() {
		return
	}
	if r.separator != '\t' {
		message := "reading the fields as separated by " + r.name + ", not tabs"
		if !slices.ContainsFunc(r.columns, Column.numeric) {
			message += ", and this line as a fact, not a header"
		}
		r.warnings = append(r.warnings, Note{r.line, message})
	}
	for more := true; more; more = r.next() {
		if problem := r.addRow(); problem != "" {
			r.err = &Note{r.line, problem}
			return
		}
	}
	var warnings []Note
	warnings, r.err = r.decimals.verdict()
	r.warnings = append(r.warnings, warnings...)
}

func (c Column) numeric() bool { return c == Int || c == Float }

// skipPreamble moves to the first fact, and reports whether there is one. Above
// it may stand titles, and then a header with a word over each column of
// numbers. A line that has a number in its place is a faulty fact, not either of those.
func (r *reading) skipPreamble() bool {
	var first *Note // what is wrong with the first line, as a fact
	for skipped, kind := 0, ""; r.next(); skipped++ {
		progress := r.progress
		problem := r.checkRow()
		if problem == "" {
			r.progress = progress
			return true
		}
		note := &Note{r.line, problem}
		afterHeader := kind == "header"
		if kind = r.preambleKind(); kind == "" || afterHeader || skipped == maxPreamble {
			r.err = note
			return false
		}
		if first == nil {
			first = note
		}
		r.warnings = append(r.warnings, Note{r.line, fmt.Sprintf("skipping the %s row that starts %s", kind, excerpt(r.fields[0]))})
	}
	r.err = first
	return false
}

func (r *reading) preambleKind() string {
	// Among columns of text a header looks like a fact, so nothing tells where the facts start.
	if r.broken != "" || !slices.ContainsFunc(r.columns, Column.numeric) {
		return ""
	}
	header := r.filled() == len(r.columns)
	for c, column := range r.columns {
		header = header && (!column.numeric() || isWord(r.fields[c]))
	}
	switch {
	case header:
		return "header"
	case r.filled() == 1 && isWord(r.fields[0]) && !r.hasOtherSeparator():
		return "title"
	case r.filled() < len(r.columns) && r.columns[0].numeric() && isWord(r.fields[0]):
		return "title"
	}
	return ""
}

// hasOtherSeparator reports whether a lone field might be a whole fact in another dialect.
func (r *reading) hasOtherSeparator() bool {
	for _, separator := range []byte("\t,;|") {
		other := reading{records: newRecords(bytes.NewReader(r.fields[0]), dialect{separator: separator, quoted: true}, 1), columns: r.columns}
		if separator != r.separator && other.next() && other.checkRow() == "" {
			return true
		}
	}
	return false
}

// isWord reports whether a field has a letter before any digit, and does not stand for a number.
func isWord(field []byte) bool {
	i := bytes.IndexFunc(field, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	if i < 0 {
		return string(field) == "#"
	}
	first, _ := utf8.DecodeRune(field[i:])
	_, isNumber := parseFloat(field)
	return unicode.IsLetter(first) && !isNumber && !isGap(field)
}

// isGap reports whether a field is what programs write for a missing number.
func isGap(field []byte) bool {
	return slices.Contains([]string{"n/a", "#n/a", "na", "null", "none", "nil", `\n`}, string(bytes.ToLower(field))) ||
		field[0] == '#' && bytes.ContainsAny(field[len(field)-1:], "!?")
}

// checkRow says what keeps the record from being a fact, if anything.
func (r *reading) checkRow() string {
	trial := reading{records: r.records, columns: r.columns, table: table{pending: make([][]pending, 1)}}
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
		word, list, ok := parseField(r.text, start, column, len(r.words), r.pending[0])
		if !ok {
			return fmt.Sprintf("field %d is %s, %s", c+1, excerpt(field), wanted(column, field))
		}
		if column != Text {
			r.text = r.text[:start]
		}
		r.words, r.pending[0] = append(r.words, word), list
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
