package printer

import (
	"math/big"
	"strconv"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// appendHead appends a node's text up to its first argument, or all of it if it has none.
func appendHead(text []byte, t *extract.Term, node *extract.Node) []byte {
	values := t.DB.Values
	switch t.DB.Program.Sorts[node.Sort].Kind {
	case engine.Unit:
		return append(text, "()"...)
	case engine.Bool:
		return strconv.AppendBool(text, node.Value != 0)
	case engine.I64:
		return strconv.AppendInt(text, values.Int(node.Value), 10)
	case engine.F64:
		return base.AppendFloat(text, values.Float(node.Value))
	case engine.String:
		return base.AppendString(text, values.String(node.Value))
	case engine.BigInt:
		return AppendBigInt(text, bignum.In(values).BigInt(node.Value))
	case engine.BigRat:
		if node.Sort != engine.SortID(engine.BigRat) {
			return AppendRational(text, bignum.In(values).BigRat(node.Value))
		}
		return AppendBigRat(text, bignum.In(values).BigRat(node.Value))
	case engine.Go:
		return append(text, t.DB.Program.Sorts[node.Sort].Go.Text(values, node.Value)...)
	case engine.Eq:
		text = append(append(text, '('), t.DB.Program.Tables[node.Table].Name...)
	case engine.Vec:
		if len(node.Args) == 0 {
			return append(text, "(vec-empty)"...)
		}
		text = append(text, "(vec-of"...)
	case engine.Set:
		text = append(text, "(set-of"...)
	case engine.MultiSet:
		text = append(text, "(multiset-of"...)
	case engine.Map:
		text = append(text, "(map-of"...)
	case engine.Pair:
		text = append(text, "(pair"...)
	case engine.Fn:
		text = base.AppendString(append(text, "(unstable-fn "...), contents.Of(t.DB, node.Sort, node.Value).Target().Name)
	}
	if len(node.Args) == 0 {
		text = append(text, ')')
	}
	return text
}

// AppendBigInt appends a BigInt as it stands in a term.
func AppendBigInt(text []byte, n *big.Int) []byte {
	return append(n.Append(append(text, `(from-string "`...), 10), `")`...)
}

// AppendRational appends a Rational as it stands in a term.
func AppendRational(text []byte, q *big.Rat) []byte {
	text = q.Num().Append(append(text, "(rational "...), 10)
	return append(q.Denom().Append(append(text, ' '), 10), ')')
}

// AppendBigRat appends a BigRat as it stands in a term.
func AppendBigRat(text []byte, q *big.Rat) []byte {
	text = AppendBigInt(append(text, "(bigrat "...), q.Num())
	return append(AppendBigInt(append(text, ' '), q.Denom()), ')')
}
