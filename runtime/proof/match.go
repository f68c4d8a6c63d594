package proof

import (
	"slices"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
)

// match is one of a clause, found again, with what its actions did.
type match struct {
	search.Match
	clause  *clause.Clause
	rule    engine.RuleID
	params  []int // of an aggregate: the variables that come from outside
	at      journal.Time
	steps   []access
	lenient bool // it may use rows that had gone
	opaque  bool // a primitive has used the graph by itself

	nodes    []*node // by variable, once they are needed
	definers []int   // by variable: the item that its node was made from, or -1
}

// access is what a step did to a table. Its words are the key and, for a write, the output.
type access struct {
	table engine.TableID
	words []uint32
	row   entry // that the key led to, if that matters
}

type matchKey struct {
	clause *clause.Clause
	at     journal.Time
	frame  string
}

// findMatch returns the first match of a clause that has the frame of a cause, and that accept takes.
// Start, if not nil, may bind more variables.
func (x *explainer) findMatch(c *clause.Clause, cause journal.Cause, start func(search.Match) bool, accept func(*match) bool) (found *match) {
	key := matchKey{c, cause.Time, search.Key(cause.Frame)}
	if m := x.matches[key]; m != nil && (accept == nil || accept(m)) {
		return m
	}
	first := search.NewMatch(c)
	for i, word := range cause.Frame {
		if v := c.Frame[i]; v >= 0 {
			first.Values[v] = x.past(cause.Time).Canonical(c.Vars[v].Sort, word)
		}
	}
	if start != nil && !start(first) {
		return nil
	}
	// A match that a limit held back may have lost rows before its actions ran.
	for _, lenient := range []bool{false, true} {
		x.searcher(cause.Time, lenient).Each(c, c.Order(nil), first, func(candidate search.Match) bool {
			m := x.replay(c, candidate.Clone(), cause)
			if m.lenient = lenient; accept == nil || accept(m) {
				found, x.matches[key] = m, m
			}
			return found == nil
		})
		if found != nil {
			break
		}
	}
	return found
}

// replay runs the actions of a match on the graph of its time.
func (x *explainer) replay(c *clause.Clause, values search.Match, cause journal.Cause) *match {
	m := &match{Match: values, clause: c, rule: cause.Rule, at: cause.Time, steps: make([]access, len(c.Steps))}
	for i, step := range c.Steps {
		a := access{table: engine.TableID(step.Of), words: m.Of(step.Args)}
		s := x.searcher(after(m.at), true)
		switch step.Op {
		case clause.Union:
			a.table = -1
		case clause.Lookup:
			s = x.searcher(m.at, true)
		case clause.Compute:
			if table, key, applies := s.Application(c, engine.PrimitiveID(step.Of), step.Args, a.words); applies {
				a.table, a.words = table, key
				break
			}
			results, known := s.Compute(c, engine.PrimitiveID(step.Of), step.Args, a.words)
			if a.table, m.opaque = -1, m.opaque || !known; len(results) > 0 {
				m.Values[step.Out] = results[0]
			}
		}
		if a.table >= 0 && step.Out >= 0 {
			x.lookUp(s, &a, &m.Values[step.Out])
		}
		m.steps[i] = a
	}
	return m
}

// lookUp finds the row that a step made or read, and its output.
func (x *explainer) lookUp(s *search.Searcher, a *access, output *uint32) {
	def := &x.program.Tables[a.table]
	key := a.words[:len(def.Inputs)]
	if def.Layout.Stride == len(key) || slices.Contains(key, search.Free) {
		return
	}
	if row, found := s.Lookup(a.table, key); found {
		a.row = x.rowOf(a.table, row)
		*output = s.World.Canonical(def.Output, a.row.words()[len(key)])
	}
}

