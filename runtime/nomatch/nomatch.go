// Package nomatch says why a rule or a check has no match in a graph as it is now. It needs no reasons to be kept.
//
// Only generated code may use this package: see the engine package's contract.
package nomatch

import (
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/internal/spell"
	"github.com/joingen/joingen/runtime/prim/transient"
	"github.com/joingen/joingen/runtime/why"
)

// budget is how many rows one question may visit: a few seconds' worth.
const budget = 10_000_000

// Facts answers for the clause of a check.
func Facts(db *engine.DB, text string) fmt.Stringer { return ask(db, clause.Parse(text)) }

// question is the search for the longest run of items that has a match.
type question struct {
	search.Searcher
	graph  *graph
	clause *clause.Clause
}

func ask(db *engine.DB, c *clause.Clause) *why.NoMatch {
	if c.Never {
		return &why.NoMatch{Failed: "an equality of two different literals"}
	}
	trial := transient.Begin(db.Worker()) // the question leaves no value behind
	defer trial.End(false)
	g, left := newGraph(db), budget
	q := question{search.Searcher{DB: db, World: g, Answers: search.Answers{}, Budget: &left}, g, c}
	items, example := c.Order(nil), search.NewMatch(c)
	matched := 0
	for ; matched < len(items); matched++ {
		longer, found := q.First(c, items[matched:matched+1], example)
		if !found {
			if longer, found = q.First(c, items[:matched+1], search.NewMatch(c)); !found {
				break
			}
		}
		example = longer
	}

	patterns := g.terms.Patterns(c)
	answer := &why.NoMatch{Matched: patterns.Facts(items[:matched]), GaveUp: left < 0 && matched < len(items)}
	for i, v := range c.Vars {
		if v.Name != "" && example.Values[i] != search.Free {
			answer.Bindings = append(answer.Bindings, why.Binding{Name: v.Name, Value: g.term(v.Sort, example.Values[i])})
		}
	}
	for _, item := range items[:matched] {
		if _, value := c.Operands(db.Program, item); item < len(c.Atoms) && db.Program.Tables[c.Atoms[item].Table].Global {
			answer.Bindings = append(answer.Bindings, why.Binding{Name: patterns.Applied(item), Value: g.term(c.Vars[value].Sort, example.Values[value])})
		}
	}
	if matched < len(items) {
		left = budget
		answer.Detail = q.detail(items[matched], example, patterns)
		answer.Failed = patterns.Facts(items[matched : matched+1])[0]
	}
	return answer
}

// detail says what stands in the way of the example.
func (q *question) detail(item int, example search.Match, patterns *spell.Patterns) string {
	c, p := q.clause, q.DB.Program
	inputs, output := c.Operands(p, item)
	args := example.Of(inputs)
	var results []uint32
	if item < len(c.Atoms) {
		table, all := c.Atoms[item].Table, *c
		if q.DB.Tables[table].Size() == 0 {
			return p.Tables[table].Name + " has no rows"
		}
		all.Subsumed = true
		if _, found := q.First(&all, []int{item}, example); found {
			return "the row that fits is subsumed"
		}
		if output < 0 || slices.Contains(args, search.Free) {
			return ""
		}
		if row, found := q.Lookup(table, args); found {
			results = []uint32{q.DB.Tables[table].Output(row)}
		}
	} else if !slices.Contains(args, search.Free) {
		results, _ = q.Results(c, &c.Calls[item-len(c.Atoms)], args)
	}
	if len(results) == 0 && item >= len(c.Atoms) {
		return q.arguments(item, example, patterns)
	}
	if len(results) != 1 || example.Values[output] == search.Free {
		return ""
	}
	sort := c.Vars[output].Sort
	got, wanted := q.graph.term(sort, results[0]).String(), q.graph.term(sort, example.Values[output]).String()
	if applied := patterns.Applied(item); applied != got {
		return fmt.Sprintf("%s is %s, not %s", applied, got, wanted)
	}
	return fmt.Sprintf("%s is not known to equal %s", got, wanted)
}

// arguments gives the values of those that the example does not show, since they have no name.
func (q *question) arguments(item int, example search.Match, patterns *spell.Patterns) string {
	inputs, _ := q.clause.Operands(q.DB.Program, item)
	var values []string
	for _, v := range inputs {
		if def := &q.clause.Vars[v]; def.Name == "" && example.Values[v] != search.Free {
			if text, value := patterns.Operand(v), q.graph.term(def.Sort, example.Values[v]).String(); text != value {
				values = append(values, text+" is "+value)
			}
		}
	}
	return strings.Join(values, ", ")
}
