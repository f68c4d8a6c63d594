package oracle

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// A view is a frozen state with the cost of each class, for what prints terms.
type view struct {
	*state
	program *ir.Program
	values  *values
	nodes   []*row // those that extraction may use
	costs   map[value]uint64
	names   map[value]string // filled on first use
}

func (m *machine) currentView() *view {
	if m.view != nil {
		return m.view
	}
	v := &view{state: m.clone(), program: m.program, values: m.values, costs: map[value]uint64{}}
	for _, t := range v.tables {
		v.nodes = append(v.nodes, slices.DeleteFunc(v.ordered(t), func(r *row) bool { return !extractable(r) })...)
	}
	for changed := true; changed; {
		changed = false
		for _, r := range v.nodes {
			cost, ok := v.sum(r.table.Cost, r.args())
			if old, known := v.costs[r.out()]; ok && (!known || cost < old) {
				v.costs[r.out()], changed = cost, true
			}
		}
		m.work += int64(len(v.nodes))
	}
	m.view = v
	return v
}

func extractable(r *row) bool {
	t := r.table
	return t.Kind != ir.Function && !t.Unextractable && !t.Hidden && !t.Global && !r.subsumed
}

func addCosts(a, b uint64) uint64 { return a + min(b, math.MaxUint64-a) }

func (v *view) cost(x value) (uint64, bool) {
	switch {
	case x.sort.Kind == ir.Eq:
		cost, ok := v.costs[x]
		return cost, ok
	case x.sort.IsContainer():
		return v.sum(0, x.items)
	}
	return 1, true
}

func (v *view) sum(total uint64, items []value) (uint64, bool) {
	for _, x := range items {
		cost, ok := v.cost(x)
		if !ok {
			return 0, false
		}
		total = addCosts(total, cost)
	}
	return total, true
}

// leader follows the :internal-uf table of the sort for one hop.
func (v *view) leader(x value) value {
	leader := x
	for _, r := range v.ordered(x.sort.Leaders) {
		if r.cells[0] == x {
			leader = r.cells[1]
		}
	}
	return leader
}

const unextractable = "Unextractable"

// name is the best term of x. Ties go to the shortest text and then the first in
// byte order, so it depends on no id.
func (v *view) name(x value) string {
	if v.names == nil {
		v.nameClasses()
	}
	if name, ok := v.spell(x); ok {
		return name
	}
	return unextractable
}

func (v *view) nameClasses() {
	v.names = map[value]string{}
	for changed := true; changed; {
		changed = false
		for _, r := range v.nodes {
			if cost, ok := v.sum(r.table.Cost, r.args()); !ok || cost != v.costs[r.out()] {
				continue
			}
			words, ok := v.spellAll(r.args())
			name := list(r.table.Name, words)
			if old, known := v.names[r.out()]; ok && (!known || cmp.Or(len(name)-len(old), strings.Compare(name, old)) < 0) {
				v.names[r.out()], changed = name, true
			}
		}
	}
}

func (v *view) spellAll(items []value) ([]string, bool) {
	words := make([]string, len(items))
	for i, x := range items {
		var ok bool
		if words[i], ok = v.spell(x); !ok {
			return nil, false
		}
	}
	return words, true
}

func (v *view) spell(x value) (string, bool) {
	if x.sort.Kind == ir.Eq {
		name, ok := v.names[x]
		return name, ok
	}
	if !x.sort.IsContainer() {
		return baseText(x), true
	}
	words, ok := v.spellAll(x.items)
	switch x.sort.Kind {
	case ir.Set, ir.MultiSet:
		slices.Sort(words)
	case ir.Map:
		var entries []string
		for entry := range slices.Chunk(words, 2) {
			entries = append(entries, strings.Join(entry, " "))
		}
		words = slices.Sorted(slices.Values(entries))
	case ir.Fn:
		words = slices.Insert(words, 0, quote(targetName(x.target)))
	}
	return list(containerHead(x.sort.Kind, len(words)), words), ok
}

func containerHead(kind ir.SortKind, size int) string {
	switch kind {
	case ir.Vec:
		if size == 0 {
			return "vec-empty"
		}
		return "vec-of"
	case ir.Set:
		return "set-of"
	case ir.MultiSet:
		return "multiset-of"
	case ir.Map:
		return "map-of"
	case ir.Pair:
		return "pair"
	}
	return "unstable-fn"
}

func baseText(x value) string {
	switch x.sort.Kind {
	case ir.Bool:
		return fmt.Sprint(x.n == 1)
	case ir.I64:
		return fmt.Sprint(x.n)
	case ir.F64:
		if x.f == 0 {
			return "0.0" // its sign depends on order
		}
		return floatText(x.f)
	case ir.String:
		return quote(x.s)
	case ir.BigInt:
		return fmt.Sprintf(`(from-string "%s")`, x.z)
	case ir.BigRat:
		return fmt.Sprintf(`(bigrat (from-string "%s") (from-string "%s"))`, x.q.Num(), x.q.Denom())
	}
	return "()"
}

func quote(s string) string {
	return `"` + strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`) + `"`
}

func list(head string, words []string) string {
	return "(" + strings.Join(slices.Concat([]string{head}, words), " ") + ")"
}

func (v *view) nameAll(items []value) []string {
	words := make([]string, len(items))
	for i, x := range items {
		words[i] = v.name(x)
	}
	return words
}

// rowText is r as print-function shows it.
func (v *view) rowText(r *row) string {
	text := list(r.table.Name, v.nameAll(r.args()))
	if r.table.Output.Kind != ir.Unit {
		text += " -> " + v.name(r.out())
	}
	return text
}