// findCause returns the match behind a cause that accept takes, if the program still has its clause.
func (x *explainer) findCause(cause journal.Cause, accept func(*match) bool) *match {
	var texts []string
	if cause.Rule >= 0 {
		texts = x.source.Rules[cause.Rule:][:1]
	} else if cause.Rule == journal.Caller {
		texts, cause.Frame = x.actionsAt(x.Pos(cause.Epoch)), nil
	}
	for _, text := range texts {
		if m := x.findMatch(x.parse(text), cause, nil, accept); m != nil {
			return m
		}
	}
	return nil
}

// findWriter finds the match that wrote a row, and returns the step that did, or -1.
func (x *explainer) findWriter(r *record) (step int) {
	cause := r.cause()
	row := x.past(cause.Time).CanonicalRow(r.table, r.words())
	writes := func(m *match) bool {
		step = m.writer(r.table, row, r.def.Kind == engine.Function || makesIDs(r.def) && !cause.Fresh)
		return step >= 0 || m.opaque
	}
	// A merge that counts has seen several matches with one frame. Each write gets one of its own.
	anew := func(lenient, again bool) func(*match) bool {
		return func(m *match) bool {
			if m.lenient && !lenient || !writes(m) {
				return false
			}
			for step >= 0 && !x.count(m, step, again) {
				step = m.nextWriter(step)
			}
			return step >= 0
		}
	}
	accepts := []func(*match) bool{writes}
	if !x.Idempotent(r.table) {
		accepts = []func(*match) bool{anew(false, false), anew(false, true), anew(true, false), writes}
	}
	r.searched = true
	for _, accept := range accepts {
		switch {
		case cause.Rule == journal.Caller && x.isDerived(r.table):
			r.by = x.findSupport(r.table, row, cause, accept)
		case cause.Rule >= 0 && len(cause.Frame) == 0:
			r.by = x.findByHead(cause.Rule, r.table, row, cause, accept)
		default:
			r.by = x.findCause(cause, accept)
		}
		if r.by != nil {
			return step
		}
	}
	return -1
}

// count puts a write down to a step of a match, unless one already is. With again, one of another
// iteration is no obstacle: a naive rule fires again, and so does a match that went and came back.
func (x *explainer) count(m *match, step int, again bool) bool {
	key := search.Key(append([]uint32{uint32(m.rule), uint32(step)}, m.Rows...))
	if epochs := x.counted[key]; len(epochs) > 0 && (!again || slices.Contains(epochs, m.at.Epoch)) {
		return false
	}
	x.counted[key] = append(x.counted[key], m.at.Epoch)
	return true
}

// writer returns the first step that writes a row, whole or as a key alone, or -1.
func (m *match) writer(table engine.TableID, row []uint32, whole bool) int {
	for i, a := range m.steps {
		op := m.clause.Steps[i].Op
		if a.table == table && op != clause.Lookup && (op == clause.Set) == whole &&
			slices.EqualFunc(a.words, row[:len(a.words)], func(a, b uint32) bool { return a == b || a == search.Free }) {
			return i
		}
	}
	return -1
}

// nextWriter returns a later step that does just what one does, or -1.
func (m *match) nextWriter(step int) int {
	for i := step + 1; i < len(m.steps); i++ {
		if m.steps[i].table == m.steps[step].table && slices.Equal(m.steps[i].words, m.steps[step].words) {
			return i
		}
	}
	return -1
}

// findByHead returns a match of a rule that has the values of a row where some action writes them.
func (x *explainer) findByHead(rule engine.RuleID, table engine.TableID, row []uint32, cause journal.Cause, accept func(*match) bool) *match {
	c := x.parse(x.source.Rules[rule])
	cause.Rule = rule
	for _, step := range c.Steps {
		if step.Op != clause.Construct && step.Op != clause.Set || engine.TableID(step.Of) != table {
			continue
		}
		unify := func(m search.Match) bool {
			for i, v := range step.Args {
				if m.Values[v] != search.Free && m.Values[v] != row[i] {
					return false
				}
				m.Values[v] = row[i]
			}
			return true
		}
		if m := x.findMatch(c, cause, unify, accept); m != nil {
			m.rule = rule
			return m
		}
	}
	return nil
}
