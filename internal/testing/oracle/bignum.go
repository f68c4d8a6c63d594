package oracle

import (
	"math"
	"math/big"
)

// A unary primitive finds its argument in both a and last.
func (vs *values) bigIntPrimitive(name string, a *big.Int, last value) value {
	b, z := last.z, new(big.Int)
	if (name == "/" || name == "%" || name == "bigrat") && b.Sign() == 0 {
		return nil
	}
	if (name == "<<" || name == ">>") && (last.n < 0 || last.n > math.MaxUint32) {
		return nil
	}
	switch name {
	case "+":
		z.Add(a, b)
	case "-":
		z.Sub(a, b)
	case "*":
		z.Mul(a, b)
	case "/":
		z.Quo(a, b)
	case "%":
		z.Rem(a, b)
	case "&":
		z.And(a, b)
	case "|":
		z.Or(a, b)
	case "^":
		z.Xor(a, b)
	case "not-Z":
		z.Not(a)
	case "<<":
		z.Lsh(a, uint(last.n))
	case ">>":
		z.Rsh(a, uint(last.n))
	case "bits":
		z.SetInt64(int64(a.BitLen()))
	case "to-string":
		return vs.text(a.String())
	case "bigrat":
		return vs.bigRat(new(big.Rat).SetFrac(a, b))
	default:
		return unknown
	}
	return vs.bigInt(z)
}

func (vs *values) bigRatPrimitive(name string, a, b *big.Rat) value {
	q := new(big.Rat)
	switch name {
	case "+":
		q.Add(a, b)
	case "-":
		q.Sub(a, b)
	case "*":
		q.Mul(a, b)
	case "/":
		if b.Sign() == 0 {
			return nil
		}
		q.Quo(a, b)
	case "neg":
		q.Neg(a)
	case "abs":
		q.Abs(a)
	case "floor":
		q = floor(a)
	case "ceil":
		q.Neg(floor(q.Neg(a)))
	case "round":
		q.Mul(floor(q.Add(q.Abs(a), big.NewRat(1, 2))), big.NewRat(int64(a.Sign()), 1))
	case "pow":
		q = power(a, b)
	case "sqrt":
		q = exactRoot(a)
	case "log", "cbrt":
		if a.Cmp(big.NewRat(1, 1)) != 0 {
			return nil
		}
		if name == "cbrt" {
			q = a
		}
	case "numer":
		return vs.bigInt(a.Num())
	case "denom":
		return vs.bigInt(a.Denom())
	case "to-f64":
		f, _ := a.Float64()
		return vs.float(f)
	case "to-i64":
		if !a.IsInt() {
			return nil
		}
		return vs.exact(a.Num())
	default:
		return unknown
	}
	if q == nil {
		return nil
	}
	return vs.bigRat(q)
}

func floor(a *big.Rat) *big.Rat { return new(big.Rat).SetInt(new(big.Int).Div(a.Num(), a.Denom())) }

func power(base, exponent *big.Rat) *big.Rat {
	size := new(big.Int).Abs(exponent.Num())
	if !exponent.IsInt() || base.Sign() == 0 && exponent.Sign() < 0 || base.Sign() != 0 && !size.IsInt64() {
		return nil
	}
	q := new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), size, nil), new(big.Int).Exp(base.Denom(), size, nil))
	if exponent.Sign() < 0 {
		q.Inv(q)
	}
	return q
}

func exactRoot(a *big.Rat) *big.Rat {
	if a.Sign() <= 0 {
		return nil
	}
	root := new(big.Rat).SetFrac(new(big.Int).Sqrt(a.Num()), new(big.Int).Sqrt(a.Denom()))
	if new(big.Rat).Mul(root, root).Cmp(a) != 0 {
		return nil
	}
	return root
}
