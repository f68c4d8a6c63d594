package oracle

import (
	"errors"
	"strings"
	"testing"

	"github.com/joingen/joingen/lang"
)

func run(t *testing.T, source string, opts Options) (*Result, error) {
	t.Helper()
	p, err := lang.Load([]string{"test.egg"}, lang.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }})
	if err != nil {
		t.Fatal(err)
	}
	opts.ReadFacts = func(string) ([]byte, error) { return []byte("1\t2\n2\t3\r\n 3 \t4"), nil }
	return Run(p, opts)
}

func mustRun(t *testing.T, source string) *Result {
	t.Helper()
	result, err := run(t, source, Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestFinalRows(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"each match fires once", `
			(relation e (i64 i64)) (function paths () i64 :merge (+ old new))
			(rule ((e a b) (e b c)) ((set (paths) 1)))
			(input e "edges") (run 3) (e 4 5) (run 3)
			(rule ((e a b)) ((delete (e a b)))) (run 1)`,
			"(paths) -> 3\n"},
		{"deletes come before writes", `
			(function f () i64 :merge (+ old new)) (relation r ()) (set (f) 5) (r)
			(rule () ((set (f) 1) (r) (delete (f)) (delete (r)))) (run 2)`,
			"(f) -> 1\n"},
		{"a union reaches into containers", `
			(datatype S (A) (B :cost 2)) (sort Group (Set S)) (function f (Group) i64 :merge (+ old new))
			(set (f (set-of (A) (B))) 1) (set (f (set-of (B))) 2) (union (B) (A))`,
			"(A) -> (A)\n(B) -> (A)\n(f (set-of (A))) -> 3\n"},
		{"a subsumed row is hidden from rules only", `
			(relation r (i64)) (relation seen (i64)) (r 1) (r 2) (subsume (r 1))
			(rule ((r x)) ((seen x))) (run 1) (check (r 1))`,
			"(r 1) -> Unextractable subsumed\n(r 2) -> (r 2)\n(seen 2) -> (seen 2)\n"},
		{"pop restores when a rule last ran", `
			(function n () i64 :merge (+ old new)) (rule () ((set (n) 1)))
			(push) (run 1) (pop) (run 5)`,
			"(n) -> 1\n"},
		{"until is tested first", `
			(function n () i64 :merge (max old new)) (set (n) 0)
			(rule ((= x (n))) ((set (n) (+ x 1)))) (run 9 :until (= (n) 4))`,
			"(n) -> 4\n"},
		{"absent waits, and fires when a row goes", `
			(relation e (i64 i64)) (relation reached (i64)) (relation cut (i64)) (input e "edges") (e 7 8) (reached 1)
			(rule ((e a _) (absent (reached a))) ((cut a))) (rule ((reached a) (e a b)) ((reached b)))
			(run-schedule (saturate (run))) (fail (check (cut 3))) (delete (reached 1)) (run 1)
			(ruleset tidy) (rule ((e a b)) ((delete (e a b))) :ruleset tidy) (rule ((reached a)) ((delete (reached a))) :ruleset tidy) (run tidy 1)`,
			"(cut 1) -> (cut 1)\n(cut 7) -> (cut 7)\n"},
		{"aggregates", `
			(relation e (i64 i64)) (sort S (Set i64)) (input e "edges") (e 1 4)
			(check (= 4 (count-over (e _ _))) (= 13 (sum-over b (e _ b))) (= 2 (min-over b (e 1 b))) (= 3 (max-over a (e a 4))))
			(check (= (set-of 2 3 4) (set-over b (e _ b))) (= 0 (sum-over b (e 9 b))) (= 2 (count-over (e a b) (absent (e b _)))))
			(fail (check (min-over b (e 9 b))))
			(rule ((e a b)) ((delete (e a b)))) (run 1)`, ""},
		{"a derived table follows its inputs", `
			(datatype N (A) (B) (C)) (relation e (N N)) (function out (N) i64 :merge (+ old new) :derived)
			(rule ((e a b)) ((set (out a) 1)))
			(e (A) (A)) (e (A) (B)) (e (A) (C)) (e (C) (A)) (run 9) (check (= (out (A)) 3))
			(union (A) (B)) (delete (e (C) (A))) (run 9) (check (= (out (A)) 2)) (fail (check (out (C))))
			(delete (e (A) (A))) (delete (e (A) (C))) (run 9)`,
			"(A) -> (A)\n(B) -> (A)\n(C) -> (C)\n"},
		{"edge cases of primitives", `
			(fail (extract (+ 9223372036854775807 1))) (fail (extract (% -9223372036854775808 -1)))
			(check (= (max NaN inf) NaN) (= (^ 16.0 1.25) 32.0) (= (to-string 0.00001) "1e-5") (= (to-i64 1e30) 9223372036854775807))
			(let $q (round (bigrat (bigint -5) (from-string "0_2"))))`,
			`($q) -> (bigrat (from-string "-3") (from-string "1"))` + "\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mustRun(t, c.source).Dump(); got != c.want {
				t.Errorf("got\n%swant\n%s", got, c.want)
			}
		})
	}
}

