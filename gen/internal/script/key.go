package script

import (
	"encoding/binary"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/internal/ir"
)

// A key identifies a command in saved graphs. It depends on names and values,
// and not on positions or indexes, so it survives edits elsewhere in the file.
// Changing how keys are made makes older files repeat their commands.
type key []byte

func (k key) number(n uint64) key { return binary.AppendUvarint(k, n) }

func (k key) text(s string) key { return append(k.number(uint64(len(s))), s...) }

func keyOf(words ...string) uint64 {
	var k key
	for _, word := range words {
		k = k.text(word)
	}
	return xxhash.Sum64(k)
}

func keyOfActions(actions []*ir.Do) uint64 {
	var k key
	for _, action := range actions {
		k = k.number(uint64(len(action.Steps)))
		for i := range action.Steps {
			k = k.step(&action.Steps[i])
		}
	}
	return xxhash.Sum64(k)
}

func (k key) step(step *ir.Step) key {
	k = k.number(uint64(step.Op)).number(uint64(step.Out + 1)).number(uint64(len(step.Args)))
	if step.Table != nil {
		k = k.text(step.Table.Name)
	}
	for p := step.Primitive; p != nil; p = p.TargetPrimitive {
		if k = k.text(p.Name); p.TargetTable != nil {
			k = k.text(p.TargetTable.Name)
		}
	}
	for _, arg := range step.Args {
		if lit := arg.Lit; lit != nil {
			k = k.number(0).number(uint64(lit.Sort.Kind)).number(uint64(lit.Int)).number(math.Float64bits(lit.Float)).text(lit.Text)
		} else {
			k = k.number(uint64(arg.Var + 1))
		}
	}
	return k
}
