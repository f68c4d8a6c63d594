package facts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// parallelBytes is the size from which a file is worth splitting.
const parallelBytes = 1 << 18

// parseClean reads egglog's format, and reports false for anything else.
func parseClean(data []byte, columns []Column, pool *par.Pool) (*table, bool) {
	pool = pool.For(len(data), parallelBytes)
	workers := pool.Workers()
	starts, firstRows := make([]int, workers+1), make([]int, workers+1)
	for w := 1; w <= workers; w++ {
		_, end := par.Share(len(data), w-1, workers)
		starts[w] = len(data)
		if i := bytes.IndexByte(data[end:], '\n'); i >= 0 {
			starts[w] = end + i + 1
		}
	}
	pool.Each(func(w int) { firstRows[w+1] = countLines(data[starts[w]:starts[w+1]]) })
	for w := range workers {
		firstRows[w+1] += firstRows[w]
	}
	if firstRows[workers] > (len(data)+1)/len(columns) { // too few bytes for that many tabs
		return nil, false
	}
	cells := firstRows[workers] * len(columns)
	t := &table{words: arena.Make[uint32](cells, cells), pending: make([][]pending, workers), text: data}
	parsed := make([]bool, workers)
	pool.Each(func(w int) {
		t.pending[w], parsed[w] = parseLines(data[:starts[w+1]], starts[w], columns, t.words[:firstRows[w+1]*len(columns)], firstRows[w]*len(columns))
	})
	return t, !slices.Contains(parsed, false)
}

func countLines(data []byte) int {
	lines := bytes.Count(data, []byte{'\n'})
	if len(data) > 0 && data[len(data)-1] != '\n' {
		lines++
	}
	return lines
}

// parseLines fills words[cell:] from data[at:].
func parseLines(data []byte, at int, columns []Column, words []uint32, cell int) (list []pending, ok bool) {
	for cell < len(words) {
		for c, column := range columns {
			terminator := byte('\t')
			if c == len(columns)-1 {
				terminator = '\n'
			}
			if column == Int && at+8 < len(data) {
				n, length := shortNumber(binary.LittleEndian.Uint64(data[at:]))
				end := at + length
				if data[end] == '\r' {
					end++
				}
				if length > 0 && data[end] == terminator {
					words[cell] = n
					cell, at = cell+1, end+1
					continue
				}
			}
			end := at
			for end < len(data) && data[end] != '\t' && data[end] != '\n' {
				end++
			}
			if end < len(data) && data[end] != terminator || end == len(data) && terminator != '\n' {
				return nil, false
			}
			if words[cell], list, ok = parseField(data[:end], at, column, cell, list); !ok {
				return nil, false
			}
			cell, at = cell+1, end+1
		}
	}
	return list, true
}

// shortNumber reads the digits at the start of eight bytes, all at once. The
// length is 0 unless there are one to seven.
func shortNumber(text uint64) (n uint32, length int) {
	const ones = 0x0101010101010101
	text ^= '0' * ones
	length = bits.TrailingZeros64((text+0x76*ones|text)&(0x80*ones)) >> 3 & 7
	text <<= (64 - 8*length) & 63
	text = text * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	text = text * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return uint32(text * (10000<<32 + 1) >> 32), length
}

// parseField returns the word of text[start:], or adds it to the pending list.
func parseField(text []byte, start int, column Column, cell int, list []pending) (uint32, []pending, bool) {
	field := text[start:]
	if len(field) > 0 && (field[0] <= ' ' || field[0] >= utf8.RuneSelf) {
		field = bytes.TrimLeftFunc(field, unicode.IsSpace)
	}
	start = len(text) - len(field)
	field = bytes.TrimSpace(field)
	switch column {
	case Int:
		n, err := strconv.ParseInt(string(field), 10, 64)
		if err != nil || 0 <= n && n <= math.MaxInt32 {
			return uint32(n), list, err == nil
		}
		return 0, append(list, pending{cell: cell, bits: uint64(n), column: Int}), true
	case Float:
		f, ok := parseFloat(field)
		return 0, append(list, pending{cell: cell, bits: math.Float64bits(f), column: Float}), ok
	case Text:
		list = append(list, pending{cell: cell, bits: uint64(start), length: uint32(len(field)), column: Text})
	}
	return 0, list, len(field) < maxField && utf8.Valid(field)
}

// parseFloat follows egglog where Go differs: no hexadecimal or underscores, a
// sign on NaN, and infinity for what is too large.
func parseFloat(field []byte) (float64, bool) {
	for _, b := range field {
		if b == '_' || b|0x20 == 'x' {
			return 0, false
		}
	}
	if len(field) == 4 && (field[0] == '+' || field[0] == '-') && bytes.EqualFold(field[1:], []byte("nan")) {
		return math.NaN(), true
	}
	f, err := strconv.ParseFloat(string(field), 64)
	return f, err == nil || errors.Is(err, strconv.ErrRange)
}
