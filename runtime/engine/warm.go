package engine

import "runtime"

// warmProbe is a probe of a nest that is keyed by a column of the starting atom.
type warmProbe struct {
	atom, column int
	startColumn  int
	trieColumn   int // by which its rows are then intersected, or -1
}

const (
	// warmFromRows is the size from which a table's indexes miss the cache.
	warmFromRows = 1 << 15
	// warmStarts is how many starting rows are warmed at once: what they load must stay cached.
	warmStarts = 128
)

// matchNest runs a nest. One probe of a large table is a chain of cache misses,
// from group to list to rows, but the chains of different starting rows are
// independent. So each link is first loaded for many rows in a loop of its own.
func (w *Worker) matchNest(t *task, rows, out []uint32) []uint32 {
	probes, large := t.job.shape.nests[t.nest].warm, false
	for _, p := range probes {
		large = large || w.atoms[p.atom].Table.visible >= warmFromRows
	}
	match := t.job.shape.query.Nests[t.nest].Match
	if !large {
		return match(w, rows, out)
	}
	for len(rows) > 0 {
		part := rows[:min(len(rows), warmStarts)]
		rows = rows[len(part):]
		for _, p := range probes {
			w.warm(p, w.atoms[t.start].Table, part)
		}
		out = match(w, part, out)
	}
	return out
}

func (w *Worker) warm(p warmProbe, start *Table, rows []uint32) {
	a := &w.atoms[p.atom]
	t := a.Table
	ix := &t.columns[p.column].index
	if t.visible < warmFromRows || ix.covered.Load() != t.visible {
		return
	}
	var keys [warmStarts]uint32
	var lists [warmStarts][]uint32
	var sum uint32
	for i, row := range rows {
		keys[i] = start.words[int(row)*start.Stride+p.startColumn]
	}
	for _, key := range keys[:len(rows)] {
		if ix.shift != 0 {
			key = key * golden32 >> (ix.shift & 31)
		}
		if at := 4 * uint64(key); at < uint64(len(ix.groups)) {
			sum += ix.groups[at]
		}
	}
	for i, key := range keys[:len(rows)] {
		list := ix.lookup(key)
		if lists[i] = list; len(list) > Small && p.trieColumn >= 0 {
			sum += w.tries.warmEntry(list, p.trieColumn)
		} else if len(list) > 0 {
			sum += list[len(list)-1]
		}
	}
	for _, list := range lists[:len(rows)] {
		if len(list) > Small && p.trieColumn >= 0 {
			sum += w.tries.warmNode(list, p.trieColumn)
			continue
		}
		for _, row := range list[max(0, len(list)-Small):] {
			if row-a.Lo < a.Hi-a.Lo {
				sum += t.words[int(row)*t.Stride]
			}
		}
	}
	runtime.KeepAlive(sum)
}

func (t *tries) warmEntry(rows []uint32, column int) uint32 {
	if len(t.entries) == 0 {
		return 0
	}
	return t.entries[t.home(&rows[0], uint32(len(rows)), uint32(column))].rows
}

func (t *tries) warmNode(rows []uint32, column int) uint32 {
	if len(t.entries) == 0 {
		return 0
	}
	if node := t.entries[t.locate(&rows[0], uint32(len(rows)), uint32(column))].node; len(node) > 2*Small {
		return node[0] + node[2*Small]
	}
	return 0
}
