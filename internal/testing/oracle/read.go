package oracle

import (
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// A tree is a printed term.
type tree struct {
	word     string // of an atom or a string; the head of a call
	quoted   bool
	isCall   bool
	children []tree
}

func (t tree) String() string {
	switch {
	case t.quoted:
		return quote(t.word)
	case !t.isCall:
		return t.word
	}
	words := make([]string, len(t.children))
	for i, child := range t.children {
		words[i] = child.String()
	}
	return list(t.word, words)
}

// A reader consumes what another implementation printed.
type reader struct{ rest string }

func (r *reader) accept(text string) (ok bool) {
	r.rest, ok = strings.CutPrefix(r.rest, text)
	return ok
}

func (r *reader) expect(text string) error {
	if !r.accept(text) {
		return fmt.Errorf("got %q, want %q", r.rest[:min(len(r.rest), len(text)+20)], text)
	}
	return nil
}

func (r *reader) line() string {
	line, rest, _ := strings.Cut(r.rest, "\n")
	r.rest = rest
	return line
}

func (r *reader) word() string {
	end := strings.IndexAny(r.rest, " ()\n")
	if end < 0 {
		end = len(r.rest)
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

func (r *reader) tree() (tree, error) {
	if r.accept(`"`) {
		var text []byte
		for !r.accept(`"`) {
			r.accept(`\`)
			if r.rest == "" {
				return tree{}, errors.New("the output ends inside a string")
			}
			text, r.rest = append(text, r.rest[0]), r.rest[1:]
		}
		return tree{word: string(text), quoted: true}, nil
	}
	if !r.accept("(") {
		return tree{word: r.word()}, nil
	}
	t := tree{word: r.word(), isCall: true}
	for r.accept(" ") {
		child, err := r.tree()
		if err != nil {
			return t, err
		}
		t.children = append(t.children, child)
	}
	return t, r.expect(")")
}

// resolveBest finds the value of t, which must be one of its cheapest terms.
func (v *view) resolveBest(t tree, sort *ir.Sort) (value, error) {
	switch {
	case sort.Kind == ir.Eq:
		r, err := v.resolveNode(t, sort)
		if err != nil {
			return nil, err
		}
		if cost, _ := v.sum(r.table.Cost, r.args()); cost != v.costs[r.out()] {
			return nil, fmt.Errorf("%s costs more than %s", t, v.name(r.out()))
		}
		return r.out(), nil
	case sort.Kind == ir.Fn:
		return v.resolveFunction(t, sort)
	case sort.IsContainer():
		sorts := make([]*ir.Sort, len(t.children))
		for i := range sorts {
			sorts[i] = sort.Args[i%len(sort.Args)]
		}
		items, err := v.resolveAll(t.children, sorts)
		if err != nil {
			return nil, err
		}
		if t.word == containerHead(sort.Kind, len(items)) && len(items)%len(sort.Args) == 0 {
			if x := v.values.container(sort, items); len(x.items) == len(items) {
				return x, nil
			}
		}
	default:
		if x := v.resolveBase(t, sort); x != nil {
			return x, nil
		}
	}
	return nil, fmt.Errorf("%s is not a %s", t, sort.Name)
}

func (v *view) resolveAll(trees []tree, sorts []*ir.Sort) ([]value, error) {
	if len(trees) != len(sorts) {
		return nil, fmt.Errorf("got the arguments %s, want %d", trees, len(sorts))
	}
	items := make([]value, len(trees))
	for i, t := range trees {
		var err error
		if items[i], err = v.resolveBest(t, sorts[i]); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// resolveNode finds the row at the root of t, whose arguments must be cheapest terms.
func (v *view) resolveNode(t tree, sort *ir.Sort) (*row, error) {
	for _, table := range v.tables {
		if t.isCall && table.Name == t.word && table.Output == sort {
			args, err := v.resolveAll(t.children, table.Inputs)
			if err != nil {
				return nil, err
			}
			if r := v.lookup(table, args); r != nil && extractable(r) {
				return r, nil
			}
		}
	}
	return nil, fmt.Errorf("%s is not an extractable term of the graph", t)
}

func (v *view) resolveFunction(t tree, sort *ir.Sort) (value, error) {
	for _, p := range v.program.Primitives {
		if p.Name == "unstable-fn" && t.word == p.Name && p.Output == sort && len(t.children) > 0 && t.children[0].word == targetName(p) {
			if captured, err := v.resolveAll(t.children[1:], p.Inputs); err == nil {
				return v.values.function(p, captured), nil
			}
		}
	}
	return nil, fmt.Errorf("%s is not a function value of the graph", t)
}

// resolveBase returns nil if t is not a value of the sort.
func (v *view) resolveBase(t tree, sort *ir.Sort) value {
	var x value
	switch {
	case sort.Kind == ir.Bool:
		x = v.values.boolean(t.word == "true")
	case sort.Kind == ir.BigInt && len(t.children) == 1:
		if z, ok := new(big.Int).SetString(t.children[0].word, 10); ok {
			x = v.values.bigInt(z)
		}
	case sort.Kind == ir.BigRat && len(t.children) == 2:
		whole := v.program.Sorts[ir.BigInt]
		if a, b := v.resolveBase(t.children[0], whole), v.resolveBase(t.children[1], whole); a != nil && b != nil {
			x = v.values.bigIntPrimitive("bigrat", a.z, b)
		}
	default:
		var err error
		if x, err = v.values.parse(t.word, sort); err != nil {
			return nil
		}
	}
	if x == nil || sort.Kind != ir.F64 && baseText(x) != t.String() {
		return nil
	}
	return x
}
