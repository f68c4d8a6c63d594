package snapshot

import (
	"fmt"
	"math"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// Package rich sets these, for big numbers, Go values and containers. A program that can have such values imports it.
var (
	WriteRich     func(s *Saver, db *engine.DB, v contents.Value)
	ElementsFirst = func(_ *engine.Program, values []contents.Value) []contents.Value { return values }
	ReadRich      = func(l *Loader, db *engine.DB, sort engine.SortID) uint32 {
		l.Fail(fmt.Errorf("the saved graph has values of sort %s, which the program does not use", db.Program.Sorts[sort].Name))
		return 0
	}
)

func (l *Loader) readValues() {
	count := l.Count(1)
	if count >= unionfind.MaxIDs {
		l.Corrupt("it has more values than a graph can hold")
		return
	}
	// A saved zero came before any literal.
	values, unseen := l.db.Values, l.db.Values.ZeroUnseen
	values.ZeroUnseen = true
	defer func() { values.ZeroUnseen = values.ZeroUnseen && unseen }()
	l.values = make([]contents.Value, 0, count)
	for range count {
		index := l.Below(len(l.sorts))
		if l.err != nil {
			return
		}
		sort := &l.sorts[index]
		if sort.id == noSort {
			l.Fail(fmt.Errorf("the saved graph has values of sort %.200q, which the program lacks or declares differently", sort.name))
			return
		}
		l.values = append(l.values, contents.Value{Sort: sort.id, Word: l.readValue(sort.id)})
	}
}

func (l *Loader) readValue(sort engine.SortID) uint32 {
	switch values := l.db.Values; l.program.Sorts[sort].Kind {
	case engine.Unit, engine.Bool:
		l.Corrupt("it lists a value that is written in place")
		return 0
	case engine.I64:
		return values.IntWord(int64(l.fixed()))
	case engine.F64:
		return values.FloatWord(math.Float64frombits(l.fixed()))
	case engine.String:
		return values.BytesWord(l.Bytes())
	case engine.Eq:
		return l.db.FreshID()
	}
	return ReadRich(l, l.db, sort)
}

// Cell reads a reference to a value of the given sort.
func (l *Loader) Cell(sort engine.SortID) uint32 {
	cell := l.Number()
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
	l.Corrupt("a value is missing, or has the wrong sort")
	return 0
}
