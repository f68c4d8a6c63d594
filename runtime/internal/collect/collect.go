// Package collect frees the values and ids that a graph no longer mentions. It copies the
// others, in their order, and writes their new words wherever the old ones stood.
package collect

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// Collector collects the garbage of one committed graph. When it does so
// follows from the graph's history alone, and not from time or threads.
type Collector struct {
	DB *engine.DB
	// Pinned is a bound on the ids that the user may hold. They keep their words.
	Pinned uint32
	// Held, if not nil, visits the words that are in use outside the graph.
	Held func(contents.Visitor)

	weight, rows int64 // after the last collection
}

const (
	// leastGarbage leaves small graphs alone, since a value that is freed and made again comes later in value order.
	leastGarbage = 4 << 20
	// rowWeight is the garbage that pays for visiting a row.
	rowWeight = 32
	idWeight  = 4
)

// weigh returns about how many bytes the values and ids take.
func (c *Collector) weigh() int64 {
	return c.DB.Values.Weight() + c.DB.Containers.Weight() + idWeight*int64(c.DB.IDs())
}

// slack returns how much the weight may grow between collections under a memory limit, or 0 for none.
func (c *Collector) slack(memory int64) int64 {
	if c.DB.Checking() {
		return (c.weight + c.rows) / 8
	}
	slack := leastGarbage + c.weight + rowWeight*int64(c.DB.Rows())
	if memory > 0 {
		return min(slack, memory/8)
	}
	return slack
}

// Due reports whether so many values have been made, or rows removed, that they pay for a collection.
func (c *Collector) Due(memory int64) bool {
	return (c.weigh() > c.weight+c.slack(memory) || c.weight > leastGarbage && int64(c.DB.Rows()) < c.rows/2) && !c.DB.Remembers()
}

// Tidy collects if that is due.
func (c *Collector) Tidy(memory int64) {
	if c.Due(memory) {
		c.Collect(min(c.weigh()/4, c.slack(memory)/2))
	}
}

// Collect frees the garbage, unless it weighs less than least.
func (c *Collector) Collect(least int64) {
	db, census := c.DB, contents.NewCensus(c.DB)
	pinned := db.Forest().Closure(max(1, c.Pinned))
	if c.Held != nil {
		c.Held(census.Keep)
	}
	db.Containers.Functions(pinned, func(sort int32, id uint32) { census.Mention(engine.SortID(sort), id) })
	if zero, ok := db.Values.FindFloat(0); ok { // for its sign
		census.Mention(engine.SortID(engine.F64), zero)
	}
	live, garbage := census.List(), c.weigh()-idWeight*int64(pinned)
	for _, v := range live {
		garbage -= weightOf(db, v)
	}
	if least == 0 || garbage >= least {
		c.move(census, live, pinned)
	}
	c.weight, c.rows = c.weigh(), int64(db.Rows())
}

func weightOf(db *engine.DB, v contents.Value) int64 {
	switch kind := db.Program.Sorts[v.Sort].Kind; {
	case kind == engine.Eq:
		return idWeight
	case kind == engine.String:
		return base.EntryWeight + int64(len(db.Values.String(v.Word)))
	case kind > engine.Eq:
		return base.EntryWeight + 4*int64(len(db.Containers.Contents(int32(v.Sort), v.Word)))
	}
	return base.EntryWeight // too little for a big number or a Go value, which at worst costs a needless copy
}

// move makes the live values the only ones.
func (c *Collector) move(census *contents.Census, live []contents.Value, pinned uint32) {
	db, p := c.DB, c.DB.Program
	values, ids := p.NewValues(), pinned
	values.ZeroUnseen = true             // so that it takes the sign that the zero has
	rows := make([]uint32, len(p.Sorts)) // of containers that are not named by ids
	for _, v := range live {
		entry, sort := census.Entry(v.Sort, v.Word), &p.Sorts[v.Sort]
		switch {
		case sort.Kind < engine.Eq:
			*entry = copyValue(values, db.Values, sort, v.Word)
		case !sort.HoldsIDs:
			*entry = rows[v.Sort]
			rows[v.Sort]++
		case v.Word < pinned:
			*entry = v.Word
		default:
			*entry = ids
			ids++
		}
	}
	renumber := func(sort engine.SortID, word uint32) uint32 {
		if entry := census.Entry(sort, db.Canonical(sort, word)); entry != nil {
			return *entry
		}
		return word
	}
	db.Unmerged = slices.Clone(db.Unmerged) // clones of the graph share them
	for i := range db.Unmerged {
		db.Unmerged[i].Rows = slices.Clone(db.Unmerged[i].Rows)
	}
	if contents.Visit(db, renumber); c.Held != nil {
		c.Held(renumber)
	}
	Refill(db, live, renumber)
	values.ZeroUnseen = db.Values.ZeroUnseen
	*db.Values = *values
	db.Forest().Renew(pinned, ids)
	db.Reindex()
}

// Package rich sets these, which a program imports if it can have a big number, a Go value or a container.
var (
	CopyRich func(to, from *base.Values, sort *engine.Sort, word uint32) uint32
	Refill   = func(*engine.DB, []contents.Value, contents.Visitor) {} // with the live containers
)

func copyValue(to, from *base.Values, sort *engine.Sort, word uint32) uint32 {
	switch sort.Kind {
	case engine.I64:
		return to.IntWord(from.Int(word))
	case engine.F64:
		return to.FloatWord(from.Float(word))
	case engine.String:
		return to.StringWord(from.String(word))
	}
	return CopyRich(to, from, sort, word)
}
