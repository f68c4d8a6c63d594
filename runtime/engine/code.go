package engine

import (
	"fmt"

	"github.com/joingen/joingen/runtime"
)

// Op is an instruction of [Code]. It is one byte, followed by varints. An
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

// machine runs Code.
type machine struct {
	code            Code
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

func (m *machine) pos(p *Program) string {
	return fmt.Sprintf("%s:%d:%d", p.Files[m.file], m.line, m.col)
}

// run executes actions up to an OpCommit, an OpReturn or the end, where it
// returns OpCommit. It stops early on an error.
func (m *machine) run(w *Worker) Op {
	db := w.db
	for len(m.code) > 0 && db.err == nil {
		op := Op(m.code[0])
		m.code = m.code[1:]
		switch op {
		case OpAt:
			m.file, m.line, m.col = int(m.number()), int(m.number()), int(m.number())
		case OpCall:
			p := PrimitiveID(m.number())
			primitive := &w.Program.Primitives[p]
			result, ok := primitive.Call(w, m.operands(primitive.Arity))
			if m.results = append(m.results, result); !ok {
				w.Failed(m.pos(w.Program), p)
			}
		case OpUnion:
			ids := m.operands(2)
			w.Union(ids[0], ids[1])
		case OpPanic:
			length := m.number()
			db.panicked(m.pos(w.Program), string(m.code[:length]))
		case OpCommit, OpReturn:
			return op
		default:
			m.tableOp(w, op, &db.Tables[m.number()])
		}
	}
	return OpCommit
}

func (m *machine) tableOp(w *Worker, op Op, t *Table) {
	if op == OpSet {
		w.Set(t.ID, m.operands(t.Stride)...)
		return
	}
	key := m.operands(t.Keys)
	switch op {
	case OpConstruct:
		m.results = append(m.results, w.Construct(t.ID, key...))
	case OpLookup:
		output, found := w.Lookup(t.ID, key...)
		if m.results = append(m.results, output); !found {
			w.Missing(m.pos(w.Program), t.ID)
		}
	case OpDelete:
		w.Delete(t.ID, key...)
	case OpSubsume:
		w.Subsume(t.ID, key...)
	}
}

// Eval runs top-level actions, each as an iteration of its own. For an
// expression it returns the canonical value.
func (db *DB) Eval(code Code) (uint32, error) {
	value, _, err := db.Do(code, false)
	return value, err
}

// Do is Eval that also returns the actions that the limits of [DB.Within] have
// left undone. If it is a retry, no limit interrupts a primitive of the first.
func (db *DB) Do(code Code, retry bool) (value uint32, rest Code, err error) {
	defer db.pool.Stop()
	m, r := &db.machine, &db.runner
	for r.patient = retry; len(code) > 0; {
		m.code, m.results = code, m.results[:0]
		op := m.run(db.main)
		failed := db.err != nil
		r.patient = false
		if _, err := db.commit(); err != nil {
			if !failed {
				// The action says more about a failed merge than the table's declaration.
				err.Pos = m.pos(db.Program)
			}
			return 0, "", err
		}
		if op == OpReturn {
			sort := SortID(m.number())
			return db.Canonical(sort, m.operands(1)[0]), "", nil
		}
		if !failed {
			code = m.code
		}
		if r.meter.On && (r.limit != runtime.Finished || db.stop.Load() != 0) {
			break
		}
	}
	return 0, code, nil
}

// runOnFrames runs a rule's Code on n matches, and returns how many completed.
func (m *machine) runOnFrames(w *Worker, rule *Rule, frames []uint32, n, width int) int {
	r := &w.db.runner
	for i := range n {
		if i > 0 && w.Overdue() {
			return i
		}
		r.patient = rule.Query.Counted || r.retrying && i == 0 // half a counted match must not be done again
		m.code, m.results = rule.Code, append(m.results[:0], frames[i*width:(i+1)*width]...)
		if m.run(w); w.db.err != nil {
			return i
		}
	}
	return n
}
