package join

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/trie"
)

// Request asks for the matches of a body that use a new row.
type Request struct {
	Body *Body
	// Marks has, for each atom, the first row that is new. If it is nil, all are.
	Marks []uint32
	// Rest, if set, is what is left of the same request after an interruption.
	Rest *Rest
	// Most is the number of matches past which none is wanted, or Unlimited.
	Most int
}

// Unlimited is the Most of a request for every match.
const Unlimited = -1

// Rest is the matches that an interrupted job has still to find. It is in terms
// of rows alone, so it outlives the plan, the process and changes to the tables.
type Rest struct {
	Ends []uint32 // by atom: the rows that the job was to see
	// The variants before this one are done, and of this one all but the boxes.
	Variant int
	Boxes   []Box
}

// Job is a request that has been planned.
type Job struct {
	// Ends has, for each atom, the first row that the job does not see.
	Ends []uint32
	// Exceeded means that there are more matches than the request's Most.
	Exceeded bool

	body    *Body
	regs    []uint32 // with the ground ones set
	atoms   []jobAtom
	round   uint64
	most    int
	matches int
}

type jobAtom struct {
	indexes *trie.Indexes
	rows    source // that may agree with the ground registers
	mark    uint32 // the first new row
	old     int    // how many of rows are before it
	all     int
}

// Add plans a job. All jobs of an iteration are added before any is run, and they are run in that order.
func (m *Matcher) Add(r Request) *Job {
	b, j := r.Body, m.jobs.next()
	if b.ground == nil {
		b.markGround()
	}
	*j = Job{body: b, round: m.round, most: r.Most, atoms: j.atoms[:0], regs: m.arena.Alloc(b.Regs), Ends: m.arena.Alloc(len(b.Atoms))}
	copy(j.regs, b.Constants)
	for i := range b.Atoms {
		j.atoms = append(j.atoms, jobAtom{indexes: m.Indexes(b.Atoms[i].Table)})
		j.Ends[i] = j.atoms[i].indexes.Table.Visible()
	}
	if r.Rest != nil {
		copy(j.Ends, r.Rest.Ends)
	}
	if w := m.workers[0]; !w.runGround(j) || !w.findSources(j, r.Marks) {
		return j
	}
	for variant := range max(1, len(j.atoms)) {
		if variant > 0 && j.atoms[variant-1].old == 0 {
			break
		}
		switch {
		case len(j.atoms) > 0 && j.atoms[variant].old == j.atoms[variant].all:
		case r.Rest == nil || variant > r.Rest.Variant:
			m.queue = m.appendTask(m.queue, m.newTask(j, variant, Box{}))
		case variant == r.Rest.Variant:
			for _, box := range r.Rest.Boxes {
				m.queue = m.appendTask(m.queue, m.newTask(j, variant, box))
			}
		}
	}
	return j
}

func (m *Matcher) newTask(j *Job, variant int, box Box) *task {
	t := m.tasks.next()
	t.job, t.variant, t.box, t.attempt, t.seen, t.done, t.offset, t.trusted, t.whole = j, variant, box, reuse, nil, 0, 0, false, false
	return t
}

// appendTask plans a task, and appends it unless it has no rows to start from.
func (m *Matcher) appendTask(tasks []*task, t *task) []*task {
	if t.choosePlan(&m.workers[0].reader); t.units() == 0 {
		return tasks
	}
	return append(tasks, t)
}

