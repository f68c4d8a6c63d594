package cheapest

// The search for sharing may take this many steps, which keeps it linear.
const (
	stepsPerLink = 64
	freeSteps    = 1 << 20
)

// Sharing improves the best tree by local search on the cost of its distinct
// subterms. It counts the references to each vertex, so that changing one
// vertex's edge prices exactly the subterms that this frees and brings in.
type Sharing struct {
	*Solver
	Choices    []uint32 // by vertex: an edge, if the vertex is in Touched
	References []uint32 // by vertex
	marks      []uint32 // by vertex: 0 if untouched, or the last walk that met it
	Touched    []uint32
	walk       uint32
	stack      []uint32
	Steps      int64 // that the search may still take
}

// Share starts a term of no roots, to which Hold adds them.
func (s *Solver) Share() *Sharing {
	h := &s.sharing
	for _, v := range h.Touched {
		h.marks[v], h.References[v] = 0, 0
	}
	if n := len(s.Vertices); n > len(h.marks) {
		h.Choices, h.References, h.marks = zeros(2*n), zeros(2*n), zeros(2*n)
	}
	h.Solver, h.Touched, h.walk, h.Steps = s, h.Touched[:0], 1, freeSteps
	return h
}

// Descend changes one choice at a time, until no such change makes the term cheaper.
func (h *Sharing) Descend() {
	for improved := true; improved; {
		improved = false
		for i := 0; i < len(h.Touched) && h.Steps > 0; i++ {
			h.Watch.Spend(1)
			if v := &h.Vertices[h.Touched[i]]; v.EndEdge-v.FirstEdge > 1 {
				improved = h.Rechoose(h.Touched[i], v.FirstEdge, v.EndEdge) > 0 || improved
			}
		}
	}
}

// Touch gives a vertex its best edge when it is first met, and pays for its
// search. The budget thus depends on the root alone, not on earlier roots.
func (h *Sharing) Touch(v uint32) {
	if h.marks[v] == 0 {
		vertex := &h.Vertices[v]
		h.Touched = push(&h.Watch, h.Touched, v)
		h.marks[v], h.Choices[v] = 1, vertex.Best
		links := h.Edges[vertex.EndEdge-1].endLink - h.Edges[vertex.FirstEdge].firstLink
		h.Steps += stepsPerLink * int64(links+1)
	}
}

// Rechoose gives a vertex of the term the edge from first to end that adds least to the rest, if that saves anything, and returns how much.
func (h *Sharing) Rechoose(v, first, end uint32) uint64 {
	old := h.Choices[v]
	if h.References[v] == 0 {
		return 0
	}
	before := h.Count(old, Release)
	least := before
	for i := first; i < end && h.Steps > 0; i++ {
		if i == old || h.Edges[i].Waiting != 0 || h.costs.Whole == nil && h.Edges[i].Own >= least {
			continue
		}
		cost := h.Count(i, Acquire)
		h.Count(i, Release)
		if cost < least && !h.reaches(i, v) {
			least, h.Choices[v] = cost, i
		}
	}
	h.Count(h.Choices[v], Acquire)
	return before - least
}

type direction bool

const (
	Acquire direction = true
	Release direction = false
)

// refer adds or drops a reference to a vertex, and reports whether it so enters or leaves the term.
func (h *Sharing) refer(v uint32, d direction) bool {
	if h.marks[v] == 0 {
		h.Touch(v)
	}
	if d == Release {
		h.References[v]--
		return h.References[v] == 0
	}
	h.References[v]++
	return h.References[v] == 1
}

// Hold is Count for a root.
func (h *Sharing) Hold(v uint32, d direction) uint64 {
	if !h.refer(v, d) {
		return 0
	}
	return h.Count(h.Choices[v], d)
}

// Count adds or drops the references of an edge, and in turn those of each
// vertex that so enters or leaves the term. It returns their costs with free subterms.
func (h *Sharing) Count(first uint32, d direction) (total uint64) {
	for h.stack = append(h.stack[:0], first); len(h.stack) > 0; {
		e := h.pop()
		cost := e.Own
		for _, operand := range h.Operands(e) {
			if operand == BaseVertex {
				cost = add(cost, h.Vertices[BaseVertex].Cost)
			} else if h.refer(operand, d) {
				h.stack = append(h.stack, h.Choices[operand])
			}
		}
		if h.costs.Whole != nil || e.Table == NoTable {
			cost, _ = h.price(e, false)
		}
		total = add(total, cost)
	}
	return total
}

// reaches reports whether the term of an edge contains v.
func (h *Sharing) reaches(first, v uint32) bool {
	h.walk++
	for h.stack = append(h.stack[:0], first); len(h.stack) > 0; {
		for _, operand := range h.Operands(h.pop()) {
			if operand == v {
				return true
			}
			if operand != BaseVertex && h.marks[operand] != h.walk {
				h.Touch(operand)
				h.marks[operand] = h.walk
				h.stack = append(h.stack, h.Choices[operand])
			}
		}
	}
	return false
}

func (h *Sharing) pop() *Edge {
	e := &h.Edges[h.stack[len(h.stack)-1]]
	h.stack = h.stack[:len(h.stack)-1]
	h.Steps -= int64(e.endLink-e.firstLink) + 1
	h.Watch.Spend(int(e.endLink-e.firstLink) + 1)
	return e
}
