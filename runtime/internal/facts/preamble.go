package facts

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPreamble bounds the title and header rows above the facts.
const maxPreamble = 10

// skipPreamble moves to the first fact, and reports whether there is one. Above
// it may stand titles, and then a header with a word over each column of
// numbers. A title that could be a faulty fact is skipped only above a header,
// which shows where the facts start.
func (r *reading) skipPreamble() bool {
	// What is wrong, as a fact, with the first line and with the first title that could be one.
	var first, doubtful *Note
	var padded *Note // the line above, if it is a title or else a fact whose numbers are missing
	for skipped, kind := 0, ""; r.next(); skipped++ {
		progress := r.progress
		problem := r.checkRow()
		if padded != nil && r.line == padded.Line+1 { // a blank line sets a title apart
			doubtful = cmp.Or(doubtful, padded)
		}
		if problem == "" {
			if r.fault = doubtful; doubtful == nil {
				r.progress = progress
			}
			return doubtful == nil
		}
		note := &Note{r.line, problem}
		first = cmp.Or(first, note)
		advice := &Note{r.line, problem + "; if this line is a title, remove it or put a header below it"}
		afterHeader := kind == "header"
		padded = nil
		switch kind = r.preambleKind(); {
		case kind == "" || afterHeader:
			r.fault = cmp.Or(doubtful, note)
			return false
		case skipped == maxPreamble:
			r.fault = first
			return false
		case kind == "header" && !r.opensQuote():
			doubtful = nil
		case r.couldBeFact() || r.opensQuote():
			doubtful = cmp.Or(doubtful, advice)
		case len(r.fields) >= len(r.columns) && !r.columns[0].numeric():
			padded = advice
		}
		r.warnings = append(r.warnings, Note{r.line, fmt.Sprintf("skipping the %s row that starts %s", kind, excerpt(r.fields[0]))})
	}
	r.fault = first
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

// couldBeFact reports whether a would-be title has a number where a fact with
// the wrong separators would have one.
func (r *reading) couldBeFact() bool {
	for c, field := range r.fields {
		if c > 0 && c < len(r.columns) && r.columns[c].numeric() && isNumber(field) {
			return true
		}
	}
	words := bytes.FieldsFunc(r.fields[0], func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`,;|:="`, c) })
	if r.columns[0].numeric() {
		return len(words) > 0 && isNumber(words[0])
	}
	return len(words) > 1 && slices.ContainsFunc(words[1:], func(word []byte) bool { return isNumber(word) || isGap(word) })
}

// opensQuote reports whether a dialect without quotes has cut a quoted cell in two.
func (r *reading) opensQuote() bool {
	return !r.quoted && slices.ContainsFunc(r.fields, func(field []byte) bool {
		return bytes.HasPrefix(field, []byte{'"'}) && bytes.Count(field, []byte{'"'})%2 == 1
	})
}

func isNumber(field []byte) bool {
	_, ok := parseFloat(bytes.TrimPrefix(field, []byte("\u2212")))
	return ok
}

// hasOtherSeparator reports whether a lone field might be a whole fact in another dialect.
func (r *reading) hasOtherSeparator() bool {
	for _, separator := range []byte("\t,;|") {
		other := reading{records: newRecords(bytes.NewReader(r.fields[0]), dialect{separator: separator, quoted: true}, 1), parsed: parsed{columns: r.columns}}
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
	return unicode.IsLetter(first) && !isNumber(field) && !isGap(field)
}

// isGap reports whether a field is what programs write for a missing number.
func isGap(field []byte) bool {
	return slices.Contains([]string{"n/a", "#n/a", "na", "null", "none", "nil", `\n`}, string(bytes.ToLower(field))) ||
		field[0] == '#' && bytes.ContainsAny(field[len(field)-1:], "!?")
}
