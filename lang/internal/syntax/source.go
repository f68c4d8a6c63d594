package syntax

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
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
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return "", "UTF-32 is not supported"
	case starts("\xff\xfe"), len(data) >= 2 && data[0] != 0 && data[1] == 0:
		return fromUTF16(data, binary.LittleEndian)
	case starts("\xfe\xff"), len(data) >= 2 && data[0] == 0 && data[1] != 0:
		return fromUTF16(data, binary.BigEndian)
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

func fromUTF16(data []byte, order binary.ByteOrder) (text, problem string) {
	var out strings.Builder
	for ; len(data) >= 2; data = data[2:] {
		r := rune(order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))); r == utf8.RuneError {
				break
			}
			data = data[2:]
		}
		out.WriteRune(r)
	}
	if len(data) > 0 {
		return out.String(), "invalid UTF-16"
	}
	return out.String(), ""
}
