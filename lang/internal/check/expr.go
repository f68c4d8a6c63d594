package check

import (
	"fmt"
	"iter"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

const wildcard = "_"

// context says what the expressions in one place may do.
type context struct {
	name          string
	query         bool // unknown names are new variables, and table calls are atoms
	rule          bool
	reads, writes bool // what primitives may do
	mayShadow     bool // variables may have the names of declarations
}

var (
	topLevelContext = context{name: "a top-level action", reads: true, writes: true}
	mergeContext    = context{name: "a :merge", writes: true}
	checkContext    = context{name: "a check", query: true, reads: true}
	untilContext    = context{name: ":until", query: true, reads: true, mayShadow: true}
)

// problem is a set of expressions whose sorts are inferred together.
type problem struct {
	*checker
	solver
	where          context
	merging        string // the function whose :merge this is
	variables      map[string]*variable
	wildcards      map[*syntax.Node]*variable // :subsume reads its pattern a second time
	queryVariables []*variable
	globals        []*expr // those that a rule's actions use
	unions         []action
	inside         *subquery   // the form whose facts are being checked
	waiting        []*subquery // whose facts are not checked yet
	subqueries     []*subquery // the others, each after those within it
	failuresBefore int
}

func (c *checker) newProblem(where context) *problem {
	return &problem{checker: c, where: where, variables: map[string]*variable{}, failuresBefore: c.failures}
}

// variable is a query variable or a let.
type variable struct {
	cell
	name  string       // empty for _ and for the root of a rewrite
	node  *syntax.Node // the first mention
	term  ir.Term      // once flattened
	owner *subquery    // that it is local to, if any
}

// expr is an expression with its names resolved. It is a literal, a variable,
// a table call, a primitive call or a subquery, or none of them after an error.
type expr struct {
	node     *syntax.Node
	cell     *cell
	literal  *ir.Literal
	variable *variable
	table    *ir.Table
	global   bool // table is read as a variable
	call     *call
	sub      *subquery
	args     []*expr
}

// sort returns nil while the sort is unknown.
func (e *expr) sort() *ir.Sort { return e.cell.root().sort }

func invalid(n *syntax.Node) *expr { return &expr{node: n, cell: &cell{broken: true}} }

// fact is (= left right), or a call if right is nil.
type fact struct{ left, right *expr }

func (p *problem) facts(nodes []*syntax.Node) []fact {
	var facts []fact
	for _, n := range nodes {
		switch {
		case !p.isCall(n, "a fact such as (= a b) or (table a b)"):
		case n.Head() != "=":
			facts = append(facts, fact{left: p.expr(n)})
		case p.shape(n, 2, 2, "(= EXPR EXPR)"):
			left, right := p.expr(n.Items[1]), p.expr(n.Items[2])
			p.equate("=", left, right)
			facts = append(facts, fact{left, right})
		default:
			p.skip(n.Items[1:])
		}
	}
	return facts
}

func (p *problem) equate(what string, left, right *expr) {
	if !p.unify(left.cell, right.cell) {
		p.mismatch(right, left.sort(), "the right side of "+what)
	}
}

func (p *problem) expr(n *syntax.Node) *expr {
	switch {
	case p.saturated():
		p.failures++
		return invalid(n)
	case n.Kind == syntax.Symbol:
		return p.name(n)
	case len(n.Items) == 0:
		if e := p.numeral(n); e != nil {
			return e
		}
		literal := p.literal(n)
		return &expr{node: n, literal: literal, cell: &cell{sort: literal.Sort}}
	case !p.is(n.Items[0], syntax.Symbol, "the name of a table or primitive"):
		p.skip(n.Items)
		return invalid(n)
	}
	head := n.Head()
	table := p.tables[head]
	switch kind, isSubquery := p.subqueryKind(head); {
	case p.isBroken(head):
	case isSubquery:
		return p.subquery(n, kind)
	case p.where.query && p.hintAbsent(n):
		return invalid(n)
	case table != nil && len(p.catalog.Overloads(head)) == 0 && p.hosts[head] == nil:
		return p.lookup(p.tableCall(n, table))
	case p.isCallable(head):
		return p.primitiveCall(n)
	default:
		p.report(p.unknownCallee(n.Items[0]))
	}
	p.skip(n.Items[1:])
	return invalid(n)
}

// skip checks the arguments of a bad call, for their own errors and the variables they bind.
func (p *problem) skip(nodes []*syntax.Node) {
	for _, n := range nodes {
		p.expr(n)
	}
}

func (c *checker) isCallable(name string) bool {
	return c.tables[name] != nil || c.catalog.Has(name) || c.hosts[name] != nil || c.converts(name)
}

func (c *checker) callableNames() []iter.Seq[string] {
	return []iter.Seq[string]{maps.Keys(c.tables), c.catalog.Names(), maps.Keys(c.hosts)}
}

func (c *checker) commandNames() iter.Seq[string] {
	return slices.Values(slices.AppendSeq(slices.Clone(actionNames), maps.Keys(c.checkers)))
}

func (p *problem) unknownCallee(name *syntax.Node) *diag.Diagnostic {
	switch {
	case name.Text == p.merging:
		return diag.New(name.Pos(), "the :merge of %s cannot use %s itself", p.merging, p.merging)
	case name.Text == "=":
		return diag.New(name.Pos(), "= is a fact, not an expression: it cannot stand here").
			WithHint("union makes two terms equal, and value-eq tests two values")
	case slices.Contains(actionNames, name.Text):
		return diag.New(name.Pos(), "%s is an action, not an expression: it cannot stand here", name.Text)
	}
	if p.where.query {
		return p.unknownCall(name, "table or primitive", subqueryNames)
	}
	return p.unknownCall(name, "table or primitive")
}

func (p *problem) tableCall(n *syntax.Node, table *ir.Table) *expr {
	nodes := n.Items[1:]
	if len(nodes) != len(table.Inputs) {
		declaredAs(p.errorf(n, "%s takes %s, found %d", table.Name, arguments(len(table.Inputs)), len(nodes)), table)
		p.skip(nodes)
		return invalid(n)
	}
	e := &expr{node: n, table: table, cell: &cell{sort: table.Output}, args: make([]*expr, len(nodes))}
	for i, item := range nodes {
		e.args[i] = p.expr(item)
		if !p.require(e.args[i], table.Inputs[i]) {
			declaredAs(p.mismatch(e.args[i], table.Inputs[i], fmt.Sprintf("argument %d of %s", i+1, table.Name)), table)
		}
	}
	return e
}

// lookup checks a table call whose value is wanted.
func (p *problem) lookup(e *expr) *expr {
	switch table := e.table; {
	case table == nil || table.Kind != ir.Function || p.where.query || !p.where.rule || p.where.reads:
	case table.Global && len(table.Inputs) == 0:
		e.global = true
		p.globals = append(p.globals, e)
	default:
		p.errorf(e.node, "the actions of a rule cannot look up the function %s", table.Name).
			WithHint("bind it in the query with (= value %s)", e.node.Brief())
	}
	return e
}

func (p *problem) name(n *syntax.Node) *expr {
	if v := p.variables[n.Text]; v != nil && n.Text != wildcard {
		p.mention(v)
		return &expr{node: n, variable: v, cell: &v.cell}
	}
	if v := p.wildcards[n]; v != nil {
		return &expr{node: n, variable: v, cell: &v.cell}
	}
	table := p.tables[n.Text]
	switch {
	case !p.isVariableName(n), p.isBroken(n.Text):
	case n.Text == wildcard && p.where.query:
		if p.wildcards == nil {
			p.wildcards = map[*syntax.Node]*variable{}
		}
		p.wildcards[n] = &variable{node: n}
		return p.use(n, p.wildcards[n])
	case table != nil && table.Global && len(table.Inputs) == 0 && n.Text != wildcard:
		e := &expr{node: n, table: table, global: true, cell: &cell{sort: table.Output}}
		if p.where.rule && !p.where.query {
			p.globals = append(p.globals, e)
		}
		return e
	case p.where.query:
		v := &variable{name: n.Text, node: n}
		v.broken = !p.where.mayShadow && p.shadows(n)
		p.variables[n.Text] = v
		return p.use(n, v)
	default:
		p.unbound(n)
	}
	return invalid(n)
}

// use returns the first mention of a query variable.
func (p *problem) use(n *syntax.Node, v *variable) *expr {
	v.owner, p.queryVariables = p.inside, append(p.queryVariables, v)
	return &expr{node: n, variable: v, cell: &v.cell}
}

func (c *checker) isVariableName(n *syntax.Node) bool {
	if !c.is(n, syntax.Symbol, "the name of a variable") {
		return false
	}
	if strings.HasPrefix(n.Text, "@") {
		c.errorf(n, "%s starts with @, which is reserved", n.Text)
		return false
	}
	return true
}

// shadows reports an error if a new variable cannot have the name n.
func (p *problem) shadows(n *syntax.Node) bool {
	name := n.Text
	if global := p.tables["$"+name]; global != nil && global.Global {
		name = global.Name
	}
	other, taken := p.declared[name]
	if !taken {
		return false
	}
	d := p.errorf(n, "the variable %s shadows the %s %s", n.Text, other.what, name).Relate(other.pos, "%s is declared here", name)
	p.hintCall(d, name)
	return true
}

func (p *problem) hintCall(d *diag.Diagnostic, name string) {
	if table := p.tables[name]; table != nil && !table.Global && len(table.Inputs) == 0 {
		d.WithHint("a call needs its parentheses: (%s)", name)
	}
}

func (p *problem) unbound(n *syntax.Node) {
	if n.Text == wildcard {
		p.errorf(n, "_ has no value: it can only stand in a query")
		return
	}
	d := p.errorf(n, "unbound variable %s", n.Text)
	globals := func(yield func(string) bool) {
		for name, table := range p.tables {
			if table.Global && !yield(name) {
				return
			}
		}
	}
	p.suggest(d, n.Text, maps.Keys(p.variables), globals)
	if p.tables["$"+n.Text] != nil {
		d.WithHint("did you mean $%s?", n.Text)
	}
	if number, isGoNumber := new(big.Int).SetString(n.Text, 0); isGoNumber && number.IsUint64() {
		d.WithHint("numbers are plain decimal: write %s", number)
	}
	p.hintCall(d, n.Text)
	p.hintLocal(d, n.Text)
	p.variables[n.Text] = &variable{cell: cell{broken: true}, name: n.Text, node: n}
}
