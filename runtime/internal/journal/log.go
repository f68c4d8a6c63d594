package journal

import (
	"slices"
	"sort"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/search"
)

// Time is a moment of a graph's history.
type Time struct {
	// Epoch counts the phases in which something was written. A query sees the rows of earlier epochs.
	Epoch uint32
	// Unions counts those that stored ids reflect. Later ones were not yet visible.
	Unions uint32
}

// LoadedEpoch is that of the rows of a graph that was saved without reasons.
const LoadedEpoch = 0

// The causes of a write that are not rules.
const (
	Caller  engine.RuleID = -1 - iota // the Go API, a top-level action or a fact file
	Commit                            // a merge, or congruence
	Unknown                           // a graph that was saved without reasons, or a rule that has changed since
)

// Cause is why a row was written.
type Cause struct {
	Time
	Rule  engine.RuleID
	Fresh bool     // the row got a new id
	Frame []uint32 // of the rule's match, if it is kept; of a caller's union, the two ids that were named
}

// Log is rows in the order and with the words that they were written with, and the cause of each.
type Log struct {
	stride  int
	n       uint32
	words   []uint32
	frames  []uint32
	runs    []run
	indexes search.Indexes
}

// run is the rows from first on that share all of their cause but its frame.
type run struct {
	Time
	first uint32
	rule  engine.RuleID
	place uint64 // twice the place of the first frame, plus one if the rows are fresh
}

const runBytes = 24

func (r *run) fresh() bool { return r.place&1 != 0 }

// Len returns the number of rows.
func (l *Log) Len() uint32 { return l.n }

// Row returns the words of a row.
func (l *Log) Row(row uint32) []uint32 { return l.words[int(row)*l.stride:][:l.stride] }

// add appends n rows. The caller then appends their frames.
func (l *Log) add(words []uint32, n int, at Time, rule engine.RuleID, fresh bool) {
	if last := len(l.runs) - 1; last < 0 || l.runs[last].Epoch != at.Epoch || l.runs[last].rule != rule || l.runs[last].fresh() != fresh {
		l.runs = append(l.runs, run{at, l.n, rule, 2*uint64(len(l.frames)) + uint64(engine.BoolWord(fresh))})
	}
	l.words, l.n = append(arena.Reserve(l.words, len(words)), words...), l.n+uint32(n)
}

// end returns the first row and the first word of frames that are past a run.
func (l *Log) end(run int) (row uint32, frames int) {
	if run+1 == len(l.runs) {
		return l.n, len(l.frames)
	}
	return l.runs[run+1].first, int(l.runs[run+1].place / 2)
}

// Cause returns why a row was written.
func (l *Log) Cause(row uint32) Cause {
	i := sort.Search(len(l.runs), func(i int) bool { return l.runs[i].first > row }) - 1
	r := &l.runs[i]
	endRow, endFrames := l.end(i)
	frames := l.frames[r.place/2 : endFrames]
	width := len(frames) / int(endRow-r.first)
	return Cause{r.Time, r.rule, r.fresh(), frames[int(row-r.first)*width:][:width]}
}

// before returns the rows of the epochs before one.
func (l *Log) before(epoch uint32, def *engine.TableDef) search.Rows {
	n := l.n
	if i := sort.Search(len(l.runs), func(i int) bool { return l.runs[i].Epoch >= epoch }); i < len(l.runs) {
		n = l.runs[i].first
	}
	return search.Rows{Words: l.words, Stride: l.stride, N: n, Def: def, Indexes: &l.indexes}
}

// size is how long a log was.
type size struct {
	rows         uint32
	frames, runs int
}

func (l *Log) size() size { return size{l.n, len(l.frames), len(l.runs)} }

func (l *Log) truncate(to size) {
	if to.rows < l.n {
		*l = Log{stride: l.stride, n: to.rows, words: l.words[:int(to.rows)*l.stride], frames: l.frames[:to.frames], runs: l.runs[:to.runs]}
	}
}

func (l *Log) clone() Log {
	return Log{stride: l.stride, n: l.n, words: arena.Clone(l.words), frames: arena.Clone(l.frames), runs: slices.Clone(l.runs)}
}

func (l *Log) bytes() int64 { return 4*int64(len(l.words)+len(l.frames)) + runBytes*int64(len(l.runs)) }
