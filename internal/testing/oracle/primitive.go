package oracle

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// unknown is the result for a name that the oracle does not implement.
var unknown = &datum{}

// call applies p. A nil value without an error means that p failed.
func (m *machine) call(p *ir.Primitive, args []value, allowed access) (value, error) {
	if p.Host != nil {
		return nil, fmt.Errorf("the oracle cannot call the Go primitive %s", p.Name)
	}
	if p.Reads && !allowed.reads || p.Writes && !allowed.writes {
		return nil, fmt.Errorf("%s is not allowed here", p.Name)
	}
	for _, arg := range args {
		m.work += int64(len(arg.items) + len(arg.s)/8)
	}
	var v value
	var err error
	switch family, _, _ := strings.Cut(p.Name, "-"); family {
	case "unstable":
		v, err = m.functionPrimitive(p, args, allowed)
	case "vec", "set", "map", "pair", "multiset":
		v = m.containerPrimitive(p, args)
	default:
		v = m.values.basePrimitive(p, args)
	}
	if v == unknown {
		return nil, fmt.Errorf("the oracle does not know the primitive %s", p.Name)
	}
	return v, err
}

func (vs *values) basePrimitive(p *ir.Primitive, args []value) value {
	switch p.Name {
	case "!=":
		return vs.test(args[0] != args[1])
	case "value-eq":
		return vs.test(args[0] == args[1])
	case "bool-!=":
		return vs.boolean(args[0] != args[1])
	case "ordering-min":
		return slices.MinFunc(args, valueOrder)
	case "ordering-max":
		return slices.MaxFunc(args, valueOrder)
	case "min":
		return slices.MinFunc(args, numericOrder)
	case "max":
		return slices.MaxFunc(args, numericOrder)
	case "<", ">", "<=", ">=":
		return vs.test(compare(p.Name, args[0], args[1]))
	case "bool-=", "bool-<", "bool->", "bool-<=", "bool->=":
		return vs.boolean(compare(strings.TrimPrefix(p.Name, "bool-"), args[0], args[1]))
	}
	kind := p.Output.Kind
	if len(args) > 0 {
		kind = args[0].sort.Kind
	}
	switch kind {
	case ir.Bool:
		return vs.boolPrimitive(p.Name, args)
	case ir.String:
		return vs.stringPrimitive(p.Name, args)
	case ir.I64:
		return vs.i64Primitive(p.Name, args[0].n, args[len(args)-1].n)
	case ir.F64:
		return vs.f64Primitive(p.Name, args[0].f, args[len(args)-1].f)
	case ir.BigInt:
		return vs.bigIntPrimitive(p.Name, args[0].z, args[len(args)-1])
	case ir.BigRat:
		return vs.bigRatPrimitive(p.Name, args[0].q, args[len(args)-1].q)
	}
	return unknown
}

func numericOrder(a, b value) int {
	switch a.sort.Kind {
	case ir.F64:
		return cmp.Compare(-b.f, -a.f) // cmp puts NaN first, egglog last
	case ir.BigInt:
		return a.z.Cmp(b.z)
	case ir.BigRat:
		return a.q.Cmp(b.q)
	}
	return cmp.Compare(a.n, b.n)
}

func compare(operator string, a, b value) bool {
	return strings.ContainsRune(operator, rune("<=>"[numericOrder(a, b)+1]))
}

func (vs *values) boolPrimitive(name string, args []value) value {
	switch name {
	case "not":
		return vs.boolean(args[0].n == 0)
	case "and":
		return vs.boolean(args[0].n+args[1].n == 2)
	case "or":
		return vs.boolean(slices.Contains(args, vs.boolean(true)))
	case "xor":
		return vs.boolean(args[0] != args[1])
	case "=>":
		return vs.boolean(args[0].n <= args[1].n)
	case "guard":
		return vs.test(args[0].n == 1)
	}
	return unknown
}

