package engine

import "slices"

// stream carries one job's frames to its actions. It cuts them into batches at the same
// places however they were produced, and keeps those that an interruption holds back.
type stream struct {
	runner *runner
	id     RuleID
	rule   *Rule
	width  int
	// pieces holds the frames that await their actions. Most still lie with the worker that matched them.
	pieces [][]uint32
	words  int
	buffer []uint32 // holds the first piece, once that is settled
}

func (s *stream) begin(r *runner, id RuleID) {
	s.runner, s.id, s.rule = r, id, &r.db.Program.Rules[id]
	s.width = len(s.rule.Query.Frame)
}

func (s *stream) add(frames []uint32) {
	if len(frames) > 0 {
		s.pieces, s.words = append(s.pieces, frames), s.words+len(frames)
	}
}

func (s *stream) drop() { s.pieces, s.words = s.pieces[:0], 0 }

// settle copies the waiting frames into the stream's own buffer.
func (s *stream) settle() {
	if s.words == 0 {
		return
	}
	pieces := s.pieces
	if len(s.buffer) == len(pieces[0]) && &s.buffer[0] == &pieces[0][0] {
		pieces = pieces[1:]
	} else {
		s.buffer = s.buffer[:0]
	}
	for _, frames := range pieces {
		s.buffer = append(s.buffer, frames...)
	}
	s.pieces = append(s.pieces[:0], s.buffer)
}

func (s *stream) applyFullBatches() { s.applyWhile(batchMatches * s.width) }

// finish applies the waiting frames, and returns those that it could not.
func (s *stream) finish() (pending []uint32) {
	if s.applyWhile(1); s.words > 0 {
		pending = slices.Concat(s.pieces...)
	}
	s.drop()
	return pending
}

// applyPending is finish for the frames that an interruption held back.
func (s *stream) applyPending(frames []uint32) []uint32 {
	db, sorts := s.runner.db, s.rule.Query.FrameSorts
	for i, word := range frames {
		frames[i] = db.Canonical(sorts[i%s.width], word)
	}
	s.add(frames)
	if frames = s.finish(); db.err != nil && db.err.Cause == nil {
		return nil
	}
	return frames
}

// applyWhile runs the actions for as long as so many words are waiting, in batches small enough to stop close to a row limit.
func (s *stream) applyWhile(words int) {
	r := s.runner
	db := r.db
	for s.words >= words && r.mayContinue() {
		n := min(s.words/s.width, batchMatches)
		if limit := r.limits.Rows; limit > 0 {
			n = min(n, max(1, (limit-db.rows)/max(1, s.rule.Writes)+limit/32/max(1, s.rule.Writes)))
		}
		db.phase, db.main.reads = acting, s.rule.Reads
		if s.rule.Apply != nil {
			db.batch.load(s.pieces, n, s.width)
			s.rule.Apply(&db.batch)
			n = db.batch.n
		} else {
			if len(s.pieces[0]) < n*s.width {
				s.settle()
			}
			n = db.machine.runOnFrames(db.main, s.rule.Code, s.pieces[0], n, s.width)
		}
		db.phase = matching
		r.tally.of(s.id).matches += int64(n)
		r.matches += int64(n)
		s.consume(n * s.width)
	}
}

func (s *stream) consume(words int) {
	s.words -= words
	whole := 0
	for ; whole < len(s.pieces) && len(s.pieces[whole]) <= words; whole++ {
		words -= len(s.pieces[whole])
	}
	if s.pieces = slices.Delete(s.pieces, 0, whole); words > 0 {
		s.pieces[0] = s.pieces[0][words:]
	}
}

func (s *stream) bytes() int64 { return 4 * int64(cap(s.buffer)) }
