package extract

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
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
	links    []uint32 // the operands of the edges, as vertices
	byID     []uint32 // the vertex of each id, or 0
	byHandle map[handle]uint32

	places  []uint32 // by table: where its rows start in egglog's sweep
	reached []bool   // by sort
	queue   []engine.SortID

	search
}

// handle names a container that holds no ids.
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
		if program.Sorts[v.sort].HoldsIDs && v.word != noID {
			s.byID[v.word] = 0
		}
	}
	if ids := s.db.IDs(); ids > len(s.byID) {
		s.byID = arena.Make[uint32](ids+ids/2, ids+ids/2)
	}
	clear(s.byHandle)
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
		for _, id := range s.rows.constructors[s.queue[i]] {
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
	next := uint32(len(s.vertices))
	if def.HoldsIDs {
		if int(word) >= len(s.byID) { // a container made since the last change to a row
			s.byID = append(s.byID, make([]uint32, s.db.IDs()-len(s.byID))...)
		}
		if v := s.byID[word]; v != 0 {
			return v
		}
		s.byID[word] = next
	} else {
		if v, ok := s.byHandle[handle{sort, word}]; ok {
			return v
		}
		if s.byHandle == nil {
			s.byHandle = map[handle]uint32{}
		}
		s.byHandle[handle{sort, word}] = next
	}
	s.vertices = push(s.vertices, vertex{sort: sort, word: word})
	return next
}

// expand adds the edges of v, and vertices for their operands.
func (s *solver) expand(v uint32) {
	sort, word := s.vertices[v].sort, s.vertices[v].word
	firstEdge := uint32(len(s.edges))
	if s.db.Program.Sorts[sort].Kind == engine.Eq {
		for i := s.rows.firstOf(s.epoch, sort, word); i != 0; i = s.rows.entries[i].next {
			s.addRow(v, s.rows.entries[i].table, s.rows.entries[i].row)
		}
	} else {
		elements, firstLink := contents.Of(s.db, sort, word), uint32(len(s.links))
		for i := range elements.Len() {
			s.links = push(s.links, s.vertexOf(elements.At(i)))
		}
		s.edges = push(s.edges, edge{table: NoTable, firstLink: firstLink, endLink: uint32(len(s.links)), owner: v})
	}
	s.vertices[v].firstEdge, s.vertices[v].endEdge = firstEdge, uint32(len(s.edges))
}

func (s *solver) addRow(owner uint32, id engine.TableID, r uint32) {
	table := &s.db.Tables[id]
	row, firstLink := table.Row(r), uint32(len(s.links))
	for c, input := range s.db.Def(table).Inputs {
		s.links = push(s.links, s.vertexOf(input, row[c]))
	}
	s.edges = push(s.edges, edge{table: id, row: r, firstLink: firstLink, endLink: uint32(len(s.links)), owner: owner})
}

// addLoneRow prices a row without an id, whose arguments are solved, as a vertex of its own.
func (s *solver) addLoneRow(table engine.TableID, row uint32) uint32 {
	v, e := uint32(len(s.vertices)), uint32(len(s.edges))
	s.vertices = push(s.vertices, vertex{sort: s.db.Program.Tables[table].Output, word: noID, firstEdge: e, endEdge: e + 1, state: open})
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

// push is append that always doubles. A large list that grew by quarters would leave four times its size as garbage.
func push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}
