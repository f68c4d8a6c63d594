package randprog

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

type factFile struct {
	name   string
	table  *table
	sparse bool // it has a few rows, however large the others are
}

func (g *generator) addFile(t *table, sparse bool) string {
	g.files = append(g.files, factFile{fmt.Sprintf("facts%d.tsv", len(g.files)), t, sparse})
	return g.files[len(g.files)-1].name
}

// Facts returns the content of each file that p reads, by name. A file has up to about size rows.
func (p *Program) Facts(seed uint64, size int) map[string]string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 2))}
	// A small domain makes long bodies match; a large one keeps joins affordable.
	domain := 2 + pick(g, int(math.Sqrt(float64(size))), size/4, size/2, size)
	if size > 100 {
		domain = pick(g, size/4, size/2, size)
	}
	odd := g.chance(30)
	shapes := p.mixes[seed%uint64(len(p.mixes))]
	usual := g.IntN(len(shapes))
	files := map[string]string{}
	for _, f := range p.files {
		rows, shape := g.between(size/2, size), shapes[pick(g, usual, g.IntN(len(shapes)))]
		if f.sparse {
			rows, shape = min(rows, pick(g, 1, 2, 3, 1+size/16, 1+size/3)), uniform
		} else if g.chance(4) {
			rows = 0
		}
		var text strings.Builder
		for i := range rows {
			fields := make([]string, len(f.table.inputs))
			for column, of := range f.table.inputs {
				fields[column] = field(of, shape(g, cell{i, column, len(fields), domain}), odd)
			}
			if f.table.kind == ir.Function {
				fields = append(fields, fmt.Sprint(g.between(1, 8)))
			}
			text.WriteString(strings.Join(fields, "\t") + "\n")
		}
		files[f.name] = text.String()
	}
	return files
}

type cell struct{ row, column, columns, domain int }

// A shape gives each cell of a file its value.
type shape func(*generator, cell) int

var (
	plainMixes = [][]shape{{uniform, uniform, hub, chain, groups}}
	joinMixes  = [][]shape{{layered}, {villages, villages, hub}, {layered, villages, uniform}, {villages}}
)

func uniform(g *generator, c cell) int { return g.IntN(c.domain) }

// hub gives two values a large share of the rows.
func hub(g *generator, c cell) int {
	if g.chance(35) {
		return pick(g, 0, 0, 1)
	}
	return uniform(g, c)
}

func chain(_ *generator, c cell) int { return c.row + c.column }

// groups alternates 8 and 9 rows that share all columns but the last, on either
// side of the size where a residual index gives way to a trie.
func groups(_ *generator, c cell) int {
	group, member := 2*(c.row/17), c.row%17
	if member >= 8 {
		group, member = group+1, member-8
	}
	if c.column == c.columns-1 {
		return group/2 + member
	}
	return group + c.column
}

// layered links each layer of four values densely to the next, in stacks of eight
// layers. Paths multiply at each step, and all end at the top of their stack.
func layered(g *generator, c cell) int {
	layer := c.row / 12
	return 4*(layer+layer/7+min(c.column, 1)) + g.IntN(4)
}

// villages links values densely within groups of five. Cycles and cliques abound,
// and a long body has very many matches but few pairs of ends.
func villages(g *generator, c cell) int { return 5*(c.row/14) + g.IntN(5) }

// field spells the nth value of a sort. Odd data includes the values that need more than a word.
func field(of *sort, n int, odd bool) string {
	extremes := []int64{-1, math.MaxInt32, math.MaxInt32 + 1, math.MinInt64, math.MaxInt64, -1 << 31}
	switch i := slices.Index([]int{3, 6, 7, 9, 10, 12}, n); {
	case of.kind == ir.String:
		return fmt.Sprint("s", n)
	case of.kind == ir.F64:
		return fmt.Sprint(float64(n) / 2)
	case odd && i >= 0:
		return fmt.Sprint(extremes[i])
	}
	return fmt.Sprint(n)
}
