// Package widetext decodes UTF-16 and UTF-32, for rule files and fact files alone.
package widetext

import (
	"bytes"
	"encoding/binary"
	"unicode/utf16"
	"unicode/utf8"
)

// Encoding is UTF-16 or UTF-32 in one byte order. The zero value is neither.
type Encoding struct {
	Width int // of a unit, in bytes
	Order binary.ByteOrder
}

// The two orders of UTF-16.
var (
	UTF16LE = Encoding{2, binary.LittleEndian}
	UTF16BE = Encoding{2, binary.BigEndian}
)

// ByMark returns the encoding that data's byte-order mark names, if any.
func ByMark(data []byte) Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE\x00\x00")):
		return Encoding{4, binary.LittleEndian}
	case bytes.HasPrefix(data, []byte("\x00\x00\xFE\xFF")):
		return Encoding{4, binary.BigEndian}
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		return UTF16LE
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return UTF16BE
	}
	return Encoding{}
}

// Append adds data to text as UTF-8. It stops at a character that is broken or
// cut short, and returns the bytes from there on. utf16.Decode would replace such
// a character, and so hide the damage.
func (e Encoding) Append(text, data []byte) (extended, rest []byte) {
	for len(data) >= e.Width {
		r, size := rune(e.Order.Uint16(data)), e.Width
		if e.Width == 4 {
			r = rune(e.Order.Uint32(data))
		} else if utf16.IsSurrogate(r) && len(data) >= 4 {
			if pair := utf16.DecodeRune(r, rune(e.Order.Uint16(data[2:]))); pair != utf8.RuneError {
				r, size = pair, 4
			}
		}
		if !utf8.ValidRune(r) {
			break
		}
		text, data = utf8.AppendRune(text, r), data[size:]
	}
	return text, data
}
