package taint

import (
	"fmt"
	"go/token"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/joingen/joingen/examples/flowcheck/taint/flows"
)

// tracer reads the way that data takes from the explanation of a finding. The rules know nothing of it.
type tracer struct {
	*translator
	steps []analysis.RelatedInformation
}

// trace returns the places that the data of a finding passes, as far as they are in this package.
func (t *translator) trace(finding flows.FindingsRow) []analysis.RelatedInformation {
	r := tracer{translator: t}
	for sink := range t.graph.TrustsTable().ByCall(finding.Call) {
		if sink.Kind == finding.Kind && t.graph.CarriesTable().Has(sink.Value, finding.Origin, sink.Kind) {
			r.follow(t.graph.CarriesTable().Explain(sink.Value, finding.Origin, sink.Kind))
			r.follow(t.graph.TrustsTable().Explain(sink.Call, sink.Value, sink.Kind))
			break
		}
	}
	return r.steps
}

// follow adds the steps behind a row in the order that the data takes them.
func (r *tracer) follow(e *flows.Explanation) {
	switch e.Term.Name {
	case "trusts":
		if r.addCall(e, "goes into %s"); e.Rule == "sink type" {
			return // that the same call moves the data is no further step
		}
	case "moves":
		r.addCall(e, "passes through %s")
		return
	case "carries", "leaks", "emits":
	default:
		return
	}
	for _, premise := range e.Because {
		r.follow(premise)
	}
	switch e.Rule {
	case "parameter":
		parameter := r.thing(e, 0).(*ssa.Parameter)
		r.add(parameter.Pos(), fmt.Sprintf("is the parameter %s of %s", parameter.Name(), parameter.Parent().Name()))
	case "call of a source":
		call := r.thing(e, 1).(*ssa.CallCommon)
		r.add(call.Pos(), "comes from "+calleeName(call))
	case "flow", "flow to a global":
		if value := r.thing(e, 0).(ssa.Value); !r.isAtLine(value.Pos()) {
			r.add(value.Pos(), "becomes part of this value")
		}
	}
}

// thing returns what a column of a row stands for.
func (r *tracer) thing(e *flows.Explanation, column int) any {
	return r.things[e.Term.Args[column].Value.(int64)]
}

func (r *tracer) addCall(e *flows.Explanation, format string) {
	call := r.thing(e, 0).(*ssa.CallCommon)
	r.add(call.Pos(), fmt.Sprintf(format, calleeName(call)))
}

func (r *tracer) add(pos token.Pos, what string) {
	if pos.IsValid() {
		r.steps = append(r.steps, analysis.RelatedInformation{Pos: pos, Message: "the data " + what})
	}
}

// isAtLine reports whether the last step was on the line of a position.
func (r *tracer) isAtLine(pos token.Pos) bool {
	if len(r.steps) == 0 {
		return false
	}
	here, last := r.pass.Fset.Position(pos), r.pass.Fset.Position(r.steps[len(r.steps)-1].Pos)
	return here.Filename == last.Filename && here.Line == last.Line
}
