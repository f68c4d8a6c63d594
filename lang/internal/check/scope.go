package check

import (
	"iter"
	"maps"
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// scope holds everything that pop restores.
type scope struct {
	declared map[string]declaration // the one namespace of the user's names
	sorts    map[string]*ir.Sort
	tables   map[string]*ir.Table
	rulesets map[string]*ir.Ruleset
	rules    map[ruleKey]*ir.Rule
	broken   map[string]bool       // names whose declaration had an error
	leaders  map[string][]*ir.Sort // sorts that wait for their :internal-uf table

	undo  []func()
	marks []int // the length of undo at each push
}

type declaration struct {
	what string
	pos  ir.Pos
}

func newScope() scope {
	return scope{
		declared: map[string]declaration{},
		sorts:    map[string]*ir.Sort{},
		tables:   map[string]*ir.Table{},
		rulesets: map[string]*ir.Ruleset{},
		rules:    map[ruleKey]*ir.Rule{},
		broken:   map[string]bool{},
		leaders:  map[string][]*ir.Sort{},
	}
}

func (s *scope) onPop(undo func()) {
	if len(s.marks) > 0 {
		s.undo = append(s.undo, undo)
	}
}

// bind sets m[key] until the matching pop.
func bind[K comparable, V any](s *scope, m map[K]V, key K, value V) {
	if old, had := m[key]; had {
		s.onPop(func() { m[key] = old })
	} else {
		s.onPop(func() { delete(m, key) })
	}
	m[key] = value
}

func (s *scope) enter() { s.marks = append(s.marks, len(s.undo)) }

func (s *scope) leave() {
	mark := s.marks[len(s.marks)-1]
	for _, undo := range slices.Backward(s.undo[mark:]) {
		undo()
	}
	s.undo, s.marks = s.undo[:mark], s.marks[:len(s.marks)-1]
}

// claim takes name for the declaration form, unless it is taken.
func (c *checker) claim(form, name *syntax.Node, what string) (ir.Decl, bool) {
	if earlier, taken := c.declared[name.Text]; taken {
		c.errorf(name, "%s is already declared as a %s", name.Text, earlier.what).
			Relate(earlier.pos, "%s is declared here", name.Text)
		return ir.Decl{}, false
	}
	bind(&c.scope, c.declared, name.Text, declaration{what, form.Pos()})
	return ir.Decl{Name: name.Text, Pos: form.Pos(), Doc: form.Doc(), Scoped: len(c.marks) > 0}, true
}

// poison silences the uses of a name that could not be declared.
func (c *checker) poison(name *syntax.Node) {
	if name.Kind == syntax.Symbol {
		bind(&c.scope, c.broken, name.Text, true)
	}
}

// isBroken reports whether name is poisoned, and if so fails the command quietly.
func (c *checker) isBroken(name string) bool {
	if c.broken[name] {
		c.failures++
	}
	return c.broken[name]
}

// unknown describes a name that is not the wanted kind of thing.
func (c *checker) unknown(name *syntax.Node, want string, candidates ...iter.Seq[string]) *diag.Diagnostic {
	if other, exists := c.declared[name.Text]; exists {
		return diag.New(name.Pos(), "%s is a %s, not a %s", name.Text, other.what, want).
			Relate(other.pos, "%s is declared here", name.Text)
	}
	return c.suggest(diag.New(name.Pos(), "unknown %s %s", want, name.Text), name.Text, candidates...)
}

// mostSuggestions is how many names are worth comparing with a misspelt one.
const mostSuggestions = 20_000

func (c *checker) suggest(d *diag.Diagnostic, name string, candidates ...iter.Seq[string]) *diag.Diagnostic {
	if c.failDepth > 0 || c.saturated() {
		return d
	}
	var all []string
	for _, names := range candidates {
		for name := range names {
			if all = append(all, name); len(all) > mostSuggestions {
				return d
			}
		}
	}
	if closest := diag.Closest(name, slices.Values(all)); closest != "" {
		d.WithHint("did you mean %s?", closest)
	}
	return d
}

// sortNamed returns the sort that n names, or nil after an error.
func (c *checker) sortNamed(n *syntax.Node) *ir.Sort {
	if _, inline := containerKinds[n.Head()]; inline {
		c.errorf(n, "want the name of a sort, found %s", n.Brief()).WithHint("name it first: (sort NAME %s)", n.Brief())
		return nil
	}
	if slices.Contains(newerSorts, n.Head()) {
		c.report(newer(n.Items[0]))
		return nil
	}
	if !c.is(n, syntax.Symbol, "the name of a sort") {
		return nil
	}
	sort := c.sorts[n.Text]
	if sort == nil && !c.broken[n.Text] {
		sort = c.goSort(n.Text)
	}
	if sort == nil && !c.isBroken(n.Text) {
		c.report(c.unknownSort(n))
	}
	return sort
}

// tableNamed returns the table that a command names, or nil after an error that fail can catch.
func (c *checker) tableNamed(n *syntax.Node) *ir.Table {
	if !c.is(n, syntax.Symbol, "the name of a table") {
		return nil
	}
	table := c.tables[n.Text]
	if table == nil && !c.isBroken(n.Text) {
		c.raise(c.unknown(n, "table", maps.Keys(c.tables)))
	}
	return table
}
