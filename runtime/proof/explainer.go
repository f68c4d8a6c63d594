package proof

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/internal/spell"
	"github.com/joingen/joingen/runtime/prim/transient"
	"github.com/joingen/joingen/runtime/why"
)

// explainer answers one question.
type explainer struct {
	*witness
	program *engine.Program
	terms   *spell.Terms
	trial   transient.Trial // so that the question leaves no value behind
	depth   int

	pasts      map[journal.Time]*journal.Past
	answers    map[journal.Time]search.Answers
	records    map[entry]*record
	supported  map[entry]*record // see recordAt
	matches    map[matchKey]*match
	counted    map[string][]uint32 // by match: the epochs of the writes to a counting merge that have been put down to it
	equalities map[[2]*why.Term]*why.Explanation
	open       map[[2]*node]bool // the equalities under way
	loaded     map[uint32]search.Ref
	rebuilt    map[int]*node // by place in Built
}

func (w *witness) begin() *explainer {
	return &explainer{
		witness: w, program: w.db.Program, terms: spell.New(w.db), trial: transient.Begin(w.db.Worker()),
		pasts: map[journal.Time]*journal.Past{}, records: map[entry]*record{}, supported: map[entry]*record{},
		answers: map[journal.Time]search.Answers{}, matches: map[matchKey]*match{}, counted: map[string][]uint32{},
		equalities: map[[2]*why.Term]*why.Explanation{}, open: map[[2]*node]bool{}, rebuilt: map[int]*node{},
	}
}

func (x *explainer) end() { x.trial.End(false) }

func (x *explainer) past(at journal.Time) *journal.Past {
	if x.pasts[at] == nil {
		x.pasts[at] = x.AsOf(at)
	}
	return x.pasts[at]
}

// after returns a time that also has the rows that were written at another.
func after(at journal.Time) journal.Time { return journal.Time{Epoch: at.Epoch + 1, Unions: at.Unions} }

func (x *explainer) searcher(at journal.Time, lenient bool) *search.Searcher {
	if x.answers[at] == nil {
		x.answers[at] = search.Answers{}
	}
	return &search.Searcher{DB: x.db, World: x.past(at), Answers: x.answers[at], Lenient: lenient}
}

func (x *explainer) unrecorded(term, equals *why.Term) *why.Explanation {
	return &why.Explanation{Term: term, Equals: equals, By: why.Unrecorded}
}

// levelsPerStack is far from what would overflow the stack of a goroutine.
const levelsPerStack = 1 << 10

// deeper runs one level of a recursion that is as deep as a derivation is long. Now and then it moves to a new stack.
func (x *explainer) deeper(level func()) {
	x.depth++
	if x.depth%levelsPerStack != 0 {
		level()
	} else {
		ended := make(chan any)
		go func() {
			defer func() { ended <- recover() }()
			level()
		}()
		if cause := <-ended; cause != nil {
			panic(cause) // of a Go primitive
		}
	}
	x.depth--
}
