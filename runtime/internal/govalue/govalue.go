// Package govalue is how code that does not know the Go type of a sort handles its values. Package gosort implements it.
package govalue

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
)

// Sort is a sort that is a Go type.
type Sort interface {
	// Copy interns in one graph's values what a word stands for in another's.
	Copy(to, from *base.Values, word uint32) uint32
	Detach(values *base.Values, word uint32) Value
	// Parse reads the atoms of a value's text, without the sort's name and without quotes.
	Parse(atoms []string) (Value, error)
	// Unmarshal reads what AppendBinary wrote.
	Unmarshal(data []byte) (Value, error)
}

// Value is one value, apart from any graph.
type Value interface {
	// Word interns it.
	Word(values *base.Values) uint32
	Any() any
	AppendText(text []byte) []byte
	AppendBinary(data []byte) ([]byte, error)
}

// Of returns a sort of kind engine.Go.
func Of(sort *engine.Sort) Sort { return sort.Go.(Sort) }
