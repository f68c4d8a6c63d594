package userpkg

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

const supportedTypes = "an integer type, float64, bool, string, *big.Int, *big.Rat, a type marked //joingen:sort, or a slice of one"

// addHost adds the primitive that a marked function is, or says why it is none.
func (m *Marked) addHost(marker Marker) (reason string) {
	decl := marker.function
	if decl.Type.TypeParams != nil {
		return "it has type parameters"
	}
	function := m.lookup(decl)
	if function == nil {
		return "other code cannot call it by that name"
	}
	signature := function.Signature()
	paramTexts, resultTexts := typeTexts(decl.Type.Params), typeTexts(decl.Type.Results)
	switch {
	case signature.Params().Len() != len(paramTexts) || signature.Results().Len() != len(resultTexts):
		return "the package declares it twice"
	case signature.RecvTypeParams().Len() > 0:
		return "its receiver has type parameters"
	case signature.Variadic():
		return "it is variadic: a slice would take a Vec"
	}

	host := &ir.Host{Name: marker.Name, Func: marker.Func, Pos: marker.Pos, Test: marker.mark == testMark}
	if receiver := signature.Recv(); receiver != nil {
		reason = m.readReceiver(host, receiver.Type())
	}
	for i, text := range paramTexts {
		sort := m.valueSortOf(signature.Params().At(i).Type())
		if host.Inputs = append(host.Inputs, sort); sort == "" {
			return fmt.Sprintf("parameter %d has type %s, want %s", i+1, text, supportedTypes)
		}
	}
	if reason == "" {
		reason = m.readResults(host, signature.Results(), resultTexts)
	}
	for _, other := range m.Hosts {
		if reason == "" && other.Name == host.Name && slices.Equal(other.Inputs, host.Inputs) {
			reason = fmt.Sprintf("%s at %s has the same name and parameter types", other.Func, other.Pos)
		}
	}
	if reason == "" {
		m.Hosts = append(m.Hosts, host)
	}
	return reason
}

// lookup returns the function or method of a declaration, or nil.
func (m *Marked) lookup(decl *ast.FuncDecl) *types.Func {
	pkg := m.checked.Types
	found := pkg.Scope().Lookup(decl.Name.Name)
	if decl.Recv != nil {
		receiver := pkg.Scope().Lookup(strings.TrimSuffix(receiverPrefix(decl), "."))
		if receiver == nil {
			return nil
		}
		found, _, _ = types.LookupFieldOrMethod(receiver.Type(), true, pkg, decl.Name.Name)
	}
	function, _ := found.(*types.Func)
	return function
}

// readReceiver makes the receiver the first argument if it is of a sort, and else something that each graph is given.
func (m *Marked) readReceiver(host *ir.Host, t types.Type) (reason string) {
	base, isPointer := types.Unalias(t), false
	if pointer, ok := base.(*types.Pointer); ok {
		base, isPointer = types.Unalias(pointer.Elem()), true
	}
	named, ok := base.(*types.Named)
	if !ok {
		return "its receiver is not a type of this package"
	}
	for _, first := range []types.Type{t, types.NewPointer(base)} {
		if sort := m.sortOf(first); sort != "" {
			host.Inputs, host.OfFirst = []string{sort}, true
			return ""
		}
	}
	if sort := m.sortOf(base); sort != "" {
		return fmt.Sprintf("its receiver is a pointer, and the values of the sort %s never change", sort)
	}
	name := named.Obj().Name()
	if m.receivers[name] == nil {
		m.receivers[name] = &ir.Receiver{Type: name, Pos: host.Pos}
	}
	host.Receiver = m.receivers[name]
	host.Receiver.Pointer = host.Receiver.Pointer || isPointer
	return ""
}

func (m *Marked) readResults(host *ir.Host, results *types.Tuple, texts []string) (reason string) {
	is := func(i int, name string) bool {
		return types.Identical(results.At(i).Type(), types.Universe.Lookup(name).Type())
	}
	switch n := results.Len(); {
	case host.Test && (n < 1 || n > 2 || !is(0, "bool") || n == 2 && !is(1, "error")):
		return "a test must return bool or (bool, error)"
	case n < 1 || n > 2:
		return fmt.Sprintf("it has %d results, want T, (T, bool), (T, error) or iter.Seq[T]", n)
	case n == 1:
	case is(1, "bool"):
		host.Failure = ir.MayFail
	case is(1, "error"):
		host.Failure = ir.MayStop
	default:
		return fmt.Sprintf("its second result has type %s, want bool or error", texts[1])
	}
	result := results.At(0).Type()
	host.Output = m.valueSortOf(result)
	if element := yielded(result); element != nil {
		if host.Output, host.Many = m.sortOf(element), true; results.Len() > 1 {
			return "an iterator must be its only result"
		}
	}
	switch {
	case host.Test:
		host.Output = "Unit"
	case host.Output == "":
		return fmt.Sprintf("its result has type %s, want %s, or an iter.Seq of one", texts[0], supportedTypes)
	}
	host.Checked = slices.ContainsFunc(m.Types, func(t *ir.GoType) bool { return t.Name == host.Output && t.Checked })
	return ""
}

// yielded returns T if t is iter.Seq[T] or the function type under that, and else nil.
func yielded(t types.Type) types.Type {
	if qualifiedName(t) == "iter.Seq" {
		t = t.Underlying()
	}
	seq, ok := types.Unalias(t).(*types.Signature)
	if !ok || seq.Params().Len() != 1 || seq.Results().Len() != 0 {
		return nil
	}
	yield, ok := types.Unalias(seq.Params().At(0).Type()).(*types.Signature)
	if !ok || yield.Params().Len() != 1 || yield.Variadic() || yield.Results().Len() != 1 || !types.Identical(yield.Results().At(0).Type(), types.Typ[types.Bool]) {
		return nil
	}
	return yield.Params().At(0).Type()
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
