package journal

import (
	"sort"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// classes is the graph's union-find without its shortcuts, so that it can be read as of
// any number of unions. It is brought up to date with the log when a question needs it.
type classes struct {
	log  *Log
	done uint32
	// By id: the union that it lost, plus one; the next id in its class; and the last that it ever led, or 0 for itself.
	lost, next, last []uint32
	// By union, for paths that are too long to walk: a later union on the way to the leader.
	jumps []uint32
}

// longWalk is the length of a path from which the jumps pay.
const longWalk = 64

func (j *Journal) readClasses() *classes {
	c := &j.classes
	if c.log = &j.Unions; c.done == c.log.n {
		return c
	}
	for _, list := range []*[]uint32{&c.lost, &c.next, &c.last} {
		*list = arena.Reserve(*list, j.db.IDs()-len(*list))[:j.db.IDs()]
	}
	for c.jumps = nil; c.done < c.log.n; c.done++ {
		loser, leader := c.log.words[2*c.done], c.log.words[2*c.done+1]
		c.lost[loser], c.next[c.lastOf(leader)] = c.done+1, loser
		c.last[leader] = c.lastOf(loser)
	}
	return c
}

func (c *classes) lastOf(id uint32) uint32 {
	if c.last[id] == 0 {
		return id
	}
	return c.last[id]
}

// lostIn returns the union that an id lost, or a number past all of them.
func (c *classes) lostIn(id uint32) uint32 {
	if int(id) >= len(c.lost) {
		return ^uint32(0)
	}
	return c.lost[id] - 1
}

func (c *classes) winner(union uint32) uint32 { return c.log.words[2*union+1] }

// leader returns that of an id after so many unions.
func (c *classes) leader(id, unions uint32) uint32 {
	for steps := 0; c.lostIn(id) < unions; steps++ {
		union := c.lostIn(id)
		if steps >= longWalk && c.jumps == nil {
			c.findJumps()
		}
		if c.jumps != nil && c.jumps[union] < unions {
			union = c.jumps[union]
		}
		id = c.winner(union)
	}
	return id
}

// findJumps gives each union a skew-binary jump, with which a walk takes logarithmic time.
func (c *classes) findJumps() {
	c.jumps = make([]uint32, c.done)
	depths := make([]uint32, c.done)
	for union := c.done; union > 0; {
		union--
		parent := c.lostIn(c.winner(union))
		if parent >= c.done {
			c.jumps[union] = union
			continue
		}
		c.jumps[union], depths[union] = parent, depths[parent]+1
		if far := c.jumps[parent]; depths[parent]-depths[far] == depths[far]-depths[c.jumps[far]] {
			c.jumps[union] = c.jumps[far]
		}
	}
}

// members returns the ids that a leader had in its class after so many unions, unless there are over limit.
func (c *classes) members(leader, unions uint32, limit int) ([]uint32, bool) {
	ids := []uint32{leader}
	for id := leader; int(id) < len(c.next) && id != c.lastOf(leader); {
		if id = c.next[id]; c.lostIn(id) >= unions && c.winner(c.lostIn(id)) == leader {
			break
		}
		if ids = append(ids, id); len(ids) > limit {
			return nil, false
		}
	}
	return ids, true
}

// Leader returns that of an id after so many unions.
func (j *Journal) Leader(id, unions uint32) uint32 { return j.readClasses().leader(id, unions) }

// Joined returns the union that made two different ids equal, if one has.
func (j *Journal) Joined(a, b uint32) (union uint32, ok bool) {
	c := j.readClasses()
	n := sort.Search(int(c.done), func(n int) bool { return c.leader(a, uint32(n)+1) == c.leader(b, uint32(n)+1) })
	return uint32(n), n < int(c.done)
}

// Maker returns the row of a table that an id was made for, if it has it.
func (t *Table) Maker(id uint32) (row uint32, ok bool) {
	log := &t.Rows
	for ; t.known < len(log.runs); t.known++ {
		if log.runs[t.known].fresh() {
			t.fresh = append(t.fresh, t.known)
		}
	}
	idOf := func(row uint32) uint32 { return log.Row(row)[log.stride-1] }
	i := sort.Search(len(t.fresh), func(i int) bool { return idOf(log.runs[t.fresh[i]].first) > id }) - 1
	if i < 0 {
		return 0, false
	}
	first := log.runs[t.fresh[i]].first
	end, _ := log.end(t.fresh[i])
	row = first + uint32(sort.Search(int(end-first), func(k int) bool { return idOf(first+uint32(k)) > id })) - 1
	return row, idOf(row) == id
}
