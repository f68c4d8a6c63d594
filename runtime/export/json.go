package export

import (
	"io"
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/jsontext"
)

// dummyCost prices the node of a class that has no row, above any real choice.
// JSON has no infinity, and readers of the format refuse null.
const dummyCost = "1e300"

// JSON writes the graph in the egraph-serialize format, one node or class to a line.
func JSON(db *engine.DB, w io.Writer, opts Options) error {
	return write(db, w, opts, (*graph).writeJSON)
}

func (g *graph) writeJSON() {
	g.print("{\n  \"nodes\": {")
	for n := range g.nodes {
		g.writeNode(n)
	}
	g.print("\n  },\n  \"root_eclasses\": [")
	for i, c := range g.roots {
		g.quote(item(i, ","), g.classID(c))
	}
	g.print("],\n  \"class_data\": {")
	for c, class := range g.classes {
		g.quote(item(c, ",\n    "), g.classID(c))
		g.quote(`: {"type": `, g.sortName(c))
		if len(class.globals) > 0 {
			g.quote(`, "let": `, strings.Join(class.globals, ", "))
		}
		g.print("}")
	}
	g.print("\n  }\n}\n")
}

// item returns what stands before item i of a list: the first lacks the separator's comma.
func item(i int, separator string) string { return separator[1-min(i, 1):] }

// quote writes some text, and then a JSON string.
func (g *graph) quote(before, s string) {
	_, _ = g.out.Write(jsontext.Append(append(g.out.AvailableBuffer(), before...), s)) // as in print
}

func (g *graph) nodeID(n int) string {
	switch node := &g.nodes[n]; node.kind {
	case rowNode:
		return "function-" + strconv.Itoa(node.number) + "-" + node.op
	case valueNode:
		return "primitive-" + g.classID(node.class)
	default:
		return "dummy-" + g.classID(node.class)
	}
}

func (g *graph) writeNode(n int) {
	node, cost := &g.nodes[n], dummyCost
	g.quote(item(n, ",\n    "), g.nodeID(n))
	g.quote(`: {"op": `, node.op)
	g.print(`, "children": [`)
	for i, c := range node.children {
		g.quote(item(i, ","), g.nodeID(g.mention(c)))
	}
	g.quote(`], "eclass": `, g.classID(node.class))
	if node.kind != dummyNode {
		cost = strconv.FormatUint(node.cost, 10) + ".0"
	}
	g.print(`, "cost": `, cost, `, "subsumed": `, strconv.FormatBool(node.subsumed), "}")
}
