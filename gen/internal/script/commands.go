package script

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/internal/ir"
)

// translator turns commands into composite literals. A run of declarations and
// actions becomes one, since nothing between them can tell the difference.
type translator struct {
	emitter  *emit.Emitter
	commands []jen.Code
	run      *run // not yet in commands
	checks   bool // some command may have to say why it has no match
}

type run struct {
	pos           ir.Pos
	tables, rules span
	actions       []*ir.Do
	after         []*ir.Do // those of the run before, if the two are apart only because of the zero
}

type span struct{ from, to int }

// extend adds an index, if it is the next one.
func (s *span) extend(index int) bool {
	if s.from == s.to {
		s.from, s.to = index, index
	}
	if index != s.to {
		return false
	}
	s.to++
	return true
}

// join adds c to the run, if it can be part of it.
func (r *run) join(c ir.Command) bool {
	switch c := c.(type) {
	case *ir.DeclareTable:
		return r.tables.extend(c.Table.Index)
	case *ir.DeclareRule:
		return r.rules.extend(c.Rule.Index)
	case *ir.Do:
		r.actions = append(r.actions, c)
		return true
	}
	return false
}

func (t *translator) add(c ir.Command) {
	if t.run != nil && t.run.join(c) {
		return
	}
	t.flush()
	if next := (&run{pos: c.Position()}); next.join(c) {
		t.run = next
		return
	}
	pos, fails := c.Position(), 0
	for guard, ok := c.(*ir.Fail); ok; guard, ok = c.(*ir.Fail) {
		c = guard.Command
		fails++
	}
	fields := t.fields(c)
	if check, ok := c.(*ir.Check); ok && fails == 0 {
		fields, t.checks = append(fields, field("Clause", jen.Lit(t.emitter.CheckClause(check)))), true
	}
	if fails > 0 {
		fields = append(fields, field("Fails", jen.Lit(fails)))
		if check, ok := c.(*ir.Check); ok {
			fields = append(fields, keyField(keyOf("fail", strconv.Itoa(fails), check.Facts.Text)))
		}
	}
	t.emit(pos, fields)
}

func (t *translator) flush() {
	if t.run != nil {
		t.emit(t.run.pos, t.runFields(t.run))
		t.run = nil
	}
}

// list returns all the commands.
func (t *translator) list() jen.Code {
	t.flush()
	return jen.Index().Qual(runner, "Command").Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, t.commands...)
}

func (t *translator) emit(pos ir.Pos, fields []jen.Code) {
	t.commands = append(t.commands, jen.Values(append([]jen.Code{field("Pos", jen.Lit(pos.String()))}, fields...)...))
}

func (t *translator) runFields(r *run) []jen.Code {
	fields := []jen.Code{op("Do")}
	for _, declared := range []struct {
		name string
		span
	}{{"Tables", r.tables}, {"Rules", r.rules}} {
		if declared.from < declared.to {
			fields = append(fields, field(declared.name, jen.Qual(runner, "Range").Values(field("From", jen.Lit(declared.from)), field("To", jen.Lit(declared.to)))))
		}
	}
	if len(r.actions) > 0 {
		fields = append(fields, keyField(keyOfActions(r.actions)), field("Code", t.emitter.Actions(r.actions)))
	}
	if len(r.actions) > 0 && r.after != nil {
		fields = append(fields, field("JoinedKey", jen.Lit(keyOfActions(slices.Concat(r.after, r.actions)))))
	}
	return fields
}

func (t *translator) fields(c ir.Command) []jen.Code {
	switch c := c.(type) {
	case nil, *ir.DeclareTable, *ir.DeclareRule, *ir.Do:
		alone := &run{}
		alone.join(c)
		return t.runFields(alone)
	case *ir.Run:
		return t.scheduleFields(c)
	case *ir.Check:
		return []jen.Code{op(map[bool]string{false: "Check", true: "Prove"}[c.Prove]), text(clip(c.Facts.Text)), field("Query", t.emitter.Facts(c.Facts, !c.Prove))}
	case *ir.ProveExists:
		return []jen.Code{op("ProveExists"), table(c.Table)}
	case *ir.Extract:
		if c.Variants != nil {
			return []jen.Code{op("Extract"), t.exprs(c.Root, *c.Variants)}
		}
		return []jen.Code{op("Extract"), t.exprs(c.Root)}
	case *ir.Push:
		return []jen.Code{op("Push")}
	case *ir.Pop:
		return []jen.Code{op("Pop")}
	case *ir.PrintSize:
		if c.Table == nil {
			return []jen.Code{op("PrintSizes")}
		}
		return []jen.Code{op("PrintSize"), table(c.Table)}
	case *ir.PrintFunction:
		if c.TSV {
			return []jen.Code{op("PrintFacts"), table(c.Table), count("Limit", c.Limit), text(c.File)}
		}
		return []jen.Code{op("PrintFunction"), table(c.Table), count("Limit", c.Limit), field("CSV", jen.Lit(c.CSV)), text(c.File)}
	case *ir.PrintStats:
		return []jen.Code{op("PrintStats"), text(c.File)}
	case *ir.Input:
		return []jen.Code{op("Input"), table(c.Table), text(c.File), keyField(keyOf("input", c.Table.Name))}
	case *ir.Output:
		return []jen.Code{op("Output"), text(c.File), t.exprs(c.Exprs...)}
	case *ir.Raise:
		return []jen.Code{op("Raise"), text(c.Message)}
	case *ir.EndOfFile:
		return []jen.Code{op("EndOfFile"), text(c.File)}
	}
	return t.extensionFields(c)
}

func (t *translator) exprs(exprs ...ir.Expr) jen.Code {
	return field("Exprs", jen.Index().Qual(runner, "Expr").ValuesFunc(func(g *jen.Group) {
		for _, expr := range exprs {
			g.Values(field("Sort", jen.Lit(ir.SortOf(expr.Result, expr.Vars).Index)), field("Code", t.emitter.Expr(&expr)))
		}
	}))
}

// clip shortens the facts of a check to what an error message can show.
func clip(facts string) string {
	const shown = 300
	if runes := []rune(facts); len(runes) > shown {
		return string(runes[:shown]) + "..."
	}
	return facts
}

func op(name string) jen.Code      { return field("Op", jen.Qual(runner, name)) }
func text(s string) jen.Code       { return field("Text", jen.Lit(s)) }
func table(t *ir.Table) jen.Code   { return field("Table", jen.Lit(t.Index)) }
func keyField(key uint64) jen.Code { return field("Key", jen.Op(fmt.Sprintf("%#x", key))) }
