package search

import (
	"math/big"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
)

// Matches yields each distinct match of an absent or an aggregate.
func (s *Searcher) Matches(sub *clause.Sub, args []uint32, yield func(Match) bool) {
	start := NewMatch(&sub.Clause)
	for i, v := range sub.Params {
		if start.Values[v] != Free && start.Values[v] != args[i] {
			return
		}
		start.Values[v] = args[i]
	}
	strict, seen := *s, map[string]bool{}
	strict.Lenient = false
	strict.Each(&sub.Clause, sub.Order(sub.Params), start, func(m Match) bool {
		// Rows that were written apart may have become one.
		key := Key(m.Values)
		repeat := seen[key]
		seen[key] = true
		return repeat || yield(m)
	})
}

// Key returns words as the key of a map.
func Key(words []uint32) string {
	key := make([]byte, 0, 4*len(words))
	for _, word := range words {
		key = append(key, byte(word), byte(word>>8), byte(word>>16), byte(word>>24))
	}
	return string(key)
}

// Answers holds the aggregates that have been worked out in one world.
type Answers map[question]answer

type question struct {
	sub  *clause.Sub
	args string
}

type answer struct {
	results []uint32
	known   bool
}

// mostMatches is how many are listed for one aggregate without a Budget. A rule may have multiplied its way to far more.
const mostMatches = 1 << 16

func (s *Searcher) remembered(call *clause.Call, sort engine.SortID, args []uint32) (results []uint32, known bool) {
	q := question{call.Sub, Key(args)}
	a, asked := s.Answers[q]
	if !asked {
		a = s.aggregate(call, sort, args)
		s.Answers[q] = a
	}
	return a.results, a.known
}

func (s *Searcher) aggregate(call *clause.Call, sort engine.SortID, args []uint32) answer {
	sub, count, known := call.Sub, int64(0), true
	var words []uint32
	s.Matches(sub, args, func(m Match) bool {
		if count++; sub.Value >= 0 && m.Values[sub.Value] != Free {
			words = append(words, m.Values[sub.Value])
		}
		known = count <= mostMatches || s.Budget != nil
		return known && sub.Name != "absent"
	})
	if result, ok := s.combine(call, sort, words, count); ok && known {
		return answer{[]uint32{result}, true}
	}
	return answer{nil, known}
}

// combine returns the value of an aggregate over so many matches.
func (s *Searcher) combine(call *clause.Call, sort engine.SortID, words []uint32, count int64) (uint32, bool) {
	switch containers := s.DB.Containers; call.Sub.Name {
	case "absent":
		return 0, count == 0
	case "count-over":
		return s.DB.Values.IntWord(count), true
	case "set-over":
		return containers.Intern(int32(sort), containers.Normalize(int32(sort), words)), true
	case "sum-over":
		return s.sum(s.DB.Program.Sorts[sort].Kind, words)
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

// sum adds exactly, so that the order does not matter.
func (s *Searcher) sum(kind engine.Kind, words []uint32) (uint32, bool) {
	values, bigs := s.DB.Values, bignum.Of(s.DB.Values)
	total, term, infinite := new(big.Rat), new(big.Rat), 0.0
	for _, word := range words {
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
		total.Add(total, term)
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
