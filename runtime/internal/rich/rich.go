// Package rich saves, loads, exports and copies big numbers, Go values and containers. Importing it gives
// the packages that do so for other values this ability, so that a program without such
// values need not vendor it. Packages graph, gosort, prim and script import it.
package rich

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/collect"
	"github.com/joingen/joingen/runtime/internal/govalue"
	"github.com/joingen/joingen/runtime/snapshot"
)

func init() {
	snapshot.WriteRich, snapshot.ReadRich, snapshot.ElementsFirst = write, read, elementsFirst
	export.Describe = describe
	collect.CopyRich, collect.Refill = copyValue, refill
}

func copyValue(to, from *base.Values, sort *engine.Sort, word uint32) uint32 {
	switch sort.Kind {
	case engine.Go:
		return govalue.Of(sort).Copy(to, from, word)
	case engine.BigInt:
		return bignum.Of(to).BigIntWord(bignum.In(from).BigInt(word))
	}
	return bignum.Of(to).BigRatWord(bignum.In(from).BigRat(word))
}
