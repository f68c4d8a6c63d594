package trie

// Rollback unlists the rows of the table's innermost scope. It comes before the table's own.
func (x *Indexes) Rollback(r *Reader) {
	floor := x.Table.Floor()
	for ix := range x.each {
		covered := ix.covered.Load()
		if covered <= floor {
			continue
		}
		if covered-floor > floor/2 {
			ix.covered.Store(0)
		} else {
			for _, key := range ix.keysOf(x.Table, floor, covered, &r.keys) {
				ix.truncate(key, floor)
			}
			ix.covered.Store(floor)
		}
		if word := int(floor / 64); word < len(ix.purged) {
			ix.purged = ix.purged[:word+1]
			ix.purged[word] &= 1<<(floor%64) - 1
		}
	}
}

// truncate unlists a key's rows from the given one on.
func (ix *index) truncate(key, row uint32) {
	rows := ix.lookup(key)
	if len(rows) == 0 {
		return
	}
	g := ix.claim(key)
	if rows = Within(rows, 0, row); len(rows) <= inlineRows {
		copy(g[groupA:], rows)
	}
	if g[groupCount] = uint32(len(rows)); len(rows) > 0 || ix.shift == 0 {
		return
	}
	// The groups after one that is now free are placed again, so that no search ends before its key.
	ix.keys--
	mask := len(ix.groups)/4 - 1
	for at := int(key * golden32 >> ix.shift); ; at = (at + 1) & mask {
		next := ix.group(at)
		if moved := *next; moved[groupCount] != 0 {
			next[groupCount] = 0
			*ix.probe(moved[groupKey]) = moved
		} else if next != g {
			return
		}
	}
}
