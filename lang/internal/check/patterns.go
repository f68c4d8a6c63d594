package check

import (
	"errors"
	"regexp"
	regexpsyntax "regexp/syntax"

	"github.com/joingen/joingen/internal/ir"
)

// checkPattern reports a literal regular expression that is faulty, or lacks the group that is asked of it.
func (c *checker) checkPattern(p *ir.Primitive, args []*expr) {
	if p.Builtin.Package != "patterns" || args[1].literal == nil {
		return
	}
	re, err := regexp.Compile(args[1].literal.Text)
	if fault := (*regexpsyntax.Error)(nil); errors.As(err, &fault) {
		c.errorf(args[1].node, "this is not a regular expression: %s: %.40q", fault.Code, fault.Expr)
	} else if err == nil && len(args) > 2 && args[2].literal != nil && uint64(args[2].literal.Int) > uint64(re.NumSubexp()) {
		c.errorf(args[2].node, "the regular expression has no group %d: its groups are 0 to %d", args[2].literal.Int, re.NumSubexp())
	}
}
