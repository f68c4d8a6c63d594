package emit

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/internal/ir"
)

// Equated returns a map from rules to their registers that stood in an equality, and that no action uses.
func (e *Emitter) Equated() jen.Code {
	var entries []jen.Code
	for _, rule := range e.plan.Plans {
		var regs []plan.Reg
		for i, register := range rule.Body.Regs {
			if reg := plan.Reg(i); register.Literal == nil && !slices.Contains(rule.Body.Frame, reg) &&
				slices.Contains(rule.Query.Equated, ir.Term{Var: register.Var}) {
				regs = append(regs, reg)
			}
		}
		if len(regs) > 0 {
			entries = append(entries, number(rule.Index).Op(":").Values(numbers(regs)...))
		}
	}
	return jen.Map(engine("RuleID")).Index().Add(engine("Reg")).Values(entries...)
}
