package syntax

import (
	"strings"
	"unicode/utf8"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/runtime/host/widetext"
)

const byteOrderMark = '\uFEFF'

// File is the text of a rule file, as UTF-8 with LF line ends.
type File struct {
	Name string
	Text string

	stringEnds []int // offsets after the strings that span lines
}

// Decode undoes the ways in which editors save text. The file is usable for
// excerpts even if there is an error.
func Decode(name string, data []byte) (*File, *diag.Diagnostic) {
	text, problem := toUTF8(data)
	text = strings.TrimPrefix(text, string(byteOrderMark))
	if strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	} else {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	file := &File{Name: name, Text: text}
	if problem == "" {
		return file, nil
	}
	lastLine := text[strings.LastIndexByte(text, '\n')+1:]
	end := ir.Pos{File: name, Line: strings.Count(text, "\n") + 1, Col: utf8.RuneCountInString(lastLine) + 1}
	return file, diag.New(end, "%s", problem).WithHint("save the file as UTF-8")
}

// toUTF8 returns the text before the first problem.
func toUTF8(data []byte) (text, problem string) {
	encoding := widetext.ByMark(data)
	// Without a mark, UTF-16 shows by the zero half of the first character, which is ASCII.
	switch unmarked := encoding.Width == 0 && len(data) >= 2; {
	case unmarked && data[0] != 0 && data[1] == 0:
		encoding = widetext.UTF16LE
	case unmarked && data[0] == 0 && data[1] != 0:
		encoding = widetext.UTF16BE
	}
	switch {
	case encoding.Width == 4:
		return "", "UTF-32 is not supported"
	case encoding.Width == 2:
		decoded, rest := encoding.Append(nil, data)
		if len(rest) > 0 {
			problem = "invalid UTF-16"
		}
		return string(decoded), problem
	case utf8.Valid(data):
		return string(data), ""
	}
	valid := 0
	for {
		r, size := utf8.DecodeRune(data[valid:])
		if r == utf8.RuneError && size <= 1 {
			return string(data[:valid]), "invalid UTF-8"
		}
		valid += size
	}
}
