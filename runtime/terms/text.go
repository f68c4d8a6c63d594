package terms

import (
	"math"
	"slices"
	"strconv"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
)

const (
	// maxExpanded is the number of nodes up to which a term prints in full.
	maxExpanded = 100_000

	// MissingText stands for a nil term.
	MissingText = "<nil>"
	cyclicText  = "<cyclic term>"
)

// Text returns the term as egglog text. If that would be very long, each
// subterm that occurs twice is first bound by a let, on a line of its own.
func (f *Flat) Text() string { return f.TextOf(0) }

// TextOf is Text for a subterm.
func (f *Flat) TextOf(root Ref) string {
	order, finite := f.order(root)
	if !finite {
		return cyclicText
	}
	var pieces []Piece
	sizes, uses := make([]uint64, len(f.Nodes)), make([]uint64, len(f.Nodes))
	for _, ref := range order {
		sizes[ref], pieces = 1, f.Nodes[ref].appendPieces(pieces[:0])
		for _, piece := range pieces {
			if piece.Ref != NoRef {
				sizes[ref] = min(sizes[ref]+sizes[piece.Ref], maxExpanded+1)
				uses[piece.Ref]++
			}
		}
	}
	p := printer{Flat: f, names: make([]int, len(f.Nodes))}
	if sizes[root] > maxExpanded {
		bound := 0
		for _, ref := range order {
			if uses[ref] > 1 && len(f.Nodes[ref].Args) > 0 {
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

// Piece is some text and then, unless it is NoRef, a node.
type Piece struct {
	Text string
	Ref  Ref
}

// NoRef is the Ref of a Piece that is text alone.
const NoRef = math.MaxUint32

// appendPieces appends the text of an extra node, or what follows the name of a call.
func (n *Node) appendPieces(pieces []Piece) []Piece {
	if n.Kind == extra {
		return n.extra.AppendPieces(pieces, n.Args)
	}
	for _, arg := range n.Args {
		pieces = append(pieces, Piece{" ", arg})
	}
	return append(pieces, Piece{")", NoRef})
}

type printer struct {
	*Flat
	out   []byte
	names []int // the number of each node's let, or 0
	todo  []Piece
}

func appendName(out []byte, n int) []byte {
	return strconv.AppendInt(append(out, "$t"...), int64(n), 10)
}

func (p *printer) write(root Ref) {
	p.todo = append(p.todo, Piece{Ref: root})
	for len(p.todo) > 0 {
		next := p.todo[len(p.todo)-1]
		p.todo, p.out = p.todo[:len(p.todo)-1], append(p.out, next.Text...)
		switch {
		case next.Ref == NoRef:
		case p.names[next.Ref] != 0:
			p.out = appendName(p.out, p.names[next.Ref])
		default:
			p.open(&p.Nodes[next.Ref])
		}
	}
}

// open writes the start of a node and leaves the rest in todo.
func (p *printer) open(n *Node) {
	if n.Kind == engine.Eq {
		p.out = append(append(p.out, '('), p.Program.Tables[n.Table].Name...)
	} else if n.Kind != extra {
		p.out = appendLiteral(p.out, n)
		return
	}
	first := len(p.todo)
	p.todo = n.appendPieces(p.todo)
	slices.Reverse(p.todo[first:])
}

func appendLiteral(out []byte, n *Node) []byte {
	switch n.Kind {
	case engine.Unit:
		return append(out, "()"...)
	case engine.Bool:
		return strconv.AppendBool(out, n.bits != 0)
	case engine.I64:
		return strconv.AppendInt(out, int64(n.bits), 10)
	case engine.F64:
		return base.AppendFloat(out, math.Float64frombits(n.bits))
	case engine.String:
		return base.AppendString(out, n.text)
	}
	return append(out, MissingText...)
}
