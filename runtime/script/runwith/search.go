package runwith

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/join"
)

// search finds a rule's new matches and counts them as egglog does. That is not quite their
// number. There is a round for each atom, which takes its new rows with the old rows of the atoms
// before it. Within a round, matches count once if they differ only in variables that do not
// matter. A variable matters if it is in two atoms, or if its atom is scanned: the atom shares no
// variable, or has one of its own that a primitive, an equality or an action uses.
type search struct {
	db    *engine.DB
	query *engine.Query
	body  *join.Body
	// wide means that some variable does not matter. The body's frame then has all that do, after the rule's own.
	wide bool
	most int // matches to count, or join.Unlimited
}

// mostCounted bounds the count of a long body that drops variables, which can be astronomically more
// than its frames. egglog's own count of such a body depends on its plan.
const mostCounted = 1 << 20

func (s *set) searchOf(id engine.RuleID) *search {
	if s.searches[id] == nil {
		rule := &s.db.Program.Rules[id]
		counted := rule.Query
		frame, wide := widen(s.db.Program, &rule.Query, usedRegs(&rule.Query, s.equated[id]))
		counted.Counted, counted.Distinct, counted.Determined, counted.IncludeSubsumed = !wide, false, nil, false
		if wide {
			counted.Frame = frame
		}
		s.searches[id] = &search{s.db, &rule.Query, s.db.Worker().Body(&counted, rule.Reads), wide, join.Unlimited}
		if len(rule.Query.Atoms) > 2 && !rule.Query.Distinct {
			s.searches[id].most = mostCounted
		}
	}
	return s.searches[id]
}

// widen returns a query's frame followed by the other variables that matter, and reports whether matches can agree in all of them.
func widen(p *engine.Program, q *engine.Query, used []bool) (frame []engine.Reg, wide bool) {
	atoms := make([]int, q.Regs)
	for _, atom := range q.Atoms {
		for c, reg := range atom.Cols {
			if slices.Index(atom.Cols, reg) == c && int(reg) >= len(q.Constants) {
				atoms[reg]++
			}
		}
	}
	isShared := func(reg engine.Reg) bool { return atoms[reg] > 1 }
	isOwn := func(reg engine.Reg) bool { return atoms[reg] == 1 }
	frame = slices.Clone(q.Frame)
	for _, atom := range q.Atoms {
		scanned := !slices.ContainsFunc(atom.Cols, isShared) ||
			slices.ContainsFunc(atom.Cols, func(reg engine.Reg) bool { return isOwn(reg) && used[reg] })
		wide = wide || !scanned && slices.ContainsFunc(atom.Cols[:p.Tables[atom.Table].Layout.Keys], isOwn)
		for _, reg := range atom.Cols {
			if (isShared(reg) || scanned && isOwn(reg)) && !slices.Contains(frame, reg) {
				frame = append(frame, reg)
			}
		}
	}
	return frame, wide
}

// usedRegs says, by register, whether a primitive, an equality or an action uses it.
func usedRegs(q *engine.Query, equated []engine.Reg) []bool {
	regs := slices.Concat(q.Frame, equated)
	for _, call := range q.Calls {
		regs = append(append(regs, call.Args...), call.Out)
	}
	for _, condition := range q.Conditions {
		if regs = append(regs, condition.Args...); condition.Result {
			regs = append(regs, condition.Out)
		}
	}
	used := make([]bool, q.Regs)
	for _, reg := range regs {
		used[reg] = true
	}
	return used
}

// endsOf returns, in buffer if that has room, the marks of a rule that has seen every row.
func endsOf(db *engine.DB, q *engine.Query, buffer []uint32) []uint32 {
	ends := append(buffer, 0)[:0] // never nil
	for _, atom := range q.Atoms {
		ends = append(ends, db.Tables[atom.Table].Visible())
	}
	return ends
}

// plan returns the jobs for the matches beyond marks: one for each round, if rounds must be told apart.
func (s *search) plan(marks []uint32) (jobs []*join.Job) {
	if !s.wide || marks == nil {
		return []*join.Job{s.db.Matcher().Add(join.Request{Body: s.body, Marks: marks, Most: s.most})}
	}
	ends := endsOf(s.db, s.query, nil)
	for i, mark := range marks {
		if mark < ends[i] {
			old := slices.Clone(ends)
			old[i] = mark
			jobs = append(jobs, s.db.Matcher().Add(join.Request{Body: s.body, Marks: old, Rest: &join.Rest{Ends: ends, Variant: -1}, Most: s.most}))
			ends[i] = mark
		}
	}
	return jobs
}

// run returns the frames that the jobs find and what they count as, unless they are too many to count.
func (s *search) run(jobs []*join.Job) (queue []uint32, count int, counted bool) {
	width := len(s.query.Frame)
	for _, job := range jobs {
		var round frameSet
		for frames, ok := s.db.Matcher().Next(job); ok; frames, ok = s.db.Matcher().Next(job) {
			if !s.wide {
				queue = append(queue, frames...)
				continue
			}
			for frame := range slices.Chunk(frames, len(s.body.Frame)) {
				if round.add(frame) {
					queue = append(queue, frame[:width]...)
				}
			}
		}
	}
	if slices.ContainsFunc(jobs, func(job *join.Job) bool { return job.Exceeded }) {
		return nil, 0, false
	}
	return s.distinct(queue), len(queue) / width, true
}

// runUncounted returns the frames beyond marks as an ordinary run finds them, and what they count as.
func (s *search) runUncounted(reads bool, marks []uint32) (queue []uint32, count int) {
	query, matcher := *s.query, s.db.Matcher()
	query.Counted, query.IncludeSubsumed = false, false
	job := matcher.Add(join.Request{Body: s.db.Worker().Body(&query, reads), Marks: marks, Most: join.Unlimited})
	for frames, ok := matcher.Next(job); ok; frames, ok = matcher.Next(job) {
		queue = append(queue, frames...)
	}
	return s.distinct(queue), max(mostCounted, len(queue)/len(query.Frame))
}

// distinct drops repeated frames, if the actions could tell them.
func (s *search) distinct(frames []uint32) []uint32 {
	if !s.query.Counted {
		return frames
	}
	var set frameSet
	for frame := range slices.Chunk(frames, len(s.query.Frame)) {
		set.add(frame)
	}
	return set.words
}
