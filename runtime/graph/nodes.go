package graph

import (
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/container"
	"github.com/joingen/joingen/runtime/printer"
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
)

// The kinds of terms.Extra.
type (
	bigIntNode    struct{ *big.Int }
	bigRatNode    struct{ *big.Rat }
	containerNode struct {
		program *engine.Program
		sort    engine.SortID
		target  uint32  // of a function value
		counts  []int64 // of a MultiSet's arguments
	}
)

// maxRepeats is the number of times that a multiset's element is written out.
const maxRepeats = 16

func text(s string) terms.Piece { return terms.Piece{Text: s, Ref: terms.NoRef} }

func (n bigIntNode) AppendPieces(pieces []terms.Piece, _ []Ref) []terms.Piece {
	return append(pieces, text(string(printer.AppendBigInt(nil, n.Int))))
}

func (n bigIntNode) Insert(g *typed.Graph, _ []uint32) uint32 {
	return bignum.Of(g.DB().Values).BigIntWord(n.Int)
}

func (n bigRatNode) AppendPieces(pieces []terms.Piece, _ []Ref) []terms.Piece {
	return append(pieces, text(string(printer.AppendBigRat(nil, n.Rat))))
}

func (n bigRatNode) Insert(g *typed.Graph, _ []uint32) uint32 {
	return bignum.Of(g.DB().Values).BigRatWord(n.Rat)
}

func (n *containerNode) AppendPieces(pieces []terms.Piece, args []Ref) []terms.Piece {
	if len(n.counts) > 0 && slices.Max(n.counts) > maxRepeats {
		return n.appendSum(pieces, args)
	}
	pieces = append(pieces, text(n.head(len(args))))
	for i, arg := range args {
		repeats := int64(1)
		if n.counts != nil {
			repeats = n.counts[i]
		}
		for range repeats {
			pieces = append(pieces, terms.Piece{Text: " ", Ref: arg})
		}
	}
	return append(pieces, text(")"))
}

// appendSum writes a multiset as a sum of counted elements.
func (n *containerNode) appendSum(pieces []terms.Piece, args []Ref) []terms.Piece {
	pieces = append(pieces, text(strings.Repeat("(multiset-sum ", len(args)-1)))
	start, end := "(multiset-single ", ")"
	for i, arg := range args {
		pieces = append(pieces, terms.Piece{Text: start, Ref: arg}, text(" "+strconv.FormatInt(n.counts[i], 10)+end))
		start, end = " (multiset-single ", "))"
	}
	return pieces
}

func (n *containerNode) head(args int) string {
	switch n.program.Sorts[n.sort].Kind {
	case engine.Vec:
		if args == 0 {
			return "(vec-empty"
		}
		return "(vec-of"
	case engine.Set:
		return "(set-of"
	case engine.MultiSet:
		return "(multiset-of"
	case engine.Map:
		return "(map-of"
	case engine.Pair:
		return "(pair"
	}
	return string(base.AppendString([]byte("(unstable-fn "), n.program.Targets[n.target].Name))
}

func (n *containerNode) Insert(g *typed.Graph, args []uint32) uint32 {
	words := args
	switch n.program.Sorts[n.sort].Kind {
	case engine.Fn:
		words = slices.Insert(args, 0, n.target)
	case engine.MultiSet:
		words = make([]uint32, 0, container.MultiSetStride*len(args))
		for i, arg := range args {
			words = container.AppendCounted(words, arg, n.counts[i])
		}
	}
	return intern(g, n.sort, words)
}
