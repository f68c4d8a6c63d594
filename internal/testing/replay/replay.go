// Package replay checks an explanation step by step against the rules of a program. It
// shares the front end and the types of package why with joingen, and nothing else: it
// has no graph, and takes its primitives from the oracle.
//
// An equality is checked without asking why its two sides exist. What cannot be checked without
// a graph is counted as trusted: an absence, that an aggregate left out no match, a row
// of a fact file, the result of a Go primitive or of one that depends on order, and what a primitive writes.
package replay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/runtime/why"
)

// Checker checks explanations of one program.
type Checker struct {
	// IsFact judges a fact that has no position, and so came from Go. If it is nil, there is none.
	IsFact func(*why.Explanation) bool
	// Steps counts those that were checked, and Trusted how often something in them could not be.
	Steps, Trusted int

	*terms
	commands map[string][]ir.Command // by position
	globals  map[*ir.Table]*ir.Do
	values   map[*ir.Table]*term // of the globals
	checked  map[*why.Explanation]bool
}

// New returns a checker.
func New(p *ir.Program) *Checker {
	c := &Checker{terms: newTerms(p), commands: map[string][]ir.Command{}, globals: map[*ir.Table]*ir.Do{}, values: map[*ir.Table]*term{}}
	c.index(p.Commands...)
	return c
}

func (c *Checker) index(commands ...ir.Command) {
	for _, command := range commands {
		switch command := command.(type) {
		case nil:
			continue
		case *ir.Fail:
			c.index(command.Command)
		case *ir.Block:
			c.index(command.Body...)
		case *ir.Extract:
			c.indexTerms(command, command.Root)
		case *ir.Output:
			c.indexTerms(command, command.Exprs...)
		case *ir.MultiExtract:
			c.indexTerms(command, command.Exprs...)
		case *ir.Do:
			for _, step := range command.Steps {
				if step.Op == ir.OpSet && step.Table.Global && c.globals[step.Table] == nil {
					c.globals[step.Table] = command
				}
			}
		}
		pos := command.Position().String()
		c.commands[pos] = append(c.commands[pos], command)
	}
}

// indexTerms notes a command at the positions of the terms that it makes.
func (c *Checker) indexTerms(command ir.Command, exprs ...ir.Expr) {
	for _, expr := range exprs {
		for _, step := range expr.Steps {
			c.commands[step.Pos.String()] = append(c.commands[step.Pos.String()], command)
		}
	}
}

// Check returns an error for the first step that does not follow.
func (c *Checker) Check(e *why.Explanation) error {
	if e == nil {
		return errors.New("there is no explanation")
	}
	c.checked = map[*why.Explanation]bool{}
	return c.visit(e)
}

// CheckQuery is Check for the explanation of the check or the prove at a position.
func (c *Checker) CheckQuery(pos string, e *why.Explanation) error {
	if e.By != why.ByMatch {
		e = &why.Explanation{Term: e.Term, By: why.ByMatch, Because: []*why.Explanation{e}}
	}
	c.checked = map[*why.Explanation]bool{}
	for _, command := range c.commands[pos] {
		if check, ok := command.(*ir.Check); ok && c.newMatch(e, check.Facts.Vars).body(&check.Facts.Query, func() bool { return true }) {
			return c.visitConditions(e)
		}
	}
	return wrong(e, "it is no match of the facts at "+pos)
}

func wrong(e *why.Explanation, problem string) error {
	return fmt.Errorf("this step is wrong, since %s:\n%.3000s", problem, e)
}

func (c *Checker) visit(e *why.Explanation) error {
	if done, seen := c.checked[e]; seen {
		if !done {
			return errors.New("the explanation is circular")
		}
		return nil
	}
	c.checked[e] = false
	c.Steps++
	if problem := c.judge(e); problem != "" {
		return wrong(e, problem)
	}
	err := c.visitConditions(e)
	c.checked[e] = true
	return err
}

// visitConditions passes through the steps that make sense only as part of a match, which has checked them.
func (c *Checker) visitConditions(e *why.Explanation) error {
	for _, premise := range e.Because {
		visit := c.visit
		if slices.Contains([]why.Reason{why.ByPrimitive, why.ByAbsence, why.ByAggregate, why.ByMatch}, premise.By) {
			if visit = c.visitConditions; !slices.Contains([]why.Reason{why.ByRule, why.ByFact, why.ByAggregate, why.ByMatch}, e.By) {
				return wrong(e, "it has a condition for a reason")
			}
		}
		if err := visit(premise); err != nil {
			return err
		}
	}
	return nil
}

