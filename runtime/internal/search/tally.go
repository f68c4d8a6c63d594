package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/joingen/joingen/runtime/clause"
)

// tally counts the matches of some items. Its map may be shared.
type tally struct {
	count   int64
	byValue map[uint32]int64 // if the items bind the value that is aggregated
}

// counter tallies the matches of an aggregate. Like the rule itself it multiplies where it can, since there may be too many to list.
type counter struct {
	query
	value   int              // a variable, or -1
	tallies map[string]tally // by state
}

func (s *Searcher) tally(sub *clause.Sub, args []uint32) tally {
	start, fits := startOf(sub, args)
	if !fits || sub.Never {
		return tally{}
	}
	c := counter{query: query{Searcher: s.strict(), clause: &sub.Clause, Match: start}, value: sub.Value, tallies: map[string]tally{}}
	var all tally
	all.add(c.of(sub.Order(sub.Params)), c.boundValue())
	return all
}

func (c *counter) boundValue() uint32 {
	if c.value < 0 {
		return Free
	}
	return c.Values[c.value]
}

func (c *counter) of(items []int) tally {
	if len(items) == 0 {
		return tally{count: 1}
	}
	state := c.state(items)
	t, known := c.tallies[state]
	if known {
		return t
	}
	if part, rest := c.split(items); len(rest) == 0 {
		t = c.ofConnected(items)
	} else if t = c.of(part); t.count > 0 {
		t = t.times(c.of(rest))
	}
	c.tallies[state] = t
	return t
}

func (c *counter) ofConnected(items []int) (t tally) {
	wasFree := c.boundValue() == Free
	stepped := c.step(items, func(rest []int) {
		if wasFree {
			t.add(c.of(rest), c.boundValue())
		} else {
			t.add(c.of(rest), Free)
		}
	})
	if !stepped {
		return tally{count: 1}
	}
	return t
}

// split returns the items that free variables connect to the first, and the others.
func (c *counter) split(items []int) (part, rest []int) {
	reached, joined := make([]bool, len(c.Values)), make([]bool, len(items))
	for grew := true; grew; {
		grew = false
		for i, item := range items {
			vars, output := c.clause.Operands(c.DB.Program, item)
			if output >= 0 {
				vars = append(slices.Clip(vars), output)
			}
			if !joined[i] && (i == 0 || slices.ContainsFunc(vars, func(v int) bool { return reached[v] })) {
				joined[i], grew = true, true
				for _, v := range vars {
					reached[v] = c.Values[v] == Free
				}
			}
		}
	}
	for i, item := range items {
		if joined[i] {
			part = append(part, item)
		} else {
			rest = append(rest, item)
		}
	}
	return part, rest
}

// add takes in other matches. They all have a value, unless it is Free.
func (t *tally) add(other tally, value uint32) {
	if other.count == 0 {
		return
	}
	if t.count = cappedSum(t.count, other.count); t.byValue == nil && (value != Free || other.byValue != nil) {
		t.byValue = map[uint32]int64{}
	}
	if value != Free {
		t.byValue[value] = cappedSum(t.byValue[value], other.count)
	}
	for value, count := range other.byValue {
		t.byValue[value] = cappedSum(t.byValue[value], count)
	}
}

// times pairs each match with each of another tally. At most one of the two has values.
func (t tally) times(other tally) tally {
	if other.byValue != nil {
		t, other = other, t
	}
	product := tally{count: cappedProduct(t.count, other.count)}
	if t.byValue != nil && product.count > 0 {
		product.byValue = make(map[uint32]int64, len(t.byValue))
		for value, count := range t.byValue {
			product.byValue[value] = cappedProduct(count, other.count)
		}
	}
	return product
}

// cappedSum stops at the largest i64, since a minimum or a set may have more matches than that.
func cappedSum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

func cappedProduct(a, b int64) int64 {
	if high, low := bits.Mul64(uint64(a), uint64(b)); high == 0 {
		return int64(min(low, math.MaxInt64))
	}
	return math.MaxInt64
}
