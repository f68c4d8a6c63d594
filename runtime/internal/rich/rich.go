// Package rich saves, loads, exports and copies big numbers and containers. Importing it gives
// the packages that do so for other values this ability, so that a program without such
// values need not vendor it. Packages graph, prim and script import it.
package rich

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/collect"
	"github.com/joingen/joingen/runtime/snapshot"
)

func init() {
	snapshot.WriteRich, snapshot.ReadRich = write, read
	export.Describe = describe
	collect.CopyBig = copyBig
}

func copyBig(to, from *base.Values, kind engine.Kind, word uint32) uint32 {
	if kind == engine.BigInt {
		return bignum.Of(to).BigIntWord(bignum.In(from).BigInt(word))
	}
	return bignum.Of(to).BigRatWord(bignum.In(from).BigRat(word))
}
