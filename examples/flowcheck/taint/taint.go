// Package taint is an analyzer that finds untrusted data on its way to a sink, past no sanitiser.
package taint

import (
	"cmp"
	"context"
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/joingen/joingen/examples/flowcheck/internal/build"
	"github.com/joingen/joingen/examples/flowcheck/taint/flows"
)

// Analyzer reports each call that untrusted data makes harmful.
var Analyzer = &analysis.Analyzer{
	Name:      "taint",
	Doc:       "find untrusted data that reaches a sink without a sanitiser",
	FactTypes: []analysis.Fact{new(summary)},
	Run:       build.Run(build.Form{}, check),
}

func check(pass *analysis.Pass, functions []*ssa.Function) error {
	t := newTranslator(pass)
	t.graph.PolicyTable().InsertAll(policy)
	for _, function := range functions {
		t.addFunction(function)
	}
	if _, err := t.graph.Run(context.Background(), flows.Saturate(flows.DefaultRules), flows.Limits{}); err != nil {
		return err
	}
	for _, function := range functions {
		if object, ok := function.Object().(*types.Func); ok && function.Parent() == nil {
			if s := summarise(t.graph, t.ids[function]); !s.isEmpty() {
				pass.ExportObjectFact(object, s)
			}
		}
	}
	byCall := func(a, b flows.FindingsRow) int {
		return cmp.Or(cmp.Compare(a.Call, b.Call), cmp.Compare(a.Kind, b.Kind))
	}
	for _, finding := range slices.SortedFunc(t.graph.Findings(), byCall) {
		t.report(finding)
	}
	return nil
}

func (t *translator) report(finding flows.FindingsRow) {
	call := t.things[finding.Call].(*ssa.CallCommon)
	var from string
	switch source := t.things[finding.Origin].(type) {
	case *ssa.Parameter:
		from = "the parameter " + source.Name()
	case *ssa.CallCommon:
		from = calleeName(source)
	}
	t.pass.Report(analysis.Diagnostic{
		Pos: call.Pos(), Category: finding.Kind, Related: t.trace(finding),
		Message: fmt.Sprintf("%s injection: data from %s reaches %s", finding.Kind, from, calleeName(call)),
	})
}
