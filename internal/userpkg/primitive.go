package userpkg

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/joingen/joingen/internal/ir"
)

const supportedTypes = "int64, float64, bool, string, *big.Int or *big.Rat"

var errNoPackage = errors.New(`the go command finds no package there; "go list" says why`)

// Rejected is a marked function that cannot be a primitive.
type Rejected struct {
	Marker
	Reason string
}

// Primitives reads the signatures of the marked functions. It starts the go
// command only if there are any. Its error may be a diag.List.
func (p *Package) Primitives(ctx context.Context) ([]*ir.Host, []Rejected, error) {
	markers, problems := p.Markers()
	if len(markers) == 0 || len(problems) > 0 {
		return nil, nil, problems.Err()
	}
	scope, err := p.typecheck(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the Go primitives in %s: %w", p.dir, err)
	}
	var hosts []*ir.Host
	var rejected []Rejected
	for _, marker := range markers {
		host, reason := describe(marker, scope)
		for _, other := range hosts {
			if reason == "" && other.Name == host.Name && slices.Equal(other.Inputs, host.Inputs) {
				reason = fmt.Sprintf("%s at %s has the same name and parameter types", other.Func, other.Pos)
			}
		}
		if reason != "" {
			rejected = append(rejected, Rejected{marker, reason})
			continue
		}
		hosts = append(hosts, host)
	}
	return hosts, rejected, nil
}

// typecheck returns the package's scope. Naming the files one by one leaves the
// generated ones out, and the type errors that follow from that are ignored.
func (p *Package) typecheck(ctx context.Context) (*types.Scope, error) {
	dir, err := filepath.Abs(p.dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range p.files {
		if !f.test && f.syntax.Name.Name != "" {
			paths = append(paths, filepath.Join(dir, filepath.Base(f.path)))
		}
	}
	config := p.config(ctx, packages.NeedImports|packages.NeedSyntax|packages.NeedTypes)
	config.ParseFile = func(fset *token.FileSet, name string, source []byte) (*ast.File, error) {
		return parser.ParseFile(fset, name, source, parser.SkipObjectResolution)
	}
	loaded, err := packages.Load(config, paths...)
	switch {
	case err != nil:
		return nil, err
	case len(loaded) == 0:
		return nil, errNoPackage
	case len(loaded[0].Syntax) == 0 && len(loaded[0].Errors) > 0:
		return nil, loaded[0].Errors[0]
	}
	return loaded[0].Types.Scope(), nil
}

// describe returns the primitive that a marked function is, or why it is none.
func describe(marker Marker, scope *types.Scope) (host *ir.Host, reason string) {
	function, declared := scope.Lookup(marker.Func).(*types.Func)
	switch {
	case marker.decl.Recv != nil:
		return nil, "it is a method"
	case marker.decl.Type.TypeParams != nil:
		return nil, "it has type parameters"
	case !declared:
		return nil, "other code cannot call it by that name"
	}
	signature := function.Signature()
	params, results := signature.Params(), signature.Results()
	paramTexts, resultTexts := typeTexts(marker.decl.Type.Params), typeTexts(marker.decl.Type.Results)
	if params.Len() != len(paramTexts) || results.Len() != len(resultTexts) {
		return nil, "the package declares it twice"
	}

	host = &ir.Host{Name: marker.Name, Func: marker.Func, Pos: marker.Pos}
	for i, text := range paramTexts {
		sort := sortOf(params.At(i).Type())
		if sort == "" {
			return nil, fmt.Sprintf("parameter %d has type %s, want %s", i+1, text, supportedTypes)
		}
		host.Inputs = append(host.Inputs, sort)
	}
	if results.Len() < 1 || results.Len() > 2 {
		return nil, fmt.Sprintf("it has %d results, want T, (T, bool) or (T, error)", results.Len())
	}
	if host.Output = sortOf(results.At(0).Type()); host.Output == "" {
		return nil, fmt.Sprintf("its result has type %s, want %s", resultTexts[0], supportedTypes)
	}
	if results.Len() == 2 {
		switch second := results.At(1).Type(); {
		case types.Identical(second, types.Typ[types.Bool]):
			host.Failure = ir.MayFail
		case types.Identical(second, types.Universe.Lookup("error").Type()):
			host.Failure = ir.MayStop
		default:
			return nil, fmt.Sprintf("its second result has type %s, want bool or error", resultTexts[1])
		}
	}
	return host, ""
}

// typeTexts returns each field's type as the author wrote it, which is readable
// even if it is a generated type that does not exist yet.
func typeTexts(fields *ast.FieldList) []string {
	if fields == nil {
		return nil
	}
	var texts []string
	for _, field := range fields.List {
		for range max(1, len(field.Names)) {
			texts = append(texts, types.ExprString(field.Type))
		}
	}
	return texts
}

// sortOf returns the name of the sort whose Go type is t, or "".
func sortOf(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return map[types.BasicKind]string{
			types.Int64: "i64", types.Float64: "f64", types.Bool: "bool", types.String: "String",
		}[t.Kind()]
	case *types.Pointer:
		if named, ok := types.Unalias(t.Elem()).(*types.Named); ok {
			if pkg := named.Obj().Pkg(); pkg != nil && pkg.Path() == "math/big" {
				return map[string]string{"Int": "BigInt", "Rat": "BigRat"}[named.Obj().Name()]
			}
		}
	}
	return ""
}
