package randprog

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A joinBody is a query in the form of a graph: variables are its nodes, and atoms link them.
type joinBody struct {
	*joins
	onClasses bool
	nodes     []string
	degrees   []int
	facts     []string
	plan      []string // actions that make a match, with the variables standing for numbers
}

// newJoinBody returns a chain, a star, a tree, or a cycle or clique with arms.
// A counted body has few links that fan out, since each of its matches is a firing.
func (g *joins) newJoinBody(counted bool) *joinBody {
	b := &joinBody{joins: g, onClasses: g.classes && g.chance(60)}
	size, forward := pick(g.generator, 3, 4, 5, 5, 6, 7, 8, 9, 11, 14, 20), pick(g.generator, 50, 100)
	fanOuts := size
	if counted {
		fanOuts = g.between(2, 4)
	}
	if counted && b.onClasses {
		size = min(size, 5)
	}
	for _, link := range g.links(size) {
		for len(b.nodes) <= max(link[0], link[1]) {
			b.nodes, b.degrees = append(b.nodes, fmt.Sprint("n", len(b.nodes))), append(b.degrees, 0)
		}
		b.degrees[link[0]]++
		b.degrees[link[1]]++
		from, to := b.nodes[link[0]], b.nodes[link[1]]
		if isNew := b.degrees[link[1]] == 1; isNew && !b.onClasses && (len(b.facts) >= fanOuts || g.chance(8)) {
			b.add(call("=", to, call("least", from)), call("set", call("least", from), to))
		} else if g.chance(forward) {
			b.link(from, to)
		} else {
			b.link(to, from)
		}
	}
	if g.chance(30) { // most paths die at their far end
		end := b.ends(1)[0]
		b.add(call("gate", b.number(end)), call("gate", b.nodes[end]))
	}
	if g.chance(25) {
		pair := b.ends(2)
		b.facts = append(b.facts, call("!=", b.nodes[pair[0]], b.nodes[pair[1]]))
	}
	return b
}

// links lists pairs of nodes. The first of each pair has been named before, or is node 0.
func (g *joins) links(size int) (links [][2]int) {
	nodes := 1
	switch core := g.between(3, min(size, 6)); g.IntN(5) {
	case 0: // a cycle, perhaps with a chord
		for nodes = core; len(links) < core; {
			links = append(links, [2]int{len(links), (len(links) + 1) % core})
		}
		if core > 3 && size > core && g.chance(40) {
			links = append(links, [2]int{0, 2})
		}
	case 1: // a clique, or the start of one
		for ; len(links) < core; nodes++ {
			for from := 0; from < nodes && len(links) < size; from++ {
				links = append(links, [2]int{from, nodes})
			}
		}
	}
	// Arms grow from the last node or else branch off, from the centre in a star.
	branching, star := pick(g.generator, 0, 30, 50), g.chance(40)
	for ; len(links) < size; nodes++ {
		from := nodes - 1
		if branches := g.chance(branching); branches && star {
			from = 0
		} else if branches {
			from = g.IntN(nodes)
		}
		links = append(links, [2]int{from, nodes})
	}
	return links
}

func (b *joinBody) add(fact, plant string) {
	b.facts, b.plan = append(b.facts, fact), append(b.plan, plant)
}

// link adds an atom for an edge. Its other columns are ignored.
func (b *joinBody) link(from, to string) {
	ignored := func() string {
		b.serial++
		return pick(b.generator, "_", fmt.Sprint("unused", b.serial))
	}
	leaf := func(node string) string { return call("Leaf", node) }
	switch {
	case !b.onClasses:
		t := pick(b.generator, b.edges...)
		args, row := []string{from, to}, []string{from, to}
		for len(args) < len(t.inputs) {
			args, row = append(args, ignored()), append(row, "0")
		}
		b.add(call(t.name, args...), call(t.name, row...))
	case b.chance(60):
		b.add(call("=", from, call("Op", to, ignored())), call("union", leaf(from), call("Op", leaf(to), from)))
	default:
		b.add(call("=", from, call("Fork", to, ignored(), ignored())), call("union", leaf(from), call("Fork", leaf(to), leaf(to), from)))
	}
}

// ends picks up to n nodes, mostly those with the fewest links.
func (b *joinBody) ends(n int) []int {
	nodes := b.Perm(len(b.nodes))
	if b.chance(80) {
		slices.SortStableFunc(nodes, func(x, y int) int { return b.degrees[x] - b.degrees[y] })
	}
	return nodes[:min(n, len(nodes))]
}

// number returns an i64 variable for a node: in a class, that of each of its leaves.
func (b *joinBody) number(node int) string {
	if !b.onClasses {
		return b.nodes[node]
	}
	name := fmt.Sprint("leaf", node)
	if fact := call("=", b.nodes[node], call("Leaf", name)); !slices.Contains(b.facts, fact) {
		b.facts = append(b.facts, fact)
	}
	return name
}

// text lists the facts in a random order.
func (b *joinBody) text() string {
	shuffle(b.generator, b.facts)
	return strings.Join(b.facts, " ")
}

var nodeName = regexp.MustCompile(`\bn\d+\b`)

// witness returns actions that plant a match, in which the node end has the given
// value. The other nodes are new too, and differ from those of other series.
func (b *joinBody) witness(end int, value string, series int) []string {
	actions := slices.Clone(b.plan)
	for i, action := range actions {
		actions[i] = nodeName.ReplaceAllStringFunc(action, func(name string) string {
			if name == b.nodes[end] {
				return value
			}
			return strconv.Itoa(888000000 + 100*series + slices.Index(b.nodes, name))
		})
	}
	return actions
}
