package proof

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/journal"
	"github.com/joingen/joingen/runtime/internal/search"
	"github.com/joingen/joingen/runtime/why"
)

// node is a term together with what stood for it in the graph.
type node struct {
	term *why.Term
	sort engine.SortID
	word uint32 // an id of its class, or a value that holds no ids
	args []*node
	// Of a constructor: a row whose arguments were equal to args, and when.
	row entry
	at  journal.Time
	// Of a container: contents that have an element for each of args.
	view contents.View
}

func termsOf(nodes []*node) []*why.Term {
	terms := make([]*why.Term, len(nodes))
	for i, n := range nodes {
		terms[i] = n.term
	}
	return terms
}

func (x *explainer) isClass(sort engine.SortID) bool { return x.program.Sorts[sort].Kind == engine.Eq }

func (x *explainer) holdsIDs(sort engine.SortID) bool { return x.program.Sorts[sort].HoldsIDs }

// applied returns a constructor applied to arguments.
func (x *explainer) applied(row entry, args []*node, at journal.Time) *node {
	words := row.words()
	return &node{term: x.terms.Row(row.table, termsOf(args)), sort: x.program.Tables[row.table].Output, word: words[len(words)-1], args: args, row: row, at: at}
}

// build returns the node of a value, given those of its elements.
func (x *explainer) build(sort engine.SortID, word uint32, view func(engine.SortID, uint32) contents.View, element func(engine.SortID, uint32) *node) *node {
	if x.isClass(sort) {
		return x.ofID(sort, word)
	}
	n := &node{sort: sort, word: word}
	if x.program.Sorts[sort].Kind < engine.Eq {
		n.term = x.terms.Literal(sort, word)
		return n
	}
	n.view = view(sort, word)
	for i := range n.view.Len() {
		n.args = append(n.args, element(n.view.At(i)))
	}
	n.term = x.terms.Container(sort, n.view, termsOf(n.args))
	return n
}

// ofStored returns the node of a word in a log.
func (x *explainer) ofStored(sort engine.SortID, stored uint32) *node {
	return x.build(sort, stored, x.Contents, x.ofStored)
}

// ofCanonical returns the node of a word of a match. Where it can, it uses nodes that are known.
func (x *explainer) ofCanonical(sort engine.SortID, word uint32, known map[contents.Value]*node) *node {
	if word == search.Free {
		return &node{term: x.terms.Text("_"), sort: sort, word: word}
	}
	if n := known[contents.Value{Sort: sort, Word: word}]; n != nil {
		return n
	}
	view := func(sort engine.SortID, word uint32) contents.View { return contents.Of(x.db, sort, word) }
	return x.build(sort, word, view, func(sort engine.SortID, word uint32) *node { return x.ofCanonical(sort, word, known) })
}

// ofID returns the term that an id was made for.
func (x *explainer) ofID(sort engine.SortID, id uint32) *node {
	for _, table := range x.constructorsOf(sort) {
		if row, found := x.Table(table).Maker(id); found {
			return x.record(x.rowOf(table, row)).self
		}
	}
	if ref, found := x.loadedTerms()[id]; found {
		return x.record(x.rowOf(ref.Table, ref.Row)).self
	}
	return &node{term: x.terms.Literal(sort, id), sort: sort, word: id}
}

// loadedTerms chooses a row for each class of a graph that was saved without reasons.
func (x *explainer) loadedTerms() map[uint32]search.Ref {
	if x.loaded == nil {
		isLater := func(r search.Ref) bool { return x.rowOf(r.Table, r.Row).cause().Epoch > journal.LoadedEpoch }
		x.loaded = search.Ground(x.program, x.past(journal.Time{Epoch: journal.LoadedEpoch + 1}).Rows, isLater, x.Contents)
	}
	return x.loaded
}

// asBuilt returns the term that the caller last built to get an id, or else the one that
// the id was made for. It also returns how many of the terms came before that, or -1 for the latter.
func (x *explainer) asBuilt(sort engine.SortID, id uint32, built []journal.Built) (*node, int) {
	for i, b := range slices.Backward(built) {
		if keys := len(b.Row) - 1; b.Row[keys] == id {
			if x.rebuilt[i] == nil {
				args := make([]*node, keys)
				for c, sort := range x.program.Tables[b.Table].Inputs {
					if args[c] = x.ofStored(sort, b.Row[c]); x.isClass(sort) {
						args[c], _ = x.asBuilt(sort, b.Row[c], built[:i])
					}
				}
				row, _ := x.searcher(x.Now(), true).Lookup(b.Table, x.past(x.Now()).CanonicalRow(b.Table, b.Row[:keys]))
				x.rebuilt[i] = x.applied(x.rowOf(b.Table, row), args, x.Now())
			}
			return x.rebuilt[i], i
		}
	}
	return x.ofID(sort, id), -1
}

// canonical returns the word that a node had at a time.
func (x *explainer) canonical(n *node, at journal.Time) uint32 {
	switch {
	case !x.holdsIDs(n.sort) || n.word == search.Free:
		return n.word
	case x.isClass(n.sort):
		return x.Leader(n.word, at.Unions)
	}
	next := 0
	return x.Intern(n.sort, n.view, func(engine.SortID, uint32) uint32 {
		next++
		return x.canonical(n.args[next-1], at)
	})
}

// gather returns the first node of each value among nodes and their elements, and pairs those with the later ones that differ.
func (x *explainer) gather(nodes []*node, at journal.Time, deep bool) (first map[contents.Value]*node, pairs [][2]*node) {
	first = map[contents.Value]*node{}
	seen := map[*why.Term]bool{}
	for queue := slices.Clone(nodes); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if !x.holdsIDs(n.sort) || seen[n.term] || n.word == search.Free {
			continue
		}
		seen[n.term] = true
		if v := (contents.Value{Sort: n.sort, Word: x.canonical(n, at)}); first[v] == nil {
			first[v] = n
		} else {
			pairs = append(pairs, [2]*node{first[v], n})
		}
		if deep && !x.isClass(n.sort) {
			queue = append(queue, n.args...)
		}
	}
	return first, pairs
}
