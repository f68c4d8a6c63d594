package oracle

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// access is what a primitive may do to tables where it stands.
type access struct{ reads, writes bool }

var topLevel = access{reads: true, writes: true}

// term returns nil for a variable that is not bound yet.
func (m *machine) term(t ir.Term, env []value) value {
	if t.Lit != nil {
		return m.values.literals[t.Lit.Index]
	}
	return env[t.Var]
}

func (m *machine) terms(ts []ir.Term, env []value) []value {
	vs := make([]value, len(ts))
	for i, t := range ts {
		vs[i] = m.term(t, env)
	}
	return vs
}

// act stages the effects of steps.
func (m *machine) act(steps []ir.Step, env []value, allowed access) error {
	for _, s := range steps {
		args := m.terms(s.Args, env)
		switch s.Op {
		case ir.OpConstruct:
			env[s.Out] = m.construct(s.Table, args)
		case ir.OpLookup:
			r := m.lookup(s.Table, args)
			if r == nil {
				return fmt.Errorf("%s has no such row", s.Table.Name)
			}
			env[s.Out] = r.out()
		case ir.OpCall:
			v, err := m.call(s.Primitive, args, allowed)
			if err != nil {
				return err
			}
			if v == nil {
				return fmt.Errorf("%s failed", s.Primitive.Name)
			}
			env[s.Out] = v
		case ir.OpSet, ir.OpAssign:
			m.stage(&row{table: s.Table, cells: args})
		case ir.OpUnion:
			m.stageUnion(args[0], args[1])
		case ir.OpDelete:
			m.stageDelete(s.Table, args)
		case ir.OpSubsume:
			if r := m.lookup(s.Table, args); r == nil || !r.subsumed {
				m.stage(newRow(s.Table, args, m.construct(s.Table, args), true))
			}
		case ir.OpPanic:
			return fmt.Errorf("panic: %s", s.Message)
		}
	}
	return nil
}

func (m *machine) stage(r *row) { m.staged.writes = append(m.staged.writes, r) }

func (m *machine) stageUnion(a, b value) { m.staged.unions = append(m.staged.unions, [2]value{a, b}) }

func (m *machine) stageDelete(t *ir.Table, args []value) {
	m.staged.deletes = append(m.staged.deletes, place{t, keyOf(args)})
}

func (m *machine) construct(t *ir.Table, args []value) value {
	at := place{t, keyOf(args)}
	if r := m.rows[t][at.key]; r != nil {
		return r.out()
	}
	if m.staged.made == nil {
		m.staged.made = map[place]value{}
	}
	if m.staged.made[at] == nil {
		m.staged.made[at] = m.values.fresh(datum{sort: t.Output})
		m.stage(newRow(t, args, m.staged.made[at], false))
	}
	return m.staged.made[at]
}

func (m *machine) input(c *ir.Input) error {
	data, err := m.options.ReadFacts(c.File)
	if err != nil {
		return err
	}
	sorts := c.Table.Inputs
	if c.Table.Kind == ir.Function {
		sorts = append(sorts[:len(sorts):len(sorts)], c.Table.Output)
	}
	var rows [][]value
	for line := range strings.Lines(string(data)) {
		cells, err := m.parseFields(strings.Split(line, "\t"), sorts)
		if err != nil {
			return fmt.Errorf("%s:%d: %w", c.File, len(rows)+1, err)
		}
		rows = append(rows, cells)
	}
	for _, cells := range rows {
		if c.Table.Kind == ir.Function {
			m.stage(&row{table: c.Table, cells: cells})
		} else {
			m.construct(c.Table, cells)
		}
	}
	_, err = m.finish(nil)
	return err
}

func (m *machine) parseFields(fields []string, sorts []*ir.Sort) ([]value, error) {
	if len(fields) != len(sorts) {
		return nil, fmt.Errorf("%d fields, want %d", len(fields), len(sorts))
	}
	cells := make([]value, len(fields))
	for i, field := range fields {
		var err error
		if cells[i], err = m.values.parse(strings.TrimSpace(field), sorts[i]); err != nil {
			return nil, err
		}
	}
	return cells, nil
}

func (vs *values) parse(text string, sort *ir.Sort) (value, error) {
	switch sort.Kind {
	case ir.I64:
		n, err := strconv.ParseInt(text, 10, 64)
		return vs.integer(n), err
	case ir.F64:
		f, err := strconv.ParseFloat(text, 64)
		return vs.float(f), err
	case ir.String:
		return vs.text(text), nil
	case ir.Unit:
		return vs.unit(), nil
	}
	return nil, fmt.Errorf("cannot read a %s", sort.Name)
}
