package engine

import (
	"slices"
	"sync/atomic"
)

// Access is the prepared state of one atom in one semi-naive variant: its
// table, and the range of rows that it may match.
type Access struct {
	Table  *Table
	Lo, Hi uint32
	worker *Worker
	states []RowState // empty while the table hides no row
	hide   RowState
}

// Hides reports whether a row is dead, or subsumed and so not for this query.
func (a *Access) Hides(row uint32) bool {
	return uint(row) < uint(len(a.states)) && a.states[row] >= a.hide
}

// HidesAll reports whether every one of the rows is hidden.
func (a *Access) HidesAll(rows []uint32) bool {
	if len(a.states) == 0 {
		return len(rows) == 0
	}
	return !slices.ContainsFunc(rows, func(row uint32) bool { return !a.Hides(row) })
}

// Present is Node.Rows for a probe that needs no more than a row's presence. While
// the table hides nothing it does not touch the node, and the one row means nothing.
func (a *Access) Present(n Node, i int) []uint32 {
	if len(a.states) == 0 {
		return n[:1]
	}
	return n.Rows(i)
}

// Has reports whether a row, which may be NoRow, is in range and not hidden.
func (a *Access) Has(row uint32) bool { return row-a.Lo < a.Hi-a.Lo && !a.Hides(row) }

// FewLookups returns how many lookups by key are cheaper than one intersection.
// In a large table each is a cache miss.
func (a *Access) FewLookups() int {
	if a.Table.visible >= warmFromRows {
		return 1
	}
	return Small
}

// Group returns the visible rows with the value in the column, whatever the range.
func (a *Access) Group(column int, value uint32) []uint32 {
	t := a.Table
	ix := &t.columns[column].index
	if ix.covered.Load() != t.visible {
		ix.refresh(a.worker, t, Columns(column+1))
	}
	return ix.lookup(value)
}

// Clip returns those of the ascending visible rows that are in range.
func (a *Access) Clip(rows []uint32) []uint32 {
	if a.Lo == 0 && a.Hi == a.Table.visible {
		return rows
	}
	return clip(rows, a.Lo, a.Hi)
}

func clip(rows []uint32, lo, hi uint32) []uint32 {
	if len(rows) == 0 || rows[len(rows)-1] < lo {
		return nil
	}
	if rows[len(rows)-1] >= hi {
		rows = rows[:lowerBoundNearEnd(rows, hi)]
	}
	if lo > 0 {
		rows = rows[lowerBoundNearEnd(rows, lo):]
	}
	return rows
}

// lowerBoundNearEnd is lowerBound for a mark, which few of a group's rows follow.
func lowerBoundNearEnd(values []uint32, v uint32) int {
	end, step := len(values), 8
	for end > step && values[end-step] >= v {
		end -= step
		step *= 4
	}
	start := max(0, end-step)
	return start + lowerBound(values[start:end], v)
}

// lowerBound returns how many of the ascending values are less than v.
func lowerBound(values []uint32, v uint32) int {
	if len(values) == 0 {
		return 0
	}
	base := 0
	for n := len(values); n > 1; {
		half := n >> 1
		base += half & int((int64(values[base+half-1])-int64(v))>>63)
		n -= half
	}
	if values[base] < v {
		base++
	}
	return base
}

// Columns is a sequence of up to MaxProbeColumns columns: each plus one, in 16 bits, first lowest.
type Columns uint64

// MaxProbeColumns is the most columns that narrow a probe. Further ones only filter.
const MaxProbeColumns = 4

func (c Columns) first() int    { return int(uint16(c)) - 1 }
func (c Columns) rest() Columns { return c >> 16 }

// Composite decides how a probe on several columns narrows a large group. Tries
// serve at first, since they cost only the groups that are visited. But they
// last one iteration, so a probe that keeps needing them is promoted to a
// persistent index on the hash of its columns.
type Composite struct {
	next    *Composite
	columns Columns
	rounds  int
	wanted  atomic.Bool
	index   Index
}

// Composite returns the state of the probe on the columns.
func (a *Access) Composite(columns Columns) *Composite {
	for {
		head := a.Table.composites.Load()
		for c := head; c != nil; c = c.next {
			if c.columns == columns {
				return c
			}
		}
		a.Table.composites.CompareAndSwap(head, &Composite{next: head, columns: columns})
	}
}

// Promoted reports whether the probe should use Hashed.
func (c *Composite) Promoted() bool { return c.rounds >= promoteAfterRounds }

// Hashed returns the visible rows whose columns have the hash, mixed one word at a time.
func (a *Access) Hashed(c *Composite, hash uint32) []uint32 {
	if c.index.covered.Load() != a.Table.visible {
		c.index.refresh(a.worker, a.Table, c.columns)
	}
	return c.index.lookup(hash)
}

// Want notes that the probe needed a trie in this iteration.
func (a *Access) Want(c *Composite) {
	if !c.wanted.Load() && !c.wanted.Swap(true) {
		a.worker.wanted = append(a.worker.wanted, c)
	}
}

// narrow is the probe of a sequenced step, whose columns are known only at run time.
// It returns the rows in range that may have the values in the columns.
func (a *Access) narrow(columns Columns, values []Reg, regs []uint32) []uint32 {
	if len(values) == 1 {
		return a.Clip(a.Group(columns.first(), regs[values[0]]))
	}
	// Most groups are small, whatever the probe has become.
	rows := a.Group(columns.first(), regs[values[0]])
	if len(rows) <= Small {
		return a.Clip(rows)
	}
	c := a.Composite(columns)
	if c.Promoted() {
		var state uint64
		for _, reg := range values {
			state = Mix(state, regs[reg], 0)
		}
		return a.Clip(a.Hashed(c, Sum(state)))
	}
	a.Want(c)
	for _, reg := range values[1:] {
		if len(rows) <= Small {
			break
		}
		columns = columns.rest()
		node, pairs := a.Trie(rows, columns.first())
		if node == nil {
			a.Table.Def.Layout.Gather(a.Table, columns.first(), rows, pairs)
			node = a.Pack(pairs)
		}
		rows = node.Find(regs[reg])
	}
	return a.Clip(rows)
}
