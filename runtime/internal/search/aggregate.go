package search

import (
	"maps"
	"math/big"
	"slices"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
)

// Matches yields each match of an absent or an aggregate. Unless value is Free, they are those that have it.
func (s *Searcher) Matches(sub *clause.Sub, args []uint32, value uint32, yield func(Match) bool) {
	if start, fits := startOf(sub, args); fits && (value == Free || start.bind(sub.Value, value)) {
		s.strict().Each(&sub.Clause, sub.Order(sub.Params), start, yield)
	}
}

func startOf(sub *clause.Sub, args []uint32) (start Match, fits bool) {
	start = NewMatch(&sub.Clause)
	for i, v := range sub.Params {
		if !start.bind(v, args[i]) {
			return start, false
		}
	}
	return start, true
}

func (s *Searcher) strict() *Searcher {
	strict := *s
	strict.Lenient = false
	return &strict
}

// Key returns words as the key of a map.
func Key(words []uint32) string {
	key := make([]byte, 0, 4*len(words))
	for _, word := range words {
		key = append(key, byte(word), byte(word>>8), byte(word>>16), byte(word>>24))
	}
	return string(key)
}

// Answers holds the aggregates that have been worked out in one world. One that fails has no result.
type Answers map[question][]uint32

type question struct {
	sub  *clause.Sub
	args string
}

func (s *Searcher) remembered(call *clause.Call, sort engine.SortID, args []uint32) []uint32 {
	q := question{call.Sub, Key(args)}
	results, asked := s.Answers[q]
	if !asked {
		if result, ok := s.aggregate(call, sort, args); ok {
			results = []uint32{result}
		}
		s.Answers[q] = results
	}
	return results
}

func (s *Searcher) aggregate(call *clause.Call, sort engine.SortID, args []uint32) (result uint32, ok bool) {
	if call.Sub.Name == "absent" {
		ok = true
		s.Matches(call.Sub, args, Free, func(Match) bool {
			ok = false
			return false
		})
		return 0, ok
	}
	t := s.tally(call.Sub, args)
	switch call.Sub.Name {
	case "count-over":
		return s.DB.Values.IntWord(t.count), true
	case "sum-over":
		return s.sum(s.DB.Program.Sorts[sort].Kind, t.byValue)
	}
	words := slices.Sorted(maps.Keys(t.byValue))
	if containers := s.DB.Containers; call.Sub.Name == "set-over" {
		return containers.Intern(int32(sort), containers.Normalize(int32(sort), words)), true
	}
	if len(words) == 0 {
		return 0, false
	}
	best := words[0]
	for _, word := range words[1:] {
		best, _ = s.apply(call.Primitive, best, word)
	}
	return best, true
}

// sum adds each value so many times. It is exact, so that the order does not matter.
func (s *Searcher) sum(kind engine.Kind, counts map[uint32]int64) (uint32, bool) {
	values, bigs := s.DB.Values, bignum.Of(s.DB.Values)
	total, term, times, infinite := new(big.Rat), new(big.Rat), new(big.Rat), 0.0
	for word, count := range counts {
		switch {
		case kind == engine.I64:
			term.SetInt64(values.Int(word))
		case kind == engine.BigInt:
			term.SetInt(bigs.BigInt(word))
		case kind == engine.BigRat:
			term.Set(bigs.BigRat(word))
		case term.SetFloat64(values.Float(word)) == nil:
			infinite += values.Float(word)
		}
		total.Add(total, term.Mul(term, times.SetInt64(count)))
	}
	switch {
	case kind == engine.I64:
		return values.IntWord(total.Num().Int64()), total.Num().IsInt64()
	case kind == engine.BigInt:
		return bigs.BigIntWord(total.Num()), true
	case kind == engine.BigRat:
		return bigs.BigRatWord(total), true
	case infinite != 0:
		return values.FloatWord(infinite), true
	}
	nearest, _ := total.Float64()
	return values.FloatWord(nearest), true
}
