package facts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// parallelBytes is the size from which a text is worth splitting.
const parallelBytes = 1 << 17

// loadClean loads egglog's format, and returns errUntidy for anything else.
func (l *Load) loadClean(text io.Reader, f *File) error {
	t := &parsed{columns: l.Columns}
	defer t.release()
	parser := cleanParser{parsed: t, pool: l.Pool}
	// Workers wait for each other after each read, so several of them take more at once.
	atOnce := 1
	if l.Pool.Workers() > 1 {
		atOnce = 8
	}
	blocks := f.scan(text, atOnce, wholeLines)
	for read := int64(0); blocks.Scan(); {
		read += int64(len(blocks.Bytes()))
		ahead := max(0, f.size-read)
		if l.Early {
			ahead = min(ahead, max(0, l.sample-read))
		}
		if !parser.parse(blocks.Bytes(), ahead) {
			return errUntidy
		}
		if l.Early && read > l.sample {
			if err := l.deliver(t); err != nil {
				return err
			}
		}
	}
	if err := blocks.Err(); err != nil {
		return err
	}
	return l.finish(t)
}

func wholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if atEOF {
		return len(data), data, nil
	}
	if end := bytes.LastIndexByte(data, '\n') + 1; end > 0 {
		return end, data[:end], nil
	}
	return 0, nil, nil
}

// cleanParser gives each worker a share of a block's lines.
type cleanParser struct {
	*parsed
	pool   *par.Pool
	shares []share
}

type share struct {
	from, to           int // bytes
	firstCell, endCell int
	pending            []pending
	ok                 bool
}

// parse adds the rows of whole lines. About ahead more bytes will follow before the rows are taken away.
func (p *cleanParser) parse(block []byte, ahead int64) bool {
	pool := p.pool.For(len(block), parallelBytes)
	cells := p.divide(block, pool.Workers())
	if cells > int64(len(block))+1 { // too few bytes for that many tabs
		return false
	}
	p.words = extend(p.words, int(cells), float64(ahead)/float64(len(block)))
	data, offset := block, 0
	if slices.Contains(p.columns, Text) { // strings must outlast the block
		offset = len(p.text)
		p.text = extend(p.text, len(block), float64(ahead)/float64(len(block)))
		data = p.text
		copy(data[offset:], block)
	}
	pool.Each(func(w int) {
		s := &p.shares[w]
		s.pending, s.ok = parseLines(data[:offset+s.to], offset+s.from, p.columns, p.words[:s.endCell], s.firstCell, s.pending[:0])
	})
	for _, s := range p.shares[:pool.Workers()] {
		if !s.ok {
			return false
		}
		if len(s.pending) > cap(p.pending)-len(p.pending) {
			p.pending = slices.Grow(p.pending, max(len(s.pending), len(p.pending)))
		}
		p.pending = append(p.pending, s.pending...)
	}
	return true
}

// divide cuts a block into shares at line ends, and returns the number of its cells.
func (p *cleanParser) divide(block []byte, workers int) (cells int64) {
	for len(p.shares) < workers {
		p.shares = append(p.shares, share{})
	}
	for w, from := 0, 0; w < workers; w++ {
		s := &p.shares[w]
		_, end := par.Share(len(block), w, workers)
		s.from, s.to = from, len(block)
		if i := bytes.IndexByte(block[end:], '\n'); i >= 0 {
			s.to = end + i + 1
		}
		s.firstCell = len(p.words) + int(cells)
		cells += int64(countLines(block[s.from:s.to])) * int64(len(p.columns))
		s.endCell, from = len(p.words)+int(cells), s.to
	}
	return cells
}

// extend lengthens a slab by n. If the slab must move, it gets room for that many more times n, and a margin.
func extend[T arena.Word](slab []T, n int, more float64) []T {
	if n > cap(slab)-len(slab) {
		const maxGuess = 1 << 26
		slab = arena.Reserve(slab, n+int(min(float64(n)*more*1.1, maxGuess)))
	}
	return slab[:len(slab)+n]
}

func countLines(data []byte) int {
	lines := countFeeds(data)
	if len(data) > 0 && data[len(data)-1] != '\n' {
		lines++
	}
	return lines
}

// parseLines fills words[cell:] from data[at:], and extends list.
func parseLines(data []byte, at int, columns []Column, words []uint32, cell int, list []pending) (_ []pending, ok bool) {
	terminators := bytes.Repeat([]byte{'\t'}, len(columns))
	terminators[len(columns)-1] = '\n'
	allInts := !slices.ContainsFunc(columns, func(c Column) bool { return c != Int })
	for cell < len(words) {
		if allInts {
			if cell, at = parseShortRows(data, at, len(columns), words, cell); cell == len(words) {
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

// parseShortRows reads rows while they hold only numbers of up to eight digits, and
// returns the cell and the byte after the last. It finds the delimiters of 64 bytes
// first, so that no field waits for the one before it.
func parseShortRows(data []byte, at, columns int, words []uint32, cell int) (endCell, end int) {
	rowStart, left := at, columns // left counts the row's fields that are still to come
	for block := at; block >= 8 && block+maskBytes < len(data) && cell+maskBytes/2 <= len(words); block += maskBytes {
		// Arrays of known size spare the bounds checks. text has 8 bytes before the block and one after it.
		text, out := (*[8 + maskBytes + 1]byte)(data[block-8:]), (*[maskBytes / 2]uint32)(words[cell:])
		n, start := 0, at-block
		for ends := nonDigits((*[maskBytes]byte)(text[8:])); ends != 0; ends &= ends - 1 {
			end := bits.TrailingZeros64(ends) & (maskBytes - 1)
			length := end - start
			if uint(length-1) >= 8 {
				if length < 0 { // the LF of a CRLF
					continue
				}
				return cell + n - (columns - left), rowStart
			}
			out[n&(maskBytes/2-1)] = shortNumber(binary.LittleEndian.Uint64(text[end:]), length)
			switch start = end + 1; {
			case left > 1 && text[8+end] == '\t':
				left--
			case left == 1 && text[8+end] == '\n':
				left, rowStart = columns, block+start
			case left == 1 && text[8+end] == '\r' && text[9+end] == '\n':
				start++
				left, rowStart = columns, block+start
			default:
				return cell + n - (columns - left), rowStart
			}
			n++
		}
		cell, at = cell+n, block+start
	}
	return cell - (columns - left), rowStart
}

const (
	maskBytes = 64
	eachByte  = 0x0101010101010101
)

// nonDigits returns a bit for each byte that is not a digit. It may also set the bit after a byte that is not ASCII.
func nonDigits(block *[maskBytes]byte) (mask uint64) {
	for i := 0; i < maskBytes; i += 8 {
		text := binary.LittleEndian.Uint64(block[i:]) ^ '0'*eachByte
		mask = mask>>8 | ((text+0x76*eachByte|text)&(0x80*eachByte))*0x0002040810204081&(0xFF<<56)
	}
	return mask
}

// digitMasks keeps the values of the last n digits of eight, at index n%8.
var digitMasks = [8]uint64{
	0x0F0F0F0F0F0F0F0F, 0x0F00000000000000, 0x0F0F000000000000, 0x0F0F0F0000000000,
	0x0F0F0F0F00000000, 0x0F0F0F0F0F000000, 0x0F0F0F0F0F0F0000, 0x0F0F0F0F0F0F0F00,
}

// shortNumber reads the last one to eight bytes of text as digits, all at once.
func shortNumber(text uint64, length int) uint32 {
	text &= digitMasks[length&7]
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
