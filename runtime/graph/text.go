package graph

import (
	"math"
	"slices"
	"strconv"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

const (
	// maxExpanded is the number of nodes up to which a term prints in full.
	maxExpanded = 100_000
	// maxRepeats is the number of times that a multiset's element is written out.
	maxRepeats = 16

	missingText = "<nil>"
	cyclicText  = "<cyclic term>"
)

// Text returns the term as egglog text. If that would be very long, each
// subterm that occurs twice is first bound by a let, on a line of its own.
func (f *Flat) Text() string { return f.text(0) }

func (f *Flat) text(root Ref) string {
	order, finite := f.order(root)
	if !finite {
		return cyclicText
	}
	sizes, uses := make([]uint64, len(f.nodes)), make([]uint64, len(f.nodes))
	for _, ref := range order {
		n := &f.nodes[ref]
		sizes[ref] = 1
		compact := n.compact()
		for i, arg := range n.args {
			for range n.repeats(i, compact) {
				sizes[ref] = saturatingAdd(sizes[ref], sizes[arg])
				uses[arg]++
			}
		}
	}
	p := printer{Flat: f, names: make([]int, len(f.nodes))}
	if sizes[root] > maxExpanded {
		bound := 0
		for _, ref := range order {
			if uses[ref] > 1 && len(f.nodes[ref].args) > 0 {
				bound++
				p.out = append(appendName(append(p.out, "(let "...), bound), ' ')
				p.write(ref)
				p.out, p.names[ref] = append(p.out, ")\n"...), bound
			}
		}
	}
	p.write(root)
	return string(p.out)
}

// compact reports whether n is a multiset that prints as a sum of counted elements.
func (n *node) compact() bool {
	return len(n.counts) > 0 && slices.Max(n.counts) > maxRepeats
}

// repeats returns how often an argument is written.
func (n *node) repeats(i int, compact bool) int64 {
	if n.counts == nil || compact {
		return 1
	}
	return n.counts[i]
}

type printer struct {
	*Flat
	out   []byte
	names []int // the number of each node's let, or 0
	todo  []piece
}

// piece is some text and then, unless it is noRef, a node.
type piece struct {
	text string
	ref  Ref
}

const noRef = math.MaxUint32

func appendName(out []byte, n int) []byte {
	return strconv.AppendInt(append(out, "$t"...), int64(n), 10)
}

func (p *printer) write(root Ref) {
	p.todo = append(p.todo, piece{ref: root})
	for len(p.todo) > 0 {
		next := p.todo[len(p.todo)-1]
		p.todo, p.out = p.todo[:len(p.todo)-1], append(p.out, next.text...)
		switch {
		case next.ref == noRef:
		case p.names[next.ref] != 0:
			p.out = appendName(p.out, p.names[next.ref])
		default:
			p.open(&p.nodes[next.ref])
		}
	}
}

// open writes the start of a node and leaves the rest in todo.
func (p *printer) open(n *node) {
	switch {
	case n.kind < engine.Eq || n.kind == missing:
		p.out = appendLiteral(p.out, n)
	case n.compact():
		for i := len(n.args) - 1; i >= 0; i-- {
			end, start := ")", "(multiset-single "
			if i > 0 {
				p.out = append(p.out, "(multiset-sum "...)
				end, start = "))", " "+start
			}
			p.todo = append(p.todo, piece{" " + strconv.FormatInt(n.counts[i], 10) + end, noRef}, piece{start, n.args[i]})
		}
	default:
		p.out = p.appendHead(append(p.out, '('), n)
		p.todo = append(p.todo, piece{")", noRef})
		for i := len(n.args) - 1; i >= 0; i-- {
			for range n.repeats(i, false) {
				p.todo = append(p.todo, piece{" ", n.args[i]})
			}
		}
	}
}

func (f *Flat) appendHead(out []byte, n *node) []byte {
	switch n.kind {
	case engine.Vec:
		if len(n.args) == 0 {
			return append(out, "vec-empty"...)
		}
		return append(out, "vec-of"...)
	case engine.Set:
		return append(out, "set-of"...)
	case engine.MultiSet:
		return append(out, "multiset-of"...)
	case engine.Map:
		return append(out, "map-of"...)
	case engine.Pair:
		return append(out, "pair"...)
	case engine.Fn:
		return extract.AppendString(append(out, "unstable-fn "...), f.program.Targets[n.bits].Name)
	}
	return append(out, f.program.Tables[n.id].Name...)
}

func appendLiteral(out []byte, n *node) []byte {
	switch n.kind {
	case engine.Unit:
		return append(out, "()"...)
	case engine.Bool:
		return strconv.AppendBool(out, n.bits != 0)
	case engine.I64:
		return strconv.AppendInt(out, int64(n.bits), 10)
	case engine.F64:
		return extract.AppendFloat(out, math.Float64frombits(n.bits))
	case engine.String:
		return extract.AppendString(out, n.text)
	case engine.BigInt:
		return extract.AppendBigInt(out, n.number.Num())
	case engine.BigRat:
		return extract.AppendBigRat(out, n.number)
	}
	return append(out, missingText...)
}
