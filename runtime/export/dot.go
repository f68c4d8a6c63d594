package export

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/joingen/joingen/runtime/engine"
)

const (
	// maxLabel bounds the characters of a label: Graphviz refuses very long strings.
	maxLabel = 200
	// sortColours is the size of the set312 scheme.
	sortColours = 12
)

const dotHeader = `digraph egraph {
  compound=true
  graph [fontname=helvetica, fontsize=9, labeljust=l]
  node [shape=box, style="rounded,filled", fillcolor=white, fontname=helvetica, height=0.3, width=0.3]
  edge [arrowsize=0.6, fontname=helvetica, fontsize=8]
`

// DOT writes the graph for Graphviz. Each class is a dashed box, coloured by
// sort and headed by the globals that name it. Arrows lead from a node to the
// classes of its arguments, and are numbered if there are several. Subsumed rows are grey.
func DOT(db *engine.DB, w io.Writer, opts Options) error {
	return write(db, w, opts, (*graph).writeDOT)
}

func (g *graph) writeDOT() {
	g.print(dotHeader)
	for c := range g.classes {
		g.writeCluster(c)
	}
	for n := range g.nodes {
		g.writeArrows(n)
	}
	g.print("}\n")
}

func (g *graph) writeCluster(c int) {
	class := &g.classes[c]
	outline := "dashed"
	if slices.Contains(g.roots, c) {
		outline = "bold"
	}
	g.print(fmt.Sprintf("  subgraph cluster_%d {\n    graph [style=\"%s,rounded,filled\", fillcolor=\"/set312/%d\", label=%s, tooltip=%s]\n",
		c, outline, class.Sort%sortColours+1, dotString(strings.Join(class.globals, ", ")), dotString(g.classID(c))))
	for _, n := range class.nodes {
		g.print(fmt.Sprintf("    n%d [label=%s", n, dotString(g.nodes[n].op)))
		if g.nodes[n].subsumed {
			g.print(", fillcolor=lightgray, fontcolor=gray40")
		}
		g.print("]\n")
	}
	g.print("  }\n")
}

func (g *graph) writeArrows(n int) {
	node := &g.nodes[n]
	for i, c := range node.children {
		var attributes []string
		target := n // Graphviz cannot point from inside a box to its edge, so a cycle is a loop
		if c != node.class {
			target = g.mention(c)
			attributes = append(attributes, fmt.Sprintf("lhead=cluster_%d", c))
		}
		if len(node.children) > 1 {
			attributes = append(attributes, fmt.Sprintf("label=\" %d\"", i+1))
		}
		g.print(fmt.Sprintf("  n%d -> n%d [%s]\n", n, target, strings.Join(attributes, ", ")))
	}
}

// dotString quotes s so that Graphviz shows it as it is, with no escape or entity of its own.
func dotString(s string) string {
	text, length := []byte{'"'}, 0
	for _, r := range s {
		if length++; length > maxLabel {
			text = append(text, "…"...)
			break
		}
		switch {
		case r == '"' || r == '\\':
			text = append(text, '\\', byte(r))
		case r == '&':
			text = append(text, "&amp;"...)
		case !unicode.IsPrint(r):
			text = fmt.Appendf(text, `\\u{%x}`, r)
		default:
			text = append(text, string(r)...)
		}
	}
	return string(append(text, '"'))
}
