package script_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/script"
)

func TestTimeoutStopsTheSearchForATerm(t *testing.T) {
	zoo.InScratch(t)
	g := zoo.New(t, zoo.Program)
	searches := map[script.Op]int{}
	for _, c := range zoo.Script.Commands {
		if c.Op == script.Do && c.Code != "" {
			_, err := g.Eval(c.Code)
			expect.NoError(t, err)
		}
		if !slices.Contains([]script.Op{script.Extract, script.Output, script.PrintFunction}, c.Op) ||
			c.Op == script.PrintFunction && g.Tables[c.Table].Size() == 0 {
			continue
		}
		searches[c.Op]++
		if printed, limit := script.ExecuteStopped(g.DB, &c, false); !limit || strings.Contains(printed, "Unextractable") {
			t.Errorf("%s printed %q, and was stopped: %v", c.Pos, printed, limit)
		}
		if c.Op == script.Extract && len(c.Exprs) == 1 {
			_, limit := script.ExecuteStopped(g.DB, &c, true)
			expect.Equal(t, c.Pos+" stopped under -stable", limit, true)
		}
	}
	expect.Equal(t, "kinds of command", len(searches), 3)
}
