package vet

import (
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// deadUntils reports each :until that can never end its run, in a schedule with extension steps.
// There an error in the fact is not refused, and the run may then go on for ever.
func deadUntils(p *ir.Program) (advice diag.List) {
	for _, command := range p.Commands {
		if _, isBlock := command.(*ir.Block); !isBlock {
			continue
		}
		for step := range ir.Leaves(command) {
			if run, ok := step.(*ir.Run); ok && run.Schedule.Until != nil && run.Schedule.Until.Query.Never {
				advice = append(advice, diag.New(run.Pos, "this :until can never hold").
					WithHint("a fact with an error in it counts as false here: put it in a check to see the error"))
			}
		}
	}
	return advice
}
