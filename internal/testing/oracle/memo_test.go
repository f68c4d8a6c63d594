package oracle

import (
	"fmt"
	"strings"
	"testing"
)

// Each of 20 layers has three nodes, linked to all of the next: billions of paths, and 171 edges.
func TestLongBodiesStayAffordable(t *testing.T) {
	var edges strings.Builder
	for from := range 3 * 19 {
		for i := range 3 {
			fmt.Fprintf(&edges, "(edge %d %d)", from, from/3*3+3+i)
		}
	}
	path := func(length int) (atoms string) {
		for i := range length {
			atoms += fmt.Sprintf("(edge n%d n%d)", i, i+1)
		}
		return atoms
	}
	const sum = "(function sum () i64 :merge (+ old new)) (set (sum) 0)"
	for name, c := range map[string]struct{ commands, want string }{
		"projection":      {"(relation ends (i64 i64)) (rule (" + path(18) + ") ((ends n0 n18))) (run 1) (print-size ends)", "18"},
		"one new row":     {"(relation ends (i64 i64)) (rule (" + path(19) + ") ((ends n0 n19))) (run 1) (edge 54 99) (run 1) (print-size ends)", "12"},
		"failed check":    {"(fail (check " + path(20) + ")) (print-size edge)", "171"},
		"sum of no match": {sum + "(rule (" + path(20) + ") ((set (sum) 1))) (run 1) (extract (sum))", "0"},
		"sum of matches":  {sum + "(rule (" + path(4) + ") ((set (sum) 1))) (run 1) (extract (sum))", fmt.Sprint(16 * 243)},
	} {
		result, err := run(t, "(relation edge (i64 i64))"+edges.String()+c.commands, Options{Budget: 3e6})
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if err := result.Verify(c.want + "\n"); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
