package view

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/cheapest"
	"github.com/joingen/joingen/runtime/internal/order"
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
)

// Many extracts many roots at once.
type Many struct {
	core   *terms.Extractor
	shared bool
	search extract.Extractor // on that of core
}

// NewMany uses the costs of core. Without shared, each root gets its cheapest tree.
func NewMany(core *terms.Extractor, shared bool) *Many { return &Many{core: core, shared: shared} }

// find finds the terms of the roots, and gives use their nodes while the graph can only be read.
func (m *Many) find(roots []typed.Root, use func(b *terms.Builder, nodes []uint32) error) (cost uint64, err error) {
	if m == nil {
		m = new(Many) // Lock reports the misuse
	}
	lock := m.core.Lock()
	defer lock.Unlock()
	_, err = m.core.Find(func(g *typed.Graph, search *cheapest.Extractor) (*extract.Term, error) {
		if m.search.Extractor != search {
			m.search = extract.Extractor{Extractor: search}
		}
		words := make([]extract.Root, len(roots))
		for i, root := range roots {
			words[i] = extract.Root{Sort: root.Sort, Word: g.ValueWord(root.Value)}
		}
		found, nodes := m.search.All(words, m.shared)
		if found == nil {
			return nil, search.Err()
		}
		if i := slices.Index(nodes, extract.NoNode); i >= 0 {
			return nil, terms.NoTerm(g, roots[i].Sort, roots[i].Value)
		}
		if err := order.Sort(found); err != nil || len(roots) == 0 {
			return nil, err
		}
		cost = found.Cost
		lock.Unlock() // the term is m's own, and use may run the user's code
		defer lock.Lock()
		return nil, use(&terms.Builder{Graph: g, Found: found}, nodes)
	})
	if err != nil {
		return 0, err
	}
	return cost, nil
}

// Terms returns the term of each root, and their cost.
func Terms[T terms.Term](m *Many, roots []typed.Root, constructor Constructor) (results []T, cost uint64, err error) {
	cost, err = m.find(roots, func(b *terms.Builder, nodes []uint32) error {
		construct, byClass := constructor(b), make(map[uint32]terms.Term, len(nodes))
		for _, node := range nodes {
			byClass[b.Found.Nodes[node].Value] = nil
		}
		_, _, err := b.Build(func(n *Node) terms.Term {
			term := construct(n)
			if _, isRoot := byClass[n.Value]; isRoot {
				byClass[n.Value] = term
			}
			return term
		})
		for i := 0; i < len(nodes) && err == nil; i++ {
			results = append(results, byClass[b.Found.Nodes[nodes[i]].Value].(T))
		}
		return err
	})
	return results, cost, err
}

// Raiser turns nodes into the user's own type.
type Raiser[T any] struct {
	Decode func(sort engine.SortID, word uint32) any
	// Build may keep its slices.
	Build func(op engine.TableID, class typed.Root, children []T, values []any) T

	found    *extract.Term
	built    []T // by node
	children []T
	values   []any
}

// Raise calls Build for each node of the roots' terms, children first, and returns the roots' results and their cost.
func (r *Raiser[T]) Raise(m *Many, roots []typed.Root) (results []T, cost uint64, err error) {
	cost, err = m.find(roots, func(b *terms.Builder, nodes []uint32) error {
		r.reserve(b.Found)
		for i := range r.found.Nodes {
			n := &r.found.Nodes[i]
			if n.Table == extract.NoTable {
				continue
			}
			if err := r.found.Context.Err(); err != nil {
				return err
			}
			for _, arg := range n.Args {
				r.flatten(arg)
			}
			r.built[i] = r.Build(n.Table, typed.Root{Sort: n.Sort, Value: b.Graph.Value(n.Value)}, take(&r.children), take(&r.values))
		}
		results = make([]T, len(nodes))
		for i, node := range nodes {
			results[i] = r.built[node]
		}
		return nil
	})
	return results, cost, err
}

// reserve makes room for all the slices at once. That is enough unless the term has containers.
func (r *Raiser[T]) reserve(found *extract.Term) {
	args, values := 0, 0
	for i := range found.Nodes {
		if args += len(found.Nodes[i].Args); found.Nodes[i].Table == extract.NoTable {
			values++
		}
	}
	r.found, r.built = found, make([]T, len(found.Nodes))
	r.children, r.values = make([]T, 0, args-values), make([]any, 0, values)
}

// take returns the items of a list, and leaves it the room after them.
func take[T any](list *[]T) []T {
	items := slices.Clip(*list)
	*list = (*list)[len(items):]
	if len(items) == 0 {
		return nil
	}
	return items
}

func (r *Raiser[T]) flatten(node uint32) {
	n := &r.found.Nodes[node]
	def := &r.found.DB.Program.Sorts[n.Sort]
	switch {
	case def.Kind == engine.Eq:
		r.children = append(r.children, r.built[node])
		return
	case isValue(def.Kind):
		r.values = append(r.values, r.Decode(n.Sort, n.Value))
		return
	case def.Kind != engine.Pair:
		r.values = append(r.values, len(n.Args)/len(def.Args))
	}
	for i, arg := range n.Args {
		if r.flatten(arg); def.Kind == engine.MultiSet {
			r.values = append(r.values, int64(n.Counts[i]))
		}
	}
}
