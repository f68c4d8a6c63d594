package base

import (
	"github.com/joingen/joingen/runtime/internal/par"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// Containers holds one graph's containers. Package container implements and explains it.
// The engine knows only this interface, so that a program without containers need not vendor that package.
type Containers interface {
	Intern(sort int32, words []uint32) uint32
	Normalize(sort int32, words []uint32) []uint32
	Contents(sort int32, handle uint32) []uint32
	Rebuild(pool *par.Pool) (dirty []uint32)
	Freeze(frozen bool)
	Clone(ids *unionfind.Forest) Containers
	Reset()
	Bytes() int64
	Weight() int64
	Functions(below uint32, visit func(sort int32, id uint32))
}

// NoContainers serves a program that has no container sort, and so never makes or reads a container.
type NoContainers struct{ Containers }

func (NoContainers) Rebuild(*par.Pool) []uint32            { return nil }
func (NoContainers) Freeze(bool)                           {}
func (n NoContainers) Clone(*unionfind.Forest) Containers  { return n }
func (NoContainers) Reset()                                {}
func (NoContainers) Bytes() int64                          { return 0 }
func (NoContainers) Weight() int64                         { return 0 }
func (NoContainers) Functions(uint32, func(int32, uint32)) {}
