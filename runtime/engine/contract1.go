package engine

// This file declares what only packages of contract 1 name. Their loop nests must
// compile, but never run: their bodies go through package join like any other.

// Contract1 supplies what such a package lacks. Package graph, which they all import, sets it.
var Contract1 struct {
	Kernels     func(*Layout) *Kernels
	Plan        func(*Program, *Query) *Query
	Interpreter func() Interpreter
}

// Nest is a join that contract 1 compiled.
type Nest struct {
	Order []uint8
	Match func(w *Worker, start, out []uint32) []uint32
}

// What its loops and probes name. Nothing makes a value of these types.
type (
	// Access is an atom of a Nest.
	Access struct {
		Table  *Table
		Lo, Hi uint32
		contract1Access
	}
	// Node is a level of a trie.
	Node interface {
		Key(i int) uint32
		Rows(i int) []uint32
		Find(value uint32) []uint32
	}
	// Residual is room for a small Node.
	Residual [Small]uint32
	// Filter is what a row must agree with.
	Filter struct{ Bound, Repeats []struct{ Column, Reg Reg } }

	contract1Composite interface{ Promoted() bool }
	contract1Access    interface {
		Has(row uint32) bool
		Hides(row uint32) bool
		HidesAll(rows []uint32) bool
		Present(n Node, i int) []uint32
		FewLookups() int
		Group(column int, value uint32) []uint32
		Clip(rows []uint32) []uint32
		Composite(columns uint64) contract1Composite
		Hashed(c contract1Composite, hash uint32) []uint32
		Want(c contract1Composite)
		Trie(rows []uint32, column int) (Node, []uint64)
		Pack(pairs []uint64) Node
	}
	contract1Worker struct {
		Regs  []uint32
		Atom  func(i int) *Access
		Flush func(out []uint32) []uint32
	}
)

// Small is the size of a Residual.
const Small = 8

// Meet and Meet3 are the intersections that a Nest names.
var (
	Meet  func(a, b Node, i, j int) (int, int)
	Meet3 func(a, b, c Node, i, j, k int) (int, int, int)
)

// Pack is named by a Nest.
func (*Residual) Pack([]uint64) Node { panic("engine: a loop nest of contract 1 was run") }
