package engine

import "github.com/joingen/joingen/runtime/internal/arena"

// source is the rows that an atom may start from: a list, or a dense range.
type source struct {
	rows   []uint32
	lo, hi uint32
	listed bool
}

func (s source) count() int {
	if s.listed {
		return len(s.rows)
	}
	return int(s.hi - s.lo)
}

func (s source) slice(from, to int) source {
	if s.listed {
		return source{rows: s.rows[from:to], listed: true}
	}
	return source{lo: s.lo + uint32(from), hi: s.lo + uint32(to)}
}

// below returns how many of the rows come before the given one.
func (s source) below(row uint32) int {
	if s.listed {
		return lowerBound(s.rows, row)
	}
	return int(min(max(row, s.lo), s.hi) - s.lo)
}

func (s source) at(i int) uint32 {
	if s.listed {
		return s.rows[i]
	}
	return s.lo + uint32(i)
}

// spell returns the rows as a list, written into room if they are a range.
func (s source) spell(room []uint32) []uint32 {
	if s.listed {
		return s.rows
	}
	room = room[:s.hi-s.lo]
	for i := range room {
		room[i] = s.lo + uint32(i)
	}
	return room
}

// job is one run of a query over the rows between two marks.
type job struct {
	rule    RuleID
	shape   *shape
	regs    []uint32  // with the ground ones set
	atoms   []jobAtom // none if the ground steps failed
	ends    []uint32  // by atom
	resume  *Resume   // what is left of an interrupted run, if this job finishes one
	hold    int       // the back-off scheduler's match limit, or 0
	endTask int
}

type jobAtom struct {
	rows source // that agree with the ground registers
	mark uint32 // the first new row
	old  int    // how many of rows are before it
	all  int
}

// task is one semi-naive variant of a job: the atoms before the variant match
// old rows, that atom new rows, and later atoms any.
type task struct {
	job     *job
	variant int
	start   int     // the outermost atom, or -1 if all are ground
	nest    int     // or -1 for the sequencer
	cost    float64 // of the nest, by estimate, or 0
	rows    source  // of the start
	chunk   int     // how many of them make one unit of work
	replay  bool    // it is the chunk at which the job's run was interrupted
}

// units returns the number of starting rows. A task without a start has one imaginary row.
func (t *task) units() int {
	if t.start < 0 {
		return 1
	}
	return t.rows.count()
}

func (t *task) rowsOf(atom int) source {
	a := &t.job.atoms[atom]
	switch {
	case atom < t.variant:
		return a.rows.slice(0, a.old)
	case atom == t.variant:
		return a.rows.slice(a.old, a.all)
	}
	return a.rows
}

func (t *task) countOf(atom int) int {
	a := &t.job.atoms[atom]
	switch {
	case atom < t.variant:
		return a.old
	case atom == t.variant:
		return a.all - a.old
	}
	return a.all
}

func (w *Worker) access(q *Query, atom int, lo, hi uint32) Access {
	t := &w.db.Tables[q.Atoms[atom].Table]
	a := Access{Table: t, Lo: lo, Hi: hi, worker: w, hide: Subsumed}
	if q.IncludeSubsumed {
		a.hide = Dead
	}
	if t.dead+t.subsumed > 0 {
		a.states = t.states
	}
	return a
}

// prepare sets up the worker's registers and atoms for a task.
func (w *Worker) prepare(t *task) {
	if w.task == t {
		return
	}
	j := t.job
	if w.task == nil || w.task.job != j {
		w.Regs = append(w.Regs[:0], j.regs...)
		w.atoms = w.atoms[:0]
		for i := range j.atoms {
			w.atoms = append(w.atoms, w.access(j.shape.query, i, 0, 0))
		}
	}
	w.task = t
	for i := range j.atoms {
		a := &w.atoms[i]
		a.Lo, a.Hi = 0, j.ends[i]
		if i < t.variant {
			a.Hi = j.atoms[i].mark
		} else if i == t.variant {
			a.Lo = j.atoms[i].mark
		}
	}
}

// starts returns the task's starting rows from lo to hi.
func (w *Worker) starts(t *task, lo, hi int) []uint32 {
	if t.start < 0 {
		return nil
	}
	w.dense = arena.Resize(w.dense, hi-lo)
	return t.rows.slice(lo, hi).spell(w.dense)
}

// match appends the frames of a chunk to out.
func (w *Worker) match(t *task, lo, hi int, out []uint32) []uint32 {
	w.prepare(t)
	w.CanRead, w.CanWrite = w.Program.Rules[t.job.rule].Reads, false
	rows := w.starts(t, lo, hi)
	if t.nest >= 0 {
		return w.matchNest(t, rows, out)
	}
	s := &w.sequencer
	s.out = out
	s.match(t, rows, &sink{factor: factor{regs: t.job.shape.query.Frame}, frames: true})
	return s.out
}
