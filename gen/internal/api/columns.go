package api

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// fieldsDirective starts a comment line that names the columns of the table below it.
const fieldsDirective = "joingen:fields"

// column is a column of a table as Go sees it.
type column struct {
	sort         *ir.Sort
	field, param string
}

type columns []column

// columnsOf returns a table's inputs and then, unless it is a relation, its output.
func (w *writer) columnsOf(t *ir.Table) columns {
	var all columns
	for i, s := range t.Inputs {
		all = append(all, column{s, fmt.Sprint("Arg", i), fmt.Sprint("arg", i)})
	}
	switch t.Kind {
	case ir.Constructor:
		all = append(all, column{t.Output, "Class", "class"})
	case ir.Function:
		all = append(all, column{t.Output, "Value", "value"})
	}
	for line := range strings.Lines(t.Doc) {
		switch names := strings.Fields(line); {
		case len(names) == 0:
		case names[0] == fieldsDirective:
			if problem := all.rename(t, names[1:]); problem != "" {
				w.errors = append(w.errors, diag.New(t.Pos, "the %s comment of %s %s", fieldsDirective, t.Name, problem))
			}
		case diag.Closest(names[0], slices.Values([]string{fieldsDirective})) != "":
			w.errors = append(w.errors, diag.New(t.Pos, "the comment of %s says %s, want %s", t.Name, names[0], fieldsDirective))
		}
	}
	return all
}

// rename applies a fields directive, or says what is wrong with it.
func (all columns) rename(t *ir.Table, names []string) string {
	if len(names) != len(t.Inputs) && (t.Kind != ir.Function || len(names) != len(all)) {
		return fmt.Sprintf("must name each of its %d inputs, and names %d", len(t.Inputs), len(names))
	}
	for i, name := range names {
		all[i].field = strings.TrimSuffix(string(naming.WordStem(name)), "_")
		all[i].param = paramName(all[i].field)
	}
	taken := map[string]bool{"String": t.Kind == ir.Constructor} // a method of its term
	for _, c := range all {
		if taken[c.field] || taken[c.param] {
			return "uses a name that another field or a method has: " + c.field
		}
		taken[c.field], taken[c.param] = true, true
	}
	return ""
}

// locals are the variables that emitted methods declare beside their parameters.
var locals = []string{"c", "g", "t", "found", "word", "output", "yield"}

func paramName(field string) string {
	first, size := utf8.DecodeRuneInString(field)
	name := string(unicode.ToLower(first)) + field[size:]
	switch {
	case name == field || strings.HasPrefix(name, "jg"):
		return "_" + name
	case token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains(locals, name):
		return name + "_"
	}
	return name
}

func (all columns) each(code func(i int, c column) jen.Code) []jen.Code {
	codes := make([]jen.Code, len(all))
	for i, c := range all {
		codes[i] = code(i, c)
	}
	return codes
}

func (all columns) fields(typ typeOf) []jen.Code {
	return all.each(func(_ int, c column) jen.Code { return jen.Id(c.field).Add(typ(c.sort)) })
}

// params lists the columns as parameters, naming a sort once for a run of them.
func (all columns) params() *jen.Statement {
	return jen.Params(all.each(func(i int, c column) jen.Code {
		if i+1 < len(all) && all[i+1].sort == c.sort {
			return jen.Id(c.param)
		}
		return jen.Id(c.param).Add(valueType(c.sort))
	})...)
}

// apply calls a method of the graph c on a table and the words of the parameters.
func (all columns) apply(method string, t *ir.Table) *jen.Statement {
	encoded := all.each(func(_ int, c column) jen.Code { return encode(c.sort, jen.Id(c.param)) })
	return call("c", method, append([]jen.Code{jen.Lit(t.Index)}, encoded...)...)
}

// decoded returns a struct of the given type that holds a row.
func (all columns) decoded(name string, row func() *jen.Statement) *jen.Statement {
	return jen.Id(name).Values(all.each(func(i int, c column) jen.Code { return decode(c.sort, row().Index(jen.Lit(i))) })...)
}
