package snapshot

import (
	"encoding/binary"
	"math/big"

	"github.com/joingen/joingen/runtime/engine"
)

// sortKinds lists the kinds of sort by their numbers in a file, whatever the engine's are.
func sortKinds() []engine.Kind {
	return []engine.Kind{
		engine.Unit, engine.Bool, engine.I64, engine.F64, engine.String, engine.BigInt, engine.BigRat,
		engine.Eq, engine.Vec, engine.Set, engine.MultiSet, engine.Map, engine.Pair, engine.Fn,
	}
}

// tableKinds does the same for tables.
func tableKinds() []engine.TableKind {
	return []engine.TableKind{engine.Constructor, engine.Relation, engine.Function}
}

// output is a body being written.
type output struct{ data []byte }

func (o *output) number(n uint64) { o.data = binary.AppendUvarint(o.data, n) }

func (o *output) count(n int) { o.number(uint64(n)) }

func (o *output) fixed(n uint64) { o.data = binary.LittleEndian.AppendUint64(o.data, n) }

func (o *output) flag(on bool) {
	if on {
		o.number(1)
	} else {
		o.number(0)
	}
}

func (o *output) text(s string) {
	o.count(len(s))
	o.data = append(o.data, s...)
}

func (o *output) bigInt(n *big.Int) {
	o.flag(n.Sign() < 0)
	o.text(string(n.Bytes()))
}

func (o *output) sortList(sorts []engine.SortID) {
	o.count(len(sorts))
	for _, sort := range sorts {
		o.count(int(sort))
	}
}

// input is a body being read. After the first error it is empty and reads as zeros.
type input struct {
	data []byte
	err  error
}

func (in *input) fail(err error) {
	if in.err == nil {
		in.err = err
	}
	in.data = nil
}

func (in *input) corrupt(reason string) {
	if in.err == nil {
		in.fail(corrupt(reason))
	}
}

func (in *input) number() uint64 {
	n, size := binary.Uvarint(in.data)
	if size <= 0 {
		in.corrupt("a number is cut short or too long")
		return 0
	}
	in.data = in.data[size:]
	return n
}

// below reads a number that must be less than limit.
func (in *input) below(limit int) int {
	n := in.number()
	if n >= uint64(limit) {
		in.corrupt("a number is out of range")
		return 0
	}
	return int(n)
}

// count reads the length of a list whose items take at least size bytes each.
// That bounds what a file can make the loader allocate.
func (in *input) count(size int) int {
	n := in.number()
	if n > uint64(len(in.data)/size) {
		in.corrupt("a list is longer than the file")
		return 0
	}
	return int(n)
}

func (in *input) flag() bool { return in.below(2) == 1 }

func (in *input) fixed() uint64 {
	if len(in.data) < 8 {
		in.corrupt("a number is cut short")
		return 0
	}
	n := binary.LittleEndian.Uint64(in.data)
	in.data = in.data[8:]
	return n
}

func (in *input) bytes() []byte {
	n := in.count(1)
	bytes := in.data[:n]
	in.data = in.data[n:]
	return bytes
}

func (in *input) bigInt() *big.Int {
	negative, n := in.flag(), new(big.Int)
	if n.SetBytes(in.bytes()); negative {
		n.Neg(n)
	}
	return n
}