// runGround runs the items that depend on constants alone, and reports whether they hold.
func (w *worker) runGround(j *Job) bool {
	b := j.body
	if len(b.Ground) == 0 {
		return true
	}
	w.set = append(w.set[:0], b.ground...)
	clear(w.set[len(b.Constants):])
	for _, item := range b.Ground {
		var result uint32
		var outs []Reg
		if b.isAtom(item) {
			a, t := &b.Atoms[item], j.atoms[item].indexes.Table
			w.key = w.key[:0]
			for _, reg := range a.Cols[:a.Keys] {
				w.key = append(w.key, j.regs[reg])
			}
			row := t.Find(w.key)
			if row >= j.Ends[item] || t.State(row) >= b.Hide {
				return false
			}
			j.atoms[item].rows = source{lo: row, hi: row + 1}
			result, outs = t.Output(row), a.Cols[a.Keys:]
		} else {
			c := b.condition(item)
			w.key = append(w.key[:0], 0, 0)
			w.matches = Matches{N: 1, Args: w.single(j, c.Args), kept: w.key[:0:1], results: w.key[1:1]}
			if !c.Run(w.number, &w.matches) || len(w.matches.kept) == 0 {
				return false
			}
			if result = w.key[1]; c.Result {
				outs = []Reg{c.Out}
			}
		}
		for _, reg := range outs {
			if w.set[reg] && j.regs[reg] != result {
				return false
			}
			j.regs[reg], w.set[reg] = result, true
		}
	}
	return true
}

// single returns ground registers as columns of one value.
func (w *worker) single(j *Job, regs []Reg) [][]uint32 {
	w.singles = w.singles[:0]
	for _, reg := range regs {
		w.singles = append(w.singles, j.regs[reg:reg+1])
	}
	return w.singles
}

// findSources finds the rows that each atom may match, and reports whether all have some.
func (w *worker) findSources(j *Job, marks []uint32) bool {
	b := j.body
	for i := range j.atoms {
		a := &j.atoms[i]
		if marks != nil {
			a.mark = marks[i]
		}
		if by := b.Atoms[i].byConstants; by != nil && j.Ends[i] > 0 {
			w.reader.Narrow(a.indexes, by.columns, w.single(j, by.values), w.found[:])
			rows := trie.Within(w.found[0], 0, j.Ends[i])
			a.rows, a.all, a.old = source{rows: rows}, len(rows), len(trie.Within(rows, 0, a.mark))
			w.takeNotes(nil)
		} else {
			if b.free[i] {
				a.rows.hi = j.Ends[i]
			}
			a.all, a.old = int(a.rows.hi-a.rows.lo), int(min(max(a.mark, a.rows.lo), a.rows.hi)-a.rows.lo)
		}
		if a.all == 0 {
			return false
		}
	}
	return true
}

// Rest returns what a job that was interrupted has still to find.
func (m *Matcher) Rest(j *Job) Rest {
	rest := Rest{Ends: j.Ends, Variant: len(j.Ends) + 1}
	for _, t := range m.queue[m.next:] {
		if t.job != j || t.variant > rest.Variant {
			break
		}
		rest.Variant, rest.Boxes = t.variant, append(rest.Boxes, t.boxOf(t.done, t.units()))
	}
	return rest.Clone()
}

// Clone returns an independent copy.
func (r Rest) Clone() Rest {
	r.Ends, r.Boxes = slices.Clone(r.Ends), slices.Clone(r.Boxes)
	for i := range r.Boxes {
		r.Boxes[i].Cuts = slices.Clone(r.Boxes[i].Cuts)
	}
	return r
}

// Renumber moves the row numbers of an atom to where a compaction has put those rows.
func (r *Rest) Renumber(atom int, live *table.Ranks) {
	r.Ends[atom] = live.Rank(r.Ends[atom])
	for _, box := range r.Boxes {
		for i := range box.Cuts {
			if cut := &box.Cuts[i]; cut.Atom == atom {
				cut.From, cut.To = live.Rank(cut.From), live.Rank(cut.To)
			}
		}
	}
}

// Fits reports whether a Rest that was read from a file can belong to the body.
func (r *Rest) Fits(b *Body) bool {
	for _, box := range r.Boxes {
		for _, cut := range box.Cuts {
			if cut.Atom < 0 || cut.Atom >= len(r.Ends) || slices.Contains(b.Ground, cut.Atom) || cut.From > cut.To || cut.To > r.Ends[cut.Atom] {
				return false
			}
		}
	}
	return r.Variant >= 0
}
