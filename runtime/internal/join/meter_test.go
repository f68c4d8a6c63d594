package join_test

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/testing/tabletest"
	"github.com/joingen/joingen/runtime/internal/join"
	"github.com/joingen/joingen/runtime/internal/table"
)

// meter is a graph with named tables that counts the work of its joins.
type meter struct {
	*graph
	named  map[string]*table.Table
	random *rand.Rand
	sorted int64 // rows that went into tries and sets
	limit  int64 // the work at which a join that has blown up is stopped
}

func newMeter() *meter {
	return &meter{graph: newGraph(oneThread), named: map[string]*table.Table{}, random: rand.New(rand.NewPCG(1, 2))}
}

func (m *meter) work() int64 { return m.matcher.Visited() + m.sorted }

// table returns a constructor's table for a name with a capital, and otherwise a relation's.
func (m *meter) table(name string, columns int) *table.Table {
	if m.named[name] == nil {
		keys := columns
		if name[0] <= 'Z' {
			keys--
		}
		t := m.addTable(keys, columns)
		plain := *t.Kernels
		t.Kernels.Gather = func(t *table.Table, column int, rows []uint32, pairs []uint64) {
			m.sorted += int64(len(rows))
			plain.Gather(t, column, rows, pairs)
		}
		t.Kernels.Bind = func(t *table.Table, column int, rows, values []uint32) {
			if m.work() > m.limit {
				m.stop.Store(1)
			}
			plain.Bind(t, column, rows, values)
		}
		m.named[name] = t
	}
	return m.named[name]
}

// add adds a row to each of the named tables.
func (m *meter) add(names string, values ...int) {
	row := make([]uint32, len(values))
	for c, value := range values {
		row[c] = uint32(value)
	}
	for name := range strings.FieldsSeq(names) {
		tabletest.Add(m.table(name, len(row)), row...)
	}
}

// parse reads a rule such as "r(a,b) s(b,_) -> a", with its atoms shuffled unless the seed is 0.
// After the arrow, * is every variable, + makes the rule Counted, and "check" wants no variable.
func (m *meter) parse(rule string, seed uint64) *query {
	q := &query{regs: 1, constants: []uint32{0}, hide: table.Subsumed}
	body, head, _ := strings.Cut(rule, "->")
	atoms, regs := strings.Fields(body), map[string]join.Reg{"0": 0}
	if seed != 0 {
		rand.New(rand.NewPCG(seed, 3)).Shuffle(len(atoms), func(i, j int) { atoms[i], atoms[j] = atoms[j], atoms[i] })
	}
	wanted := strings.Fields(head)
	for _, text := range atoms {
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("(,)", r) })
		a := atom{table: m.table(words[0], len(words)-1).ID}
		for _, name := range words[1:] {
			if _, known := regs[name]; !known || name == "_" {
				regs[name] = join.Reg(q.regs)
				q.regs++
				if slices.Contains(wanted, name) || slices.Contains(wanted, "*") {
					q.frame = append(q.frame, regs[name])
				}
			}
			a.cols = append(a.cols, regs[name])
		}
		q.atoms = append(q.atoms, a)
	}
	if q.counted = slices.Contains(wanted, "+"); len(q.frame) == 0 {
		q.frame = []join.Reg{0}
	}
	return q
}

// input returns the rows of each atom's table, added up.
func (m *meter) input(q *query) (rows int) {
	for _, a := range q.atoms {
		rows += m.tables[a.table].Size()
	}
	return rows
}

// run returns the work of one iteration, up to about the limit, and how many frames it had to find.
func (m *meter) run(request *join.Request, limit int) (work, frames int) {
	m.publish()
	before, seen := m.work(), map[digest]bool{}
	m.limit = before + int64(limit)
	r := m.iterate(func(_ int, frame []uint32) {
		if d := digestOf(len(frame), func(i int) uint32 { return frame[i] }); request.Body.Distinct {
			frames++
		} else if !seen[d] {
			seen[d], frames = true, frames+1
		}
	}, *request)[0]
	if request.Marks = r.ends; r.exceeded {
		frames++
	}
	return int(m.work() - before), frames
}
