package plan

import (
	"encoding/binary"
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// Rule is the plan of a rule.
type Rule struct {
	*ir.Rule
	Body  *Query
	Steps []ir.Step // its actions, with repeated subexpressions shared
	// AsData means that the actions are too long, or run too seldom, to be worth compiling.
	AsData bool
	Writes int
	// CountedBy names what makes the body Counted.
	CountedBy string
	// Feeds is set if the author did not write this rule: it finds the matches of that one.
	Feeds *ir.Rule
}

// maxCompiledSteps bounds the actions that are compiled, since a long function takes Go far longer.
const maxCompiledSteps = 100

func (p *Program) planRule(source *ir.Rule) *Rule {
	r, frame := p.planActions(source)
	r.Body = p.newQuery(draft{Query: source.Query, vars: source.Vars, frame: frame, includeSubsumed: source.IncludeSubsumed, counted: r.CountedBy != ""})
	r.AsData = len(r.Steps) > maxCompiledSteps || !slices.Contains(r.Body.groundAtoms, false)
	return r
}

// planActions also returns the variables of the query that the actions use.
func (p *Program) planActions(source *ir.Rule) (r *Rule, frame []ir.Term) {
	if r = (&Rule{Rule: source, Feeds: p.feeds[source]}); source.Query.Never {
		return r, nil
	}
	r.Steps, _ = Share(source.Actions, ir.Term{Var: -1})
	wanted := make([]bool, len(source.Vars))
	for _, step := range r.Steps {
		for _, arg := range step.Args {
			if arg.Lit == nil {
				wanted[arg.Var] = true
			}
		}
		switch step.Op {
		case ir.OpConstruct, ir.OpAssign, ir.OpSubsume:
			r.Writes++
		case ir.OpSet:
			r.Writes++
			if !Idempotent(step.Table.Merge) {
				r.CountedBy = "the :merge of " + step.Table.Name
			}
		case ir.OpCall:
			if step.Primitive.Reads && step.Primitive.Writes || step.Primitive.TargetPrimitive != nil {
				r.CountedBy = step.Primitive.Name
			}
		}
	}
	return r, p.mentioned(&source.Query, wanted)
}

// Idempotent reports whether merging the same value again is known to change nothing.
func Idempotent(merge *ir.Merge) bool {
	if merge == nil || len(merge.Steps) == 0 {
		return true
	}
	step := merge.Steps[0]
	return len(merge.Steps) == 1 && step.Op == ir.OpCall && step.Primitive.Idempotent
}

// Merge is the plan of a :merge.
type Merge struct {
	AsData bool // it is too long to be worth compiling
	Pure   bool // it touches no table
	// Gather names the function of package gather that joins many values at once, if there is one.
	Gather string
}

// PlanMerge plans a :merge.
func PlanMerge(merge *ir.Merge) Merge {
	m := Merge{AsData: len(merge.Steps) > maxCompiledSteps, Pure: !slices.ContainsFunc(merge.Steps, mayTouchTables)}
	if len(merge.Steps) != 1 || merge.Steps[0].Op != ir.OpCall {
		return m
	}
	step, old, incoming := merge.Steps[0], ir.Term{Var: 0}, ir.Term{Var: 1}
	switch builtin := step.Primitive.Builtin; {
	case slices.Equal(step.Args, []ir.Term{old, incoming}):
		m.Gather = builtin.Gather
	case slices.Equal(step.Args, []ir.Term{incoming, old}):
		m.Gather = builtin.GatherBackward
	}
	return m
}

func mayTouchTables(step ir.Step) bool {
	p := step.Primitive
	return step.Op != ir.OpCall || p.Reads || p.Writes || takesFunction(p)
}

// Costly reports whether a call may take long or make a large value, so that a loop of them must watch the limits.
func Costly(p *ir.Primitive) bool {
	return p.Involves(func(p *ir.Primitive) bool { return p.Host != nil || p.Builtin.Worker })
}

func callsHost(p *ir.Primitive) bool {
	return p.Involves(func(p *ir.Primitive) bool { return p.Host != nil })
}

// Share drops the steps that repeat an earlier one, and renames result to match.
// That is safe because no action sees the writes of its own iteration.
func Share(steps []ir.Step, result ir.Term) ([]ir.Step, ir.Term) {
	var shared []ir.Step
	first, same := map[string]int{}, map[int]int{}
	rename := func(term ir.Term) ir.Term {
		if earlier, repeats := same[term.Var]; repeats && term.Lit == nil {
			term.Var = earlier
		}
		return term
	}
	var key []byte
	for _, step := range steps {
		step.Args = slices.Clone(step.Args)
		for i, arg := range step.Args {
			step.Args[i] = rename(arg)
		}
		if key = appendKey(key[:0], step); len(key) > 0 {
			if earlier, repeats := first[string(key)]; repeats {
				same[step.Out] = earlier
				continue
			}
			first[string(key)] = step.Out
		}
		shared = append(shared, step)
	}
	return shared, rename(result)
}

// appendKey identifies a step that may be shared, and appends nothing for any other.
func appendKey(key []byte, step ir.Step) []byte {
	switch {
	case step.Op == ir.OpConstruct || step.Op == ir.OpLookup:
		key = binary.AppendUvarint(append(key, byte(step.Op)), uint64(step.Table.Index))
	case step.Op == ir.OpCall && !step.Primitive.Reads && !step.Primitive.Writes && !callsHost(step.Primitive):
		key = binary.AppendUvarint(append(key, byte(step.Op)), uint64(step.Primitive.Index))
	default:
		return key
	}
	for _, arg := range step.Args {
		if arg.Lit != nil {
			key = binary.AppendUvarint(key, 2*uint64(arg.Lit.Index)+1)
		} else {
			key = binary.AppendUvarint(key, 2*uint64(arg.Var))
		}
	}
	return key
}
