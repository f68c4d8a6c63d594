package api_test

import (
	"slices"
	"strings"
	"testing"
)

const chosenNames = `
	;joingen:name Expr
	(datatype expr_t
		; Sums.
		;joingen:name Add
		(__add__ expr_t expr_t)
		;joingen:name Run
		(Go))
	;joingen:name Terms
	(sort vec<expr> (Vec expr_t))
	;joingen:name VarPointsTo
	;joingen:fields name targets
	(relation var_points_to (String vec<expr>))
	;joingen:name Add
	(function Sum (i64) i64 :no-merge)
	;joingen:name Add
	(ruleset +)
	;joingen:name Zero
	(let $0 0)`

func TestChosenNames(t *testing.T) {
	got := exports(t, chosenNames)
	for _, want := range strings.Fields(`Expr ExprTerm Graph.EqualExpr Graph.Add AddTerm AddNodes Graph.Run__ Terms TermsTerm
		Graph.VarPointsToTable VarPointsToRow VarPointsToTable.ByTargets AddTable AddRules Globals.Zero`) {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not exported", want)
		}
	}
	if i := slices.IndexFunc(got, func(name string) bool { return strings.Contains(strings.TrimSuffix(name, "__"), "_") }); i >= 0 {
		t.Errorf("%s is exported", got[i])
	}
}

func TestFaultyChosenNames(t *testing.T) {
	for source, want := range map[string]string{
		";joingen:name edge\n(relation r ())":                     `p.egg:2:1: the joingen:name comment of r says "edge", want one exported Go name`,
		";joingen:name A B\n(sort s)":                             `p.egg:2:1: the joingen:name comment of s says "A B"`,
		";joingen:name\n(ruleset r)":                              `p.egg:2:1: the joingen:name comment of r says ""`,
		";joingen:name Run__\n(let $g 1)":                         `p.egg:2:1: the joingen:name comment of $g says "Run__"`,
		";joingen:name A\n;joingen:name B\n(sort s)":              "p.egg:3:1: s has more than one joingen:name comment",
		";joingen:names A\n(sort s)":                              "p.egg:2:1: the comment of s says joingen:names, want joingen:name",
		";joingen:name Edge\n(relation r ())\n(relation edge ())": "p.egg:3:1: edge and r would both be Edge in Go\n\tp.egg:2:1: r is declared here",
		"(sort S)\n;joingen:name S\n(constructor c () S)":         "p.egg:3:1: c and S would both be S in Go",
	} {
		if _, err := generate(t, source); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\ngot error %v\nwant %s", source, err, want)
		}
	}
}

func TestNothingWritesADerivedTable(t *testing.T) {
	got := slices.DeleteFunc(exports(t, "(relation r (i64) :derived) (function f () i64 :no-merge :derived)"), func(name string) bool {
		return !strings.Contains(name, "Table.")
	})
	if want := "RTable.Has RTable.Len RTable.All RTable.ByArg0 FTable.Lookup FTable.Len FTable.All FTable.ByValue"; strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
