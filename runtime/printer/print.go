// Package printer writes extracted terms as egglog text, for scripts.
//
// Only generated code may use this package: see the engine package's contract.
package printer

import (
	"errors"
	"io"
	"math/bits"
	"slices"
	"strconv"

	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/order"
)

// MaxPrinted bounds the bytes of one printed term.
const MaxPrinted = 16 << 30

const (
	// maxWindow is how far back a subterm's text can be copied from.
	maxWindow = 1 << 22
	// flushBytes keeps the text that is handed to the writer in the CPU's cache.
	flushBytes = 1 << 18
	// nodesPerPoll is how many nodes are measured between two looks at the context.
	nodesPerPoll = 1 << 12
)

// Printer writes terms as egglog text, fully expanded, in bounded memory. The
// text passes through a ring, from which a subterm that was printed lately is
// copied whole. The zero value is ready to use.
type Printer struct {
	term  *extract.Term
	heads []byte
	texts []text // by node
	path  []printing

	w                io.Writer
	err              error
	ring             []byte // its length is a power of two
	written, flushed uint64
}

type text struct {
	size               uint64
	last               uint64 // where it last ended in the output; 0 if it has not been printed
	firstHead, endHead int
}

// printing is a node whose head and first arguments have been printed.
type printing struct {
	node, arg uint32
	repeats   uint64 // of the argument of a multiset
}

// Prepare sorts and measures a term for Write, and refuses one of more than MaxPrinted bytes.
// It also fails if the context of the term's extractor ends meanwhile.
func (p *Printer) Prepare(t *extract.Term) error {
	if err := order.Sort(t); err != nil {
		return err
	}
	p.term, p.heads, p.texts = t, p.heads[:0], slices.Grow(p.texts[:0], len(t.Nodes))
	var size uint64
	for i := range t.Nodes {
		if i%nodesPerPoll == nodesPerPoll-1 && t.Context.Err() != nil {
			return t.Context.Err()
		}
		node, firstHead := &t.Nodes[i], len(p.heads)
		p.heads = appendHead(p.heads, t, node)
		size = uint64(len(p.heads)-firstHead) + uint64(min(len(node.Args), 1))
		for k, arg := range node.Args {
			// Capping each part just over the limit keeps the sum from overflowing.
			over, part := bits.Mul64(p.texts[arg].size+1, occurrences(node, uint32(k)))
			if over != 0 {
				part = MaxPrinted
			}
			size = min(size+min(part, MaxPrinted), MaxPrinted+1)
		}
		p.texts = append(p.texts, text{size: size, firstHead: firstHead, endHead: len(p.heads)})
	}
	if size > MaxPrinted {
		return errors.New("the term is too large to print: its " + strconv.Itoa(len(t.Nodes)) +
			" nodes expand to more than " + strconv.Itoa(MaxPrinted>>30) + " GiB")
	}
	return nil
}

func occurrences(n *extract.Node, arg uint32) uint64 {
	if n.Counts == nil {
		return 1
	}
	return n.Counts[arg]
}

// Alphabet returns text that has each byte of the prepared term, spaces and
// parentheses apart, and no others.
func (p *Printer) Alphabet() []byte { return p.heads }

// Write writes the term that Prepare accepted, once, with no line break after it.
func (p *Printer) Write(w io.Writer) error {
	root := uint32(len(p.texts) - 1)
	if root == 0 {
		_, err := w.Write(p.heads)
		return err
	}
	if size := min(p.texts[root].size, maxWindow); size > uint64(len(p.ring)) {
		p.ring = make([]byte, 1<<bits.Len64(size-1))
	}
	p.w, p.err, p.written, p.flushed, p.path = w, nil, 0, 0, p.path[:0]
	p.begin(root)
	for len(p.path) > 0 && p.err == nil {
		top := &p.path[len(p.path)-1]
		node := &p.term.Nodes[top.node]
		if int(top.arg) == len(node.Args) {
			p.putByte(')')
			p.texts[top.node].last = p.written
			p.path = p.path[:len(p.path)-1]
			continue
		}
		arg := node.Args[top.arg]
		if top.repeats++; top.repeats >= occurrences(node, top.arg) {
			top.arg, top.repeats = top.arg+1, 0
		}
		p.putByte(' ')
		p.begin(arg)
	}
	p.flush()
	return p.err
}

func (p *Printer) begin(node uint32) {
	t := &p.texts[node]
	if start := t.last - t.size; t.last != 0 && p.written-start <= uint64(len(p.ring)) {
		for start < t.last {
			from := p.ring[p.offset(start):]
			start += uint64(p.putSome(from[:min(uint64(len(from)), t.last-start)]))
		}
		t.last = p.written
		return
	}
	for head := p.heads[t.firstHead:t.endHead]; len(head) > 0; {
		head = head[p.putSome(head):]
	}
	if len(p.term.Nodes[node].Args) > 0 {
		p.path = append(p.path, printing{node: node})
	}
}

func (p *Printer) offset(position uint64) int { return int(position & uint64(len(p.ring)-1)) }

// putSome takes bytes up to the next flush, and returns how many. A ring
// shorter than flushBytes holds the whole term, so no flush spans the ring's end.
func (p *Printer) putSome(bytes []byte) int {
	room := flushBytes - int(p.written%flushBytes)
	n := copy(p.ring[p.offset(p.written):], bytes[:min(len(bytes), room)])
	if p.written += uint64(n); n == room {
		p.flush()
	}
	return n
}

func (p *Printer) putByte(b byte) {
	p.ring[p.offset(p.written)] = b
	if p.written++; p.written%flushBytes == 0 {
		p.flush()
	}
}

func (p *Printer) flush() {
	if p.err == nil && p.written > p.flushed {
		_, p.err = p.w.Write(p.ring[p.offset(p.flushed):][:p.written-p.flushed])
	}
	p.flushed = p.written
}
