package script

import (
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/internal/facts"
)

// ledger lists the commands whose effect is in the graph. A script that is run
// again on its saved graph skips them: otherwise a top-level set would be added
// twice by a + merge, and a check that had to fail early would now hold.
type ledger struct {
	done    []uint64
	loaded  map[uint64]int            // how many more times to skip each key
	files   int                       // how many of those may be the keys of fact files
	stopped map[uint64]facts.Position // how far each unfinished input has come, by stopKey, and each unfinished Do, by its Key
}

// stopMark, in a saved list of keys, is followed by a stopKey and the two numbers of its position.
const stopMark = 1<<64 - 1

// stopKey stands for an input's table and the name of its file.
func stopKey(c *Command) uint64 { return c.Key ^ xxhash.Sum64String(c.Text) }

// readLedger is the inverse of keys.
func readLedger(keys []uint64, commands []Command) ledger {
	l := ledger{loaded: map[uint64]int{}, stopped: map[uint64]facts.Position{}}
	for ; len(keys) > 0; keys = keys[1:] {
		if keys[0] == stopMark && len(keys) > 3 {
			l.stopped[keys[1]] = facts.Position{Rows: keys[2], Digest: keys[3]}
			keys = keys[3:]
		} else if keys[0] != 0 {
			l.done = append(l.done, keys[0])
			l.loaded[keys[0]]++
		}
	}
	for i, c := range commands {
		if c.JoinedKey != 0 && l.loaded[c.JoinedKey] > 0 {
			l.loaded[c.JoinedKey]--
			l.loaded[commands[i-1].Key]++
			l.loaded[c.Key]++
		}
	}
	others := maps.Clone(l.loaded)
	for i := range commands {
		if commands[i].Op != Input {
			delete(others, commands[i].Key)
		}
	}
	for _, times := range others {
		l.files += times
	}
	return l
}

// keys returns the ledger as a saved graph holds it.
func (l *ledger) keys() []uint64 {
	keys := slices.Clone(l.done)
	for _, key := range slices.Sorted(maps.Keys(l.stopped)) {
		keys = append(keys, stopMark, key, l.stopped[key].Rows, l.stopped[key].Digest)
	}
	return keys
}

// alreadyDone reports whether to skip the command with this key. What stands
// between push and pop leaves no trace, so it always runs.
func (r *runner) alreadyDone(key uint64) bool {
	if len(r.scopes) > 0 || r.ledger.loaded[key] == 0 {
		return false
	}
	r.ledger.loaded[key]--
	return true
}

// recording reports whether what is done now will be in a saved graph.
func (r *runner) recording() bool { return len(r.scopes) == 0 && r.args.save != "" }

func (r *runner) recordDone(key uint64) {
	if r.recording() && key != 0 {
		r.ledger.done = append(r.ledger.done, key)
	}
}
