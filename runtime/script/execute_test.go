package script

import (
	"bufio"
	"context"
	"errors"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/checks"
)

// ExecuteStopped runs one command as if -timeout had passed just after it
// began. It returns what was printed, and whether the error is that of a limit.
func ExecuteStopped(db *engine.DB, c *Command, stable bool) (printed string, limit bool) {
	ctx, cancel := context.WithTimeout(context.Background(), 0)
	defer cancel()
	var text strings.Builder
	r := &runner{args: &Args{stable: stable}, db: db, checker: checks.Attach(db), ctx: ctx, out: bufio.NewWriter(&text)}
	limit = isLimit(errors.Join(r.execute(c), r.out.Flush()))
	return text.String(), limit
}
