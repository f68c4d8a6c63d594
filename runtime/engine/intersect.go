package engine

// Meet finds the first key at or after a's i-th and b's j-th that both nodes have,
// and returns its places, or -1. The node with fewer keys drives.
func Meet(a, b Node, i, j int) (int, int) {
	if a[0] <= b[0] {
		return gallop(a.Keys(), b, i, j)
	}
	j, i = gallop(b.Keys(), a, j, i)
	return i, j
}

// gallop searches the long node only for the keys that pass its filter. Those
// tests are independent of each other, unlike the steps of a search or a merge.
func gallop(short []uint32, long Node, i, j int) (int, int) {
	keys, filter := long.Keys(), long.filter()
	if len(filter) == 0 {
		return merge(short, keys, i, j)
	}
	for ; i < len(short); i++ {
		if word, bits := filterBits(short[i]); filter[word&uint32(len(filter)-1)]&bits != bits {
			continue
		}
		if j = seek(keys, j, short[i]); j == len(keys) {
			break
		}
		if keys[j] == short[i] {
			return i, j
		}
	}
	return -1, -1
}

func merge(a, b []uint32, i, j int) (int, int) {
	for uint(i) < uint(len(a)) && uint(j) < uint(len(b)) {
		difference := int64(a[i]) - int64(b[j])
		if difference == 0 {
			return i, j
		}
		less := int(uint64(difference) >> 63)
		i, j = i+less, j+1-less
	}
	return -1, -1
}

// seek returns the first place from i on whose value is at least v.
func seek(values []uint32, i int, v uint32) int {
	step := 8
	for i+step < len(values) && values[i+step] < v {
		i += step
		step *= 4
	}
	return i + lowerBound(values[i:min(i+step, len(values))], v)
}

// Meet3 is Meet for three nodes. Each leaps to the largest key seen so far, so
// the number of leaps is bounded by the shortest.
func Meet3(first, second, third Node, i, j, k int) (int, int, int) {
	a, b, c := first.Keys(), second.Keys(), third.Keys()
	for i < len(a) {
		if j = seek(b, j, a[i]); j == len(b) {
			break
		}
		if k = seek(c, k, b[j]); k == len(c) {
			break
		}
		if c[k] == a[i] {
			return i, j, k
		}
		i = seek(a, i, c[k])
	}
	return -1, -1, -1
}
