package view

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// form is a list, a string or another atom of a term's text.
type form struct {
	kind   formKind
	text   string // of an atom, or a string's value
	items  []*form
	offset int
}

type formKind uint8

const (
	list formKind = iota
	quoted
	atom
)

// head returns the atom that starts a list, or "".
func (f *form) head() string {
	if len(f.items) == 0 || f.items[0].kind != atom {
		return ""
	}
	return f.items[0].text
}

func (f *form) String() string {
	switch {
	case f.kind == quoted:
		return "a string"
	case f.kind == atom:
		return fmt.Sprintf("%.60q", f.text)
	case f.head() != "":
		return fmt.Sprintf("a call of %.60q", f.head())
	}
	return "a list"
}

// source is the text of a term.
type source string

func (s source) errorAt(offset int, format string, args ...any) error {
	before := string(s[:offset])
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("%d:%d: %w", strings.Count(before, "\n")+1, column, fmt.Errorf(format, args...))
}

// read returns the last form, in which each name that the lets before it define is that let's form.
func (s source) read() (*form, error) {
	var open []*form
	var term *form
	lets := map[string]*form{}
	for at := s.skip(0); at < len(s); at = s.skip(at) {
		if term != nil {
			return nil, s.errorAt(at, "there is more after the term")
		}
		f, err := &form{offset: at}, error(nil)
		switch s[at] {
		case '(':
			open, at = append(open, f), at+1
			continue
		case ')':
			if len(open) == 0 {
				return nil, s.errorAt(at, "this ) closes nothing")
			}
			f, open, at = open[len(open)-1], open[:len(open)-1], at+1
		case '"':
			if at, err = s.readString(f); err != nil {
				return nil, err
			}
		default:
			at = s.readAtom(f)
			if bound := lets[f.text]; bound != nil && (len(open) == 0 || len(open[len(open)-1].items) > 0) {
				f = bound
			}
		}
		switch {
		case len(open) > 0:
			open[len(open)-1].items = append(open[len(open)-1].items, f)
		case f.head() != "let":
			term = f
		case len(f.items) != 3 || f.items[1].kind != atom || f.items[1].offset < f.offset || !strings.HasPrefix(f.items[1].text, "$"):
			return nil, s.errorAt(f.offset, "want (let $NAME TERM), with a new name")
		default:
			lets[f.items[1].text] = f.items[2]
		}
	}
	switch {
	case len(open) > 0:
		return nil, s.errorAt(open[len(open)-1].offset, "this ( is never closed")
	case term == nil:
		return nil, s.errorAt(len(s), "want a term, found the end of the text")
	}
	return term, nil
}

// skip passes over white space and comments.
func (s source) skip(at int) int {
	rest := string(s[at:])
	for rest = strings.TrimLeftFunc(rest, unicode.IsSpace); strings.HasPrefix(rest, ";"); rest = strings.TrimLeftFunc(rest, unicode.IsSpace) {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return len(s) - len(rest)
}

func (s source) readAtom(f *form) (end int) {
	f.kind, f.text = atom, string(s[f.offset:])
	if n := strings.IndexFunc(f.text, func(r rune) bool { return r == '(' || r == ')' || r == ';' || unicode.IsSpace(r) }); n >= 0 {
		f.text = f.text[:n]
	}
	return f.offset + len(f.text)
}

// readString goes by bytes, so that a string which is not UTF-8 stays as it is.
func (s source) readString(f *form) (end int, err error) {
	var value []byte
	for at := f.offset + 1; at < len(s); at++ {
		c := s[at]
		if c == '"' {
			f.kind, f.text = quoted, string(value)
			return at + 1, nil
		}
		if c == '\\' && at+1 < len(s) {
			i := strings.IndexByte(`nt\"`, s[at+1])
			if i < 0 {
				return 0, s.errorAt(at, `unknown escape in a string: the escapes are \n, \t, \\ and \"`)
			}
			c, at = "\n\t\\\""[i], at+1
		}
		value = append(value, c)
	}
	return 0, s.errorAt(f.offset, "this string is never closed")
}