const printing = `
	(datatype S (A) (B) (Dear :cost 5) (Two S S))
	(function f (S) String :merge old)
	(union (A) (B)) (union (A) (Dear))
	(set (f (A)) "a") (set (f (Two (B) (B))) "two")
	(extract (Two (A) (A))) (extract (A) 2) (print-function f) (print-size f)`

func TestStable(t *testing.T) {
	want := "(extraction-costs 3)\n2\n((A 1)\n (B 1)\n (Dear 1)\n (Two 1)\n (f 2))\n"
	if got := mustRun(t, printing).Stable(); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestVerify(t *testing.T) {
	const first, second = "   (f (Two (B) (A))) -> \"two\"\n", "   (f (B)) -> \"a\"\n"
	const good = "(Two (A) (B))\n(\n   (B)\n   (A)\n)\n(\n" + first + second + ")\n2\n"
	result := mustRun(t, printing)
	for _, printed := range []string{good, strings.Replace(good, first+second, second+first, 1)} {
		if err := result.Verify(printed); err != nil {
			t.Error(err)
		}
	}
	for _, c := range []struct{ from, to, message string }{
		{"(Two (A) (B))", "(Two (A) (Dear))", "costs more"},
		{"(Two (A) (B))", "(A)", "want (Two (A) (A))"},
		{"(Two (A) (B))", "(Two (A) (Two (A) (A)))", "not an extractable term"},
		{"   (A)\n", "   (B)\n", "another variant"},
		{"   (A)\n", "   (Dear)\n", "another variant"},
		{second, "", "is missing"},
		{second, first, "should not have"},
		{second, second + second, `want ")\n"`},
		{`"two"`, `"a"`, "should not have"},
		{`"two"`, `two`, "is not a String"},
		{"2\n", "3\n", `want "2\n"`},
		{"2\n", "2\n2\n", "goes on"},
	} {
		if err := result.Verify(strings.Replace(good, c.from, c.to, 1)); err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("with %q for %q: got %v, want %q", c.to, c.from, err, c.message)
		}
	}
}

func TestErrors(t *testing.T) {
	for source, want := range map[string]string{
		`(relation r ()) (check (r))`:                                "test.egg:1:17: check failed",
		`(function f () i64 :no-merge) (set (f) 1) (set (f) 2)`:      "two values",
		`(fail (check (= 1 1)))`:                                     "succeeded",
		`(relation r (i64)) (input r "edges")`:                       "2 fields, want 1",
		`(sort S) (constructor C () S :unextractable) (extract (C))`: "cannot extract",
	} {
		if _, err := run(t, source, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", source, err, want)
		}
	}
}

func TestBudgetPassesThroughFail(t *testing.T) {
	_, err := run(t, `(relation n (i64)) (n 0) (rule ((n x)) ((n (+ x 1)))) (fail (run-schedule (saturate (run))))`, Options{Budget: 10_000})
	if !errors.Is(err, ErrTooCostly) {
		t.Errorf("got %v, want ErrTooCostly", err)
	}
}

func TestShuffleExposesOrder(t *testing.T) {
	dumps := map[string]bool{}
	for seed := range uint64(10) {
		result, err := run(t, `(relation e (i64 i64)) (function last () i64 :merge new)
			(input e "edges") (rule ((e a b)) ((set (last) a))) (run 1)`, Options{Shuffle: seed})
		if err != nil {
			t.Fatal(err)
		}
		dumps[result.Dump()] = true
	}
	if len(dumps) < 2 {
		t.Error("ten orders of matches gave one result")
	}
}
