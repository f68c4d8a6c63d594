package rich

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/snapshot"
)

// elementsFirst moves the containers of ids to the end, since a class may be led by a younger id than a container that holds it.
func elementsFirst(p *engine.Program, values []contents.Value) []contents.Value {
	isLate := func(v contents.Value) bool {
		sort := &p.Sorts[v.Sort]
		return sort.HoldsIDs && sort.Kind != engine.Eq
	}
	first := slices.IndexFunc(values, isLate)
	if first < 0 {
		return values
	}
	late := slices.DeleteFunc(slices.Clone(values[first:]), func(v contents.Value) bool { return !isLate(v) })
	return append(slices.DeleteFunc(values, isLate), late...)
}

func write(s *snapshot.Saver, db *engine.DB, v contents.Value) {
	switch db.Program.Sorts[v.Sort].Kind {
	case engine.Go:
		writeGo(s, db, &db.Program.Sorts[v.Sort], v.Word)
	case engine.BigInt:
		writeBigInt(s, bignum.In(db.Values).BigInt(v.Word))
	case engine.BigRat:
		q := bignum.In(db.Values).BigRat(v.Word)
		writeBigInt(s, q.Num())
		writeBigInt(s, q.Denom())
	default:
		writeContainer(s, db, v)
	}
}

func writeBigInt(s *snapshot.Saver, n *big.Int) {
	s.Flag(n.Sign() < 0)
	s.Text(string(n.Bytes()))
}

func writeContainer(s *snapshot.Saver, db *engine.DB, v contents.Value) {
	elements, kind := contents.Of(db, v.Sort, v.Word), db.Program.Sorts[v.Sort].Kind
	if kind == engine.Fn {
		s.Text(elements.Target().Name)
		s.SortList(elements.Target().Captured)
	}
	s.Count(elements.Len())
	for i := range elements.Len() {
		s.WriteCell(elements.At(i))
		if kind == engine.MultiSet {
			s.Number(elements.Count(i))
		}
	}
}

func read(l *snapshot.Loader, db *engine.DB, sort engine.SortID) uint32 {
	switch db.Program.Sorts[sort].Kind {
	case engine.Go:
		return readGo(l, db, &db.Program.Sorts[sort])
	case engine.BigInt:
		return bignum.Of(db.Values).BigIntWord(readBigInt(l))
	case engine.BigRat:
		numerator, denominator := readBigInt(l), readBigInt(l)
		if denominator.Sign() <= 0 {
			l.Corrupt("a denominator is not positive")
			return 0
		}
		if isRational := sort != engine.SortID(engine.BigRat); isRational && (!numerator.IsInt64() || !denominator.IsInt64()) {
			l.Corrupt("a part of a Rational does not fit an i64")
			return 0
		}
		return bignum.Of(db.Values).BigRatWord(new(big.Rat).SetFrac(numerator, denominator))
	}
	return readContainer(l, db, sort)
}

func readBigInt(l *snapshot.Loader) *big.Int {
	negative, n := l.Flag(), new(big.Int)
	if n.SetBytes(l.Bytes()); negative {
		n.Neg(n)
	}
	return n
}

func readContainer(l *snapshot.Loader, db *engine.DB, sort engine.SortID) uint32 {
	def := &db.Program.Sorts[sort]
	sorts, words := def.Args, make([]uint32, 0, 8)
	if def.Kind == engine.Fn {
		target := readTarget(l, db, sort)
		if l.Failed() {
			return 0
		}
		sorts, words = db.Program.Targets[target].Captured, append(words, uint32(target))
	}
	count := l.Count(1)
	if (def.Kind == engine.Fn || def.Kind == engine.Pair) && count != len(sorts) || def.Kind == engine.Map && count%2 != 0 {
		l.Corrupt("a container has the wrong number of elements")
	}
	for i := 0; i < count && !l.Failed(); i++ {
		words = append(words, l.Cell(sorts[i%len(sorts)]))
		if def.Kind == engine.MultiSet {
			repeats := l.Number()
			if repeats == 0 || repeats > math.MaxInt64 {
				l.Corrupt("a multiset's count is out of range")
			}
			words = append(words, uint32(repeats), uint32(repeats>>32))
		}
	}
	if l.Failed() {
		return 0
	}
	// The program's literals come first in value order, and they may have changed.
	return db.Containers.Intern(int32(sort), db.Containers.Normalize(int32(sort), words))
}

func readTarget(l *snapshot.Loader, db *engine.DB, sort engine.SortID) int {
	name, captured := l.Bytes(), l.Resolve(l.SortList())
	for i, target := range slices.Backward(db.Program.Targets) {
		if target.Sort == sort && target.Name == string(name) && slices.Equal(target.Captured, captured) {
			return i
		}
	}
	l.Fail(fmt.Errorf("the saved graph has a function value of sort %s that calls %.200q, which the program never makes", db.Program.Sorts[sort].Name, name))
	return 0
}
