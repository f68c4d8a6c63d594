package api

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

const goTermPath = prims.GoSortPath + "/goterm"

// goSort emits the conversions of a sort that is one of the user's types, which the API uses as it is.
func (w *writer) goSort(s *ir.Sort) {
	values := func(graph *jen.Statement) jen.Code { return graph.Dot("DB").Call().Dot("Values") }
	method := func(name string, args ...jen.Code) *jen.Statement { return prims.SortVar(s).Dot(name).Call(args...) }
	v := jen.Id("v")
	var require jen.Code = jen.Null()
	if s.Go.Checked {
		require = method("Require", v)
	}
	w.function(helper("Encode", s), "", jen.Params(w.coreParam(), jen.Id("v").Add(valueType(s))).Uint32(),
		require,
		jen.If(call("c", "Probing")).Block(jen.Return(call("c", "Found", method("Find", values(jen.Id("c")), v)))),
		jen.Return(method("Word", values(jen.Id("c")), v)))
	if w.layer == typedLayer {
		return
	}
	w.file.ImportAlias(goTermPath, "jggoterm")
	w.function(helper("Describe", s), "", jen.Params(w.flatParam(), jen.Id("v").Add(valueType(s))).Add(w.top("Ref")),
		jen.Return(call("f", "Extra", jen.Qual(goTermPath, "Node").Values(jen.Id("Value").Op(":").Add(method("Loose", v))))))
	w.function(helper("Build", s), "", jen.Params(w.builderParam(), jen.Id("ref").Add(w.top("Ref"))).Add(valueType(s)),
		jen.Return(method("Value", values(jen.Id("b").Dot("Graph")), jen.Id("b").Dot("Found").Dot("Nodes").Index(jen.Id("ref")).Dot("Value"))))
}

// receiverOptions emits an option for each type whose methods the rules call. It comes last, to see which names are taken.
func (w *writer) receiverOptions() {
	for _, r := range w.prog.Receivers() {
		name := r.Option()
		if w.declared[name] {
			w.errors = append(w.errors, diag.New(r.Pos, "the option that gives New a %s would be called %s, which the generated package already declares", r.Type, name).
				WithHint("rename the type"))
		}
		present := jen.Null()
		if r.Pointer {
			present = w.support("Require").Call(jen.Id("receiver").Op("!=").Nil(), jen.Lit("the receiver"))
		}
		w.function(name, fmt.Sprintf(`gives a graph the receiver of the primitives that are methods of %s.
[New] and [Load] need it, and a clone shares it. What the methods return must not change
until [Graph.Reset].`, r.Type),
			jen.Params(jen.Id("receiver").Add(prims.ReceiverType(r))).Id("GraphOption"), present,
			jen.Return(jen.Qual(prims.GoSortPath, "With").Call(jen.Id("receiver"))))
	}
}

// requireReceivers makes a missing option panic where the graph is made, and not in some later run.
func (w *writer) requireReceivers() jen.Code {
	var lines []jen.Code
	for _, r := range w.prog.Receivers() {
		lines = append(lines, prims.Receiver(r, core().Dot("Receivers").Call()))
	}
	if lines == nil {
		return jen.Null()
	}
	return jen.Custom(jen.Options{Separator: ";"}, lines...)
}
