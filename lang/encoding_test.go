package lang_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"
)

func toUTF16(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "; Größe in 𝔼\n(relation größe (String))\n(größe \"two\nlines 🥚\")\n(check (größe x)) ; the end\n"
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	want := mustLoad(t, clean)
	for name, text := range map[string]string{
		"byte-order mark":     "\uFEFF" + clean,
		"CRLF":                crlf,
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"no final newline":    strings.TrimSuffix(clean, "\n"),
		"trailing spaces":     strings.ReplaceAll(clean, ")\n", ") \t\u00a0\n"),
		"UTF-16LE":            toUTF16("\uFEFF"+crlf, binary.LittleEndian),
		"UTF-16BE":            toUTF16("\uFEFF"+clean, binary.BigEndian),
		"UTF-16LE, no mark":   toUTF16(clean, binary.LittleEndian),
		"UTF-16BE, no mark":   toUTF16(clean, binary.BigEndian),
		"a mark from joining": clean + "\uFEFF",
	} {
		t.Run(name, func(t *testing.T) {
			got := mustLoad(t, text)
			if dump(got) != dump(want) {
				t.Errorf("got:\n%s\nwant:\n%s", dump(got), dump(want))
			}
			if got, want := got.Commands[2].Position(), want.Commands[2].Position(); got != want {
				t.Errorf("the check is at %s, want %s", got, want)
			}
		})
	}
}

func TestBadEncodings(t *testing.T) {
	start := toUTF16("\uFEFF(check)\n; é", binary.LittleEndian)
	for text, want := range map[string]string{
		"(check)\n; é caf\xe9\n":        "t.egg:2:8: invalid UTF-8",
		"\uFEFF(a \"\xc3":               "t.egg:1:5: invalid UTF-8",
		start + "\x00\xd8a\x00":         "t.egg:2:4: invalid UTF-16",
		start + "\x00\xd8":              "t.egg:2:4: invalid UTF-16",
		start + "a":                     "t.egg:2:4: invalid UTF-16",
		"\xff\xfe\x00\x00(\x00\x00\x00": "t.egg:1:1: UTF-32 is not supported",
	} {
		if _, err := load(text); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
