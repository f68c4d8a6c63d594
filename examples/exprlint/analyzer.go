package main

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/joingen/joingen/examples/exprlint/laws"
)

var analyzer = &analysis.Analyzer{
	Name: "exprlint",
	Doc:  "simplify integer and boolean expressions",
	Run:  func(pass *analysis.Pass) (any, error) { return nil, lint(pass) },
}

var showLaws = new(bool)

func init() { analyzer.Flags.BoolVar(showLaws, "laws", false, "show the laws behind each report") }

func lint(pass *analysis.Pass) error {
	graph := laws.New()
	for file := range inspector.New(pass.Files).Root().Children() {
		syntax := file.Node().(*ast.File)
		if ast.IsGenerated(syntax) {
			continue
		}
		var failure error
		file.Inspect([]ast.Node{(*ast.BinaryExpr)(nil), (*ast.UnaryExpr)(nil)}, func(at inspector.Cursor) bool {
			r := &reader{info: pass.TypesInfo, fset: pass.Fset}
			before := r.read(at.Node().(ast.Expr))
			after, justify, err := simplify(graph, before)
			if err != nil {
				failure = err
			}
			if after == nil || !after.constant() && r.racesWithEffect(at, before) {
				return failure == nil // a part may still simplify
			}
			report(pass, syntax, at, before, after, justify)
			return false
		})
		if failure != nil {
			return failure
		}
	}
	return nil
}

func report(pass *analysis.Pass, file *ast.File, at inspector.Cursor, before, after *node, justify func() []string) {
	e := at.Node().(ast.Expr)
	d := analysis.Diagnostic{Pos: e.Pos(), End: e.End(), Message: before.String() + " simplifies to " + after.String()}
	hasComment := slices.ContainsFunc(file.Comments, func(c *ast.CommentGroup) bool { return e.Pos() < c.Pos() && c.Pos() < e.End() })
	switch {
	case after.constant():
		// This is more likely a mistake, and a constant may not compile here, as a divisor say.
		d.Message = before.String() + " is always " + after.String()
	case !hasComment && !dropsNeededName(pass, before, after):
		edit := analysis.TextEdit{Pos: e.Pos(), End: e.End(), NewText: []byte(separator(pass, e) + replacement(at, before, after))}
		d.SuggestedFixes = []analysis.SuggestedFix{{Message: "Simplify", TextEdits: []analysis.TextEdit{edit}}}
	}
	if *showLaws {
		for _, line := range justify() {
			d.Related = append(d.Related, analysis.RelatedInformation{Pos: e.Pos(), Message: line})
		}
	}
	pass.Report(d)
}

// separator keeps the new text from fusing with the token before it, as in return!!p or x/-(-*p).
func separator(pass *analysis.Pass, e ast.Expr) string {
	file := pass.Fset.File(e.Pos())
	source, _ := pass.ReadFile(file.Name()) // without it, a space is always safe
	if before := file.Offset(e.Pos()) - 1; before < len(source) && strings.IndexByte(" \t\n([{", source[before]) >= 0 {
		return ""
	}
	return " "
}

// replacement keeps the new text from binding to what stands around it.
func replacement(at inspector.Cursor, before, after *node) string {
	text := after.String()
	switch parent := at.Parent().Node().(type) {
	case *ast.BinaryExpr:
		if after.precedence() <= parent.Op.Precedence() && after.precedence() < before.precedence() {
			return "(" + text + ")"
		}
	case *ast.UnaryExpr:
		if after.precedence() < token.HighestPrec {
			return "(" + text + ")"
		}
	}
	return text
}

// dropsNeededName reports whether the change could leave a local variable or an import unused.
func dropsNeededName(pass *analysis.Pass, before, after *node) bool {
	kept := after.operands()
	for _, o := range before.operands() {
		if slices.Contains(kept, o) {
			continue
		}
		for n := range ast.Preorder(o.syntax) {
			if name, ok := n.(*ast.Ident); ok && mustBeUsed(pass.Pkg, pass.TypesInfo.Uses[name]) {
				return true
			}
		}
	}
	return false
}

func mustBeUsed(here *types.Package, object types.Object) bool {
	switch object := object.(type) {
	case nil:
		return false
	case *types.PkgName:
		return true
	case *types.Var:
		if object.Kind() == types.LocalVar {
			return true
		}
	}
	// A name of another package may have come through a dot import.
	from := object.Pkg()
	return from != nil && from != here && object.Parent() == from.Scope()
}
