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
	for _, col := range []int{1, 75, 76, 500, 1001} {
		line := strings.Repeat("é", col-1) + "X" + strings.Repeat("é", 1001-col)
		e := NewExcerpt(line, col)
		if text := []rune(e.Text); len(text) > excerptWidth+2*len(ellipsis) || text[e.Caret] != 'X' {
			t.Errorf("column %d: %+v", col, e)
		}
	}
}

func TestClosest(t *testing.T) {
	names := []string{"edge", "path", "pats", "Expr", "x", "reachable"}
	for name, want := range map[string]string{
		"egde": "edge", "expr": "Expr", "pat": "path", "X": "x", "y": "", "reachible": "reachable", "rechabl": "reachable", "node": "",
	} {
		if got := Closest(name, slices.Values(names)); got != want {
			t.Errorf("Closest(%s) = %q, want %q", name, got, want)
		}
	}
}
