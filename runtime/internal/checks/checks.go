// Package checks answers the facts of a script's check and :until.
package checks

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
)

// Checker serves one graph.
type Checker struct {
	db     *engine.DB
	bodies map[*engine.Query]*join.Body
	// refuted has, for each query that was last found to have no match, the rows that it saw.
	refuted map[*engine.Query][]uint32
}

// Attach gives a graph what its schedules need for Until.
func Attach(db *engine.DB) *Checker {
	c := &Checker{db, map[*engine.Query]*join.Body{}, map[*engine.Query][]uint32{}}
	db.Holds, db.AfterCompaction = c.holds, append(db.AfterCompaction, c.renumber)
	return c
}

// Forget must follow anything that brings rows back, such as a Pop.
func (c *Checker) Forget() { clear(c.refuted) }

// holds reports whether a query has a match. An error counts as none.
//
// If it had none when it was last asked, only a new row can have changed that, so an
// :until condition costs what each iteration adds.
func (c *Checker) holds(query *engine.Query) bool {
	db := c.db
	if query.Never || slices.ContainsFunc(query.Atoms, func(a engine.Atom) bool { return db.Tables[a.Table].Visible() == 0 }) {
		return false
	}
	if c.bodies[query] == nil {
		c.bodies[query] = db.Worker().Body(query, true)
	}
	defer db.BeginMatching()()
	matcher, marks := db.Matcher(), c.refuted[query]
	job := matcher.Add(join.Request{Body: c.bodies[query], Marks: marks, Most: 0})
	for more := true; more; {
		_, more = matcher.Next(job)
	}
	if !job.Exceeded && matcher.Stop.Load() == 0 && len(query.Atoms) > 0 && !reads(db.Program, query) {
		c.refuted[query] = append(marks[:0], job.Ends...)
	}
	return job.Exceeded
}

// reads reports whether a primitive of the query may look at tables, and so change its mind.
func reads(p *engine.Program, q *engine.Query) bool {
	return q.Reads || slices.ContainsFunc(q.Calls, func(c engine.Call) bool { return p.Primitives[c.Primitive].Reads })
}

func (c *Checker) renumber(id engine.TableID, live *table.Ranks) {
	for query, marks := range c.refuted {
		for i, atom := range query.Atoms {
			if atom.Table == id {
				marks[i] = live.Rank(marks[i])
			}
		}
	}
}
