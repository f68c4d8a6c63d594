package search

import (
	"math/bits"
	"slices"
)

// Indexes are those of one list of rows. The zero value has none.
type Indexes struct {
	byColumn map[int][]segment
	buckets  []uint16 // scratch
}

// segment indexes one stretch of the rows by one column, once scans of it have cost as much. A
// stretch fits in the CPU's cache, which makes its index several times cheaper than one of all rows.
type segment struct {
	starts, rows []uint16 // by bucket, and ascending within each
	shift        int
	scans        int
}

const (
	segmentRows = 1<<16 - 1
	// scansPerBuild is about how many scans take as long as building an index.
	scansPerBuild = 8
	// wholeKey stands for a column whose value is the hash of a row's key.
	wholeKey = -1
	mixer    = 0x9e3779b1
)

func hashKey(key []uint32) (hash uint32) {
	for _, word := range key {
		hash = bits.RotateLeft32(hash, 13)*mixer + word
	}
	return hash
}

func (s *segment) bucket(value uint32) uint16 { return uint16(uint64(value*mixer) >> (s.shift & 63)) }

// stretch is the rows of a segment.
type stretch struct {
	words        []uint32
	stride, keys int
}

func (r stretch) value(row, column int) uint32 {
	if column == wholeKey {
		return hashKey(r.words[row*r.stride:][:r.keys])
	}
	return r.words[row*r.stride+column]
}

func (s *segment) build(r stretch, column int, buckets []uint16) {
	width := bits.Len(uint(len(buckets) / 8))
	s.shift, s.scans = 32-width, 0
	s.starts, s.rows = make([]uint16, 1<<width+2), make([]uint16, len(buckets))
	counts, next := s.starts[2:], s.starts[1:]
	s.assign(buckets, r, column)
	for _, bucket := range buckets {
		counts[bucket]++
	}
	for i := 1; i < len(s.starts); i++ {
		s.starts[i] += s.starts[i-1]
	}
	rows := s.rows
	for row, bucket := range buckets {
		at := next[bucket]
		rows[at], next[bucket] = uint16(row), at+1
	}
}

// assign finds the bucket of each row.
func (s *segment) assign(buckets []uint16, r stretch, column int) {
	words, stride := r.words, r.stride
	if column != wholeKey {
		for row := range buckets {
			buckets[row] = s.bucket(words[row*stride+column])
		}
		return
	}
	for row := range buckets {
		buckets[row] = s.bucket(hashKey(words[row*stride:][:r.keys]))
	}
}

// probe returns the rows that have one of the values in a column, ascending, unless there are over limit.
// For wholeKey, the values are one key.
func (r Rows) probe(column int, values []uint32, limit int) (rows []uint32, ok bool) {
	x, scanned, wanted := r.Indexes, column, values[len(values)-1]
	if column == wholeKey {
		scanned, values = len(values)-1, []uint32{hashKey(values)}
	}
	if x.byColumn == nil {
		x.byColumn = map[int][]segment{}
	}
	segments := x.byColumn[column]
	if more := int(r.N)/segmentRows + 1 - len(segments); more > 0 {
		segments = append(segments, make([]segment, more)...)
		x.byColumn[column] = segments
	}
	for first := 0; first < int(r.N) && len(rows) <= limit; first += segmentRows {
		s, n := &segments[first/segmentRows], min(int(r.N)-first, segmentRows)
		part := stretch{r.Words[first*r.Stride:], r.Stride, len(r.Def.Inputs)}
		if s.scans += len(values); len(s.rows) < n && s.scans > scansPerBuild {
			all := min(len(part.words)/r.Stride, segmentRows) // which spares a later question another build
			x.buckets = slices.Grow(x.buckets[:0], all)[:all]
			s.build(part, column, x.buckets)
		}
		for _, value := range values {
			if len(s.rows) >= n {
				rows = s.appendRows(rows, part, first, n, column, value, limit)
			} else if column == wholeKey {
				rows = part.scan(rows, first, n, scanned, wanted, column, value)
			} else {
				rows = part.scan(rows, first, n, column, value, column, value)
			}
		}
	}
	if len(rows) > limit {
		return nil, false
	}
	slices.Sort(rows)
	return rows, true
}

func (s *segment) appendRows(rows []uint32, r stretch, first, n, column int, value uint32, limit int) []uint32 {
	bucket := s.bucket(value)
	for _, row := range s.rows[s.starts[bucket]:s.starts[bucket+1]] {
		if int(row) >= n || len(rows) > limit {
			break
		}
		if r.value(int(row), column) == value {
			rows = append(rows, uint32(first+int(row)))
		}
	}
	return rows
}

// scan looks at the column of only those among the first n rows that have a word in a stored one.
func (r stretch) scan(rows []uint32, first, n, stored int, word uint32, column int, value uint32) []uint32 {
	for words, at := r.words[:n*r.stride], stored; at < len(words); at += r.stride {
		if words[at] == word && r.value(at/r.stride, column) == value {
			rows = append(rows, uint32(first+at/r.stride))
		}
	}
	return rows
}
