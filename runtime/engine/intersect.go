package engine

// gallopRatio is the difference in length from which searching beats merging.
const gallopRatio = 8

// Meet finds the first key at or after a[i] and b[j] that both ascending lists
// have, and returns its places, or -1. The shorter list drives.
func Meet(a, b []uint32, i, j int) (int, int) {
	switch {
	case len(b) > gallopRatio*len(a):
		return gallop(a, b, i, j)
	case len(a) > gallopRatio*len(b):
		j, i = gallop(b, a, j, i)
		return i, j
	}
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

func gallop(short, long []uint32, i, j int) (int, int) {
	for ; i < len(short); i++ {
		if j = seek(long, j, short[i]); j == len(long) {
			break
		}
		if long[j] == short[i] {
			return i, j
		}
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

// Meet3 is Meet for three lists. Each leaps to the largest key seen so far, so
// the number of leaps is bounded by the shortest.
func Meet3(a, b, c []uint32, i, j, k int) (int, int, int) {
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
