// Package code runs actions that were generated as data.
//
// Only generated code may use this package: see the engine package's contract.
package code

import (
	"fmt"

	"github.com/joingen/joingen/runtime/engine"
)

// Op is an instruction of [engine.Code]. It is one byte, followed by varints. An
// operand is twice the number of an earlier result, or twice a word plus one.
// In a rule, the first results are the frame. Ground terms are data because a
// megabyte of them would take minutes to compile as Go.
type Op byte

// The instructions, each with what follows it.
const (
	OpAt        Op = iota // file, line, column: the position of the next errors
	OpConstruct           // table, key; has a result
	OpLookup              // table, key; has a result
	OpCall                // primitive, arguments; has a result
	OpSet                 // table, row
	OpUnion               // two operands
	OpDelete              // table, key
	OpSubsume             // table, key
	OpPanic               // length, bytes
	OpCommit              // ends a top-level action, and forgets its results
	OpReturn              // sort, operand
)

// New returns an interpreter.
func New() engine.Interpreter { return new(machine) }

type machine struct {
	code            engine.Code
	results, args   []uint32
	file, line, col int
}

func (m *machine) number() uint64 {
	var n uint64
	for i := 0; ; i++ {
		b := m.code[i]
		if n |= uint64(b&0x7f) << (7 * i & 63); b < 0x80 {
			m.code = m.code[i+1:]
			return n
		}
	}
}

func (m *machine) operands(n int) []uint32 {
	m.args = m.args[:0]
	for range n {
		if operand := m.number(); operand&1 != 0 {
			m.args = append(m.args, uint32(operand>>1))
		} else {
			m.args = append(m.args, m.results[operand>>1])
		}
	}
	return m.args
}

// Pos is part of engine.Interpreter.
func (m *machine) Pos(p *engine.Program) string {
	return fmt.Sprintf("%s:%d:%d", p.Files[m.file], m.line, m.col)
}

// Run is part of engine.Interpreter.
func (m *machine) Run(w *engine.Worker, code engine.Code, inputs []uint32) engine.Outcome {
	m.code, m.results = code, append(m.results[:0], inputs...)
	for len(m.code) > 0 && !w.HasFailed() {
		op := Op(m.code[0])
		m.code = m.code[1:]
		switch op {
		case OpAt:
			m.file, m.line, m.col = int(m.number()), int(m.number()), int(m.number())
		case OpCall:
			p := engine.PrimitiveID(m.number())
			primitive := &w.Program.Primitives[p]
			result, ok := primitive.Call(w, m.operands(primitive.Arity))
			if m.results = append(m.results, result); !ok {
				w.Failed(m.Pos(w.Program), p)
			}
		case OpUnion:
			ids := m.operands(2)
			w.Union(ids[0], ids[1])
		case OpPanic:
			length := m.number()
			w.Panic(m.Pos(w.Program), string(m.code[:length]))
		case OpCommit:
			return engine.Outcome{Rest: m.code}
		case OpReturn:
			return engine.Outcome{IsValue: true, Sort: engine.SortID(m.number()), Word: m.operands(1)[0]}
		default:
			m.tableOp(w, op, engine.TableID(m.number()))
		}
	}
	return engine.Outcome{Rest: m.code}
}

func (m *machine) tableOp(w *engine.Worker, op Op, t engine.TableID) {
	layout := w.Program.Tables[t].Layout
	if op == OpSet {
		w.Set(t, m.operands(layout.Stride)...)
		return
	}
	key := m.operands(layout.Keys)
	switch op {
	case OpConstruct:
		m.results = append(m.results, w.Construct(t, key...))
	case OpLookup:
		output, found := w.Lookup(t, key...)
		if m.results = append(m.results, output); !found {
			w.Missing(m.Pos(w.Program), t)
		}
	case OpDelete:
		w.Delete(t, key...)
	case OpSubsume:
		w.Subsume(t, key...)
	}
}
