package facts

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
)

// dialect is one way of cutting a file into fields.
type dialect struct {
	separator byte // a space stands for any run of spaces and tabs
	quoted    bool // a field may stand in double quotes, with those inside it doubled
	name      string
}

// records reads text with LF line ends as lists of trimmed fields.
type records struct {
	dialect
	lines    lines
	csv      *csv.Reader // reads from lines
	line     int         // of the current record
	nextLine int
	consumed int64 // bytes, up to the end of the current record
	fields   [][]byte
	broken   string // why the record could not be read, if so
}

func newRecords(text io.Reader, d dialect, firstLine int) *records {
	r := &records{dialect: d, lines: lines{text: bufio.NewReader(text)}, nextLine: firstLine}
	r.csv = csv.NewReader(&r.lines)
	r.csv.Comma, r.csv.FieldsPerRecord, r.csv.ReuseRecord = rune(d.separator), -1, true
	return r
}

// next moves to the next record that is not blank, and reports whether there is one.
func (r *records) next() bool {
	for r.lines.start() {
		r.line, r.fields, r.broken = r.nextLine, r.fields[:0], ""
		if r.quoted && bytes.IndexByte(r.lines.record, '"') >= 0 {
			r.splitQuoted()
		} else {
			r.split(r.lines.record)
		}
		r.nextLine, r.consumed = r.nextLine+countFeeds(r.lines.record), r.consumed+int64(len(r.lines.record))
		if r.filled() > 0 || r.broken != "" {
			return true
		}
	}
	return false
}

func (r *records) split(line []byte) {
	if r.separator == ' ' {
		for field := range bytes.FieldsFuncSeq(line, func(c rune) bool { return c == ' ' || c == '\t' }) {
			r.add(field)
		}
		return
	}
	for field := range bytes.SplitSeq(line, []byte{r.separator}) {
		r.add(field)
	}
}

func (r *records) add(field []byte) {
	if field = bytes.TrimSpace(field); len(field) > 0 || r.separator != ' ' {
		r.fields = append(r.fields, field)
	}
}

// maxMends is enough for spaces on both sides of every field of the widest table.
const maxMends = 2 * 256

// splitQuoted reads a record that has quotes, and so may go on for more lines.
func (r *records) splitQuoted() {
	for range maxMends + 1 {
		fields, err := r.csv.Read()
		var misplaced *csv.ParseError
		if !errors.As(err, &misplaced) {
			for _, field := range fields {
				r.add([]byte(field))
			}
			return
		}
		if r.broken = r.mend(misplaced); r.broken != "" {
			return
		}
		r.lines.served = 0
	}
	r.broken = "too many quotes are out of place"
}

// mend rewrites as strict CSV the two things that people type and that have one
// meaning: spaces around a quoted field, and a quote inside a plain one, as in
// 5" disk. It says what is wrong with anything else. LazyQuotes cannot stand in
// for it, since that lets a stray quote swallow the lines below.
func (r *records) mend(e *csv.ParseError) (problem string) {
	if r.lines.starved {
		return "a quote is never closed"
	}
	record := r.lines.record
	quote := bytes.LastIndexByte(record[:len(record)-1], '\n') + e.Column // the error is in the last line read
	ends := string([]byte{r.separator, '\n'})
	start, end := bytes.LastIndexAny(record[:quote], ends)+1, quote+bytes.IndexAny(record[quote:], ends)
	switch bare := errors.Is(e.Err, csv.ErrBareQuote); {
	case bare && len(bytes.Trim(record[start:quote], " ")) == 0:
		r.lines.record = slices.Delete(record, start, quote)
	case bare:
		doubled := bytes.ReplaceAll(record[start:end], []byte(`"`), []byte(`""`))
		r.lines.record = slices.Concat(record[:start], []byte(`"`), doubled, []byte(`"`), record[end:])
	case len(bytes.TrimSpace(record[quote+1:end])) == 0:
		r.lines.record = slices.Delete(record, quote+1, end)
	default:
		return "text follows a closing quote"
	}
	return ""
}

// filled returns the number of fields, not counting empty ones at the end.
func (r *records) filled() int {
	n := len(r.fields)
	for n > 0 && len(r.fields[n-1]) == 0 {
		n--
	}
	return n
}

// lines keeps the text of the current record, and serves it to a csv.Reader
// without letting that read ahead, so that the record can be served again.
type lines struct {
	text    *bufio.Reader
	record  []byte // whole lines, each with its LF
	served  int
	starved bool  // the record needed a line past the end of the text
	err     error // that ended the text
}

// start begins a record with the next line, and reports whether there is one.
func (l *lines) start() bool {
	l.record, l.served = l.record[:0], 0
	return l.extend()
}

func (l *lines) extend() bool {
	before := len(l.record)
	for l.err == nil {
		piece, err := l.text.ReadSlice('\n')
		if l.record = append(l.record, piece...); err == nil {
			return true
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			l.err = err
		}
	}
	if len(l.record) == before || !errors.Is(l.err, io.EOF) {
		return false
	}
	l.record = append(l.record, '\n')
	return true
}

func (l *lines) Read(p []byte) (int, error) {
	if l.starved = l.served == len(l.record) && !l.extend(); l.starved {
		return 0, io.EOF
	}
	n := copy(p, l.record[l.served:])
	l.served += n
	return n, nil
}
