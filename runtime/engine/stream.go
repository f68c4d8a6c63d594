package engine

import (
	"encoding/binary"
	"slices"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// stream carries one job's matches, in the order of its plan, to its actions. It
// cuts them into batches at the same places however they were produced, and can
// be interrupted so that every match is still applied exactly once.
type stream struct {
	runner *runner
	rule   *Rule
	job    *job
	width  int
	buffer []uint32
	loans  []loan

	// Of the current chunk: where its frames start in the buffer, and those that have left it.
	chunkStart int
	log        []uint32
	replaying  bool
	replayed   exclusion

	cut     bool // no more frames are taken
	banned  bool
	pending []uint32 // the frames that were taken but not applied
}

// loan is frames that have their place in the buffer, but still lie with the worker that matched them.
type loan struct {
	at     int
	frames []uint32
}

func (s *stream) begin(r *runner, j *job) []uint32 {
	rule := &r.db.Program.Rules[j.rule]
	*s = stream{runner: r, rule: rule, job: j, width: len(rule.Query.Frame), buffer: s.buffer, loans: s.loans[:0], log: s.log[:0]}
	return s.room(0)
}

// limit returns the number of frames at which the buffer is full.
func (s *stream) limit() int {
	if s.job.hold > 0 {
		return s.job.hold
	}
	return batchMatches
}

// room returns the buffer's first words, with a capacity of whole frames.
func (s *stream) room(words int) []uint32 {
	return s.buffer[: words : min(cap(s.buffer)/s.width, s.limit())*s.width]
}

// Flush takes a full buffer of frames, and returns one with room for another.
func (w *Worker) Flush(out []uint32) []uint32 {
	if w.speculating {
		return w.growFrames(out)
	}
	return w.db.runner.stream.flush(out)
}

func (s *stream) flush(out []uint32) []uint32 {
	s.collect()
	switch {
	case s.cut:
		return out[:0]
	case len(out)/s.width < s.limit():
		s.buffer = arena.Moved(s.buffer[:len(out)], 8*s.width)
		return s.room(len(out))
	case s.job.hold > 0:
		s.cut, s.banned = true, true
		s.runner.db.stop.Or(halted)
		return out[:0]
	}
	s.apply(s.record(out))
	s.chunkStart = 0
	w := s.runner.db.main
	w.CanRead, w.CanWrite = s.rule.Reads, false
	return out[:0]
}

// feed passes on the frames of a chunk that was matched ahead of time.
func (s *stream) feed(out, frames []uint32) []uint32 {
	for len(frames) > 0 && !s.cut {
		if len(out) == cap(out) {
			out = s.flush(out)
		}
		n := min(len(frames), cap(out)-len(out))
		s.loans = append(s.loans, loan{len(out), frames[:n]})
		out, frames = out[:len(out)+n], frames[n:]
	}
	return out
}

// collect copies the loans into the buffer, each worker the part that it will act on.
// That must happen before the buffer is read, and before the next chunks are matched ahead.
func (s *stream) collect() {
	if len(s.loans) == 0 {
		return
	}
	last := s.loans[len(s.loans)-1]
	end := last.at + len(last.frames)
	s.runner.db.pool.For((end-s.loans[0].at)/s.width, parallelWriteRows).Ranges(end, func(_, lo, hi int) {
		for _, l := range s.loans {
			if from, to := max(lo, l.at), min(hi, l.at+len(l.frames)); from < to {
				copy(s.buffer[from:to], l.frames[from-l.at:])
			}
		}
	})
	s.loans = s.loans[:0]
}

func (s *stream) beginChunk(out []uint32, t *task) {
	s.chunkStart, s.log, s.replaying = len(out), s.log[:0], t.replay
	if t.replay {
		s.log, s.job.resume.Applied = s.job.resume.Applied, nil
		s.replayed = exclusion{inOrder: s.log}
	}
}

func (s *stream) endChunk(out []uint32) []uint32 {
	if s.replaying {
		return s.record(out)
	}
	return out
}

// record logs the current chunk's frames in the buffer, less those taken before an interruption.
func (s *stream) record(out []uint32) []uint32 {
	s.collect()
	if s.replaying {
		out = out[:s.chunkStart+s.replayed.filter(out[s.chunkStart:], s.width)]
	}
	if s.runner.resumable {
		s.log = append(s.log, out[s.chunkStart:]...)
	}
	return out
}

// interrupt returns what is left of the job when it stops in the given chunk.
func (s *stream) interrupt(out []uint32, t *task, lo, hi int) *Resume {
	if !s.cut {
		s.cut, s.pending = true, slices.Clone(s.record(out))
	}
	resume := &Resume{Variant: t.variant, Start: t.start, Applied: s.log, Count: len(s.log) / s.width, Pending: s.pending}
	if t.start >= 0 {
		resume.From, resume.To = t.rows.at(lo), t.rows.at(hi-1)+1
	}
	s.log = nil
	return resume
}

// applyPending runs the actions that an interruption held back.
func (s *stream) applyPending(resume *Resume) {
	frames, sorts := resume.Pending, s.rule.Query.FrameSorts
	for i, word := range frames {
		frames[i] = s.runner.db.Canonical(sorts[i%s.width], word)
	}
	resume.Pending = nil
	if s.apply(frames); s.cut && s.runner.db.err != nil && s.runner.db.err.Cause == nil {
		s.pending = nil
	}
}

// apply runs the actions, in batches small enough to stop close to a row limit.
func (s *stream) apply(frames []uint32) {
	r := s.runner
	db, w := r.db, r.db.main
	for len(frames) > 0 && r.mayContinue() {
		n := min(len(frames)/s.width, batchMatches)
		if limit := r.limits.Rows; limit > 0 {
			n = min(n, max(1, (limit-db.rows)/max(1, s.rule.Writes)+limit/32/max(1, s.rule.Writes)))
		}
		w.CanRead, w.CanWrite = s.rule.Reads, true
		if s.rule.Apply != nil {
			db.batch.load(frames, n, s.width, db.pool)
			s.rule.Apply(&db.batch)
			n = db.batch.n
		} else {
			n = db.machine.runOnFrames(w, s.rule.Code, frames, n, s.width)
		}
		r.tally.of(s.job.rule).matches += int64(n)
		r.matches += int64(n)
		frames = frames[n*s.width:]
	}
	if len(frames) > 0 {
		s.cut, s.pending = true, slices.Clone(frames)
	}
}

// exclusion is a multiset of frames. A replay nearly always meets them in their
// old order, and only if it does not are they counted in a map.
type exclusion struct {
	inOrder []uint32
	counts  map[string]int
	key     []byte
}

// filter removes each member once from frames, in place, and returns the words left.
func (e *exclusion) filter(frames []uint32, width int) int {
	kept := 0
	for at := 0; at < len(frames); at += width {
		frame := frames[at : at+width]
		if len(e.inOrder) > 0 && slices.Equal(frame, e.inOrder[:width]) {
			e.inOrder = e.inOrder[width:]
			continue
		}
		if len(e.inOrder) > 0 {
			e.counts = map[string]int{}
			for ; len(e.inOrder) > 0; e.inOrder = e.inOrder[width:] {
				e.counts[string(e.keyOf(e.inOrder[:width]))]++
			}
		}
		if len(e.counts) > 0 && e.counts[string(e.keyOf(frame))] > 0 {
			e.counts[string(e.key)]--
			continue
		}
		kept += copy(frames[kept:], frame)
	}
	return kept
}

func (e *exclusion) keyOf(frame []uint32) []byte {
	e.key = e.key[:0]
	for _, word := range frame {
		e.key = binary.LittleEndian.AppendUint32(e.key, word)
	}
	return e.key
}