func (vs *values) stringPrimitive(name string, args []value) value {
	switch name {
	case "+":
		var joined strings.Builder
		for _, arg := range args {
			joined.WriteString(arg.s)
		}
		return vs.text(joined.String())
	case "replace":
		return vs.text(strings.ReplaceAll(args[0].s, args[1].s, args[2].s))
	case "count-matches":
		return vs.count64(strings.Count(args[0].s, args[1].s))
	case "from-string":
		digits := strings.TrimLeft(args[0].s, "+-")
		z, ok := new(big.Int).SetString(strings.ReplaceAll(args[0].s, "_", ""), 10)
		if !ok || digits[0] == '_' {
			return nil
		}
		return vs.bigInt(z)
	}
	return vs.partPrimitive(name, args)
}

// exact fails unless z fits an i64.
func (vs *values) exact(z *big.Int) value {
	if !z.IsInt64() {
		return nil
	}
	return vs.integer(z.Int64())
}

// A unary primitive finds its argument in both a and b.
func (vs *values) i64Primitive(name string, a, b int64) value {
	x, y := big.NewInt(a), big.NewInt(b)
	switch name {
	case "+":
		return vs.exact(x.Add(x, y))
	case "-":
		return vs.exact(x.Sub(x, y))
	case "*":
		return vs.exact(x.Mul(x, y))
	case "abs":
		return vs.exact(x.Abs(x))
	case "/", "%":
		if b == 0 || a == math.MinInt64 && b == -1 {
			return nil
		}
		if name == "/" {
			return vs.integer(a / b)
		}
		return vs.integer(a % b)
	case "&":
		return vs.integer(a & b)
	case "|":
		return vs.integer(a | b)
	case "^":
		return vs.integer(a ^ b)
	case "not-i64":
		return vs.integer(^a)
	case "<<", ">>":
		if b < 0 || b > 63 {
			return nil
		}
		if name == "<<" {
			return vs.integer(a << b)
		}
		return vs.integer(a >> b)
	case "log2":
		if a <= 0 {
			return nil
		}
		return vs.count64(x.BitLen() - 1)
	case "to-string":
		return vs.text(strconv.FormatInt(a, 10))
	case "to-f64":
		return vs.float(float64(a))
	case "bigint":
		return vs.bigInt(big.NewInt(a))
	}
	return unknown
}

func (vs *values) f64Primitive(name string, a, b float64) value {
	if (name == "/" || name == "%") && b == 0 || name == "log" && a <= 0 || name == "sqrt" && a < 0 {
		return nil
	}
	switch name {
	case "+":
		return vs.float(a + b)
	case "-":
		return vs.float(a - b)
	case "*":
		return vs.float(a * b)
	case "/":
		return vs.float(a / b)
	case "%":
		return vs.float(math.Mod(a, b))
	case "^":
		return vs.float(floatPower(a, b))
	case "neg":
		return vs.float(-a)
	case "abs":
		return vs.float(math.Abs(a))
	case "exp":
		return vs.float(math.Exp(a))
	case "log":
		return vs.float(math.Log(a))
	case "sqrt":
		return vs.float(math.Sqrt(a))
	case "to-i64":
		if math.IsNaN(a) {
			return vs.integer(0)
		}
		clamped, _ := big.NewFloat(a).Int64()
		return vs.integer(clamped)
	case "to-string":
		return vs.text(floatText(a))
	}
	return unknown
}

// floatPower rounds correctly for the exponents that people write. math.Pow
// misses even some results that are exact.
func floatPower(a, b float64) float64 {
	quarters := math.Abs(4 * b)
	if !(a > 0 && a <= math.MaxFloat64) || quarters != math.Trunc(quarters) || quarters > 4096 {
		return math.Pow(a, b)
	}
	root, result := big.NewFloat(a).SetPrec(256), big.NewFloat(1).SetPrec(256)
	root.Sqrt(root.Sqrt(root))
	if b < 0 {
		root.Quo(result, root)
	}
	for range int(quarters) {
		result.Mul(result, root)
	}
	f, _ := result.Float64()
	return f
}

func floatText(f float64) string {
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	case f != 0 && (size < 1e-4 || size >= 1e16):
		digits, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
		return digits + "e" + strings.Replace(strings.TrimLeft(exponent, "+0"), "-0", "-", 1)
	case f == math.Trunc(f):
		return strconv.FormatFloat(f, 'f', 1, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}
