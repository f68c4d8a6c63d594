// Package syntax reads egglog text into a tree of lists and atoms. It knows
// nothing of what the lists mean.
package syntax

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/joingen/joingen/internal/ir"
)

// Kind is the class of a Node.
type Kind uint8

// The kinds of node.
const (
	List Kind = iota
	Symbol
	String
	Int
	Float
	Bool
)

// Node is a list or an atom.
type Node struct {
	Text  string // of an atom: as written, or a string's value
	Items []*Node
	file  *File

	offset, line, col int32
	Kind              Kind
}

// Pos returns where n starts.
func (n *Node) Pos() ir.Pos { return ir.Pos{File: n.file.Name, Line: int(n.line), Col: int(n.col)} }

// Head returns the symbol that starts a list, or "".
func (n *Node) Head() string {
	if len(n.Items) == 0 || n.Items[0].Kind != Symbol {
		return ""
	}
	return n.Items[0].Text
}

// Int returns the value of an Int node.
func (n *Node) Int() int64 {
	value, _ := strconv.ParseInt(n.Text, 10, 64) // the lexer has classified it
	return value
}

// Float returns the value of a Float node.
func (n *Node) Float() float64 {
	value, _ := strconv.ParseFloat(n.Text, 64) // the lexer has classified it
	return value
}

// String returns n on one line, with single spaces and no comments.
func (n *Node) String() string { return Join([]*Node{n}) }

// Join prints nodes with a space between them.
func Join(nodes []*Node) string {
	var text strings.Builder
	write(&text, nodes, math.MaxInt)
	return text.String()
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// write gives up once text is longer than limit.
func write(text *strings.Builder, nodes []*Node, limit int) {
	for i, n := range nodes {
		if text.Len() > limit {
			return
		}
		if i > 0 {
			text.WriteByte(' ')
		}
		switch n.Kind {
		case List:
			text.WriteByte('(')
			write(text, n.Items, limit)
			text.WriteByte(')')
		case String:
			text.WriteString(`"` + escaper.Replace(n.Text) + `"`)
		default:
			text.WriteString(n.Text)
		}
	}
}

// Brief returns n short enough to quote in a message.
func (n *Node) Brief() string {
	const width = 60
	var start strings.Builder
	write(&start, []*Node{n}, width*utf8.UTFMax)
	text := []rune(start.String())
	switch {
	case len(text) <= width:
		return string(text)
	case n.Head() != "":
		return "(" + n.Items[0].Brief() + " ...)"
	}
	return string(text[:width]) + "..."
}

// Doc returns the comment lines directly above n, if n starts its line.
func (n *Node) Doc() string {
	above := strings.TrimRight(n.file.Text[:n.offset], " \t")
	var lines []string
	for strings.HasSuffix(above, "\n") {
		start := strings.LastIndexByte(above[:len(above)-1], '\n') + 1
		line := strings.TrimSpace(above[start:])
		if !strings.HasPrefix(line, ";") || start < n.file.stringEndBefore(int(n.offset)) {
			break
		}
		lines = append(lines, strings.TrimPrefix(strings.TrimLeft(line, ";"), " "))
		above = above[:start]
	}
	slices.Reverse(lines)
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}

// stringEndBefore returns the end of the last multi-line string before offset.
// A line of one can look like a comment.
func (f *File) stringEndBefore(offset int) int {
	i, _ := slices.BinarySearch(f.stringEnds, offset+1)
	if i == 0 {
		return 0
	}
	return f.stringEnds[i-1]
}
