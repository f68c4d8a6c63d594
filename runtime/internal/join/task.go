package join

import (
	"slices"

	"github.com/joingen/joingen/runtime/internal/trie"
)

// Box is some of the matches of a variant: those whose rows lie within all its cuts.
type Box struct {
	Cuts []Cut
	// Marked is the caller's, and passes to the boxes into which this one is split.
	Marked bool
}

// Cut confines an atom to the rows from From up to To.
type Cut struct {
	Atom     int
	From, To uint32
}

// with returns the box with a narrower range for one atom.
func (b Box) with(cut Cut) Box {
	b.Cuts = append(slices.DeleteFunc(slices.Clone(b.Cuts), func(c Cut) bool { return c.Atom == cut.Atom }), cut)
	return b
}

// task is a box of one semi-naive variant of a job. The atoms before the variant
// match old rows, that atom matches new rows, and later atoms match any.
type task struct {
	job     *Job
	variant int
	box     Box

	attempt int
	seen    []observation
	plan    *plan
	rows    source // of the plan's start
	chunk   int    // how many of them are matched at a time
	done    int
	// The pieces into which a task is split share its account. Offset is how many of its starting rows come before this piece.
	account *account
	opened  account
	offset  int
	// origin is the task whose remembered parts hold for this one, which differs from it only in its starting rows.
	origin *task
	// trusted means that every thread count has led to the same probes, so their notes can be applied.
	trusted bool
	whole   bool // it cannot be split, however many results its conditions have
}

// account is the rows that a plan may visit, beyond those that its frames pay for.
type account struct {
	budget, spent int64
	rows          int // to start from
}

// units returns the number of starting rows. A task without a start has one imaginary row.
func (t *task) units() int {
	if t.plan.start < 0 {
		return 1
	}
	return t.rows.count()
}

func (t *task) isOneChunk() bool { return t.units() <= t.chunk }

// rangeOf returns the row numbers that an atom may match.
func (t *task) rangeOf(atom int) (lo, hi uint32) {
	if hi = t.job.Ends[atom]; atom < t.variant {
		hi = t.job.atoms[atom].mark
	} else if atom == t.variant {
		lo = t.job.atoms[atom].mark
	}
	for _, cut := range t.box.Cuts {
		if cut.Atom == atom {
			lo, hi = max(lo, cut.From), min(hi, cut.To)
		}
	}
	return min(lo, hi), hi
}

// rowsOf returns those of them that may agree with the constants.
func (t *task) rowsOf(atom int) source { return t.job.atoms[atom].rows.within(t.rangeOf(atom)) }

func (t *task) countOf(atom int) int {
	switch a := &t.job.atoms[atom]; {
	case len(t.box.Cuts) > 0:
		return t.rowsOf(atom).count()
	case atom < t.variant:
		return a.old
	case atom == t.variant:
		return a.all - a.old
	default:
		return a.all
	}
}

// boxOf returns the box of the starting rows from lo up to hi, which must not be empty.
func (t *task) boxOf(lo, hi int) Box {
	if hi-lo == t.units() {
		return t.box
	}
	return t.box.with(t.rows.slice(lo, hi).cut(t.plan.start))
}

// source is rows of one table: a list or, if that is nil, a dense range. It is small enough for registers.
type source struct {
	rows   []uint32
	lo, hi uint32
}

func (s source) count() int {
	if s.rows != nil {
		return len(s.rows)
	}
	return int(s.hi - s.lo)
}

func (s source) slice(from, to int) source {
	if s.rows != nil {
		return source{rows: s.rows[from:to]}
	}
	return source{lo: s.lo + uint32(from), hi: s.lo + uint32(to)}
}

func (s source) within(lo, hi uint32) source {
	if s.rows != nil {
		return source{rows: trie.Within(s.rows, lo, hi)}
	}
	hi = min(hi, s.hi)
	return source{lo: min(max(lo, s.lo), hi), hi: hi}
}

// cut returns the narrowest cut that holds the rows, of which there must be some.
func (s source) cut(atom int) Cut {
	if s.rows != nil {
		return Cut{atom, s.rows[0], s.rows[len(s.rows)-1] + 1}
	}
	return Cut{atom, s.lo, s.hi}
}