// judge returns what is wrong with one step, given that its reasons hold.
func (c *Checker) judge(e *why.Explanation) (problem string) {
	claim, equals := c.of(e.Term), c.of(e.Equals)
	follows := false
	switch e.By {
	case why.ByChain:
		follows = c.links(e)
	case why.ByCongruence:
		follows = equals != nil && c.classes(e.Because).congruent(claim, equals)
	case why.ByEqualRow:
		if len(e.Because) > 0 {
			row, classes := e.Because[0], c.classes(e.Because[1:])
			follows = classes.congruent(claim, c.of(row.Term)) && classes.leader(equals) == classes.leader(c.of(row.Equals))
		}
	case why.ByRule:
		follows = slices.ContainsFunc(c.program.Rules, func(r *ir.Rule) bool {
			m := c.newMatch(e, r.Vars)
			return r.Pos.String() == e.Pos && r.Name == e.Rule && m.body(&r.Query, func() bool { return m.concludes(r.Actions) })
		})
	case why.ByFact:
		follows = e.Pos == "" && c.IsFact != nil && c.IsFact(e) || slices.ContainsFunc(c.commands[e.Pos], func(command ir.Command) bool { return c.states(command, e) })
	case why.ByMerge:
		follows = c.merges(e)
	default:
		return "it has no reason"
	}
	if !follows {
		return "it does not follow by " + string(e.By)
	}
	return ""
}

func (c *Checker) links(chain *why.Explanation) bool {
	at := c.of(chain.Term)
	for _, step := range chain.Because {
		if c.of(step.Term) != at || step.Equals == nil {
			return false
		}
		at = c.of(step.Equals)
	}
	return at == c.of(chain.Equals)
}

func (c *Checker) trust() bool {
	c.Trusted++
	return true
}

func (c *Checker) states(command ir.Command, e *why.Explanation) bool {
	switch command := command.(type) {
	case *ir.Do:
		return c.newMatch(e, command.Vars).concludes(command.Steps)
	case *ir.Input:
		return command.Table.Name == e.Term.Name && c.trust()
	case *ir.DeclareTable, *ir.DeclareRule, *ir.Run, *ir.Check, *ir.Fail:
		return false
	}
	return c.trust() // it makes the terms that it extracts
}

// global returns the term of a global's definition.
func (c *Checker) global(t *ir.Table) *term {
	if _, known := c.values[t]; !known {
		c.values[t] = nil
		if action := c.globals[t]; action != nil {
			for _, said := range c.newMatch(&why.Explanation{}, action.Vars).run(action.Steps) {
				if said.name == t.Name && len(said.args) == 0 {
					c.values[t] = said.equals
				}
			}
		}
	}
	return c.values[t]
}

// mergeUnites reports whether the two sides are elements of two values of a function whose merge can write.
func (c *Checker) mergeUnites(e *why.Explanation) bool {
	holds := func(side *why.Term) bool {
		return slices.ContainsFunc(e.Because, func(row *why.Explanation) bool { return row.Equals != nil && slices.Contains(row.Equals.Args, side) })
	}
	return holds(e.Term) && holds(e.Equals) && slices.ContainsFunc(c.program.Tables, func(t *ir.Table) bool {
		return t.Pos.String() == e.Pos && t.Merge != nil &&
			slices.ContainsFunc(t.Merge.Steps, func(s ir.Step) bool { return s.Primitive != nil && s.Primitive.Writes })
	}) && c.trust()
}

func (c *Checker) merges(e *why.Explanation) bool {
	if e.Equals == nil { // a merge built the term
		return slices.ContainsFunc(c.program.Tables, func(t *ir.Table) bool {
			return t.Merge != nil && slices.ContainsFunc(t.Merge.Steps, func(s ir.Step) bool { return s.Table != nil && s.Table.Name == e.Term.Name })
		}) && c.trust()
	}
	if len(e.Because) == 2 && e.Because[0].Term.Name != e.Term.Name {
		return c.mergeUnites(e)
	}
	i := slices.IndexFunc(c.program.Tables, func(t *ir.Table) bool { return t.Name == e.Term.Name && t.Pos.String() == e.Pos })
	var inputs []*term
	for _, input := range e.Because {
		if c.of(input.Term) != c.of(e.Term) || input.Equals == nil {
			return false
		}
		inputs = append(inputs, c.of(input.Equals))
	}
	if i < 0 || c.program.Tables[i].Merge == nil || len(inputs) == 0 {
		return false
	}
	table := c.program.Tables[i]
	// Rows that a union brings together are merged in no fixed order.
	for range 2 {
		result := inputs[0]
		for _, input := range inputs[1:] {
			m := c.newMatch(&why.Explanation{}, table.Merge.Vars)
			m.env[0], m.env[1] = result, input
			m.run(table.Merge.Steps)
			result = m.term(table.Merge.Result)
		}
		if result == c.of(e.Equals) || result == nil && c.trust() {
			return true
		}
		slices.Reverse(inputs)
	}
	return (e.Partial || table.Output.HoldsIDs()) && c.trust()
}
