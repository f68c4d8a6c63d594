// Package order sorts the sets, multisets and maps of an extracted term by the
// structure of their elements, as egglog prints them.
package order

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// stepsPerPoll is how many pairs of nodes are compared between two looks at the context.
const stepsPerPoll = 1 << 12

// Sort sorts each container of a term in place, and gives each multiset its counts. It fails if the term's context ends meanwhile.
func Sort(term *extract.Term) error {
	t := sorter{Term: term}
	for i := 0; i < len(t.Nodes) && t.err == nil; i++ { // arguments come first, so they are sorted when compared
		if node := &t.Nodes[i]; node.Table == extract.NoTable && len(node.Args) > 0 {
			t.count(node)
			t.sortElements(node)
		}
	}
	return t.err
}

type sorter struct {
	*extract.Term
	steps int
	err   error
}

// stopped counts a step. Once it reports true all nodes compare equal, which ends a sort soon.
func (t *sorter) stopped() bool {
	if t.steps++; t.steps%stepsPerPoll == 0 {
		t.err = t.Context.Err()
	}
	return t.err != nil
}

// count gives a multiset its Counts, unless an earlier Sort has.
func (t *sorter) count(node *extract.Node) {
	if t.kind(node) != engine.MultiSet || node.Counts != nil {
		return
	}
	elements := contents.Of(t.DB, node.Sort, node.Value)
	for i := range node.Args {
		node.Counts = append(node.Counts, elements.Count(i))
	}
}

// sortElements puts a set, multiset or map in the structural order of its terms.
func (t *sorter) sortElements(node *extract.Node) {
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

func (t *sorter) kind(node *extract.Node) engine.Kind { return t.DB.Program.Sorts[node.Sort].Kind }

func (t *sorter) target(node *extract.Node) string {
	return contents.Of(t.DB, node.Sort, node.Value).Target().Name
}

// compare orders two nodes of one sort: by head, arity and then arguments.
// Equal values have equal terms, so it follows one path and never backs up.
func (t *sorter) compare(i, j uint32) int {
	for {
		if t.stopped() {
			return 0
		}
		a, b := &t.Nodes[i], &t.Nodes[j]
		if a.Sort != b.Sort { // captures of two overloads
			return cmp.Compare(a.Sort, b.Sort)
		}
		kind := t.kind(a)
		if kind < engine.Eq {
			return t.compareLiterals(kind, a.Value, b.Value)
		}
		if a.Table != b.Table {
			return strings.Compare(t.DB.Program.Tables[a.Table].Name, t.DB.Program.Tables[b.Table].Name)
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

func arity(node *extract.Node) uint64 {
	if node.Counts == nil {
		return uint64(len(node.Args))
	}
	var total uint64
	for _, count := range node.Counts {
		total += min(count, math.MaxUint64-total)
	}
	return total
}

// compareLiterals orders big numbers by their digits, since they print as calls on strings.
func (t *sorter) compareLiterals(kind engine.Kind, a, b uint32) int {
	values := t.DB.Values
	switch kind {
	case engine.I64:
		return cmp.Compare(values.Int(a), values.Int(b))
	case engine.F64:
		return cmp.Compare(-values.Float(b), -values.Float(a)) // negated to put NaN last
	case engine.String:
		return strings.Compare(values.String(a), values.String(b))
	case engine.BigInt:
		return strings.Compare(bignum.In(values).BigInt(a).String(), bignum.In(values).BigInt(b).String())
	case engine.BigRat:
		x, y := bignum.In(values).BigRat(a), bignum.In(values).BigRat(b)
		return cmp.Or(strings.Compare(x.Num().String(), y.Num().String()), strings.Compare(x.Denom().String(), y.Denom().String()))
	}
	return cmp.Compare(a, b)
}
