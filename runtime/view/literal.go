package view

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/govalue"
)

// literal returns the word of a base value.
func (p *parser) literal(f typedForm) (uint32, error) {
	values := p.db.Values
	switch p.program.Sorts[f.sort].Kind {
	case engine.Unit:
		if f.kind == list && len(f.items) == 0 {
			return 0, nil
		}
	case engine.Bool:
		if f.kind == atom && (f.text == "true" || f.text == "false") {
			return engine.BoolWord(f.text == "true"), nil
		}
	case engine.I64:
		if n, ok := integer(f.form); ok {
			return values.IntWord(n), nil
		}
	case engine.F64:
		if x, ok := float(f.form); ok {
			return values.FloatWord(x), nil
		}
	case engine.String:
		if f.kind == quoted {
			return values.StringWord(f.text), nil
		}
	case engine.BigInt:
		if n := bigInt(f.form); n != nil {
			return bignum.Of(values).BigIntWord(n), nil
		}
	case engine.BigRat:
		if q := fraction(f); q != nil {
			return bignum.Of(values).BigRatWord(q), nil
		}
	case engine.Go:
		return p.goValue(f)
	}
	return 0, p.mismatch(f)
}

// goValue reads an integer, or a list of the sort's name and the value's parts.
func (p *parser) goValue(f typedForm) (uint32, error) {
	def, parts := &p.program.Sorts[f.sort], []*form{f.form}
	if f.head() == def.Name {
		parts = f.items[1:]
	}
	var atoms []string
	for _, part := range parts {
		if part.kind == list {
			return 0, p.mismatch(f)
		}
		atoms = append(atoms, part.text)
	}
	value, err := govalue.Of(def).Parse(atoms)
	if err != nil {
		return 0, p.errorAt(f.offset, "%w", err)
	}
	return value.Word(p.db.Values), nil
}

func integer(f *form) (int64, bool) {
	n, err := strconv.ParseInt(f.text, 10, 64)
	return n, f.kind == atom && err == nil
}

// float takes whole numbers too, since those past the range of an i64 print without a point.
func float(f *form) (float64, bool) {
	x, err := strconv.ParseFloat(f.text, 64)
	isDecimal := strings.Trim(f.text, "0123456789+-.eE") == ""
	return x, f.kind == atom && err == nil && (isDecimal || f.text == "NaN" || f.text == "inf" || f.text == "-inf")
}

func bigInt(f *form) *big.Int {
	if len(f.items) != 2 {
		return nil
	}
	digits := f.items[1]
	if f.head() == "from-string" && digits.kind == quoted || f.head() == "bigint" && digits.kind == atom {
		n, _ := new(big.Int).SetString(digits.text, 10)
		return n
	}
	return nil
}

// fraction reads a BigRat, or a Rational, which is the other sort of that kind.
func fraction(f typedForm) *big.Rat {
	head, part := "bigrat", bigInt
	if f.sort != engine.SortID(engine.BigRat) {
		head, part = "rational", smallInt
	}
	if f.head() != head || len(f.items) != 3 {
		return nil
	}
	numerator, denominator := part(f.items[1]), part(f.items[2])
	if numerator == nil || denominator == nil || denominator.Sign() == 0 {
		return nil
	}
	q := new(big.Rat).SetFrac(numerator, denominator)
	if head == "rational" && (!q.Num().IsInt64() || !q.Denom().IsInt64()) {
		return nil
	}
	return q
}

func smallInt(f *form) *big.Int {
	if n, ok := integer(f); ok {
		return big.NewInt(n)
	}
	return nil
}
