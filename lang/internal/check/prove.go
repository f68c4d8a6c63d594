package check

import (
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

func (c *checker) prove(n *syntax.Node) {
	c.program.Proofs = true
	facts, ungrounded := c.facts(n, n.Items[1:], checkContext)
	if ungrounded != nil {
		c.raise(ungrounded)
	} else if facts != nil {
		c.emit(&ir.Check{At: at(n), Facts: facts, Prove: true})
	}
}

func (c *checker) proveExists(n *syntax.Node) {
	if !c.shape(n, 1, 1, "(prove-exists TABLE)") {
		return
	}
	switch table := c.tableNamed(n.Items[1]); {
	case table == nil:
	case table.Kind == ir.Function:
		c.raise(diag.New(n.Items[1].Pos(), "prove-exists takes a constructor or a relation, and %s is neither", table.Name))
	default:
		c.program.Proofs = true
		c.emit(&ir.ProveExists{At: at(n), Table: table})
	}
}
