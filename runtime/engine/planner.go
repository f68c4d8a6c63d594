package engine

import (
	"math"

	"github.com/joingen/joingen/runtime/internal/arena"
)

// planner turns the rules of an iteration into tasks. It makes the choices that
// depend on sizes, and makes them before any action runs, so that they cannot
// depend on how far other threads have got.
type planner struct {
	jobs  []*job // the first count are in use
	count int
	tasks []task
	arena arena.Arena
}

func (p *planner) reset() {
	p.count, p.tasks = 0, p.tasks[:0]
	p.arena.Reset()
}

func (p *planner) newJob(db *DB, s *shape) *job {
	if p.count == len(p.jobs) {
		p.jobs = append(p.jobs, new(job))
	}
	j := p.jobs[p.count]
	p.count++
	q := s.query
	*j = job{shape: s, atoms: j.atoms[:0], regs: p.arena.Alloc(q.Regs), ends: p.arena.Alloc(len(q.Atoms)), endTask: len(p.tasks)}
	copy(j.regs, q.Constants)
	for i := range q.Atoms {
		t := &db.Tables[q.Atoms[i].Table]
		t.prepareColumns()
		j.ends[i] = t.visible
	}
	for len(s.trees) < len(db.workers) {
		s.trees = append(s.trees, nil)
	}
	return j
}

// plan adds a task for each variant of the job that has rows. Marks may be nil for zeros.
func (p *planner) plan(w *Worker, j *job, marks []uint32) {
	if !w.ground(j, marks) {
		return
	}
	for variant := range max(1, len(j.atoms)) {
		if variant > 0 && j.atoms[variant-1].old == 0 {
			break
		}
		t := task{job: j, variant: variant, nest: -1}
		switch {
		case len(j.atoms) > 0 && t.countOf(variant) == 0:
		case j.resume == nil || variant > j.resume.Variant:
			chooseStart(w.db, &t)
			p.add(t)
		case variant == j.resume.Variant:
			p.addInterrupted(t, j.resume)
		}
	}
	j.endTask = len(p.tasks)
}

func (p *planner) add(t task) {
	n, largest := t.units(), 0
	for i := range t.job.atoms {
		largest = max(largest, t.countOf(i))
	}
	// One starting row can be much work only if some atom is large.
	if t.chunk = n; !t.replay && int64(n)*int64(largest) >= 1<<16 {
		chunks := mostChunks
		if t.cost > 0 {
			chunks = int(min(max(t.cost/chunkCost, fewestChunks), mostChunks))
		}
		t.chunk = min(max(1, n/chunks), maxChunkRows)
	}
	if n > 0 {
		p.tasks = append(p.tasks, t)
	}
}

// addInterrupted adds the chunk at which a variant stopped, and then the rest of it.
func (p *planner) addInterrupted(t task, resume *Resume) {
	t.start, t.replay = resume.Start, true
	if t.start < 0 {
		p.add(t)
		return
	}
	nests := t.job.shape.query.Nests
	for i := range nests {
		if int(nests[i].Order[0]) == t.start {
			t.nest = i
		}
	}
	rows := t.rowsOf(t.start)
	from, to := rows.below(resume.From), rows.below(resume.To)
	t.rows = rows.slice(from, to)
	p.add(t)
	t.rows, t.replay = rows.slice(to, rows.count()), false
	p.add(t)
}

// ground runs the steps that depend on constants alone, and finds the rows that
// each atom may then match. It reports false if the job can have no match.
func (w *Worker) ground(j *job, marks []uint32) bool {
	q := j.shape.query
	w.task, w.Regs = nil, append(w.Regs[:0], j.regs...)
	j.atoms = append(j.atoms, make([]jobAtom, len(q.Atoms))...)
	for _, step := range j.shape.ground {
		var result uint32
		var out []Reg
		if step.item < len(q.Atoms) {
			a, cols := w.access(q, step.item, 0, j.ends[step.item]), q.Atoms[step.item].Cols
			if a.Hi == 0 {
				return false
			}
			row := w.findByRegs(a.Table, cols)
			if !a.Has(row) {
				return false
			}
			j.atoms[step.item].rows = source{lo: row, hi: row + 1}
			result, out = a.Table.output(row), cols[a.Table.Keys:]
		} else {
			call := &q.Calls[step.item-len(q.Atoms)]
			var ok bool
			if result, ok = w.call(call, w.Regs); !ok {
				return false
			}
			out = []Reg{call.Out}
		}
		for _, reg := range out {
			if step.compare && w.Regs[reg] != result {
				return false
			}
			w.Regs[reg] = result
		}
	}
	copy(j.regs, w.Regs)
	for i := range j.atoms {
		atom, shape := &j.atoms[i], &j.shape.atoms[i]
		switch {
		case shape.ground:
		case shape.probe.columns == 0 || j.ends[i] == 0:
			atom.rows = source{hi: j.ends[i]}
		default:
			a := w.access(q, i, 0, j.ends[i])
			atom.rows = source{rows: a.narrow(shape.probe.columns, shape.probe.values, w.Regs), listed: true}
		}
		if atom.all = atom.rows.count(); atom.all == 0 {
			return false
		}
		if marks != nil {
			atom.mark, atom.old = marks[i], atom.rows.below(marks[i])
		}
	}
	return true
}

// chooseStart picks the cheapest nest or, without nests, the atom with the fewest rows.
func chooseStart(db *DB, t *task) {
	s := t.job.shape
	t.start = -1
	fewest, most := math.MaxInt, 0
	for i := range s.atoms {
		if !s.atoms[i].ground {
			n := t.countOf(i)
			if most = max(most, n); n < fewest {
				t.start, fewest = i, n
			}
		}
	}
	for i := range s.nests {
		steps := s.nests[i].steps
		cost := float64(t.countOf(steps[0].atom))
		if most > 4*Small && len(s.nests) > 1 {
			cost = estimate(db, t, steps)
		}
		if t.nest < 0 || cost < t.cost {
			t.start, t.nest, t.cost = steps[0].atom, i, cost
		}
	}
	if t.start >= 0 {
		t.rows = t.rowsOf(t.start)
	}
}
