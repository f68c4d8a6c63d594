package naming

import (
	"go/token"
	"strings"
	"testing"
)

func TestDocumentedNames(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Sort.Of(TypeStem("Expr")), "Expr"},
		{Sort.Of(TypeStem("Node")), "Node"},
		{Sort.Of(TypeStem("type")), "Type_"},
		{Sort.Of(TypeStem("Graph")), "Graph__"},
		{Sort.Of(TypeStem("BoolTerm")), "BoolTerm__"},
		{Term.Of(TypeStem("Term")), "TermTerm"},
		{Construct.Of(TypeStem("Load")), "Load"},
		{Construct.Of(TypeStem("Union")), "Union"},
		{Construct.Of(TypeStem("Run")), "Run__"},
		{Construct.Of(TypeStem("UnionAll")), "UnionAll__"},
		{Construct.Of(TypeStem("Finder")), "Finder"},
		{Construct.Of(TypeStem("+")), "X_PLUS"},
		{Construct.Of(TypeStem("*/")), "X_STAR_SLASH"},
		{Construct.Of(TypeStem("数")), "X_数"},
		{Extract.Of(TypeStem("Table")), "ExtractTable__"},
		{Table.Of(WordStem("points-to")), "PointsToTable"},
		{Table.Of(WordStem("points_to")), "Points_toTable"},
		{Table.Of(WordStem("PointsTo")), "PointsTo_Table"},
		{Table.Of(WordStem("pointsTo")), "X_pointsToTable"},
		{Table.Of(WordStem("größe")), "GrößeTable"},
		{Table.Of(WordStem("is-zero?")), "X_is_zero_QUERYTable"},
		{Ruleset.Of(WordStem("my-rule")), "MyRuleRules"},
		{Ruleset.Of(WordStem("default")), "DefaultRules__"},
		{Global.Of(GlobalStem("$start")), "Start"},
		{Global.Of(GlobalStem("start")), "X_start"},
		{Global.Of(GlobalStem("$1")), "X_DOLLAR_1"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

// Every name of up to four awkward pieces is declared as every kind at once.
func TestNamesNeverCollide(t *testing.T) {
	pieces := []string{"a", "A", "x", "X", "-", "_", "$", "+", "PLUS", "U0050", "1", "ſ", "Table", "Find", "Run", "Term", "Nodes"}
	names, longest := []string{}, []string{""}
	for range 4 {
		var next []string
		for _, name := range longest {
			for _, piece := range pieces {
				next = append(next, name+piece)
			}
		}
		names, longest = append(names, next...), next
	}

	type slot struct {
		scope *scope
		name  string
	}
	type use struct {
		form Form
		name string
	}
	owners := map[slot]use{}
	claim := func(form Form, stem Stem, name string) {
		goName := form.Of(stem)
		if !token.IsIdentifier(goName) || !token.IsExported(goName) {
			t.Fatalf("%q becomes %q, which Go does not export", name, goName)
		}
		key, claimant := slot{form.scope, goName}, use{form, name}
		if owner, taken := owners[key]; taken && owner != claimant {
			t.Fatalf("%q and %q both become %s", owner.name, name, goName)
		}
		owners[key] = claimant
	}
	for _, s := range []*scope{packageScope, graphScope, globalsScope} {
		for _, word := range s.reserved {
			owners[slot{s, word}] = use{name: "the fixed API"}
		}
	}
	nodesMethod, tableMethod := Form{suffix: "Nodes", scope: graphScope}, Form{suffix: "Table", scope: graphScope}
	for _, name := range names {
		typeStem, wordStem := TypeStem(name), WordStem(name)
		for _, form := range []Form{Sort, Term, Nodes, Construct, nodesMethod, Find} {
			claim(form, typeStem, name)
		}
		for _, form := range []Form{Table, tableMethod} {
			claim(form, wordStem, name)
		}
		claim(Global, GlobalStem(name), name)
	}
}

// A handle and the method that returns it share a name, so neither may ever be marked.
func TestNoReservedWordLooksLikeAHandle(t *testing.T) {
	for _, s := range []*scope{packageScope, graphScope} {
		for _, word := range s.reserved {
			if strings.HasSuffix(word, "Nodes") || strings.HasSuffix(word, "Table") {
				t.Errorf("%s is reserved", word)
			}
		}
	}
}
