package syntax

import "strconv"

// These make the nodes that a macro expands to. Each stands at the position of n.

// List returns a list.
func (n *Node) List(items ...*Node) *Node { return n.moved(Node{Kind: List, Items: items}) }

// Symbol returns a symbol.
func (n *Node) Symbol(name string) *Node { return n.moved(Node{Kind: Symbol, Text: name}) }

// Number returns an integer.
func (n *Node) Number(value int) *Node { return n.moved(Node{Kind: Int, Text: strconv.Itoa(value)}) }

func (n *Node) moved(made Node) *Node {
	made.file, made.offset, made.line, made.col = n.file, n.offset, n.line, n.col
	return &made
}
