package extract_test

import (
	"context"
	"errors"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/printer"
)

// countdown is a context that is done after so many looks at it.
type countdown struct {
	context.Context
	left int
}

func (c *countdown) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestEverySearchCanStopAnywhereAndStartAgain(t *testing.T) {
	g, sort := zoo.New(t, zoo.Program), zoo.SortID("Expr")
	root := g.Pad(2000)
	g.Make("Wrap", g.Make("Use", root))
	g.Settle()
	for name, search := range map[string]func(*extract.Extractor) *extract.Term{
		"Best":   func(x *extract.Extractor) *extract.Term { return x.Best(sort, root) },
		"Shared": func(x *extract.Extractor) *extract.Term { return x.Shared(sort, root) },
		"Cell":   func(x *extract.Extractor) *extract.Term { return x.Cell(zoo.TableID("Use"), 0, 0) },
		"All": func(x *extract.Extractor) *extract.Term {
			term, _ := x.All([]extract.Root{{Sort: sort, Word: root}}, true)
			return term
		},
		"Variants": func(x *extract.Extractor) (first *extract.Term) {
			x.Variants(sort, root, 1, func(term *extract.Term) bool { first = term; return true })
			return first
		},
	} {
		want, looks := zoo.Printed(t, search(extract.New(g.DB, nil))), 0
		for ; ; looks++ {
			terms := extract.New(g.DB, nil)
			terms.SetContext(&countdown{t.Context(), looks})
			term := search(terms)
			if terms.Err() == nil {
				break
			}
			if term != nil || !errors.Is(terms.Err(), context.Canceled) {
				t.Fatalf("%s: got a term, or the error %v", name, terms.Err())
			}
			terms.SetContext(t.Context())
			if zoo.Printed(t, search(terms)) != want || terms.Err() != nil {
				t.Fatalf("%s: another term after a stop at look %d", name, looks)
			}
		}
		if looks < g.Rows()/1000 {
			t.Errorf("%s looked at its context only %d times for %d rows", name, looks, g.Rows())
		}
	}
}

func TestPreparingToPrintCanStop(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	root := g.Pad(5000)
	ctx, cancel := context.WithCancel(t.Context())
	terms := extract.New(g.DB, nil)
	terms.SetContext(ctx)
	term := terms.Best(zoo.SortID("Expr"), root)
	cancel()
	expect.Equal(t, "error", new(printer.Printer).Prepare(term), context.Canceled)
}
