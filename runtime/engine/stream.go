package engine

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/frames"
)

// stream carries one job's frames to its actions. It cuts them into batches at the same
// places however they were produced, and keeps those that an interruption holds back.
type stream struct {
	runner *runner
	id     RuleID
	rule   *Rule
	width  int
	frames.Queue
}

func (s *stream) begin(r *runner, id RuleID) {
	s.runner, s.id, s.rule = r, id, &r.db.Program.Rules[id]
	s.width = len(s.rule.Query.Frame)
}

func (s *stream) applyFullBatches() { s.applyWhile(batchMatches * s.width) }

// finish applies the waiting frames if they are admitted, and returns those that are left.
func (s *stream) finish(admitted bool) (pending []uint32) {
	if admitted {
		s.applyWhile(1)
	}
	if s.Words > 0 {
		pending = slices.Concat(s.Pieces...)
	}
	s.Drop()
	return pending
}

// applyPending is finish for the frames that an interruption held back.
func (s *stream) applyPending(frames []uint32) []uint32 {
	db, sorts := s.runner.db, s.rule.Query.FrameSorts
	for i, word := range frames {
		frames[i] = db.Canonical(sorts[i%s.width], word)
	}
	s.Add(frames)
	s.runner.retrying = len(frames) > 0
	if frames = s.finish(true); db.err != nil && db.err.Cause == nil {
		return nil
	}
	return frames
}

// applyWhile runs the actions for as long as so many words are waiting, in batches small enough to stop close to a row limit.
func (s *stream) applyWhile(words int) {
	r := s.runner
	db := r.db
	for s.Words >= words && r.mayContinue() {
		n := min(s.Words/s.width, batchMatches)
		if limit := r.limits.Rows; limit > 0 {
			n = min(n, max(1, (limit-db.rows-db.changes.waiting)/max(1, s.rule.Writes)+limit/32/max(1, s.rule.Writes)))
		}
		db.phase, db.main.reads = acting, s.rule.Reads
		if db.Match = 0; db.Witness != nil {
			db.Witness.Applying(s.id, &s.Pieces)
		}
		rows, unions := db.rows, len(db.ids.Displaced)
		if s.rule.Apply != nil {
			db.batch.Load(s.Pieces, n, s.width, db.pool)
			n = db.batch.apply(s.rule)
		} else {
			if len(s.Pieces[0]) < n*s.width {
				s.Settle()
			}
			n = db.main.runOnFrames(s.rule, s.Pieces[0], n, s.width)
		}
		r.patient, r.retrying = false, false
		db.changes.waiting = db.shrinkStaged()
		db.phase = matching
		r.meter.Grant() // or these rows would stop matching, at a place that depends on the threads
		t := r.tally.of(s.id)
		t.matches, t.rows, t.unions = t.matches+int64(n), t.rows+int64(db.rows-rows), t.unions+int64(len(db.ids.Displaced)-unions)
		r.matches += int64(n)
		s.Consume(n * s.width)
	}
}
