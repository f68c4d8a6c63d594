package vet

import (
	"cmp"
	"iter"
	"slices"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// source finds what the author wrote, since flattening forgets where variables stood and merges their names.
type source struct {
	texts ir.Sources
	forms map[string][]*syntax.Node // by file, once parsed
}

// listAt returns the list that starts at pos, or that holds an atom there. It returns nil if there is none.
func (s *source) listAt(pos ir.Pos) (list *syntax.Node) {
	items, parsed := s.forms[pos.File]
	if !parsed {
		items, _ = syntax.NewParser().Parse(&syntax.File{Name: pos.File, Text: s.texts[pos.File]}) // the checker has accepted it
		s.forms[pos.File] = items
	}
	for {
		i, found := slices.BinarySearchFunc(items, pos, func(n *syntax.Node, pos ir.Pos) int {
			return cmp.Or(n.Pos().Line-pos.Line, n.Pos().Col-pos.Col)
		})
		switch {
		case found && items[i].Kind == syntax.List:
			return items[i]
		case found:
			return list
		case i == 0:
			return nil
		}
		list, items = items[i-1], items[i-1].Items
	}
}

// arguments yields each node within a form that is not the head of a list, after the list that holds it.
func arguments(form *syntax.Node) iter.Seq2[*syntax.Node, *syntax.Node] {
	return func(yield func(parent, n *syntax.Node) bool) { eachArgument(form, false, yield) }
}

// eachArgument takes a list for a call, unless it is headless.
func eachArgument(list *syntax.Node, headless bool, yield func(parent, n *syntax.Node) bool) bool {
	for i, n := range list.Items {
		namesColumns := list.Head() == "query" && !headless && len(list.Items) == 5 && (i == 2 || i == 3)
		if (i > 0 || headless || list.Head() == "") && (!yield(list, n) || !eachArgument(n, namesColumns, yield)) {
			return false
		}
	}
	return true
}
