package main

import (
	"io"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/joingen/joingen/examples/simplify/algebra"
)

func simplified(t *testing.T, input string) string {
	t.Helper()
	term, err := parse(input)
	if err != nil {
		t.Fatal(err)
	}
	best, _, err := simplify(t.Context(), algebra.New(), term)
	if err != nil {
		t.Fatal(err)
	}
	return format(best)
}

func TestSimplify(t *testing.T) {
	for input, want := range map[string]string{
		"(x + y) - (y + x)":       "0",
		"3*(x + 2) - 2*(x + 3)":   "x",
		"(x + 1)*(x - 1) + 1":     "x*x",
		"diff(x*y + 7, x)":        "y",
		"9223372036854775807 + 1": "9223372036854775807 + 1",
	} {
		if got := simplified(t, input); got != want {
			t.Errorf("%s = %s, want %s", input, got, want)
		}
	}
}

// evaluate works modulo 2^64, where the laws of a ring hold too. It takes a
// derivative by central differences, which are exact up to the fourth degree.
func evaluate(term algebra.ExprTerm, values map[string]int64) int64 {
	switch t := term.(type) {
	case *algebra.NumTerm:
		return t.Value
	case *algebra.AddTerm:
		return evaluate(t.Left, values) + evaluate(t.Right, values)
	case *algebra.SubTerm:
		return evaluate(t.Left, values) - evaluate(t.Right, values)
	case *algebra.MulTerm:
		return evaluate(t.Left, values) * evaluate(t.Right, values)
	case *algebra.DiffTerm:
		at := func(step int64) int64 {
			moved := maps.Clone(values)
			moved[t.By] += step
			return evaluate(t.Of, moved)
		}
		return (8*(at(1)-at(-1)) - (at(2) - at(-2))) / 12
	}
	return values[term.(*algebra.VarTerm).Name]
}

func TestSamplesKeepTheirValues(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, input := range samples {
		output := simplified(t, input)
		before, _ := parse(input)
		after, err := parse(output)
		if err != nil || strings.Contains(output, "diff") {
			t.Fatalf("%s = %s, with error %v", input, output, err)
		}
		for range 20 {
			values := map[string]int64{}
			for _, name := range []string{"a", "b", "c", "x", "y"} {
				values[name] = random.Int64N(200) - 100
			}
			if got, want := evaluate(after, values), evaluate(before, values); got != want {
				t.Fatalf("at %v, %s is %d but %s is %d", values, input, want, output, got)
			}
		}
	}
}

func TestBadInput(t *testing.T) {
	for _, input := range []string{"x +", "x / 2", "1.5", "diff(x, 2)", "1 + f(x)"} {
		if err := simplifyAll(t.Context(), io.Discard, []string{input}); err == nil || !strings.HasPrefix(err.Error(), input) {
			t.Errorf("%s: got error %v", input, err)
		}
	}
}
