package facts

import "bytes"

// dialect is one way of cutting a file into fields.
type dialect struct {
	separator byte // a space stands for any run of spaces and tabs
	quoted    bool // a field may stand in double quotes, with those inside it doubled
	name      string
}

// records reads a file's lines as lists of trimmed fields.
type records struct {
	dialect
	rest     []byte
	line     int // of the current record
	nextLine int
	fields   [][]byte
	broken   string // why the record could not be read, if so
}

// next moves to the next record that is not blank, and reports whether there is one.
func (r *records) next() bool {
	for len(r.rest) > 0 {
		r.line, r.fields, r.broken = r.nextLine, r.fields[:0], ""
		filled := false
		for more := true; more; {
			var field []byte
			field, more = r.field()
			if len(field) > 0 || r.separator != ' ' {
				r.fields = append(r.fields, field)
			}
			filled = filled || len(field) > 0
		}
		if filled || r.broken != "" {
			return true
		}
	}
	return false
}

// field reads a field, and reports whether the record has another.
func (r *records) field() (field []byte, more bool) {
	inQuotes := false
	if opened := bytes.TrimLeft(r.rest, " "); r.quoted && len(opened) > 0 && opened[0] == '"' {
		r.rest, inQuotes = opened[1:], true
		field = r.quotedText()
	}
	end := 0
	for end < len(r.rest) && r.rest[end] != '\n' && r.rest[end] != r.separator && (r.separator != ' ' || r.rest[end] != '\t') {
		end++
	}
	if !inQuotes {
		field = r.rest[:end]
	} else if len(bytes.TrimSpace(r.rest[:end])) > 0 {
		r.broken = "text follows a closing quote"
	}
	if more = end < len(r.rest) && r.rest[end] != '\n'; !more {
		r.nextLine++
	}
	r.rest = r.rest[min(end+1, len(r.rest)):]
	return bytes.TrimSpace(field), more
}

// quotedText reads up to and including a closing quote.
func (r *records) quotedText() (text []byte) {
	for {
		before, after, closed := bytes.Cut(r.rest, []byte{'"'})
		text, r.rest = append(text, before...), after
		r.nextLine += bytes.Count(before, []byte{'\n'})
		if !closed {
			r.broken = "a quote is never closed"
		}
		if len(after) == 0 || after[0] != '"' {
			return text
		}
		text, r.rest = append(text, '"'), after[1:]
	}
}

// filled returns the number of fields, not counting empty ones at the end.
func (r *records) filled() int {
	n := len(r.fields)
	for n > 0 && len(r.fields[n-1]) == 0 {
		n--
	}
	return n
}
