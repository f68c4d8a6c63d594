package rich

import (
	"fmt"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// maxChildren bounds the elements of one container, a multiset's repeats included.
const maxChildren = 1 << 24

func describe(db *engine.DB, v export.Value) (label string, children []export.Value, err error) {
	sort := &db.Program.Sorts[v.Sort]
	switch sort.Kind {
	case engine.Go:
		return sort.Go.Text(db.Values, v.Word), nil, nil
	case engine.BigInt:
		return bignum.In(db.Values).BigInt(v.Word).String(), nil, nil
	case engine.BigRat:
		q := bignum.In(db.Values).BigRat(v.Word)
		return "Ratio { numer: " + q.Num().String() + ", denom: " + q.Denom().String() + " }", nil, nil
	}
	elements := contents.Of(db, v.Sort, v.Word)
	for i := range elements.Len() {
		if elements.Count(i) > uint64(maxChildren-len(children)) {
			return "", nil, fmt.Errorf("a value of sort %s has more than %d elements, too many to export", sort.Name, maxChildren)
		}
		var child export.Value
		child.Sort, child.Word = elements.At(i)
		for range elements.Count(i) {
			children = append(children, child)
		}
	}
	return containerOp(sort, elements), children, nil
}

func containerOp(sort *engine.Sort, elements contents.View) string {
	switch sort.Kind {
	case engine.Vec:
		return "vec-of"
	case engine.Set:
		return "set-of"
	case engine.MultiSet:
		return "multiset-of"
	case engine.Map:
		return "map-of"
	case engine.Fn:
		return elements.Target().Name
	}
	return sort.Name
}
