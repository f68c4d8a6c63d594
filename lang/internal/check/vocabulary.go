package check

import (
	"cmp"
	"iter"
	"maps"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/prims"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// vocabulary says which of egglog-experimental's sorts and primitives a program has. They would
// take names from a plain program and make its overloads ambiguous, so it starts with none. When
// it turns out to use one that it has not declared, it is checked again with that one.
type vocabulary struct{ rationalSort, makeRational, getSize bool }

// adopt declares a vocabulary, before anything else is.
func (c *checker) adopt(v vocabulary) {
	c.has, c.wants, c.extended = v, v, v != vocabulary{}
	if v.getSize {
		c.catalog.AddGetSize()
	}
	if !v.rationalSort {
		return
	}
	sort := c.addSort(&ir.Sort{Decl: ir.Decl{Name: prims.RationalSort}, Kind: ir.BigRat})
	c.sorts[sort.Name] = sort
	if c.catalog.AddRational(sort); v.makeRational {
		c.catalog.AddMakeRational(sort)
	}
}

// unknownSort describes the use of a sort that is not declared.
func (c *checker) unknownSort(name *syntax.Node) *diag.Diagnostic {
	c.wants.rationalSort = c.wants.rationalSort || name.Text == prims.RationalSort
	c.stopped = c.stopped || c.wants != c.has
	return foreignSort(name, c.unknown(name, "sort", maps.Keys(c.sorts), c.markedNames()))
}

// unknownCall does the same for the head of a call, which could also have been one of the others.
func (c *checker) unknownCall(name *syntax.Node, want string, others ...iter.Seq[string]) *diag.Diagnostic {
	if own := c.sorts[prims.RationalSort]; name.Text == prims.MakeRational && (own == nil || own.IsRational()) {
		c.wants.rationalSort, c.wants.makeRational = true, true
	}
	c.wants.getSize = c.wants.getSize || name.Text == prims.GetSize
	c.stopped = c.stopped || c.wants != c.has
	d := c.unknown(name, want, append(c.callableNames(), others...)...)
	if len(d.Related) > 0 {
		return d
	}
	if t := c.goType(name.Text); t != nil {
		return d.WithHint("%s is a Go sort: to make its values in a rule, mark a Go function with //joingen:primitive", t.Name)
	}
	return cmp.Or(foreignCallee(name), d)
}

// readingOnce returns a ReadFile that remembers its answers, since a file may be a pipe.
func readingOnce(read func(string) ([]byte, error)) func(string) ([]byte, error) {
	contents := map[string][]byte{}
	return func(name string) ([]byte, error) {
		if data, known := contents[name]; known {
			return data, nil
		}
		data, err := read(name)
		if err == nil {
			contents[name] = data
		}
		return data, err
	}
}
