package join_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/joingen/joingen/runtime/internal/join"
)

// randomTree returns a body without a cycle, whose wanted variables lie in one atom. It fills
// each table with a few patterns of rows, in which each column is a hub or counts up to n.
func randomTree(m *meter, random *rand.Rand, n int) string {
	var atoms [][]string
	var rule strings.Builder
	for i := range 3 + random.IntN(6) {
		var cols []string
		if i > 0 {
			parent := atoms[pick(random, i-1, random.IntN(i))]
			for _, c := range random.Perm(len(parent))[:pick(random, 1, 1, 2)] {
				cols = append(cols, parent[c])
			}
		}
		for width := pick(random, 2, 2, 2, 3); len(cols) < width; {
			cols = append(cols, fmt.Sprintf("x%d_%d", i, len(cols)))
		}
		atoms = append(atoms, cols)
		fmt.Fprintf(&rule, "t%d(%s) ", i, strings.Join(cols, ","))
		for range 2 + random.IntN(2) {
			counting := random.IntN(1 << len(cols))
			for v := 2; v < n; v++ {
				row := make([]int, len(cols))
				for c := range row {
					row[c] = v * (counting >> c & 1)
				}
				m.add(fmt.Sprint("t", i), row...)
			}
		}
	}
	wanted := pick(random, atoms...)
	return rule.String() + "-> " + pick(random, wanted[0], wanted[1], wanted[0]+" "+wanted[1], "")
}

func TestRandomTreesOfHubsCostTheirInput(t *testing.T) {
	for seed := range uint64(*worlds) {
		m := newMeter()
		rule := randomTree(m, rand.New(rand.NewPCG(seed, 5)), 1500)
		q := m.parse(rule, seed)
		limit := workPerRow * m.input(q)
		if work, _ := m.run(&join.Request{Body: m.body(q), Most: join.Unlimited}, 10*limit); work > limit {
			t.Errorf("seed %d, %s: visited %d rows, over %d", seed, rule, work, limit)
		}
	}
}
