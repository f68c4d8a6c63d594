package engine

// warmProbe is a probe of a nest that is keyed by a column of the starting atom.
type warmProbe struct {
	atom, column int
	startColumn  int
	trieColumn   int // by which its rows are then intersected, or -1
}

const (
	// warmFromRows is the size from which a table's indexes miss the cache.
	warmFromRows = 1 << 17
	// warmStarts is how many starting rows are warmed at once: what they load must stay cached.
	warmStarts = 64
	lineWords  = 16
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
	var room [Small * warmStarts]*uint32
	words := room[:0]
	for i, row := range rows {
		key := start.words[int(row)*start.Stride+p.startColumn]
		if keys[i] = key; ix.shift != 0 {
			key = key * golden32 >> (ix.shift & 31)
		}
		if at := 4 * uint64(key); at < uint64(len(ix.groups)) {
			words = append(words, &ix.groups[at])
		}
	}
	prefetch(words)

	// A large group is read through its trie, if it is intersected, and otherwise from its end.
	tries, words := &w.tries, room[:0]
	viaTrie := p.trieColumn >= 0 && len(tries.entries) > 0
	for i, key := range keys[:len(rows)] {
		list := ix.lookup(key)
		if lists[i] = list; len(list) > Small && viaTrie {
			words = append(words, &tries.entries[tries.home(&list[0], uint32(len(list)), uint32(p.trieColumn))].rows)
		} else if len(list) > 0 {
			words = append(words, &list[len(list)-1])
		}
	}
	prefetch(words)

	words = room[:0]
	for _, list := range lists[:len(rows)] {
		if len(list) > Small && viaTrie {
			node := tries.entries[tries.locate(&list[0], uint32(len(list)), uint32(p.trieColumn))].node
			for at := 0; at < min(len(node)*2/5+lineWords-1, len(node), Small*lineWords); at += lineWords {
				words = append(words, &node[at])
			}
			continue
		}
		for _, row := range list[max(0, len(list)-Small):] {
			if row-a.Lo < a.Hi-a.Lo {
				words = append(words, &t.words[int(row)*t.Stride])
			}
		}
	}
	prefetch(words)
}
