package base_test

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"testing"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/bignum"
)

func TestWordsFollowOrderOfFirstAppearance(t *testing.T) {
	v := base.NewValues([]int64{-7}, []uint64{math.Float64bits(1.5)}, []string{"literal", ""})
	for i, c := range []struct{ got, want uint32 }{
		{v.IntWord(0), 0},
		{v.IntWord(1<<31 - 1), 1<<31 - 1},
		{v.IntWord(1 << 31), 1<<31 + 1},
		{v.IntWord(-7), 1 << 31},
		{v.IntWord(math.MinInt64), 1<<31 + 2},
		{v.FloatWord(math.Copysign(0, -1)), 1},
		{v.FloatWord(0), 1},
		{v.FloatWord(1.5), 0},
		{v.FloatWord(math.NaN()), 2},
		{v.FloatWord(math.Float64frombits(0xfff0000000000001)), 2},
		{v.FloatWord(-1.5), 3},
		{v.BytesWord([]byte("new")), 2},
		{v.StringWord("new"), 2},
		{v.BytesWord(nil), 1},
		{bignum.Of(v).BigIntWord(big.NewInt(5)), 0},
		{bignum.Of(v).BigIntWord(big.NewInt(-5)), 1},
		{bignum.Of(v).BigIntWord(big.NewInt(5)), 0},
		{bignum.Of(v).BigRatWord(big.NewRat(1, 2)), 0},
		{bignum.Of(v).BigRatWord(big.NewRat(2, 1)), 1},
		{bignum.Of(v).BigRatWord(big.NewRat(2, 4)), 0},
		{bignum.Of(v).BigRatWord(new(big.Rat)), 2},
		{bignum.Of(v).BigRatWord(big.NewRat(0, 3)), 2},
	} {
		if c.got != c.want {
			t.Errorf("case %d: word %d, want %d", i, c.got, c.want)
		}
	}
	if !math.Signbit(v.Float(1)) {
		t.Error("zero lost the sign that came first")
	}
}

func TestArgumentsAreNotKept(t *testing.T) {
	v := base.NewValues(nil, nil, nil)
	text, n, q := []byte("abc"), big.NewInt(3), big.NewRat(3, 4)
	v.BytesWord(text)
	bignum.Of(v).BigIntWord(n)
	bignum.Of(v).BigRatWord(q)
	text[0] = 'x'
	n.Add(n, n)
	q.Mul(q, q)
	if got := v.String(0) + " " + bignum.Of(v).BigInt(0).String() + " " + bignum.Of(v).BigRat(0).String(); got != "abc 3 3/4" {
		t.Errorf("got %s", got)
	}
}

// fill interns n values of each sort that depend on salt, and checks their words.
func fill(t *testing.T, v *base.Values, n int, salt int64) {
	t.Helper()
	for i := range uint32(n) {
		x := -salt - int64(i)
		text, z, q := strconv.FormatInt(x, 10), big.NewInt(x), big.NewRat(1, x)
		got := [...]uint32{v.IntWord(x) - base.FirstLargeInt - 1, v.FloatWord(float64(x)), v.StringWord(text) - 1, bignum.Of(v).BigIntWord(z), bignum.Of(v).BigRatWord(q)}
		if got != [...]uint32{i, i, i, i, i} {
			t.Fatalf("value %d has words %v", i, got)
		}
		if v.Int(base.FirstLargeInt+i+1) != x || v.Float(i) != float64(x) || v.String(i+1) != text || bignum.Of(v).BigInt(i).Cmp(z) != 0 || bignum.Of(v).BigRat(i).Cmp(q) != 0 {
			t.Fatalf("value %d does not read back", i)
		}
	}
}

func TestResetAndClone(t *testing.T) {
	v := base.NewValues([]int64{1 << 40}, nil, []string{"literal"})
	fill(t, v, 5000, 1)
	clone, kept := v.Clone(), v.String(1)
	v.Reset()
	fill(t, v, 100, 2500)
	fill(t, clone, 6000, 1)
	fill(t, v, 6000, 2500)
	if v.StringWord("literal") != 0 || v.IntWord(1<<40) != base.FirstLargeInt {
		t.Error("Reset lost a literal")
	}
	if kept != "-1" {
		t.Errorf("a string handed out before Reset became %q", kept)
	}
}

func TestFrozenChangesNothing(t *testing.T) {
	v := base.NewValues([]int64{1 << 40}, nil, []string{"literal"})
	fill(t, v, 10, 1)
	v.Frozen = true
	fill(t, v, 10, 1)
	for i, intern := range []func(){
		func() { v.IntWord(-99) },
		func() { v.FloatWord(0.5) },
		func() { v.StringWord("absent") },
		func() { bignum.Of(v).BigIntWord(big.NewInt(9)) },
		func() { bignum.Of(v).BigRatWord(big.NewRat(9, 2)) },
	} {
		func() {
			defer func() {
				if _, missed := recover().(base.Miss); !missed {
					t.Errorf("case %d: no base.Miss", i)
				}
			}()
			intern()
		}()
	}
	v.Frozen = false
	fill(t, v, 20, 1)
}

func TestFloatText(t *testing.T) {
	for _, c := range []struct {
		f             float64
		term, compact string
	}{
		{3, "3.0", "3.0"},
		{math.Copysign(0, -1), "-0.0", "-0.0"},
		{1e-4, "0.0001", "0.0001"},
		{-1.234e-5, "-0.00001234", "-1.234e-5"},
		{9999999999999998, "9999999999999998.0", "9999999999999998.0"},
		{1e16, "10000000000000000.0", "1e16"},
		{1<<63 - 1024, "9223372036854775000.0", "9.223372036854775e18"},
		{-(1 << 63), "-9223372036854776000", "-9.223372036854776e18"},
		{0x1p-25, "0.000000029802322387695313", "2.9802322387695313e-8"},
		{-(1<<50 + 0.25), "-1125899906842624.3", "-1125899906842624.3"},
		{1<<50 + 0.75, "1125899906842624.8", "1125899906842624.8"},
		{0.25, "0.25", "0.25"},
		{1e100, "1" + strings.Repeat("0", 100), "1e100"},
		{math.Inf(1), "inf", "inf"},
		{math.Inf(-1), "-inf", "-inf"},
		{math.NaN(), "NaN", "NaN"},
	} {
		if got := string(base.AppendFloat([]byte("e"), c.f)); got != "e"+c.term {
			t.Errorf("base.AppendFloat(%v) = %s, want e%s", c.f, got, c.term)
		}
		if got := string(base.AppendFloatCompact([]byte("e"), c.f)); got != "e"+c.compact {
			t.Errorf("base.AppendFloatCompact(%v) = %s, want e%s", c.f, got, c.compact)
		}
	}
}
