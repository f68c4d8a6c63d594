// Package gather speeds up a :merge that is associative and builds large values.
// Merging n small values into one, in turn, would copy and intern n ever larger
// ones. Each function here replaces the writes to one key by a write of their
// combination, and is an [engine.TableDef]'s Shrink.
//
// Only generated code may use this package: see the engine package's contract.
package gather

import (
	"encoding/binary"

	"github.com/joingen/joingen/runtime/engine"
)

// leastWrites is how many writes a key needs before gathering them pays.
const leastWrites = 8

// slackPerWord makes the writes between two gatherings outnumber the words that each one interns.
const slackPerWord = 8

// combiner combines the first of the values, at least one. It says how many it used, and how large the result is.
type combiner func(w *engine.Worker, sort int32, values []uint32) (result uint32, used, words int)

// group is the writes to one key.
type group struct {
	size          int
	start, filled int // the place of its unused values in the list of all
}

// gather returns writes that have the same effect as rows, in their array, and how many
// more words of them to wait for. At a limit it leaves the remaining ones as they are.
func gather(w *engine.Worker, t *engine.Table, rows []uint32, combine combiner) (fewer []uint32, slack int) {
	if len(rows) < leastWrites*t.Stride {
		return rows, 0
	}
	groups, groupOf := groupByKey(w, t, rows)
	if groups == nil {
		return rows, 0
	}
	values := make([]uint32, len(groupOf))
	for i, number := range groupOf {
		g := &groups[number]
		values[g.start+g.filled] = rows[i*t.Stride+t.Keys]
		g.filled++
	}
	// Each write of the result takes the place of one of its key, so it never overtakes the reader.
	sort, fewer := int32(w.Program.Tables[t.ID].Output), rows[:0]
	for i, number := range groupOf {
		g := &groups[number]
		if g.filled == 0 {
			continue
		}
		rest := values[g.start : g.start+g.filled]
		result, used, words := rest[0], 1, 0
		if g.size >= leastWrites && len(rest) > 1 && !w.Overdue() {
			result, used, words = combine(w, sort, rest)
		}
		g.start, g.filled = g.start+used, g.filled-used
		fewer = append(append(fewer, rows[i*t.Stride:][:t.Keys]...), result)
		slack += slackPerWord * words
	}
	return fewer, slack + 2*len(fewer)
}

// groupByKey returns the groups, and each write's. It returns nil at a limit.
func groupByKey(w *engine.Worker, t *engine.Table, rows []uint32) (groups []group, groupOf []uint32) {
	groupOf = make([]uint32, 0, len(rows)/t.Stride)
	byRow, byKey := map[uint32]uint32{}, map[string]uint32{}
	for ; len(rows) > 0; rows = rows[t.Stride:] {
		if w.Overdue() {
			return nil, nil
		}
		var number uint32
		if row := t.Find(rows); row != engine.NoRow {
			number = numberOf(byRow, row, len(groups))
		} else {
			number = numberOf(byKey, spell(rows[:t.Keys]), len(groups)) // the row has been deleted
		}
		if int(number) == len(groups) {
			groups = append(groups, group{})
		}
		groups[number].size++
		groupOf = append(groupOf, number)
	}
	for i := 1; i < len(groups); i++ {
		groups[i].start = groups[i-1].start + groups[i-1].size
	}
	return groups, groupOf
}

func numberOf[K comparable](numbers map[K]uint32, key K, next int) uint32 {
	number, known := numbers[key]
	if !known {
		number = uint32(next)
		numbers[key] = number
	}
	return number
}

func spell(key []uint32) string {
	var text []byte
	for _, word := range key {
		text = binary.LittleEndian.AppendUint32(text, word)
	}
	return string(text)
}
