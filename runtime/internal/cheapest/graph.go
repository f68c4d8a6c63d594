package cheapest

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// Solver holds the part of the e-graph that has been reached from the roots so
// far, as a hypergraph: classes and containers are vertices, and each way of
// building one is an edge.
type Solver struct {
	*Extractor
	solvedIn uint64          // an epoch
	roots    []engine.SortID // that it was reset for

	Vertices []Vertex
	Edges    []Edge
	links    []uint32          // the operands of the edges, as vertices
	byID     []uint32          // the vertex of each id, or 0
	byHandle map[handle]uint32 // the vertices that byID has no place for
	built    []uint32          // the vertices that have a node in the latest term

	places  []uint32 // by table: where its rows start in egglog's sweep
	reached []bool   // by sort
	queue   []engine.SortID

	search
	exact exactCosts
}

const (
	// idsPerHandle is how many ids' places in byID cost as much as one entry of byHandle.
	idsPerHandle = 256
	// keptHandles is the size up to which byHandle is reused. Clearing a map costs its largest size.
	keptHandles = 64
)

// handle names a class or a container.
type handle struct {
	sort engine.SortID
	word uint32
}

type state uint8

const (
	unseen   state = iota
	open           // its component is being explored or priced
	Priced         // Cost, found and Best are final
	termless       // it has no term
)

// BaseVertex stands for every base value.
const BaseVertex = 0

// NoID is the word of a relation row that stores none.
const NoID = 1<<32 - 1

// Vertex is a class or a container.
type Vertex struct {
	Cost uint64
	// found is when egglog's repeated sweeps over the rows would give the vertex
	// its final cost: a sweep number above a place. It decides ties.
	found              uint64
	Sort               engine.SortID
	Word               uint32
	FirstEdge, EndEdge uint32
	Best               uint32 // an edge
	order              uint32 // its place on the stack of open vertices
	firstUse           uint32 // among the edges of its own component
	Node               uint32 // in the term being built, plus 1
	State              state
	offered            bool
}

// Edge is a row, or the contents of a container.
type Edge struct {
	Cost, Own          uint64 // once Waiting is 0: with and without its operands
	Table              engine.TableID
	row                uint32
	firstLink, endLink uint32
	owner              uint32
	Waiting            uint32 // operands without a cost, or 1 if it is forbidden
}

// reset forgets all vertices, and orders the constructors as egglog does for
// roots of the given sorts: breadth first, and each sort's as declared.
func (s *Solver) reset(roots []engine.SortID) {
	program := s.DB.Program
	if s.places == nil {
		s.places, s.reached = make([]uint32, len(program.Tables)), make([]bool, len(program.Sorts))
	}
	for _, v := range s.Vertices[min(1, len(s.Vertices)):] {
		if program.Sorts[v.Sort].HoldsIDs && uint(v.Word) < uint(len(s.byID)) {
			s.byID[v.Word] = 0
		}
	}
	if s.byHandle == nil || len(s.byHandle) > keptHandles {
		s.byHandle = map[handle]uint32{}
	}
	clear(s.byHandle)
	s.exact = exactCosts{}
	s.solvedIn, s.roots = s.epoch, append(s.roots[:0], roots...)
	s.Vertices = append(s.Vertices[:0], Vertex{Cost: 1, State: Priced})
	if s.costs.Base != nil {
		s.Vertices[BaseVertex].Cost = 0 // each edge owns the costs of its base values
	}
	s.Edges, s.links, s.built = s.Edges[:0], s.links[:0], s.built[:0]

	for _, sort := range s.queue {
		s.reached[sort] = false
	}
	s.queue = s.queue[:0]
	s.enqueue(roots)
	place := uint32(1)
	for i := 0; i < len(s.queue); i++ {
		s.enqueue(program.Sorts[s.queue[i]].Args)
		for _, id := range s.rows.sorts[s.queue[i]].constructors {
			if s.DB.Declared[id] {
				s.places[id] = place
				place += s.DB.Tables[id].Len()
				s.enqueue(program.Tables[id].Inputs)
			}
		}
	}
}

