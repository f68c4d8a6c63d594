package export_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
)

func TestAClassWithoutRowsHasAFiniteCostAboveAllOthers(t *testing.T) {
	for name, limits := range map[string]map[engine.TableID]int{"deleted": nil, "cut": {zoo.TableID("Neg"): 1}} {
		g := zoo.New(t, zoo.Program)
		g.Make("Neg", g.Make("Zero"))
		g.Settle()
		if limits == nil {
			g.Delete(zoo.TableID("Zero"))
			g.Settle()
		}
		var text bytes.Buffer
		expect.NoError(t, export.JSON(g.DB, &text, export.Options{Most: limits}))
		var graph struct {
			Nodes map[string]struct {
				Op   string
				Cost float64
			}
		}
		expect.NoError(t, json.Unmarshal(text.Bytes(), &graph))
		costs := map[string]float64{}
		for _, node := range graph.Nodes {
			costs[node.Op] = node.Cost
		}
		expect.Same(t, name, costs, map[string]float64{"Neg": 1, "[...]": 1e300})
	}
}
