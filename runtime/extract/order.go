package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// sortElements puts a set, multiset or map in the structural order of its terms.
func (t *Term) sortElements(node *Node) {
	type entry struct {
		key, value uint32
		count      uint64
	}
	byKey := func(a, b entry) int { return t.compare(a.key, b.key) }
	var entries []entry
	switch t.kind(node) {
	case engine.Set:
		slices.SortFunc(node.Args, t.compare)
	case engine.MultiSet:
		for i, arg := range node.Args {
			entries = append(entries, entry{key: arg, count: node.Counts[i]})
		}
		slices.SortFunc(entries, byKey)
		for i, e := range entries {
			node.Args[i], node.Counts[i] = e.key, e.count
		}
	case engine.Map:
		for pair := range slices.Chunk(node.Args, 2) {
			entries = append(entries, entry{key: pair[0], value: pair[1]})
		}
		slices.SortFunc(entries, byKey)
		for i, e := range entries {
			node.Args[2*i], node.Args[2*i+1] = e.key, e.value
		}
	}
}

func (t *Term) kind(node *Node) engine.Kind { return t.db.Program.Sorts[node.Sort].Kind }

func (t *Term) target(node *Node) string {
	return contents.Of(t.db, node.Sort, node.Value).Target().Name
}

// compare orders two nodes of one sort: by head, arity and then arguments.
// Equal values have equal terms, so it follows one path and never backs up.
func (t *Term) compare(i, j uint32) int {
	for {
		t.watch.spend(1)
		a, b := &t.Nodes[i], &t.Nodes[j]
		if a.Sort != b.Sort { // captures of two overloads
			return cmp.Compare(a.Sort, b.Sort)
		}
		kind := t.kind(a)
		if kind < engine.Eq {
			return t.compareLiterals(kind, a.Value, b.Value)
		}
		if a.Table != b.Table {
			return strings.Compare(t.db.Program.Tables[a.Table].Name, t.db.Program.Tables[b.Table].Name)
		}
		if order := cmp.Compare(arity(a), arity(b)); order != 0 {
			return order
		}
		if kind == engine.Fn && t.target(a) != t.target(b) {
			return strings.Compare(t.target(a), t.target(b))
		}
		differ := false
		for k := 0; k < min(len(a.Args), len(b.Args)) && !differ; k++ {
			i, j = a.Args[k], b.Args[k]
			differ = t.Nodes[i].Value != t.Nodes[j].Value || t.Nodes[i].Sort != t.Nodes[j].Sort
			if !differ && a.Counts != nil && a.Counts[k] != b.Counts[k] {
				// Where one run ends a greater element follows, since the arities are equal.
				return cmp.Compare(b.Counts[k], a.Counts[k])
			}
		}
		if !differ {
			return 0
		}
	}
}

func arity(node *Node) uint64 {
	if node.Counts == nil {
		return uint64(len(node.Args))
	}
	var total uint64
	for _, count := range node.Counts {
		total = add(total, count)
	}
	return total
}

// compareLiterals orders big numbers by their digits, since they print as calls on strings.
func (t *Term) compareLiterals(kind engine.Kind, a, b uint32) int {
	values := t.db.Values
	switch kind {
	case engine.I64:
		return cmp.Compare(values.Int(a), values.Int(b))
	case engine.F64:
		return cmp.Compare(-values.Float(b), -values.Float(a)) // negated to put NaN last
	case engine.String:
		return strings.Compare(values.String(a), values.String(b))
	case engine.BigInt:
		return strings.Compare(values.BigInt(a).String(), values.BigInt(b).String())
	case engine.BigRat:
		x, y := values.BigRat(a), values.BigRat(b)
		return cmp.Or(strings.Compare(x.Num().String(), y.Num().String()), strings.Compare(x.Denom().String(), y.Denom().String()))
	}
	return cmp.Compare(a, b)
}
