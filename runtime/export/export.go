// Package export writes an e-graph for other tools: as JSON in the
// egraph-serialize format, and as a Graphviz drawing.
//
// Only generated code may use this package: see the engine package's contract.
package export

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// Describe returns the label and the elements of a big number or a container.
// Package rich sets it, which a program that can have such values imports.
var Describe func(db *engine.DB, v Value) (label string, elements []Value, err error)

// Options says what to write. The zero value means the whole graph.
type Options struct {
	// Most, if not nil, has the number of rows to show of each table.
	Most map[engine.TableID]int
	// Roots become root_eclasses in JSON, and are outlined in a drawing.
	Roots []Value
}

// Value is a canonical word with its sort.
type Value = contents.Value

// Shows reports whether an export has the rows of a table.
func Shows(def *engine.TableDef) bool { return !def.Global && !def.Internal }

// graph is what both formats show. Every class has at least one node.
type graph struct {
	db      *engine.DB
	out     *bufio.Writer
	nodes   []node
	classes []class
	byValue map[Value]int
	roots   []int
}

type class struct {
	Value
	nodes    []int
	globals  []string
	mentions int
}

type nodeKind uint8

const (
	rowNode   nodeKind = iota
	valueNode          // a base value or a container
	dummyNode          // stands in a class that has no row
)

type node struct {
	op       string
	children []int // classes
	class    int
	number   int // of a row, among those of its table
	cost     uint64
	kind     nodeKind
	subsumed bool
}

// write collects what the options ask for, and writes it in a format.
func write(db *engine.DB, w io.Writer, opts Options, format func(*graph)) error {
	g := &graph{db: db, out: bufio.NewWriter(w), byValue: map[Value]int{}}
	unusedID := uint32(db.IDs()) // for the rows of relations that store no id
	for id := range engine.TableID(len(db.Tables)) {
		if Shows(&db.Program.Tables[id]) {
			g.addRows(id, opts.Most, &unusedID)
		}
	}
	for _, root := range opts.Roots {
		g.roots = append(g.roots, g.classOf(root.Sort, root.Word))
	}
	for c := 0; c < len(g.classes); c++ { // containers add classes
		if err := g.addValue(c); err != nil {
			return err
		}
	}
	g.nameGlobals()
	format(g)
	return g.out.Flush()
}

func (g *graph) print(texts ...string) {
	for _, text := range texts {
		_, _ = g.out.WriteString(text) // Flush reports the first error
	}
}

func (g *graph) addRows(id engine.TableID, most map[engine.TableID]int, unusedID *uint32) {
	table, def, number := &g.db.Tables[id], &g.db.Program.Tables[id], 0
	for r := uint32(0); r < table.Len() && (most == nil || number < most[id]); r++ {
		if table.State(r) == engine.Dead {
			continue
		}
		row := table.Row(r)
		var output uint32
		if table.Stride > table.Keys {
			output = row[table.Keys]
		} else if def.Kind == engine.Relation {
			output = *unusedID
			*unusedID++
		}
		n := node{op: def.Name, class: g.classOf(def.Output, output), number: number, cost: def.Cost, subsumed: table.State(r) == engine.Subsumed}
		if def.Kind != engine.Constructor {
			n.cost = 1
		}
		for c, sort := range def.Inputs {
			n.children = append(n.children, g.classOf(sort, row[c]))
		}
		g.add(n)
		number++
	}
}

// addValue adds the node that a class has apart from rows, if any.
func (g *graph) addValue(c int) error {
	value := g.classes[c].Value
	sort := &g.db.Program.Sorts[value.Sort]
	n := node{class: c, cost: 1, kind: valueNode}
	switch {
	case sort.Kind == engine.Eq && len(g.classes[c].nodes) > 0:
		return nil
	case sort.Kind == engine.Eq:
		n.op, n.kind = "[...]", dummyNode
	case sort.Kind <= engine.String:
		n.op = literal(g.db.Values, sort.Kind, value.Word)
	default:
		label, elements, err := Describe(g.db, value)
		if n.op = label; err != nil {
			return err
		}
		for _, element := range elements {
			n.children = append(n.children, g.classOf(element.Sort, element.Word))
		}
	}
	g.add(n)
	return nil
}

func (g *graph) nameGlobals() {
	for id := range g.db.Program.Tables {
		def, table := &g.db.Program.Tables[id], &g.db.Tables[id]
		if !def.Global || table.Stride == table.Keys {
			continue
		}
		for r := range table.Len() {
			if c, ok := g.byValue[Value{Sort: def.Output, Word: table.Row(r)[table.Keys]}]; ok && table.State(r) != engine.Dead {
				g.classes[c].globals = append(g.classes[c].globals, def.Name)
			}
		}
	}
}

func (g *graph) add(n node) {
	g.classes[n.class].nodes = append(g.classes[n.class].nodes, len(g.nodes))
	g.nodes = append(g.nodes, n)
}

func (g *graph) classOf(sort engine.SortID, word uint32) int {
	value := Value{Sort: sort, Word: word}
	c, ok := g.byValue[value]
	if !ok {
		c = len(g.classes)
		g.byValue[value] = c
		g.classes = append(g.classes, class{Value: value})
	}
	return c
}

// mention returns a node to stand for a class. Taking them in turn spreads a drawing's arrows.
func (g *graph) mention(c int) int {
	class := &g.classes[c]
	class.mentions++
	return class.nodes[(class.mentions-1)%len(class.nodes)]
}

func (g *graph) sortName(c int) string { return g.db.Program.Sorts[g.classes[c].Sort].Name }

func (g *graph) classID(c int) string {
	return g.sortName(c) + "-" + strconv.FormatUint(uint64(g.classes[c].Word), 10)
}

func literal(values *base.Values, kind engine.Kind, word uint32) string {
	switch kind {
	case engine.Bool:
		return strconv.FormatBool(word != 0)
	case engine.I64:
		return strconv.FormatInt(values.Int(word), 10)
	case engine.F64:
		return string(base.AppendFloatCompact(nil, values.Float(word)))
	case engine.String:
		return stringLiteral(values.String(word))
	}
	return "()"
}

// stringLiteral quotes s as egglog's own export does.
func stringLiteral(s string) string {
	const escaped, letters = "\"\\\n\r\t\x00", `"\nrt0`
	text := []byte{'"'}
	for _, r := range s {
		if i := strings.IndexRune(escaped, r); i >= 0 {
			text = append(text, '\\', letters[i])
		} else if unicode.IsPrint(r) && !unicode.In(r, unicode.Mn, unicode.Me) {
			text = append(text, string(r)...)
		} else {
			text = fmt.Appendf(text, `\u{%x}`, r)
		}
	}
	return string(append(text, '"'))
}
