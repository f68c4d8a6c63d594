package facts

import (
	"bytes"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/host/widetext"
)

const byteOrderMark = "\uFEFF"

// windows1252 holds the characters of the bytes 0x80 to 0x9F. The others are those of Latin-1.
const windows1252 = "€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ"

// toUTF8 decodes a file. It warns if it had to guess in a way that could be wrong.
func toUTF8(data []byte) (text []byte, warnings []Note, err *Note) {
	if encoding := wideEncoding(data); encoding.Width > 0 {
		text, rest := encoding.Append(nil, data)
		if len(rest) > 0 {
			return nil, nil, &Note{lineAt(text), "the file starts as UTF-16 or UTF-32, but has a broken character here"}
		}
		return bytes.TrimPrefix(text, []byte(byteOrderMark)), nil, nil
	}
	if utf8.Valid(data) {
		return data, nil, nil
	}
	firstBad, anyGood := -1, false
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 && firstBad < 0 {
			firstBad = i
		}
		anyGood = anyGood || size > 1
		i += size
	}
	notText := &Note{lineAt(data[:firstBad]), "the text is not UTF-8 or UTF-16; save the file as UTF-8"}
	if anyGood || bytes.IndexByte(data, 0) >= 0 {
		return nil, nil, notText
	}
	table := []rune(windows1252)
	for _, b := range data {
		r := rune(b)
		if 0x80 <= b && b < 0xA0 {
			r = table[b-0x80]
		}
		if r == utf8.RuneError {
			return nil, nil, notText
		}
		text = utf8.AppendRune(text, r)
	}
	return text, []Note{{notText.Line, "the text is not UTF-8; reading it as Windows-1252"}}, nil
}

// wideEncoding recognises UTF-16 and UTF-32 by a byte-order mark, and UTF-16
// also by the zero halves of its ASCII characters.
func wideEncoding(data []byte) widetext.Encoding {
	if marked := widetext.ByMark(data); marked.Width > 0 {
		return marked
	}
	var zeros [2]int
	sample := data[:min(len(data), 1024)]
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case len(data)%2 != 0 || 8*max(zeros[0], zeros[1]) <= len(sample):
		return widetext.Encoding{}
	case zeros[1] > 4*zeros[0]:
		return widetext.UTF16LE
	case zeros[0] > 4*zeros[1]:
		return widetext.UTF16BE
	}
	return widetext.Encoding{}
}

// lineAt returns the line on which text ends.
func lineAt(text []byte) int { return bytes.Count(text, []byte{'\n'}) + 1 }
