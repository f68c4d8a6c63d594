// Package goterm puts the values of Go sorts into typed terms. It stands apart from
// package gosort so that a program without eq-sorts need not vendor package terms.
//
// Only generated code may use this package: see the engine package's contract.
package goterm

import (
	"github.com/joingen/joingen/runtime/internal/govalue"
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
)

// Node is a value of a Go sort as a terms.Extra.
type Node struct{ govalue.Value }

// AppendPieces is part of terms.Extra.
func (n Node) AppendPieces(pieces []terms.Piece, _ []terms.Ref) []terms.Piece {
	return append(pieces, terms.Piece{Text: string(n.AppendText(nil)), Ref: terms.NoRef})
}

// Insert is part of terms.Extra.
func (n Node) Insert(g *typed.Graph, _ []uint32) uint32 { return n.Word(g.DB().Values) }
