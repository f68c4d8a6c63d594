// Package depend works out what can change what in a program: which rules a rule with
// absent or an aggregate must wait for, and which :derived tables are defined together.
package depend

import (
	"slices"

	"github.com/joingen/joingen/internal/ir"
)

// Node numbers the rules of a program, then its tables, then its sorts. A sort stands for the unions of its values.
type Node int

// Graph has, for each node, the nodes that can change it directly.
type Graph struct {
	Causes  [][]Node
	program *ir.Program
	targets []*ir.Table // of function values, and of defined primitives
}

// Rule returns the node of a rule.
func (g *Graph) Rule(r *ir.Rule) Node { return Node(r.Index) }

// Table returns the node of a table.
func (g *Graph) Table(t *ir.Table) Node { return Node(len(g.program.Rules) + t.Index) }

func (g *Graph) sort(s *ir.Sort) Node {
	return Node(len(g.program.Rules) + len(g.program.Tables) + s.Index)
}

// What returns the one thing that a node stands for.
func (g *Graph) What(n Node) (*ir.Rule, *ir.Table, *ir.Sort) {
	p := g.program
	switch tables, sorts := len(p.Rules), len(p.Rules)+len(p.Tables); {
	case int(n) < tables:
		return p.Rules[n], nil, nil
	case int(n) < sorts:
		return nil, p.Tables[int(n)-tables], nil
	default:
		return nil, nil, p.Sorts[int(n)-sorts]
	}
}

// New returns the graph of a program.
func New(p *ir.Program) *Graph {
	g := &Graph{Causes: make([][]Node, len(p.Rules)+len(p.Tables)+len(p.Sorts)), program: p}
	for _, primitive := range p.Primitives {
		if primitive.TargetTable != nil {
			g.targets = append(g.targets, primitive.TargetTable)
		}
		g.targets = append(g.targets, primitive.DefinitionTables()...)
		if primitive.TargetTable != nil || primitive.TargetPrimitive != nil {
			g.holds(g.sort(primitive.Output), primitive.Inputs...)
		}
	}
	for _, s := range p.Sorts {
		g.holds(g.sort(s), s.Args...)
	}
	for _, t := range p.Tables {
		g.addTable(t)
	}
	for _, r := range p.Rules {
		g.addRule(r)
	}
	for n, causes := range g.Causes {
		slices.Sort(causes)
		g.Causes[n] = slices.Compact(causes)
	}
	return g
}

func (g *Graph) changes(cause, effect Node) { g.Causes[effect] = append(g.Causes[effect], cause) }

// holds notes that a union of any of the sorts can change a node.
func (g *Graph) holds(n Node, sorts ...*ir.Sort) {
	for _, s := range sorts {
		if s.HoldsIDs() {
			g.changes(g.sort(s), n)
		}
	}
}

func (g *Graph) addTable(t *ir.Table) {
	g.holds(g.Table(t), t.Inputs...)
	g.holds(g.Table(t), t.Output)
	if t.Kind == ir.Constructor {
		g.holds(g.sort(t.Output), t.Inputs...) // by congruence
	}
	if t.Merge != nil {
		g.addSteps(g.Table(t), t.Merge.Steps)
	}
}

func (g *Graph) addRule(r *ir.Rule) {
	if r.Query.Never {
		return
	}
	for query := range r.Query.Nested() {
		for _, t := range g.reads(query) {
			g.changes(g.Table(t), g.Rule(r))
		}
	}
	g.addSteps(g.Rule(r), r.Actions)
	// Tables that one rule derives are emptied and filled together.
	writes := r.DerivedWrites()
	for i, write := range writes {
		g.changes(g.Table(write.Table), g.Table(writes[(i+1)%len(writes)].Table))
	}
}

// reads returns the tables that a query looks at, apart from its subqueries.
func (g *Graph) reads(q *ir.Query) (tables []*ir.Table) {
	for _, atom := range q.Atoms {
		tables = append(tables, atom.Table)
	}
	if slices.ContainsFunc(q.Calls, func(c ir.Call) bool { return c.Sub == nil && c.Primitive.Reads }) {
		tables = append(tables, g.targets...)
	}
	return tables
}

func (g *Graph) addSteps(actor Node, steps []ir.Step) {
	for _, step := range steps {
		switch step.Op {
		case ir.OpLookup:
			g.changes(g.Table(step.Table), actor)
		case ir.OpCall:
			if step.Primitive.Writes {
				for _, t := range g.targets {
					g.changes(actor, g.Table(t))
					g.changes(g.Table(t), actor)
				}
			}
		case ir.OpUnion:
			rule, _, _ := g.What(actor)
			g.changes(actor, g.sort(ir.SortOf(step.Args[0], rule.Vars)))
		case ir.OpAssign:
			g.changes(actor, g.sort(step.Table.Output))
			g.changes(actor, g.Table(step.Table))
		case ir.OpPanic:
		default:
			g.changes(actor, g.Table(step.Table))
		}
	}
}

// Look is a table that a rule looks at through an absent or an aggregate.
type Look struct {
	Call  ir.Call // of the innermost form around it
	Table *ir.Table
}

// Looks returns those of a rule.
func (g *Graph) Looks(r *ir.Rule) (looks []Look) {
	if r.Query.Never {
		return nil
	}
	for call := range r.Query.Subqueries() {
		for _, t := range g.reads(&call.Sub.Query) {
			looks = append(looks, Look{call, t})
		}
	}
	return looks
}

// Cycle returns a shortest chain of running rules, tables and sorts by which a rule leads to a write of a
// table, from the rule to the table. It is nil if there is none. A union that rewrites the table's rows is no write.
func (g *Graph) Cycle(r *ir.Rule, t *ir.Table, running func(*ir.Rule) bool) (chain []Node, work int) {
	const last Node = -1
	next, queue := map[Node]Node{g.Table(t): last}, []Node{g.Table(t)}
	for i := 0; i < len(queue); i++ {
		work += len(g.Causes[queue[i]])
		for _, cause := range g.Causes[queue[i]] {
			rule, _, sort := g.What(cause)
			if _, seen := next[cause]; seen || i == 0 && sort != nil || rule != nil && !running(rule) {
				continue
			}
			if next[cause], queue = queue[i], append(queue, cause); rule == r {
				for n := cause; n != last; n = next[n] {
					chain = append(chain, n)
				}
				return chain, work
			}
		}
	}
	return nil, work
}
