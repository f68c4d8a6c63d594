package subquery

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/aside"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/par"
)

// none is the answer for a key with which the form fails.
const none = math.MaxUint32

const (
	// maxKeys bounds the answers that are remembered.
	maxKeys = 1 << 22
	// Answers are dropped sooner if there are idleKeys of them, few are asked for again, and each took few rows to find.
	idleKeys, keysPerRepeat, rowsPerKey = 1 << 14, 8, 12
)

// solver answers one form for one worker.
type solver struct {
	*Form
	memory  *memory
	used    bool
	matcher *aside.Matcher
	threads *par.Pool
	body    *join.Body
	marks   []uint32

	keys    *aside.Table
	answers []uint32 // by key
	zeros   []uint32
	asked   int   // keys, with repeats
	visited int64 // by the matcher, when there were no keys

	accumulator
}

func newSolver(f *Form, m *memory) *solver {
	w := m.worker
	s := &solver{Form: f, memory: m, matcher: aside.New(w.DB(), nil, true), body: w.Body(&f.Query, true)}
	if f.Keys != nil {
		s.keys, s.body.Keyed = s.matcher.NewTable(f.Keys), true
		s.marks = slices.Repeat([]uint32{aside.AllSeen}, len(f.Query.Atoms))
	}
	return s
}

func (s *solver) release() {
	s.matcher.Release()
	s.forget()
	s.used = false
}

func (s *solver) forget() {
	if s.answers, s.asked, s.visited = s.answers[:0], 0, s.matcher.Visited(); s.keys != nil {
		s.keys.Clear()
	}
}

// isIdle reports whether finding the answers again would cost no more than a constant times looking them up.
func (s *solver) isIdle() bool {
	n := len(s.answers)
	return n > idleKeys && s.asked-n <= n/keysPerRepeat && s.matcher.Visited()-s.visited <= rowsPerKey*int64(n)
}

// solve returns, for each match, its place in s.answers.
func (s *solver) solve(m *engine.Matches) []uint32 {
	if s.keys == nil {
		if len(s.answers) == 0 {
			s.borrowThreads()
			s.answer(1)
		}
		s.zeros = arena.Resize(s.zeros, m.N)
		clear(s.zeros)
		return s.zeros
	}
	if len(s.answers) > maxKeys || s.isIdle() {
		s.forget()
	}
	numbers := s.keys.Number(m.Args, m.N)
	if s.asked += m.N; int(s.keys.Len()) > len(s.answers) {
		s.marks[0] = uint32(len(s.answers))
		s.answer(int(s.keys.Len()) - len(s.answers))
	}
	return numbers
}

// borrowThreads lets a form without a key, which may be a large join, use the graph's threads while they are free.
func (s *solver) borrowThreads() {
	var threads *par.Pool
	if w := s.memory.worker; !w.Alone && !w.Values.Frozen {
		threads = w.DB().Pool()
	}
	if threads != s.threads {
		s.threads = threads
		s.matcher.SetPool(threads)
	}
}

// answer finds the answers for the next n keys. If the run is stopped meanwhile they are wrong, and no one looks at them.
func (s *solver) answer(n int) {
	request := join.Request{Body: s.body, Marks: s.marks, Most: join.Unlimited}
	s.begin(n)
	s.memory.solving++
	switch {
	case s.Query.Never:
	case s.Kind == Absent && s.keys == nil:
		request.Most = 0
		if !s.matcher.Each(request, func([]uint32) bool { return true }) {
			s.words[0] = none
		}
	default:
		s.matcher.Each(request, s.add)
	}
	s.memory.solving--
	s.finish()
	s.answers = append(arena.Reserve(s.answers, n), s.words...)
}
