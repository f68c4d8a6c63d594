package snapshot

import (
	"encoding/binary"

	"github.com/joingen/joingen/runtime/engine"
)

// sortKinds lists the kinds of sort by their numbers in a file, whatever the engine's are.
func sortKinds() []engine.Kind {
	return []engine.Kind{
		engine.Unit, engine.Bool, engine.I64, engine.F64, engine.String, engine.BigInt, engine.BigRat,
		engine.Eq, engine.Vec, engine.Set, engine.MultiSet, engine.Map, engine.Pair, engine.Fn, engine.Go,
	}
}

// tableKinds does the same for tables.
func tableKinds() []engine.TableKind {
	return []engine.TableKind{engine.Constructor, engine.Relation, engine.Function}
}

// output is a body being written.
type output struct{ data []byte }

func (o *output) Number(n uint64) { o.data = binary.AppendUvarint(o.data, n) }

func (o *output) Count(n int) { o.Number(uint64(n)) }

func (o *output) fixed(n uint64) { o.data = binary.LittleEndian.AppendUint64(o.data, n) }

func (o *output) Flag(on bool) { o.Number(uint64(engine.BoolWord(on))) }

func (o *output) Text(s string) {
	o.Count(len(s))
	o.data = append(o.data, s...)
}

func (o *output) SortList(sorts []engine.SortID) {
	o.Count(len(sorts))
	for _, sort := range sorts {
		o.Count(int(sort))
	}
}

// input is a body being read. After the first error it is empty and reads as zeros.
type input struct {
	data []byte
	err  error
}

func (in *input) Fail(err error) {
	if in.err == nil {
		in.err = err
	}
	in.data = nil
}

// Failed reports whether there has been an error.
func (in *input) Failed() bool { return in.err != nil }

func (in *input) Corrupt(reason string) {
	if in.err == nil {
		in.Fail(corrupt(reason))
	}
}

func (in *input) Number() uint64 {
	n, size := binary.Uvarint(in.data)
	if size <= 0 {
		in.Corrupt("a number is cut short or too long")
		return 0
	}
	in.data = in.data[size:]
	return n
}

// Below reads a number that must be less than limit.
func (in *input) Below(limit int) int {
	n := in.Number()
	if n >= uint64(limit) {
		in.Corrupt("a number is out of range")
		return 0
	}
	return int(n)
}

// Count reads the length of a list whose items take at least size bytes each.
// That bounds what a file can make the loader allocate.
func (in *input) Count(size int) int {
	n := in.Number()
	if n > uint64(len(in.data)/size) {
		in.Corrupt("a list is longer than the file")
		return 0
	}
	return int(n)
}

func (in *input) Flag() bool { return in.Below(2) == 1 }

func (in *input) fixed() uint64 {
	if len(in.data) < 8 {
		in.Corrupt("a number is cut short")
		return 0
	}
	n := binary.LittleEndian.Uint64(in.data)
	in.data = in.data[8:]
	return n
}

func (in *input) Bytes() []byte {
	n := in.Count(1)
	bytes := in.data[:n]
	in.data = in.data[n:]
	return bytes
}
