package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/joingen/joingen/lang"
	"github.com/joingen/joingen/lang/internal/limits"
)

// numbered repeats format n times, with the numbers i and i+1.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("<i>", fmt.Sprint(i), "<i+1>", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

func nested(n int, open, core string) string {
	return strings.Repeat(open, n) + core + strings.Repeat(")", n)
}

func wantOneError(t *testing.T, files memory, message string) {
	t.Helper()
	p, err := files.load(lang.Options{}, "t.egg")
	if list := refusal(t, p, err); len(list) != 1 || list[0].Pos.Line == 0 || !strings.Contains(list[0].Message, message) {
		t.Errorf("got %v, want one error that says %q", err, message)
	}
}

func TestAtAndPastEachLimit(t *testing.T) {
	for _, c := range []struct {
		message string
		limit   int
		program func(n int) string
	}{
		{"parentheses are nested", limits.Depth, func(n int) string { return "(datatype N (Z) (S N))" + nested(n-1, "(S ", "(Z)") }},
		{"schedules are nested", limits.CommandDepth, func(n int) string { return "(run-schedule " + nested(n, "(seq ", "") + ")" }},
		{"fail is nested", limits.CommandDepth, func(n int) string { return nested(n, "(fail ", "(check)") }},
		{"push is nested", limits.PushDepth, func(n int) string { return fmt.Sprintf("(push) (push %d)", n-1) }},
		{"inputs are more", limits.Arity, func(n int) string { return "(relation r (" + strings.Repeat("i64 ", n) + "))" }},
		{"inputs are more", limits.Arity, func(n int) string { return "(sort F (UnstableFn (" + strings.Repeat("i64 ", n) + ") i64))" }},
		{"container sorts are nested", limits.SortDepth, func(n int) string { return "(sort V0)" + numbered(n, "(sort V<i+1> (Vec V<i>))") }},
		{"written out in full", 11, func(n int) string { return "(sort P0)" + numbered(n, "(sort P<i+1> (Pair P<i> P<i>))") }},
		{"container sorts", limits.ContainerSorts, func(n int) string { return numbered(n, "(sort V<i> (Vec i64))") }},
		{"table calls", limits.Atoms, func(n int) string { return "(relation r (i64 i64)) (check " + numbered(n, "(r x<i> x<i+1>)") + ")" }},
		{"primitive calls", limits.Calls, func(n int) string { // sorts and values flow from the last fact to the first
			return "(check " + numbered(n, "(= x<i> (+ x<i+1> x<i+1>))") + fmt.Sprintf("(= x%d 1))", n)
		}},
	} {
		t.Run(c.message, func(t *testing.T) {
			mustLoad(t, c.program(c.limit))
			wantOneError(t, memory{"t.egg": c.program(c.limit + 1)}, c.message)
		})
	}
}

func TestExplosionsAreRefused(t *testing.T) {
	doubling, chain := memory{"t.egg": `(include "0")`, "40": ""}, memory{"t.egg": `(include "0")`}
	for i := range 40 {
		doubling[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintf(`(include "%d")`, i+1), 2)
	}
	for i := range 2 * limits.IncludeDepth {
		chain[fmt.Sprint(i)] = fmt.Sprintf(`(include "%d")`, i+1)
	}
	vectors := numbered(limits.ContainerSorts-1, "(sort V<i> (Vec i64))")
	for message, files := range map[string]memory{
		"more than 10000 includes": doubling,
		"includes are nested":      chain,
		"larger than 32 MiB":       {"t.egg": strings.Repeat(" ", limits.SourceBytes+1)},
		"push is nested":           {"t.egg": "(push 9223372036854775807)"},
		"no matching push":         {"t.egg": "(pop 9223372036854775807)"},
		"parentheses are nested":   {"t.egg": strings.Repeat("(", 1_000_000)},
		"tokens":                   {"t.egg": "(or " + strings.Repeat("()", limits.Tokens/2)},
		"commands":                 {"t.egg": strings.Repeat("(push 1000) (pop 1000)", 2000)},
		"overloads":                {"t.egg": vectors + `(sort F (UnstableFn (i64) i64)) (unstable-vec-map (unstable-fn "abs") (vec-of))`},
		"too complex":              {"t.egg": vectors + "(relation r (V0))" + strings.Repeat("(r (vec-empty))", 30_000)},
	} {
		t.Run(message, func(t *testing.T) { wantOneError(t, files, message) })
	}
}

func TestErrorsAreCapped(t *testing.T) {
	p, err := load("(+ " + numbered(5000, "x<i> ") + ")" + numbered(5000, "(f<i>)\n"))
	if list := refusal(t, p, err); len(list) != limits.Errors || !strings.HasSuffix(err.Error(), "and 80 more") {
		t.Errorf("%d errors:\n%v", len(list), err)
	}
}

func BenchmarkLoadGlobals(b *testing.B) {
	text := "(datatype E (Num i64) (Add E E)) (let $t0 (Num 0))" + numbered(20_000, "(let $t<i+1> (Add $t<i> (Num (+ <i> 1))))\n")
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := load(text); err != nil {
			b.Fatal(err)
		}
	}
}

func TestActionsMayUseAnyNumberOfGlobals(t *testing.T) {
	const n = limits.Atoms + 1
	rule := mustLoad(t, "(relation r (i64))"+numbered(n, "(let $g<i> <i>)")+"(rule () ("+numbered(n, "(r $g<i>)")+"))").Rules[0]
	if len(rule.Query.Atoms) != 0 || len(rule.Actions) != 2*n {
		t.Errorf("%d atoms and %d steps, want a lookup and a write for each global", len(rule.Query.Atoms), len(rule.Actions))
	}
}
