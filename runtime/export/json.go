package export

import (
	"bufio"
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
	g, err := newGraph(db, opts)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	line := []byte("{\n  \"nodes\": {")
	for n := range g.nodes {
		line = g.appendNode(append(comma(line, n), "\n    "...), n)
		if _, err := out.Write(line); err != nil {
			return err
		}
		line = line[:0]
	}
	line = append(line, "\n  },\n  \"root_eclasses\": ["...)
	for i, c := range g.roots {
		line = jsontext.Append(comma(line, i), g.classID(c))
	}
	line = append(line, "],\n  \"class_data\": {"...)
	for c := range g.classes {
		line = g.appendClass(append(comma(line, c), "\n    "...), c)
		if _, err := out.Write(line); err != nil {
			return err
		}
		line = line[:0]
	}
	if _, err := out.Write(append(line, "\n  }\n}\n"...)); err != nil {
		return err
	}
	return out.Flush()
}

// comma appends what stands before item i of a list.
func comma(line []byte, i int) []byte {
	if i == 0 {
		return line
	}
	return append(line, ',')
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

func (g *graph) appendNode(line []byte, n int) []byte {
	node := &g.nodes[n]
	line = jsontext.Append(line, g.nodeID(n))
	line = jsontext.Append(append(line, `: {"op": `...), node.op)
	line = append(line, `, "children": [`...)
	for i, c := range node.children {
		line = jsontext.Append(comma(line, i), g.nodeID(g.mention(c)))
	}
	line = jsontext.Append(append(line, `], "eclass": `...), g.classID(node.class))
	line = append(line, `, "cost": `...)
	if node.kind == dummyNode {
		line = append(line, dummyCost...)
	} else {
		line = append(strconv.AppendUint(line, node.cost, 10), ".0"...)
	}
	return append(strconv.AppendBool(append(line, `, "subsumed": `...), node.subsumed), '}')
}

func (g *graph) appendClass(line []byte, c int) []byte {
	line = jsontext.Append(line, g.classID(c))
	line = jsontext.Append(append(line, `: {"type": `...), g.sortName(c))
	if globals := g.classes[c].globals; len(globals) > 0 {
		line = jsontext.Append(append(line, `, "let": `...), strings.Join(globals, ", "))
	}
	return append(line, '}')
}
