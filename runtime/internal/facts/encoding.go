package facts

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"slices"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/host/widetext"
)

const byteOrderMark = "\uFEFF"

// windows1252 holds the characters of the bytes 0x80 to 0x9F. The others are those of Latin-1.
const windows1252 = "€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ"

// encoded is a file whose encoding is known.
type encoded struct {
	file     *File
	start    int64
	wide     widetext.Encoding
	eightBit bool   // it is in Windows-1252
	warnings []Note // if the encoding is a guess that could be wrong
}

// findEncoding looks at about limit bytes of a file, from start on.
func findEncoding(f *File, start, limit int64) (*encoded, error) {
	head, err := f.head(start, 1024)
	if err != nil {
		return nil, err
	}
	e := &encoded{file: f, start: start, wide: widetext.ByMark(head)}
	if e.wide.Width > 0 {
		e.start += int64(e.wide.Width)
		return e, nil
	}
	var seen census
	blocks := f.scan(f.from(start), 1, wholeRunes)
	for seen.bytes <= limit && blocks.Scan() {
		seen.add(blocks.Bytes())
	}
	if err := blocks.Err(); err != nil {
		return nil, err
	}
	if seen.bytes%2 == 0 || seen.bytes > limit {
		e.wide = unmarkedUTF16(head)
	}
	switch {
	case e.wide.Width > 0 || seen.firstBad == 0:
	case seen.notWindows1252:
		return nil, &Note{seen.firstBad, "the text is not UTF-8 or UTF-16; save the file as UTF-8"}
	default:
		e.eightBit, e.warnings = true, []Note{{seen.firstBad, "the text is not UTF-8; reading it as Windows-1252"}}
	}
	return e, nil
}

// wholeRunes cuts text where no character of UTF-8 is split.
func wholeRunes(data []byte, atEOF bool) (int, []byte, error) {
	end := len(data)
	for i := max(0, end-utf8.UTFMax+1); i < end && !atEOF; i++ {
		if !utf8.FullRune(data[i:]) {
			end = i
		}
	}
	if end == 0 {
		return 0, nil, nil
	}
	return end, data[:end], nil
}

// census is what a file's bytes show of an encoding of 8-bit units.
type census struct {
	bytes          int64
	lines          int
	firstBad       int  // the first line that is not UTF-8, or 0
	notWindows1252 bool // there is a longer character of UTF-8, a zero, or a byte without meaning
}

func (c *census) add(block []byte) {
	c.notWindows1252 = c.notWindows1252 || bytes.IndexByte(block, 0) >= 0
	for i := 0; i < len(block); i++ {
		if block[i] < utf8.RuneSelf {
			continue
		}
		_, size := utf8.DecodeRune(block[i:])
		if size == 1 && c.firstBad == 0 {
			c.firstBad = c.lines + countFeeds(block[:i]) + 1
		}
		c.notWindows1252 = c.notWindows1252 || size > 1 || slices.Contains([]byte{0x81, 0x8D, 0x8F, 0x90, 0x9D}, block[i])
		i += size - 1
	}
	c.bytes, c.lines = c.bytes+int64(len(block)), c.lines+countFeeds(block)
}

// unmarkedUTF16 recognises UTF-16 by the zero halves of its ASCII characters.
func unmarkedUTF16(head []byte) widetext.Encoding {
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case 8*max(zeros[0], zeros[1]) <= len(head):
	case zeros[1] > 4*zeros[0]:
		return widetext.UTF16LE
	case zeros[0] > 4*zeros[1]:
		return widetext.UTF16BE
	}
	return widetext.Encoding{}
}

// open starts a pass over the file as UTF-8 with LF line ends.
func (e *encoded) open() io.Reader {
	text := e.file.from(e.start)
	switch {
	case e.wide.Width > 0:
		text = &tokens{scanner: e.file.scan(text, 1, fromWide(e.wide))}
	case e.eightBit:
		text = &tokens{scanner: e.file.scan(text, 1, fromWindows1252())}
	}
	return &tokens{scanner: e.file.scan(text, 1, withLineFeeds)}
}

func fromWide(encoding widetext.Encoding) bufio.SplitFunc {
	var text []byte
	line := 1
	return func(data []byte, atEOF bool) (int, []byte, error) {
		var rest []byte
		text, rest = encoding.Append(text[:0], data)
		line += countFeeds(text)
		switch {
		case len(text) > 0:
			return len(data) - len(rest), text, nil
		case atEOF || len(rest) >= utf8.UTFMax:
			return 0, nil, &Note{line, "the file starts as UTF-16 or UTF-32, but has a broken character here"}
		}
		return 0, nil, nil
	}
}

func fromWindows1252() bufio.SplitFunc {
	var text []byte
	table := []rune(windows1252)
	var seen census
	return func(data []byte, _ bool) (int, []byte, error) {
		// An early load has seen only the start of the file.
		if seen.add(data); seen.notWindows1252 {
			return 0, nil, &Note{seen.lines + 1, "the text is not Windows-1252"}
		}
		text = text[:0]
		for _, b := range data {
			r := rune(b)
			if 0x80 <= b && b < 0xA0 {
				r = table[b-0x80]
			}
			text = utf8.AppendRune(text, r)
		}
		return len(data), text, nil
	}
}

func withLineFeeds(data []byte, atEOF bool) (int, []byte, error) {
	const ctrlZ = 0x1A // DOS ended files with it
	used := len(data)
	switch last := data[used-1]; {
	case atEOF && last == ctrlZ:
		data = data[:used-1]
	case !atEOF && (last == ctrlZ || last == '\r'): // its meaning depends on what follows
		if used--; used == 0 {
			return 0, nil, nil
		}
		data = data[:used]
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return used, data, nil
}

// tokens reads a scanner's tokens as one text.
type tokens struct {
	scanner *bufio.Scanner
	rest    []byte
	ended   bool
}

// Read fills p if it can, so that a very long line is not searched for its end again and again.
func (t *tokens) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(t.rest) == 0 {
			if t.ended = t.ended || !t.scanner.Scan(); t.ended {
				return n, cmp.Or(t.scanner.Err(), io.EOF)
			}
			t.rest = t.scanner.Bytes()
		}
		copied := copy(p[n:], t.rest)
		n, t.rest = n+copied, t.rest[copied:]
	}
	return n, nil
}

func countFeeds(text []byte) int { return bytes.Count(text, []byte{'\n'}) }
