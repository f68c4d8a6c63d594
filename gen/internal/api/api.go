// Package api emits the typed API of a generated package, which docs/api.md
// describes. The code only converts and forwards: what does not depend on a
// declaration's types is in the runtime: see layer.
package api

import (
	"fmt"
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// Files returns the API of prog by base name. The error is a diag.List.
func Files(prog *ir.Program, e *emit.Emitter, pkg string, terms bool) (map[string]*jen.File, error) {
	w := &writer{prog: prog, emit: e, prelude: newPrelude(prog), layer: layerOf(prog), declared: map[string]bool{}}
	w.errors, w.terms = w.prelude.includeUsed(prog), terms && w.layer != typedLayer
	w.checkNames()

	files := map[string]*jen.File{}
	start := func(name string) {
		w.file = e.NewFile(pkg)
		w.nameImports()
		files[name] = w.file
	}
	start("api")
	w.graph()
	w.files()
	w.schedules()
	w.extraction()
	w.questions()
	w.globals()
	w.description()

	start("api_decls")
	w.sorts()
	w.tables()
	w.queries()
	w.dispatch()
	w.receiverOptions()

	if w.terms && len(w.errors) == 0 {
		start("api_terms")
		w.termsAPI()
	}

	if len(w.errors) > 0 {
		return nil, w.errors
	}
	return files, nil
}

type writer struct {
	prog    *ir.Program
	emit    *emit.Emitter
	prelude *prelude
	layer   layer
	terms   bool // see gen.Options
	file    *jen.File
	errors  diag.List

	declared map[string]bool // the types and functions so far
}

// declare adds a declaration under its documentation.
func (w *writer) declare(doc string, code jen.Code) {
	w.file.Line()
	if doc != "" {
		w.file.Comment(comment(doc))
	}
	w.file.Add(code)
}

func comment(text string) string { return strings.TrimSuffix(emit.Comment(text), "\n") }

// define adds a named type. Its documentation, like that of functions and methods, continues from the name.
func (w *writer) define(name, doc string, definition jen.Code) {
	w.declared[name] = true
	w.declare(sentence(name, doc), jen.Type().Id(name).Add(definition))
}

func (w *writer) function(name, doc string, signature jen.Code, body ...jen.Code) {
	w.declared[name] = true
	w.declare(sentence(name, doc), jen.Func().Id(name).Add(signature).Block(body...))
}

func (w *writer) method(receiver jen.Code, name, doc string, signature jen.Code, body ...jen.Code) {
	w.declare(sentence(name, doc), jen.Func().Params(receiver).Id(name).Add(signature).Block(body...))
}

func (w *writer) graphMethod(name, doc string, signature jen.Code, body ...jen.Code) {
	w.method(graphParam(), name, doc, signature, body...)
}

func sentence(name, doc string) string {
	if doc == "" {
		return ""
	}
	return name + " " + doc
}

// field returns a struct field or an interface method under its documentation.
func field(name, doc string, definition jen.Code) jen.Code {
	return jen.Comment(comment(sentence(name, doc))).Line().Id(name).Add(definition)
}

// withSource appends a declaration and the author's comment on it to doc.
func withSource(doc, source string, decl *ir.Decl) string {
	if author := authorsComment(decl); author != "" {
		doc += "\n\n" + author
	}
	return doc + "\n\n\t" + source
}

func authorsComment(decl *ir.Decl) string {
	var lines []string
	for line := range strings.Lines(decl.Doc) {
		if !isDirective(line) {
			lines = append(lines, line)
		}
	}
	return strings.TrimSpace(strings.Join(lines, ""))
}

func sortNames(sorts []*ir.Sort) string {
	names := make([]string, len(sorts))
	for i, s := range sorts {
		names[i] = s.Name
	}
	return strings.Join(names, " ")
}

func sortSource(s *ir.Sort) string {
	kinds := map[ir.SortKind]string{ir.Vec: "Vec", ir.Set: "Set", ir.MultiSet: "MultiSet", ir.Map: "Map", ir.Pair: "Pair"}
	switch last := len(s.Args) - 1; s.Kind {
	case ir.Eq:
		return fmt.Sprintf("(sort %s)", s.Name)
	case ir.Fn:
		return fmt.Sprintf("(sort %s (UnstableFn (%s) %s))", s.Name, sortNames(s.Args[:last]), s.Args[last].Name)
	}
	return fmt.Sprintf("(sort %s (%s %s))", s.Name, kinds[s.Kind], sortNames(s.Args))
}

func tableSource(t *ir.Table) string {
	start := fmt.Sprintf("%s (%s)", t.Name, sortNames(t.Inputs))
	switch {
	case t.Kind == ir.Relation:
		return "(relation " + start + ")"
	case t.Kind == ir.Function && t.Merge == nil:
		return fmt.Sprintf("(function %s %s :no-merge)", start, t.Output.Name)
	case t.Kind == ir.Function:
		return fmt.Sprintf("(function %s %s :merge %s)", start, t.Output.Name, t.Merge.Text)
	case t.Unextractable:
		return fmt.Sprintf("(constructor %s %s :unextractable)", start, t.Output.Name)
	case t.Cost != 1:
		return fmt.Sprintf("(constructor %s %s :cost %d)", start, t.Output.Name, t.Cost)
	}
	return fmt.Sprintf("(constructor %s %s)", start, t.Output.Name)
}

// The pieces that most emitted code is made of.

func engine(name string) *jen.Statement { return jen.Qual(emit.Engine, name) }

func pointer(name string) *jen.Statement { return jen.Op("*").Id(name) }

func graphParam() *jen.Statement { return jen.Id("g").Add(pointer("Graph")) }

func core() *jen.Statement { return jen.Id("g").Dot("core") }

// call calls a method of a variable.
func call(variable, method string, args ...jen.Code) *jen.Statement {
	return jen.Id(variable).Dot(method).Call(args...)
}

func seq(element jen.Code) *jen.Statement { return jen.Qual("iter", "Seq").Types(element) }

func yieldParam(element jen.Code) *jen.Statement {
	return jen.Id("yield").Func().Params(element).Bool()
}

func words() *jen.Statement { return jen.Index().Uint32() }

// lines returns a composite literal's braces, with one item on each line.
func lines(items ...jen.Code) *jen.Statement {
	return jen.Custom(jen.Options{Open: "{", Close: "}", Separator: ",", Multi: true}, items...)
}
