package diag

import (
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/ir"
)

func TestListIsSortedQuotedAndFreeOfRepeats(t *testing.T) {
	at := func(file string, line, col int) ir.Pos { return ir.Pos{File: file, Line: line, Col: col} }
	list := List{
		New(at("z", 2, 2), "second").Relate(at("a", 1, 1), "see").WithHint("try"),
		New(at("a", 0, 0), "whole\nfile\x1b"),
		New(at("z", 1, 3), "first"),
		New(at("z", 1, 3), "first"),
	}.Quote(ir.Sources{"z": "é (x)\n\ty\n"})
	want := "z:1:3: first\n\té (x)\n\t  ^\nz:2:2: second\n\t y\n\t ^\n\ta:1:1: see\n\thint: try\na: whole\\nfile\\x1b"
	if got := list.Error(); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if List(nil).Err() != nil || list.Err() == nil {
		t.Error("Err is not nil for an empty list alone")
	}
}

func TestLongLinesAreClippedAroundTheColumn(t *testing.T) {
	line := []rune(strings.Repeat("é", 1001))
	var list List
	for i, col := range []int{1001, 1, 75, 76, 500, 502} {
		line[col-1] = 'A' + rune(i)
		list = append(list, New(ir.Pos{File: "f", Line: 2, Col: col}, "%c", line[col-1]))
	}
	for _, d := range list.Quote(ir.Sources{"f": "first\n" + string(line) + "\nlast"}) {
		if text := []rune(d.Excerpt.Text); len(text) > excerptWidth+len(ellipsis) || string(text[d.Excerpt.Caret]) != d.Message {
			t.Errorf("%s: %+v", d.Pos, d.Excerpt)
		}
	}
}

func TestClosest(t *testing.T) {
	names := []string{"edge", "path", "pats", "Expr", "x", "reachable", "Add"}
	for name, want := range map[string]string{
		"egde": "edge", "expr": "Expr", "pat": "path", "X": "x", "y": "", "reachible": "reachable", "rechabl": "reachable", "node": "", "Ad": "Add", "xs": "",
	} {
		if got := Closest(name, slices.Values(names)); got != want {
			t.Errorf("Closest(%s) = %q, want %q", name, got, want)
		}
	}
}
