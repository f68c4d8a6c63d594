package proof

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/why"
)

// Part is a node of a term that the graph has: a call of a constructor, a container or a base value.
type Part struct {
	IsCall bool
	Table  engine.TableID
	Word   uint32
	Args   []uint32 // other parts
}

// EqualTerms is Equality for two terms, whose roots are their first parts.
func EqualTerms(db *engine.DB, sort engine.SortID, a, b []Part) *why.Explanation {
	if db.Find(a[0].Word) != db.Find(b[0].Word) {
		return nil
	}
	x := db.Witness.(*witness).begin()
	defer x.end()
	return x.chain(x.ofParts(sort, a), x.ofParts(sort, b))
}

// chain always has the form of one, even with a single step or none.
func (x *explainer) chain(from, to *node) *why.Explanation {
	return &why.Explanation{Term: from.term, Equals: to.term, By: why.ByChain, Because: appendSteps(nil, x.equal(from, to, x.Now()))}
}

// partReader makes the nodes of one term.
type partReader struct {
	*explainer
	parts []Part
	calls []*node // by part
}

func (x *explainer) ofParts(sort engine.SortID, parts []Part) *node {
	return partReader{x, parts, make([]*node, len(parts))}.node(sort, 0)
}

func (r partReader) node(sort engine.SortID, part uint32) *node {
	if r.parts[part].IsCall {
		return r.call(part)
	}
	elements := map[contents.Value]*node{}
	r.gatherCalls(part, elements)
	return r.ofCanonical(sort, r.db.Canonical(sort, r.parts[part].Word), elements)
}

// gatherCalls finds the terms in a container, at any depth.
func (r partReader) gatherCalls(container uint32, found map[contents.Value]*node) {
	for _, part := range r.parts[container].Args {
		if p := &r.parts[part]; p.IsCall {
			found[contents.Value{Sort: r.program.Tables[p.Table].Output, Word: r.db.Find(p.Word)}] = r.call(part)
		} else {
			r.gatherCalls(part, found)
		}
	}
}

func (r partReader) call(part uint32) *node {
	if p := &r.parts[part]; r.calls[part] == nil {
		args, key := make([]*node, len(p.Args)), make([]uint32, len(p.Args))
		for c, sort := range r.program.Tables[p.Table].Inputs {
			r.deeper(func() { args[c] = r.node(sort, p.Args[c]) })
			key[c] = r.canonical(args[c], r.Now())
		}
		row, _ := r.searcher(r.Now(), true).Lookup(p.Table, key)
		r.calls[part] = r.applied(r.rowOf(p.Table, row), args, r.Now())
	}
	return r.calls[part]
}
