package extract

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// solver holds the part of the e-graph that has been reached from the roots so
// far, as a hypergraph: classes and containers are vertices, and each way of
// building one is an edge.
type solver struct {
	*Extractor
	solvedIn uint64 // an epoch

	vertices []vertex
	edges    []edge
	links    []uint32          // the operands of the edges, as vertices
	byID     []uint32          // the vertex of each id, or 0
	byHandle map[handle]uint32 // the vertices that byID has no place for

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
	priced         // cost, found and best are final
	termless       // it has no term
)

// baseVertex stands for every base value.
const baseVertex = 0

// noID is the word of a relation row that stores none.
const noID = 1<<32 - 1

type vertex struct {
	cost uint64
	// found is when egglog's repeated sweeps over the rows would give the vertex
	// its final cost: a sweep number above a place. It decides ties.
	found              uint64
	sort               engine.SortID
	word               uint32
	firstEdge, endEdge uint32
	best               uint32 // an edge
	order              uint32 // its place on the stack of open vertices
	firstUse           uint32 // among the edges of its own component
	node               uint32 // in the term being built, plus 1
	state              state
	offered            bool
}

type edge struct {
	cost               uint64 // once waiting is 0
	table              engine.TableID
	row                uint32
	firstLink, endLink uint32
	owner              uint32
	waiting            uint32 // operands without a cost
}

// reset forgets all vertices, and orders the constructors as egglog does for
// roots of the given sorts: breadth first, and each sort's as declared.
func (s *solver) reset(roots ...engine.SortID) {
	program := s.db.Program
	if s.places == nil {
		s.places, s.reached = make([]uint32, len(program.Tables)), make([]bool, len(program.Sorts))
	}
	for _, v := range s.vertices[min(1, len(s.vertices)):] {
		if program.Sorts[v.sort].HoldsIDs && uint(v.word) < uint(len(s.byID)) {
			s.byID[v.word] = 0
		}
	}
	if len(s.byHandle) > keptHandles {
		s.byHandle = nil
	}
	clear(s.byHandle)
	s.exact = exactCosts{}
	s.solvedIn = s.epoch
	s.vertices = append(s.vertices[:0], vertex{cost: 1, state: priced})
	s.edges, s.links = s.edges[:0], s.links[:0]

	for _, sort := range s.queue {
		s.reached[sort] = false
	}
	s.queue = s.queue[:0]
	s.enqueue(roots)
	place := uint32(1)
	for i := 0; i < len(s.queue); i++ {
		s.enqueue(program.Sorts[s.queue[i]].Args)
		for _, id := range s.rows.sorts[s.queue[i]].constructors {
			if s.db.Declared(id) {
				s.places[id] = place
				place += s.db.Tables[id].Len()
				s.enqueue(program.Tables[id].Inputs)
			}
		}
	}
}

func (s *solver) enqueue(sorts []engine.SortID) {
	for _, sort := range sorts {
		if !s.reached[sort] {
			s.reached[sort] = true
			s.queue = append(s.queue, sort)
		}
	}
}

// vertexOf returns the vertex of a value, adding it if it is new.
func (s *solver) vertexOf(sort engine.SortID, word uint32) uint32 {
	def := &s.db.Program.Sorts[sort]
	if def.Kind < engine.Eq {
		return baseVertex
	}
	if def.HoldsIDs && uint(word) >= uint(len(s.byID)) && len(s.byHandle) >= s.db.IDs()/idsPerHandle {
		s.coverIDs()
	}
	next := uint32(len(s.vertices))
	if def.HoldsIDs && uint(word) < uint(len(s.byID)) {
		if v := s.byID[word]; v != 0 {
			return v
		}
		s.vertices = push(&s.watch, s.vertices, vertex{sort: sort, word: word})
		s.byID[word] = next
		return next
	}
	if v, ok := s.byHandle[handle{sort, word}]; ok {
		return v
	}
	if s.byHandle == nil {
		s.byHandle = map[handle]uint32{}
	}
	s.vertices = push(&s.watch, s.vertices, vertex{sort: sort, word: word})
	s.byHandle[handle{sort, word}] = next
	return next
}

// coverIDs gives every id a place in byID. That waits until the search has
// reached enough of them, so that a small one costs little in a large graph.
func (s *solver) coverIDs() {
	ids := s.db.IDs()
	s.byID = zeros(ids + ids/2)
	for v := 1; v < len(s.vertices); v++ {
		if at := &s.vertices[v]; s.db.Program.Sorts[at.sort].HoldsIDs && at.word != noID {
			s.byID[at.word] = uint32(v)
		}
	}
}

// expand adds the edges of v, and vertices for their operands.
func (s *solver) expand(v uint32) {
	sort, word := s.vertices[v].sort, s.vertices[v].word
	firstEdge := uint32(len(s.edges))
	if s.db.Program.Sorts[sort].Kind == engine.Eq {
		for i := s.rows.firstOf(&s.watch, sort, word); i != 0; i = s.rows.entries[i].next {
			s.addRow(v, s.rows.entries[i].table, s.rows.entries[i].row)
		}
	} else {
		elements, firstLink := contents.Of(s.db, sort, word), uint32(len(s.links))
		for i := range elements.Len() {
			s.watch.spend(1)
			s.links = push(&s.watch, s.links, s.vertexOf(elements.At(i)))
		}
		s.edges = push(&s.watch, s.edges, edge{table: NoTable, firstLink: firstLink, endLink: uint32(len(s.links)), owner: v})
	}
	s.vertices[v].firstEdge, s.vertices[v].endEdge = firstEdge, uint32(len(s.edges))
}

func (s *solver) addRow(owner uint32, id engine.TableID, r uint32) {
	table := &s.db.Tables[id]
	row, firstLink := table.Row(r), uint32(len(s.links))
	s.watch.spend(len(row))
	for c, input := range s.db.Program.Tables[id].Inputs {
		s.links = push(&s.watch, s.links, s.vertexOf(input, row[c]))
	}
	s.edges = push(&s.watch, s.edges, edge{table: id, row: r, firstLink: firstLink, endLink: uint32(len(s.links)), owner: owner})
}

// addLoneRow prices a row without an id, whose arguments are solved, as a vertex of its own.
func (s *solver) addLoneRow(table engine.TableID, row uint32) uint32 {
	v, e := uint32(len(s.vertices)), uint32(len(s.edges))
	s.vertices = push(&s.watch, s.vertices, vertex{sort: s.db.Program.Tables[table].Output, word: noID, firstEdge: e, endEdge: e + 1, state: open})
	s.addRow(v, table, row)
	s.priceComponent([]uint32{v})
	return v
}

func (s *solver) operands(e *edge) []uint32 { return s.links[e.firstLink:e.endLink] }

func (s *solver) row(e *edge) []uint32 { return s.db.Tables[e.table].Row(e.row) }

// elements returns the contents of the container that e builds.
func (s *solver) elements(e *edge) contents.View {
	return contents.Of(s.db, s.vertices[e.owner].sort, s.vertices[e.owner].word)
}
