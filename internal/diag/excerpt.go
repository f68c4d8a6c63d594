package diag

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/joingen/joingen/internal/ir"
)

const (
	excerptWidth = 100
	messageWidth = 600
	ellipsis     = "..."
)

// Excerpt is a source line, fit for a terminal.
type Excerpt struct {
	Text  string
	Caret int // characters before the place
}

// Quote gives each diagnostic the line of sources that it points to, and returns l.
func (l List) Quote(sources ir.Sources) List {
	var at cursor
	for _, d := range l.Sorted() {
		if d.Pos.Line == 0 {
			continue
		}
		if d.Pos.File != at.file || at.line == 0 {
			at = cursor{file: d.Pos.File, rest: sources[d.Pos.File], line: 1, col: 1}
		}
		d.Excerpt = at.excerpt(d.Pos)
	}
	return l
}

// cursor only moves forward, so quoting is linear even if a file is one line.
type cursor struct {
	file, rest string
	line, col  int
}

// excerpt clips the line of pos around its column.
func (c *cursor) excerpt(pos ir.Pos) Excerpt {
	for ; c.line < pos.Line; c.line, c.col = c.line+1, 1 {
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
	var text []rune
	if pos.Col > excerptWidth*3/4 {
		text = []rune(ellipsis)
		for ; c.col < pos.Col-excerptWidth/2 && !strings.HasPrefix(c.rest, "\n"); c.col++ {
			_, size := utf8.DecodeRuneInString(c.rest)
			c.rest = c.rest[size:]
		}
	}
	caret := len(text) + max(0, pos.Col-c.col)
	for _, r := range c.rest {
		if r == '\n' {
			break
		}
		if len(text) == excerptWidth {
			text = append(text, []rune(ellipsis)...)
			break
		}
		if !unicode.IsGraphic(r) {
			r = ' '
		}
		text = append(text, r)
	}
	return Excerpt{strings.TrimRight(string(text), " "), caret}
}

// printable keeps a message on one line of bounded length, whatever names it quotes.
func printable(message string) string {
	if runes := []rune(message); len(runes) > messageWidth {
		message = string(runes[:messageWidth/2]) + ellipsis + string(runes[len(runes)-messageWidth/2:])
	}
	var text strings.Builder
	for _, r := range message {
		if unicode.IsGraphic(r) {
			text.WriteRune(r)
		} else {
			text.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return text.String()
}
