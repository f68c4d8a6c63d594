package check

import (
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/prims"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// This file notes the mistakes that egglog-experimental passes over. Each can take the limit off a run.

func (c *checker) slip(d *diag.Diagnostic) {
	if c.failDepth == 0 {
		c.program.Slips = append(c.program.Slips, ir.Slip{Pos: d.Pos, Message: d.Message, Hint: d.Hint})
	}
}

// noteSized remembers the names that a get-size! counts, since their tables may be declared later.
func (p *problem) noteSized(call *expr) {
	for _, arg := range call.args {
		if call.call.name == prims.GetSize && p.hosts[prims.GetSize] == nil && arg.node.Kind == syntax.String {
			p.sized = append(p.sized, arg.node)
		}
	}
}

func (c *checker) findUnknownSized() {
	for _, name := range c.sized {
		if !slices.ContainsFunc(c.program.Tables, func(t *ir.Table) bool { return t.Name == name.Text }) {
			c.slip(diag.New(name.Pos(), "there is no table %s, so it counts as 0 rows", name.Brief()))
		}
	}
}
