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
	terminators := bytes.Repeat([]byte{'\t'}, len(columns))
	terminators[len(columns)-1] = '\n'
	allInts := !slices.ContainsFunc(columns, func(c Column) bool { return c != Int })
	for cell < len(words) {
		if allInts {
			rows, used := parseShortRows(data[at:], terminators, words[cell:])
			if cell, at = cell+rows*len(columns), at+used; cell == len(words) {
				break
			}
		}
		for c, column := range columns {
			end := at
			for end < len(data) && data[end] != '\t' && data[end] != '\n' {
				end++
			}
			if end < len(data) && data[end] != terminators[c] || end == len(data) && terminators[c] != '\n' {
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

// parseShortRows reads rows while they hold only numbers of up to eight digits.
// It finds a block's delimiters first, so that no field waits for the one before it.
func parseShortRows(data, terminators []byte, words []uint32) (rows, used int) {
	at, cell, c := 0, 0, 0
	for block := 0; block+blockBytes+8 <= len(data); block += blockBytes {
		for ends := nonDigits((*[blockBytes]byte)(data[block:])); ends != 0; ends &= ends - 1 {
			end := block + bits.TrailingZeros64(ends)
			if uint(end-at-1) >= 8 || cell >= len(words) {
				if end < at { // the LF of a CRLF
					continue
				}
				return rows, used
			}
			words[cell] = shortNumber(binary.LittleEndian.Uint64(data[at:]), end-at)
			if cell, at = cell+1, end+1; data[end] != terminators[c] {
				if data[end] != '\r' || data[at] != terminators[c] {
					return rows, used
				}
				at++
			}
			if c++; c == len(terminators) {
				rows, used, c = rows+1, at, 0
			}
		}
	}
	return rows, used
}

const (
	blockBytes = 64
	eachByte   = 0x0101010101010101
)

// nonDigits returns a bit for each byte that is not a digit. It may also set the bit after a byte that is not ASCII.
func nonDigits(block *[blockBytes]byte) (mask uint64) {
	for i := 0; i < blockBytes; i += 8 {
		text := binary.LittleEndian.Uint64(block[i:]) ^ '0'*eachByte
		mask = mask>>8 | ((text+0x76*eachByte|text)&(0x80*eachByte))*0x0002040810204081&(0xFF<<56)
	}
	return mask
}

// shortNumber reads the first one to eight bytes of text as digits, all at once.
func shortNumber(text uint64, length int) uint32 {
	text = text & (0x0F * eachByte) << ((64 - 8*length) & 63)
	text = text * (10<<8 + 1) >> 8 & 0x00FF00FF00FF00FF
	text = text * (100<<16 + 1) >> 16 & 0x0000FFFF0000FFFF
	return uint32(text * (10000<<32 + 1) >> 32)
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
