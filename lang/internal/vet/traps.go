package vet

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// body is a query, as written and as checked.
type body struct {
	form *syntax.Node // the whole rule or command
	vars []ir.Var
	ir.Query
	results []ir.Term // what is used outside the query
}

// Traps returns the advice about queries that are valid, but very likely match more than their author meant, and about stray directives.
func Traps(p *ir.Program) diag.List {
	advice := append(Slips(p), strayDirectives(p)...)
	text, globals := &source{p.Sources, map[string][]*syntax.Node{}}, map[string]bool{}
	for _, table := range p.Tables {
		globals[table.Name] = globals[table.Name] || table.Global
	}
	examine := func(pos ir.Pos, b body) {
		if b.form = text.listAt(pos); b.form == nil || b.Never {
			return
		}
		variables := variablesOf(b, globals)
		advice = append(advice, slices.Concat(discardedBools(b), numberLookalikes(variables), misspellings(variables), misspeltGlobals(variables, p.Tables))...)
	}
	for _, rule := range p.Rules {
		b := body{vars: rule.Vars, Query: rule.Query}
		for _, step := range rule.Actions {
			b.results = append(b.results, step.Args...)
		}
		examine(rule.Pos, b)
	}
	for _, query := range p.Queries {
		b := body{vars: query.Vars, Query: query.Query}
		for _, column := range slices.Concat(query.Inputs, query.Outputs) {
			b.results = append(b.results, column.Term)
		}
		examine(query.Pos, b)
	}
	examineCommands(p.Commands, func(pos ir.Pos, facts *ir.Facts) { examine(pos, body{vars: facts.Vars, Query: facts.Query}) })
	return advice
}

// Slips returns the traps that the checker has noted in the use of extensions.
func Slips(p *ir.Program) (advice diag.List) {
	for _, slip := range p.Slips {
		advice = append(advice, diag.New(slip.Pos, "%s", slip.Message).WithHint("%s", slip.Hint))
	}
	return advice
}

// examineCommands visits the queries of commands, but not those under fail, which are meant to go wrong.
func examineCommands(commands []ir.Command, examine func(ir.Pos, *ir.Facts)) {
	for _, command := range commands {
		switch c := command.(type) {
		case *ir.Check:
			examine(c.Position(), c.Facts)
		case *ir.Run:
			for _, facts := range untils(c.Schedule) {
				examine(c.Position(), facts)
			}
		case *ir.Block:
			examineCommands(c.Body, examine)
		}
	}
}

func untils(s *ir.Schedule) (all []*ir.Facts) {
	if s.Until != nil {
		all = append(all, s.Until)
	}
	for _, part := range s.Body {
		all = append(all, untils(part)...)
	}
	return all
}

// withSubqueries returns b, and the inside of each absent and aggregate in it.
func (b body) withSubqueries() []body {
	all := []body{b}
	for call := range b.Subqueries() {
		inner := body{b.form, call.Sub.Vars, call.Sub.Query, slices.Clip(call.Sub.Params)}
		if call.Sub.HasValue() {
			inner.results = append(inner.results, call.Sub.Value)
		}
		all = append(all, inner)
	}
	return all
}
