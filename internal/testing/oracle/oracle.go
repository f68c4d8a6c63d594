// Package oracle evaluates a checked program in the plainest way: Go maps,
// nested loops and a rebuild that rereads every row. Tests compare generated
// code with it, so it shares no code with the generator or the runtime.
package oracle

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// ErrTooCostly ends a run that has used up Options.Budget.
var ErrTooCostly = errors.New("the program exceeds the oracle's budget")

// Options changes how a program runs.
type Options struct {
	// ReadFacts reads the file that an input command names. Nil reads from the file system.
	ReadFacts func(name string) ([]byte, error)
	// Budget bounds the work, counted roughly in rows visited. Zero is no bound.
	Budget int64
	// Shuffle, unless zero, seeds a random order of matches and a random winner
	// for each union. A program whose result changes with it depends on order.
	Shuffle uint64
}

type machine struct {
	*state
	program *ir.Program
	options Options
	values  *values
	saved   []*state
	staged  staged
	clock   int
	work    int64
	random  *rand.Rand // nil unless shuffling
	view    *view      // of the current state; nil after any change
	result  *Result
}

// Run executes the script of p. It writes no files.
func Run(p *ir.Program, opts Options) (*Result, error) {
	m := &machine{state: newState(), program: p, options: opts, values: newValues(p), result: &Result{Matches: make([]int, len(p.Rules))}}
	if opts.ReadFacts == nil {
		m.options.ReadFacts = os.ReadFile
	}
	if opts.Shuffle != 0 {
		m.random = rand.New(rand.NewPCG(opts.Shuffle, 0))
	}
	for _, c := range p.Commands {
		if err := m.command(c); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Position(), err)
		}
	}
	m.result.final = m.currentView()
	m.result.finalSizes = m.sizes()
	return m.result, nil
}

func (m *machine) spend(work int) error {
	m.work += int64(work)
	if m.options.Budget > 0 && m.work > m.options.Budget {
		return ErrTooCostly
	}
	return nil
}

func (m *machine) command(c ir.Command) error {
	switch c := c.(type) {
	case *ir.DeclareTable:
		m.tables = append(m.tables, c.Table)
		m.rows[c.Table] = map[string]*row{}
		m.view = nil
	case *ir.DeclareRule:
		m.rules = append(m.rules, c.Rule)
	case *ir.Do:
		_, err := m.finish(m.act(c.Steps, make([]value, len(c.Vars)), topLevel))
		return err
	case *ir.Run:
		_, err := m.schedule(c.Schedule)
		return err
	case *ir.Check:
		holds, err := m.holds(c.Facts)
		if err == nil && !holds {
			err = fmt.Errorf("check failed: %s", c.Facts.Text)
		}
		return err
	case *ir.Extract:
		return m.extract(c)
	case *ir.Push:
		m.saved = append(m.saved, m.clone())
	case *ir.Pop:
		last := len(m.saved) - 1
		m.state, m.saved, m.view = m.saved[last], m.saved[:last], nil
	case *ir.PrintSize:
		if c.Table == nil {
			m.result.add(exactText(m.sizes()))
		} else {
			m.result.add(exactText(fmt.Sprintln(len(m.rows[c.Table]))))
		}
	case *ir.PrintFunction:
		if c.File == "" {
			listing := rowListing{m.currentView(), c}
			m.result.add(listing)
			return m.spend(listing.work())
		}
	case *ir.PrintStats:
		if c.File == "" {
			m.result.add(statistics{})
		}
	case *ir.Input:
		return m.input(c)
	case *ir.Output:
		return m.output(c)
	case *ir.Fail:
		return m.fail(c)
	case *ir.Raise:
		return errors.New(c.Message)
	case *ir.EndOfFile:
	default:
		return fmt.Errorf("unknown command %T", c)
	}
	return nil
}

func (m *machine) fail(c *ir.Fail) error {
	if c.Command != nil {
		if err := m.command(c.Command); err != nil {
			return m.spend(0)
		}
	}
	return errors.New("the command inside fail succeeded")
}

