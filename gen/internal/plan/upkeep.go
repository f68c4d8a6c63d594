package plan

import (
	"slices"

	"github.com/joingen/joingen/internal/depend"
	"github.com/joingen/joingen/internal/ir"
)

// Upkeep is what package derive needs, which also explains it.
type Upkeep struct {
	Strata    []*Stratum
	Causes    [][]depend.Node // nil if no rule has to wait
	Unwritten []*ir.Table
}

// Stratum is the plan of derived tables that depend on each other, or of a :naive rule that has to wait.
type Stratum struct {
	depend.Stratum
	Methods  []Method    // by table
	Watched  []*ir.Table // its own tables, then the others that its rules read
	Looks    []*ir.Table
	Heads    []Head
	Volatile bool
	Strict   bool
}

// Method says how the rows of a derived table are kept.
type Method string

// The methods.
const (
	Supported Method = "Supported"
	Improved  Method = "Improved"
	Merged    Method = "Merged"
	Counted   Method = "Counted"
)

func (p *Program) planUpkeep() {
	waits := slices.ContainsFunc(p.Rules, func(r *ir.Rule) bool { return !r.Query.Never && r.Query.HasSubqueries() })
	strata := depend.Strata(p.Program)
	unwritten := slices.DeleteFunc(slices.Clone(p.Tables), func(t *ir.Table) bool {
		return !t.Derived || slices.ContainsFunc(strata, func(s depend.Stratum) bool { return slices.Contains(s.Tables, t) })
	})
	if !waits && len(strata)+len(unwritten) == 0 {
		return
	}
	graph := depend.New(p.Program)
	if p.Upkeep = (&Upkeep{Unwritten: unwritten}); waits {
		p.Upkeep.Causes = graph.Causes
	}
	for _, r := range p.Rules {
		if !r.Query.Never && r.Query.HasSubqueries() && len(r.DerivedWrites()) == 0 {
			strata = append(strata, depend.Stratum{Rules: []*ir.Rule{r}})
		}
	}
	for _, found := range strata {
		s := &Stratum{Stratum: found, Watched: slices.Clone(found.Tables)}
		for _, r := range s.Rules {
			for _, look := range graph.Looks(r) {
				s.Looks = appendNew(s.Looks, look.Table)
			}
		}
		if p.Upkeep.Strata = append(p.Upkeep.Strata, s); len(s.Tables) > 0 {
			p.planStratum(s)
		}
	}
}

func appendNew(tables []*ir.Table, t *ir.Table) []*ir.Table {
	if slices.Contains(tables, t) {
		return tables
	}
	return append(tables, t)
}

func (p *Program) planStratum(s *Stratum) {
	recursive := false
	for _, r := range s.Rules {
		for _, atom := range r.Query.Atoms {
			s.Watched, recursive = appendNew(s.Watched, atom.Table), recursive || slices.Contains(s.Tables, atom.Table)
		}
	}
	for _, t := range s.Looks {
		s.Watched = appendNew(s.Watched, t)
	}
	for _, t := range s.Tables {
		s.Methods = append(s.Methods, methodOf(t.Merge, recursive, len(s.Tables) == 1))
		s.Volatile = s.Volatile || recursive && !mayBeLattice(t.Merge)
	}
	s.Strict = s.Methods[0] == Improved && slices.ContainsFunc(s.Tables[0].Merge.Steps, isIntExtreme)
	for _, r := range s.Rules {
		if s.Strict = s.Strict && isStrict(p.Plans[r.Index], s.Tables[0]); !s.Volatile {
			s.Heads = append(s.Heads, p.planHeads(s, p.Plans[r.Index])...)
		}
	}
}

func methodOf(merge *ir.Merge, recursive, alone bool) Method {
	switch {
	case merge == nil || selects(merge) && !recursive:
		return Supported
	case selects(merge) && alone:
		return Improved
	case Idempotent(merge) && merge.Result.Lit == nil:
		return Merged
	}
	return Counted
}

// selects reports whether a merge always gives one of its two values.
func selects(merge *ir.Merge) bool {
	if len(merge.Steps) == 0 {
		return merge.Result.Lit == nil
	}
	step := merge.Steps[0]
	return Idempotent(merge) && !slices.ContainsFunc(step.Args, func(arg ir.Term) bool { return arg.Lit != nil }) &&
		slices.Contains([]string{"min", "max", "and", "or", "ordering-min", "ordering-max"}, step.Primitive.Name)
}

func isIntExtreme(step ir.Step) bool {
	return step.Primitive.Output.Kind == ir.I64 && (step.Primitive.Name == "min" || step.Primitive.Name == "max")
}

// isStrict reports whether each output of t that a rule matches is a term of every sum that the rule writes to t, and serves nothing else.
func isStrict(r *Rule, t *ir.Table) bool {
	calls, uses := slices.Clone(r.Query.Calls), map[ir.Term]int{}
	var written []ir.Term
	for _, step := range r.Steps {
		if step.Op == ir.OpCall {
			calls = append(calls, ir.Call{Primitive: step.Primitive, Args: step.Args, Out: ir.Term{Var: step.Out}})
			continue
		}
		written = append(written, step.Args[len(step.Args)-1])
		count(uses, step.Args...)
	}
	for _, atom := range r.Query.Atoms {
		count(uses, append(slices.Clip(atom.Args), atom.Out)...)
	}
	for _, call := range calls {
		count(uses, append(slices.Clip(call.Args), call.Out)...)
	}
	// A term is mentioned twice if it is only bound and then used once.
	var flows func(term ir.Term) bool
	flows = func(term ir.Term) bool {
		adds := func(call ir.Call) bool {
			name := call.Primitive.Name
			return call.Primitive.Builtin.Func != "" && (name == "+" && slices.Contains(call.Args, term) || name == "-" && call.Args[0] == term) && flows(call.Out)
		}
		return term.Lit == nil && uses[term] == 2 && (term == written[0] || slices.ContainsFunc(calls, adds))
	}
	return !slices.ContainsFunc(r.Query.Atoms, func(atom ir.Atom) bool { return atom.Table == t && (len(written) > 1 || !flows(atom.Out)) })
}

func count(uses map[ir.Term]int, terms ...ir.Term) {
	for _, term := range terms {
		uses[term]++
	}
}

// mayBeLattice gives a merge in Go the benefit of the doubt.
func mayBeLattice(merge *ir.Merge) bool {
	return Idempotent(merge) || slices.ContainsFunc(merge.Steps, func(step ir.Step) bool { return step.Primitive.Host != nil })
}
