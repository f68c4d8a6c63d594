package facts

import (
	"bytes"
	"fmt"
)

// decimals gathers what a file's numbers show of its decimal mark.
type decimals struct {
	comma, point *Note // the first number with each, as the message
	certain      bool  // some comma cannot be one that groups thousands
}

// usePoint rewrites a decimal comma in place.
func (d *decimals) usePoint(field []byte, line int) {
	if d.point == nil && bytes.IndexByte(field, '.') >= 0 {
		d.point = &Note{line, excerpt(field)}
	}
	whole, fraction, found := bytes.Cut(field, []byte{','})
	if !found {
		return
	}
	if d.comma == nil {
		d.comma = &Note{line, excerpt(field)}
	}
	digits := bytes.TrimLeft(whole, "+-")
	if len(digits) == 0 || len(digits) > 3 || digits[0] == '0' || len(fraction) != 3 || bytes.ContainsAny(fraction, "eE") {
		d.certain = true
	}
	field[len(whole)] = '.'
}

// verdict accepts decimal commas only if they can be nothing else.
func (d *decimals) verdict() (warnings []Note, err *Note) {
	switch {
	case d.comma == nil:
		return nil, nil
	case d.point != nil:
		return nil, &Note{d.comma.Line, fmt.Sprintf("%s has a comma, but %s on line %d has a point; write decimal points and no thousands separators",
			d.comma.Message, d.point.Message, d.point.Line)}
	case !d.certain:
		return nil, &Note{d.comma.Line, fmt.Sprintf("the comma in %s could mark decimals or thousands; write decimal points and no thousands separators", d.comma.Message)}
	}
	return []Note{{d.comma.Line, fmt.Sprintf("reading the comma in %s, and those after it, as a decimal point", d.comma.Message)}}, nil
}

// respelled undoes what spreadsheets do to numbers without changing them: a
// typographic minus, and zeros after a whole number. Three zeros could be thousands.
func (r *reading) respelled(field []byte, column Column) []byte {
	if rest, found := bytes.CutPrefix(field, []byte("\u2212")); found && column.numeric() {
		field = append([]byte{'-'}, rest...)
	}
	if column != Int {
		return field
	}
	mark := bytes.IndexAny(field, ".,")
	if mark < 1 {
		return field
	}
	if zeros := field[mark+1:]; len(zeros) == 0 || len(zeros) == 3 || len(bytes.Trim(zeros, "0")) > 0 || field[mark] == ',' && r.separator != ';' {
		return field
	}
	if !r.warnedOfZeros {
		r.warnedOfZeros = true
		r.warnings = append(r.warnings, Note{r.line, fmt.Sprintf("reading %s, and others like it, as whole numbers", excerpt(field))})
	}
	return field[:mark]
}
