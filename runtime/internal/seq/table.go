// Package seq stores rows of any length, each a key followed by a fixed number
// of tail words, in flat slabs.
//
// Rows are numbered in order of arrival and never overwritten: a change kills
// the old row and appends a new one. Methods that take a pool spread large jobs
// over it, and give the same rows and numbers for every size of pool.
package seq

import (
	"math"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Config is what sets one table's rows apart from another's.
type Config struct {
	// Tail is the number of words that follow the key.
	Tail int
	// Merge settles a clash between the tails of a stored and a staged row with
	// equal keys. It may change staged, and reports whether that is to replace
	// stored. Calls come one at a time, in staging order. If nil, stored stays.
	Merge func(stored, staged []uint32) bool
	// IDs appends the words of row under which the value index lists it. It may
	// be called concurrently. If nil, the table has no value index.
	IDs func(dst, row []uint32) []uint32
}

// Table is a hash table of sequences. Reads are safe for concurrent use.
type Table struct {
	config Config

	// Row r is words[offsets[r]:offsets[r+1]]. Staged rows lie in place, after
	// the merged ones, so that merging copies nothing.
	words   []uint32
	offsets []uint32
	merged  int

	dead       []uint64 // a bit for each row
	deadRows   int
	deadWords  int
	generation uint64

	slots slots
	index valueIndex

	doomed        []uint32 // the staged deletions' keys, packed like rows
	doomedOffsets []uint32

	// Scratch space, kept between calls.
	hashes     []uint32
	candidates []uint32
	stale      []uint32
	shares     []share
}

// share is what one worker hands back from a parallel step.
type share struct {
	rows    []uint32
	clashes []uint64
	spilled []uint64
	start   int // where its output begins
	count   int
	_       [64]byte // keeps neighbours off its cache lines
}

// Sizes from which a step repays the cost of waking the pool.
const (
	parallelRows  = 1 << 13
	parallelWords = 1 << 16
)

// New returns an empty table.
func New(config Config) *Table {
	return &Table{config: config, offsets: make([]uint32, 1, 16)}
}

// Len returns the number of merged rows, dead ones included.
func (t *Table) Len() uint32 { return uint32(t.merged) }

// Size returns the number of live rows.
func (t *Table) Size() int { return t.merged - t.deadRows }

// Generation changes whenever rows are renumbered.
func (t *Table) Generation() uint64 { return t.generation }

// Live reports whether row r has been neither deleted nor replaced.
func (t *Table) Live(r uint32) bool { return t.dead[r/64]>>(r%64)&1 == 0 }

// Row returns the key and tail of row r. The slice survives Intern, but no other write.
func (t *Table) Row(r uint32) []uint32 {
	start, end := t.offsets[r], t.offsets[r+1]
	return t.words[start:end:end]
}

// Key returns the key of row r, on the same terms as Row.
func (t *Table) Key(r uint32) []uint32 {
	start, end := t.offsets[r], t.offsets[r+1]-uint32(t.config.Tail)
	return t.words[start:end:end]
}

// Tail returns the tail of row r, on the same terms as Row.
func (t *Table) Tail(r uint32) []uint32 {
	end := t.offsets[r+1]
	return t.words[end-uint32(t.config.Tail) : end : end]
}

// Find returns the live row with the given key.
func (t *Table) Find(key []uint32) (row uint32, found bool) {
	return t.findHashed(key, hashKey(key))
}

func (t *Table) findHashed(key []uint32, hash uint32) (row uint32, found bool) {
	if len(t.slots.cells) == 0 {
		return 0, false
	}
	cell := t.slots.cells[t.probe(key, hash)]
	return rowIn(cell), cell != 0 && t.Live(rowIn(cell))
}

// probe returns the slot of key, whether its row is live or dead, or else the empty slot where it belongs.
func (t *Table) probe(key []uint32, hash uint32) int {
	cells := t.slots.cells
	for at := t.slots.home(hash); ; at = (at + 1) & (len(cells) - 1) {
		if cell := cells[at]; cell == 0 || hashIn(cell) == hash && slices.Equal(t.Key(rowIn(cell)), key) {
			return at
		}
	}
}

// Intern returns the live row with the given key, adding it at once if there is
// none. The caller then fills in its Tail. No insertion may be staged.
func (t *Table) Intern(key []uint32) (row uint32, added bool) {
	hash := hashKey(key)
	if t.slots.lacks(1) {
		t.rehash(nil, 1, nil)
	}
	cell := &t.slots.cells[t.probe(key, hash)]
	if *cell == 0 {
		t.slots.used++
	} else if t.Live(rowIn(*cell)) {
		return rowIn(*cell), false
	}
	width := len(key) + t.config.Tail
	if width > cap(t.words)-len(t.words) {
		t.words = arena.Moved(t.words, width) // not released: callers hold rows
	}
	end := len(t.words) + width
	t.words = append(t.words, key...)[:end]
	t.offsets = append(arena.Reserve(t.offsets, 1), offset(end))
	row = uint32(t.merged)
	*cell = makeCell(hash, row)
	t.merged++
	t.coverRows(t.merged)
	return row, true
}

// Truncate takes back the rows from n on, since whose Intern there has been no other write.
func (t *Table) Truncate(n uint32) {
	for r := n; r < t.Len(); r++ {
		t.slots.remove(t.probe(t.Key(r), hashKey(t.Key(r))))
	}
	t.words, t.offsets, t.merged = t.words[:t.offsets[n]], t.offsets[:n+1], int(n)
}

// coverRows extends the dead bits to n rows.
func (t *Table) coverRows(n int) {
	for 64*len(t.dead) < n {
		t.dead = append(t.dead, 0)
	}
}

// kill marks a live row dead. Its slot stays, for the key's next row to take.
func (t *Table) kill(r uint32) {
	t.dead[r/64] |= 1 << (r % 64)
	t.deadRows++
	t.deadWords += int(t.offsets[r+1] - t.offsets[r])
}

// Reset empties the table and keeps its memory.
func (t *Table) Reset() {
	t.words, t.offsets, t.dead = t.words[:0], t.offsets[:1], t.dead[:0]
	t.doomed, t.doomedOffsets = t.doomed[:0], t.doomedOffsets[:0]
	t.merged, t.deadRows, t.deadWords = 0, 0, 0
	t.generation++
	t.slots.reset()
	t.index.reset()
}

// Clone returns an independent copy, whose hooks come from config.
func (t *Table) Clone(config Config) *Table {
	return &Table{
		config:        config,
		words:         arena.Clone(t.words),
		offsets:       arena.Clone(t.offsets),
		merged:        t.merged,
		dead:          arena.Clone(t.dead),
		deadRows:      t.deadRows,
		deadWords:     t.deadWords,
		generation:    t.generation,
		slots:         slots{cells: arena.Clone(t.slots.cells), shift: t.slots.shift, used: t.slots.used},
		doomed:        arena.Clone(t.doomed),
		doomedOffsets: arena.Clone(t.doomedOffsets),
	}
}

// Bytes returns the memory in use.
func (t *Table) Bytes() int64 {
	// The words count twice: growing copies them, and the old array lasts until it is collected.
	narrow := 2*len(t.words) + len(t.offsets) + cap(t.doomed) + cap(t.doomedOffsets) +
		cap(t.hashes) + cap(t.candidates) + cap(t.stale)
	wide := len(t.dead) + len(t.slots.cells) + len(t.index.pairs)
	for i := range t.shares {
		narrow += cap(t.shares[i].rows)
		wide += cap(t.shares[i].clashes)
	}
	return 4*int64(narrow) + 8*int64(wide)
}

// sharesFor returns a share for each of pool's workers.
func (t *Table) sharesFor(pool *par.Pool) []share {
	for len(t.shares) < pool.Workers() {
		t.shares = append(t.shares, share{})
	}
	return t.shares[:pool.Workers()]
}

func hashKey(key []uint32) uint32 {
	return uint32(xxhash.Sum64(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(key))), 4*len(key))) >> 32)
}

func offset(words int) uint32 {
	if uint64(words) > math.MaxUint32 {
		panic("joingen: the containers of one sort take more than 16 GiB")
	}
	return uint32(words)
}

// withRoom returns a capacity for n elements such that the next few do not move them all.
func withRoom(n int) int { return n + n/4 + 16 }

// reserve is arena.Reserve for bulk additions, with the copying spread over pool.
func reserve[T arena.Word](pool *par.Pool, slab []T, extra int) []T {
	if extra <= cap(slab)-len(slab) {
		return slab
	}
	grown := arena.Make[T](len(slab), max(withRoom(len(slab)+extra), 2*cap(slab)))
	pool.For(len(slab), parallelWords).Ranges(len(slab), func(_, lo, hi int) { copy(grown[lo:hi], slab[lo:hi]) })
	arena.Release(slab)
	return grown
}
