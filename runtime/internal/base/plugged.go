package base

// GoSort is what the engine asks of a sort that is a Go type. Package gosort implements it.
type GoSort interface {
	NewValues() GoValues
	Text(values *Values, word uint32) string
}

// GoValues is one graph's values of such a sort.
type GoValues interface {
	MarkStored()
	Reset()
	Clone() GoValues
	Bytes() int64
}

// Big holds a graph's BigInt and BigRat values. It is an interface so that a program without them need not vendor package bignum.
type Big interface {
	Clone() Big
	Bytes() int64
}
