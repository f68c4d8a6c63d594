package vet

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// variable is a name in a query, at its first place.
type variable struct {
	*syntax.Node
	sort *ir.Sort // nil if an equality has merged it into another
	uses int
}

// variablesOf returns the variables of a query in written order, with their uses in the actions too.
func variablesOf(whole body, globals map[string]bool) (variables []*variable) {
	sorts, byName := map[string]*ir.Sort{}, map[string]*variable{}
	for _, b := range whole.withSubqueries() {
		for _, v := range b.vars {
			sorts[v.Name] = v.Sort
		}
	}
	for parent, n := range arguments(whole.form) {
		if n.Kind != syntax.Symbol || isIgnored(n) || globals[n.Text] {
			continue
		}
		if v := byName[n.Text]; v != nil {
			v.uses++
		} else if byName[n.Text] = (&variable{n, sorts[n.Text], 1}); sorts[n.Text] != nil || parent.Head() == "=" {
			variables = append(variables, byName[n.Text])
		}
	}
	return variables
}

// foreignNumber matches the numbers of other languages, which egglog reads as names.
var foreignNumber = regexp.MustCompile(`^[-+−–]?(?i:[0#]x[0-9a-f_]+(\.[0-9a-f]*)?(p[-+]?\d+)?|[0#]b[01_]+|[0#]o[0-7_]+|\.?\d[\d_,.'/]*(e[-+]?\d+)?)` +
	`(?i:u?l{0,2}|l{1,2}u|f|[iuf](8|16|32|64|128|size))$`)

// foreignLiterals are other languages' spellings, in lower case, of literals that egglog has.
var foreignLiterals = map[string]struct {
	sort    ir.SortKind
	literal string
}{
	"true": {ir.Bool, "true"}, "false": {ir.Bool, "false"}, "#t": {ir.Bool, "true"}, "#f": {ir.Bool, "false"},
	"nan": {ir.F64, "NaN"}, "inf": {ir.F64, "inf"}, "+inf": {ir.F64, "inf"}, "-inf": {ir.F64, "-inf"},
	"infinity": {ir.F64, "inf"}, "-infinity": {ir.F64, "-inf"},
}

func numberLookalikes(variables []*variable) (advice diag.List) {
	for _, v := range variables {
		meant, isLiteral := foreignLiterals[strings.ToLower(v.Text)]
		switch {
		case isLiteral && v.uses == 1 && (v.sort == nil || v.sort.Kind == meant.sort):
			advice = append(advice, diag.New(v.Pos(), "%s is a variable, not a literal, so it matches every value", v.Text).
				WithHint("write %s", meant.literal))
		case foreignNumber.MatchString(v.Text):
			advice = append(advice, hintDecimal(diag.New(v.Pos(), "%s is a variable, not a number, so it matches every value", v.Brief()), v.Text))
		}
	}
	return advice
}

func hintDecimal(d *diag.Diagnostic, text string) *diag.Diagnostic {
	const longest = 100 // 64 binary digits, with room for underscores
	n, isInteger := new(big.Int), false
	if len(text) <= longest && !strings.HasPrefix(text, "0_") {
		_, isInteger = n.SetString(text, 0)
	}
	switch {
	case isInteger && n.IsInt64():
		return d.WithHint("numbers are plain decimal: write %s", n)
	case isInteger && n.IsUint64():
		return d.WithHint("numbers are plain decimal: the i64 with these bits is %d", int64(n.Uint64()))
	}
	return d.WithHint("numbers are plain decimal, as in -42 and 1.5e3")
}

// misspellings reports a variable that is used once and looks like a slip for another of its sort.
func misspellings(variables []*variable) (advice diag.List) {
	const mostVariables = 200 // each is compared with every other
	if len(variables) > mostVariables {
		return nil
	}
	for i, v := range variables {
		for j, other := range variables {
			// Of two that are both used once, the later is the likelier slip.
			if v.uses > 1 || i == j || other.uses == 1 && i < j || v.sort != other.sort && v.sort != nil && other.sort != nil {
				continue
			}
			if isSlip(v.Text, other.Text) {
				advice = append(advice, diag.New(v.Pos(), "%s is used only once, so it matches every value: did you mean %s?", v.Text, other.Text).
					Relate(other.Pos(), "%s is used here", other.Text).WithHint("if any value will do, write _%s", strings.TrimPrefix(v.Text, "?")))
				break
			}
		}
	}
	return advice
}

// misspeltGlobals reports a variable that starts with $ and looks like a slip for a global.
func misspeltGlobals(variables []*variable, tables []*ir.Table) (advice diag.List) {
	for _, v := range variables {
		if !strings.HasPrefix(v.Text, "$") {
			continue
		}
		if i := slices.IndexFunc(tables, func(t *ir.Table) bool { return t.Global && isSlip(v.Text, t.Name) }); i >= 0 {
			advice = append(advice, diag.New(v.Pos(), "%s is a variable, not a global, so it matches every value: did you mean %s?", v.Text, tables[i].Name).
				Relate(tables[i].Pos, "%s is defined here", tables[i].Name))
		}
	}
	return advice
}
