package join

// plan is one way to match a body, from the rows of one atom on.
type plan struct {
	pipeline
	start       int // the atom, or -1 if all are ground
	detourSteps int // about how many its detours hold

	parts, sets int // how many memos and sets of seen matches a worker needs
	// serial means that what a chunk does depends on the chunks before it, so one worker must run them all.
	serial bool

	// Estimates for the task that the plan was made for. A guessed plan has none.
	starts, work, frames, cost float64
}

// pipeline is a sequence of steps. Each turns a batch of partial matches into batches for the next.
type pipeline struct {
	steps []*step
	part  *part // that it solves, or nil for a plan's own
	// unfinished holds the planner of a guessed plan, which adds each step when a match first gets there.
	unfinished *planner
}

// asksExistence reports whether one solution for each key is enough.
func (p *pipeline) asksExistence() bool { return p.part != nil && len(p.part.outs) == 0 }

// part is a piece of a body that shares no unbound variable with the rest. Its
// solutions depend on its key alone, so each key is solved once and remembered.
type part struct {
	pipeline
	name      string
	items     []int
	key, outs []Reg // without outs, a solution only says that there is one
	memo      int
	sets      []int   // of its distinct steps
	fanOut    float64 // solutions for each key, by estimate
}

type stepKind uint8

const (
	start     stepKind = iota // visits the chunk's rows of the atom
	cross                     // visits all rows of the atom
	probe                     // visits the atom's rows that an index finds
	lookup                    // finds the atom's one row by its key
	glance                    // drops the matches for which an index has no row of the atom
	intersect                 // visits the values of reg that all sides have
	test                      // runs the condition
	recall                    // visits the solutions of the part
	distinct                  // drops the matches that repeat an earlier one
	end                       // reports the matches
)

type step struct {
	kind stepKind
	// needs lists the registers that its input has, and carry those of them that are needed after it.
	needs, carry []Reg

	access
	once    bool        // one row is enough
	checks  []columnReg // columns that must equal a register
	repeats [][2]int    // columns that must equal each other
	binds   []columnReg // columns, of the atom or of a part's solutions, that set a register

	expected float64 // rows for each match, if the step may take a detour
	detours  []detour

	reg   Reg
	sides []side

	item      int
	condition *Condition
	compare   bool // its result is bound already

	part *part
	set  int
}

// access says how to find an atom's rows: by the registers' values in the columns.
type access struct {
	atom    int
	columns []int
	values  []Reg
}

type columnReg struct {
	column int
	reg    Reg
}

// side is one atom of an intersection.
type side struct {
	access
	column int
	// settled means that the atom has no columns but these two, so the intersection matches it.
	// Any other side only thins out the values, and a later step matches its atom.
	settled bool
	// few is the most rows that are sorted anew for each match, and not kept as a set.
	few int
}

// atoms returns the atoms whose rows the step visits.
func (s *step) atoms(b *Body) (atoms []int) {
	switch s.kind {
	case cross, probe, lookup:
		atoms = append(atoms, s.atom)
	case intersect:
		for _, side := range s.sides {
			atoms = append(atoms, side.atom)
		}
	case recall:
		for _, item := range s.part.items {
			if b.isAtom(item) {
				atoms = append(atoms, item)
			}
		}
	}
	return atoms
}