func (s *Solver) enqueue(sorts []engine.SortID) {
	for _, sort := range sorts {
		if !s.reached[sort] {
			s.reached[sort] = true
			s.queue = append(s.queue, sort)
		}
	}
}

// vertexOf returns the vertex of a value, adding it if it is new.
func (s *Solver) vertexOf(sort engine.SortID, word uint32) uint32 {
	def := &s.DB.Program.Sorts[sort]
	if def.Kind < engine.Eq {
		return BaseVertex
	}
	if def.HoldsIDs && uint(word) >= uint(len(s.byID)) && len(s.byHandle) >= s.DB.IDs()/idsPerHandle {
		s.coverIDs()
	}
	v, covered := uint32(0), def.HoldsIDs && uint(word) < uint(len(s.byID))
	if covered {
		v = s.byID[word]
	} else {
		v = s.byHandle[handle{sort, word}]
	}
	if v != 0 {
		return v
	}
	s.Vertices = push(&s.Watch, s.Vertices, Vertex{Sort: sort, Word: word})
	if v = uint32(len(s.Vertices) - 1); covered {
		s.byID[word] = v
	} else {
		s.byHandle[handle{sort, word}] = v
	}
	return v
}

// coverIDs gives every id a place in byID. That waits until the search has
// reached enough of them, so that a small one costs little in a large graph.
func (s *Solver) coverIDs() {
	ids := s.DB.IDs()
	s.byID = zeros(ids + ids/2)
	for v := 1; v < len(s.Vertices); v++ {
		if at := &s.Vertices[v]; s.DB.Program.Sorts[at.Sort].HoldsIDs && at.Word != NoID {
			s.byID[at.Word] = uint32(v)
		}
	}
}

// expand adds the edges of v, and vertices for their operands.
func (s *Solver) expand(v uint32) {
	sort, word := s.Vertices[v].Sort, s.Vertices[v].Word
	firstEdge := uint32(len(s.Edges))
	if s.DB.Program.Sorts[sort].Kind == engine.Eq {
		for i := s.rows.firstOf(&s.Watch, sort, word); i != 0; i = s.rows.entries[i].next {
			s.AddRow(v, s.rows.entries[i].table, s.rows.entries[i].row)
		}
	} else {
		elements, firstLink := contents.Of(s.DB, sort, word), uint32(len(s.links))
		for i := range elements.Len() {
			s.Watch.Spend(1)
			s.links = push(&s.Watch, s.links, s.vertexOf(elements.At(i)))
		}
		s.Edges = push(&s.Watch, s.Edges, Edge{Table: NoTable, firstLink: firstLink, endLink: uint32(len(s.links)), owner: v})
	}
	s.Vertices[v].FirstEdge, s.Vertices[v].EndEdge = firstEdge, uint32(len(s.Edges))
}

// AddRow adds the edge of a row.
func (s *Solver) AddRow(owner uint32, id engine.TableID, r uint32) {
	table := &s.DB.Tables[id]
	row, firstLink := table.Row(r), uint32(len(s.links))
	s.Watch.Spend(len(row))
	for c, input := range s.DB.Program.Tables[id].Inputs {
		s.links = push(&s.Watch, s.links, s.vertexOf(input, row[c]))
	}
	s.Edges = push(&s.Watch, s.Edges, Edge{Table: id, row: r, firstLink: firstLink, endLink: uint32(len(s.links)), owner: owner})
}

// Operands returns the vertices of an edge's arguments.
func (s *Solver) Operands(e *Edge) []uint32 { return s.links[e.firstLink:e.endLink] }

// Row returns the words of an edge that is a row.
func (s *Solver) Row(e *Edge) []uint32 { return s.DB.Tables[e.Table].Row(e.row) }

// operand returns the value of an edge's operand.
func (s *Solver) operand(e *Edge, i int) (engine.SortID, uint32) {
	if e.Table == NoTable {
		return s.elements(e).At(i)
	}
	return s.DB.Program.Tables[e.Table].Inputs[i], s.Row(e)[i]
}

// elements returns the contents of the container that e builds.
func (s *Solver) elements(e *Edge) contents.View {
	return contents.Of(s.DB, s.Vertices[e.owner].Sort, s.Vertices[e.owner].Word)
}
