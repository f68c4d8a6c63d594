package graph

import "github.com/joingen/joingen/runtime/terms"

// This file lets package view, which knows only package terms, serve a program with containers.

// Inner returns the extractor that searches.
func (x *Extractor) Inner() *terms.Extractor { return x.inner }

// Builder returns b with the parts of every sort.
func (g *Graph) Builder(b *terms.Builder) *Builder { return &Builder{Builder: b, g: g} }