func (m *machine) sizes() string {
	tables := slices.DeleteFunc(slices.Clone(m.tables), func(t *ir.Table) bool { return t.Hidden || t.Global })
	slices.SortFunc(tables, func(a, b *ir.Table) int { return strings.Compare(a.Name, b.Name) })
	var lines []string
	for _, t := range tables {
		lines = append(lines, fmt.Sprintf("(%s %d)", t.Name, len(m.rows[t])))
	}
	return "(" + strings.Join(lines, "\n ") + ")\n"
}

// evaluate runs e as an iteration of its own.
func (m *machine) evaluate(e *ir.Expr) (value, error) {
	env := make([]value, len(e.Vars))
	if _, err := m.finish(m.act(e.Steps, env, topLevel)); err != nil {
		return nil, err
	}
	return m.canonical(m.term(e.Result, env)), nil
}

func (m *machine) extract(c *ir.Extract) error {
	root, err := m.evaluate(&c.Root)
	if err != nil {
		return err
	}
	var count int64
	if c.Variants != nil {
		n, err := m.evaluate(c.Variants)
		if err != nil {
			return err
		}
		count = n.n
	}
	view := m.currentView()
	root = view.leader(m.canonical(root))
	switch cost, ok := view.cost(root); {
	case count < 0:
		return errors.New("cannot extract a negative number of variants")
	case count > 0:
		m.result.add(variantList{view, root, count})
	case !ok:
		return errors.New("cannot extract a term")
	default:
		m.result.add(bestTerm{view, root, cost})
	}
	return nil
}

func (m *machine) output(c *ir.Output) error {
	before := m.currentView()
	for i := range c.Exprs {
		v, err := m.evaluate(&c.Exprs[i])
		if err != nil {
			return err
		}
		if _, ok := before.cost(v); !ok {
			return errors.New("cannot extract a term")
		}
	}
	return nil
}

// schedule reports whether any iteration of s updated the database.
func (m *machine) schedule(s *ir.Schedule) (bool, error) {
	if s.Kind == ir.Iterate {
		if s.Until != nil {
			if holds, err := m.holds(s.Until); holds && err == nil {
				return false, nil
			}
		}
		return m.iterate(s.Ruleset)
	}
	updated := false
	for pass := int64(0); s.Kind != ir.Repeat || pass < s.Times; pass++ {
		again := false
		for _, part := range s.Body {
			changed, err := m.schedule(part)
			if err != nil {
				return false, err
			}
			again = again || changed
		}
		updated = updated || again
		if !again || s.Kind == ir.Sequence {
			break
		}
	}
	return updated, nil
}

type firing struct {
	rule *ir.Rule
	env  []value
}

// match returns what fires in an iteration of some rules, and whether one of them waits.
func (m *machine) match(running []*ir.Rule) (firings []firing, waiting bool, err error) {
	indexes, matches, held := indexes{}, map[*ir.Rule][][]value{}, map[*ir.Rule]map[string]bool{}
	for _, rule := range running {
		if matches[rule], held[rule], err = m.newMatches(rule, indexes); err != nil {
			return nil, false, err
		}
	}
	hasWork := func(r *ir.Rule) bool { return len(matches[r]) > 0 && m.changedSinceRun(r) }
	ready := slices.DeleteFunc(slices.Clone(running), func(r *ir.Rule) bool { return m.waits(r, running, hasWork) })
	for _, rule := range ready {
		m.lastRun[rule], m.held[rule] = m.clock, held[rule]
		m.result.Matches[rule.Index] += len(matches[rule])
		for _, env := range matches[rule] {
			firings = append(firings, firing{rule, env})
		}
	}
	return firings, len(ready) < len(running), nil
}

func (m *machine) iterate(set *ir.Ruleset) (bool, error) {
	running := slices.DeleteFunc(slices.Clone(m.rules), func(r *ir.Rule) bool {
		return r.Ruleset != set && !slices.Contains(set.Members, r.Ruleset)
	})
	emptied := m.startOver(running)
	firings, waiting, err := m.match(running)
	if err != nil {
		return false, err
	}
	if m.random != nil {
		m.random.Shuffle(len(firings), func(i, j int) { firings[i], firings[j] = firings[j], firings[i] })
	}
	for _, f := range firings {
		if err := m.act(f.rule.Actions, f.env, access{reads: f.rule.Reads, writes: true}); err != nil {
			return m.finish(err)
		}
	}
	updated, err := m.finish(m.spend(10))
	return updated || emptied || waiting, err
}
