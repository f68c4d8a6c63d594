package diag

import (
	"strconv"
	"strings"
	"unicode"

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

// NewExcerpt clips line around the column col, which counts characters from 1.
func NewExcerpt(line string, col int) Excerpt {
	first := max(0, col-1-excerptWidth/2)
	if col <= excerptWidth*3/4 {
		first = 0
	}
	var text strings.Builder
	caret := col - 1 - first
	if first > 0 {
		text.WriteString(ellipsis)
		caret += len(ellipsis)
	}
	index := 0
	for _, r := range line {
		if index == first+excerptWidth {
			text.WriteString(ellipsis)
			break
		}
		if index >= first {
			if !unicode.IsGraphic(r) {
				r = ' '
			}
			text.WriteRune(r)
		}
		index++
	}
	return Excerpt{strings.TrimRight(text.String(), " "), max(0, caret)}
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

// Quote gives each diagnostic the line of sources that it points to, and returns l.
func (l List) Quote(sources ir.Sources) List {
	file, line, rest := "", 0, ""
	for _, d := range l.Sorted() {
		if d.Pos.File != file || line == 0 {
			file, line, rest = d.Pos.File, 1, sources[d.Pos.File]
		}
		for ; line < d.Pos.Line; line++ {
			_, rest, _ = strings.Cut(rest, "\n")
		}
		if d.Pos.Line > 0 {
			text, _, _ := strings.Cut(rest, "\n")
			d.Excerpt = NewExcerpt(text, d.Pos.Col)
		}
	}
	return l
}
