package extract

// The search for sharing may take this many steps, which keeps it linear.
const (
	stepsPerLink = 64
	freeSteps    = 1 << 20
)

// sharing improves the best tree by local search on the cost of its distinct
// subterms. It counts the references to each vertex, so that changing one
// vertex's edge prices exactly the subterms that this frees and brings in.
type sharing struct {
	*solver
	choices    []uint32 // by vertex: an edge, if the vertex is in touched
	references []uint32 // by vertex
	marks      []uint32 // by vertex: 0 if untouched, or the last walk that met it
	touched    []uint32
	walk       uint32
	stack      []uint32
	steps      int64
}

// improve returns an edge for each vertex of root's term, and the term's shared cost.
func (h *sharing) improve(s *solver, root uint32) (choices []uint32, cost uint64) {
	h.start(s)
	h.touch(root)
	h.references[root] = 1
	h.count(h.choices[root], acquire)
	for improved := true; improved; {
		improved = false
		for i := 0; i < len(h.touched) && h.steps > 0; i++ {
			h.watch.spend(1)
			if v := h.touched[i]; h.references[v] > 0 && h.rechoose(v) {
				improved = true
			}
		}
	}
	return h.choices, h.count(h.choices[root], release)
}

func (h *sharing) start(s *solver) {
	for _, v := range h.touched {
		h.marks[v], h.references[v] = 0, 0
	}
	if n := len(s.vertices); n > len(h.marks) {
		h.choices, h.references, h.marks = zeros(2*n), zeros(2*n), zeros(2*n)
	}
	h.solver, h.touched, h.walk, h.steps = s, h.touched[:0], 1, freeSteps
}

// touch gives a vertex its best edge when it is first met, and pays for its
// search. The budget thus depends on the root alone, not on earlier roots.
func (h *sharing) touch(v uint32) {
	if h.marks[v] == 0 {
		vertex := &h.vertices[v]
		h.touched = push(&h.watch, h.touched, v)
		h.marks[v], h.choices[v] = 1, vertex.best
		links := h.edges[vertex.endEdge-1].endLink - h.edges[vertex.firstEdge].firstLink
		h.steps += stepsPerLink * int64(links+1)
	}
}

// rechoose gives v the edge that adds least to the rest of the term, and
// reports whether that is a new one.
func (h *sharing) rechoose(v uint32) bool {
	first, end, old := h.vertices[v].firstEdge, h.vertices[v].endEdge, h.choices[v]
	if end-first == 1 {
		return false
	}
	least := h.count(old, release)
	for i := first; i < end && h.steps > 0; i++ {
		if i == old || h.edges[i].waiting != 0 {
			continue
		}
		cost := h.count(i, acquire)
		h.count(i, release)
		if cost < least && !h.reaches(i, v) {
			least, h.choices[v] = cost, i
		}
	}
	h.count(h.choices[v], acquire)
	return h.choices[v] != old
}

type direction bool

const (
	acquire direction = true
	release direction = false
)

// count adds or drops the references of an edge, and in turn those of each
// vertex that so enters or leaves the term. It returns their own costs.
func (h *sharing) count(first uint32, d direction) uint64 {
	var total uint64
	for h.stack = append(h.stack[:0], first); len(h.stack) > 0; {
		e := h.pop()
		h.children = h.children[:0]
		for _, operand := range h.operands(e) {
			if operand == baseVertex {
				h.children = append(h.children, 1)
				continue
			}
			h.children = append(h.children, 0)
			h.touch(operand)
			if d == release {
				h.references[operand]--
			}
			if h.references[operand] == 0 {
				h.stack = append(h.stack, h.choices[operand])
			}
			if d == acquire {
				h.references[operand]++
			}
		}
		own, _ := h.price(e, h.children)
		total = add(total, own)
	}
	return total
}

// reaches reports whether the term of an edge contains v.
func (h *sharing) reaches(first, v uint32) bool {
	h.walk++
	for h.stack = append(h.stack[:0], first); len(h.stack) > 0; {
		for _, operand := range h.operands(h.pop()) {
			if operand == v {
				return true
			}
			if operand != baseVertex && h.marks[operand] != h.walk {
				h.touch(operand)
				h.marks[operand] = h.walk
				h.stack = append(h.stack, h.choices[operand])
			}
		}
	}
	return false
}

func (h *sharing) pop() *edge {
	e := &h.edges[h.stack[len(h.stack)-1]]
	h.stack = h.stack[:len(h.stack)-1]
	h.steps -= int64(e.endLink-e.firstLink) + 1
	h.watch.spend(int(e.endLink-e.firstLink) + 1)
	return e
}
