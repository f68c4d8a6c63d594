package snapshot

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

func (l *loader) readValues() {
	count := l.count(1)
	if count >= unionfind.MaxIDs {
		l.corrupt("it has more values than a graph can hold")
		return
	}
	// A saved zero came before any literal.
	values, unseen := l.db.Values, l.db.Values.ZeroUnseen
	values.ZeroUnseen = true
	defer func() { values.ZeroUnseen = values.ZeroUnseen && unseen }()
	l.values = make([]contents.Value, 0, count)
	for range count {
		index := l.below(len(l.sorts))
		if l.err != nil {
			return
		}
		sort := &l.sorts[index]
		if sort.id == noSort {
			l.fail(fmt.Errorf("the saved graph has values of sort %.200q, which the program lacks or declares differently", sort.name))
			return
		}
		l.values = append(l.values, contents.Value{Sort: sort.id, Word: l.readValue(sort.id)})
	}
}

func (l *loader) readValue(sort engine.SortID) uint32 {
	switch values := l.db.Values; l.program.Sorts[sort].Kind {
	case engine.Unit, engine.Bool:
		l.corrupt("it lists a value that is written in place")
		return 0
	case engine.I64:
		return values.IntWord(int64(l.fixed()))
	case engine.F64:
		return values.FloatWord(math.Float64frombits(l.fixed()))
	case engine.String:
		return values.BytesWord(l.bytes())
	case engine.BigInt:
		return values.BigIntWord(l.bigInt())
	case engine.BigRat:
		numerator, denominator := l.bigInt(), l.bigInt()
		if denominator.Sign() <= 0 {
			l.corrupt("a denominator is not positive")
			return 0
		}
		return values.BigRatWord(new(big.Rat).SetFrac(numerator, denominator))
	case engine.Eq:
		return l.db.FreshID()
	}
	return l.readContainer(sort)
}

func (l *loader) readContainer(sort engine.SortID) uint32 {
	def := &l.program.Sorts[sort]
	sorts, words := def.Args, l.words[:0]
	if def.Kind == engine.Fn {
		target := l.readTarget(sort)
		if l.err != nil {
			return 0
		}
		sorts, words = l.program.Targets[target].Captured, append(words, uint32(target))
	}
	count := l.count(1)
	if (def.Kind == engine.Fn || def.Kind == engine.Pair) && count != len(sorts) || def.Kind == engine.Map && count%2 != 0 {
		l.corrupt("a container has the wrong number of elements")
	}
	for i := 0; i < count && l.err == nil; i++ {
		words = append(words, l.cell(sorts[i%len(sorts)]))
		if def.Kind == engine.MultiSet {
			repeats := l.number()
			if repeats == 0 || repeats > math.MaxInt64 {
				l.corrupt("a multiset's count is out of range")
			}
			words = append(words, uint32(repeats), uint32(repeats>>32))
		}
	}
	if l.words = words; l.err != nil {
		return 0
	}
	// The program's literals come first in value order, and they may have changed.
	return l.db.Containers.Intern(int32(sort), l.db.Containers.Normalize(int32(sort), words))
}

func (l *loader) readTarget(sort engine.SortID) int {
	name, captured := l.bytes(), l.resolve(l.sortList())
	for i, target := range slices.Backward(l.program.Targets) {
		if target.Sort == sort && target.Name == string(name) && slices.Equal(target.Captured, captured) {
			return i
		}
	}
	l.fail(fmt.Errorf("the saved graph has a function value of sort %s that calls %.200q, which the program never makes", l.program.Sorts[sort].Name, name))
	return 0
}

// cell reads a reference to a value of the given sort.
func (l *loader) cell(sort engine.SortID) uint32 {
	cell := l.number()
	n := cell >> 1
	switch {
	case cell&1 == 1:
		if n < uint64(len(l.values)) && l.values[n].Sort == sort {
			return l.values[n].Word
		}
	case sort == engine.SortID(engine.I64) && n < base.FirstLargeInt,
		sort == engine.SortID(engine.Bool) && n <= 1,
		sort == engine.SortID(engine.Unit) && n == 0:
		return uint32(n)
	}
	l.corrupt("a value is missing, or has the wrong sort")
	return 0
}
