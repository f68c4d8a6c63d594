package check

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/joingen/joingen/lang/internal/syntax"
)

const unbounded = math.MaxInt

// shape checks that the list n has between least and most items after its head.
func (c *checker) shape(n *syntax.Node, least, most int, usage string) bool {
	count := len(n.Items) - 1
	switch {
	case count < least:
		c.errorf(n, "incomplete %s: want %s", n.Head(), usage)
	case count > most:
		c.errorf(n.Items[most+1], "unexpected %s: want %s", n.Items[most+1].Brief(), usage)
	}
	return least <= count && count <= most
}

func (c *checker) is(n *syntax.Node, kind syntax.Kind, want string) bool {
	if n.Kind != kind {
		c.errorf(n, "want %s, found %s", want, n.Brief())
	}
	return n.Kind == kind
}

func (c *checker) isCall(n *syntax.Node, want string) bool {
	if n.Head() == "" {
		c.errorf(n, "want %s, found %s", want, n.Brief())
	}
	return n.Head() != ""
}

// count returns the value of a non-negative integer literal, or 0 after an error.
func (c *checker) count(n *syntax.Node, what string) int64 {
	if n.Kind != syntax.Int || n.Int() < 0 {
		c.errorf(n, "%s must be a non-negative integer, found %s", what, n.Brief())
		return 0
	}
	return n.Int()
}

// optionKind says what follows the name of an option.
type optionKind uint8

const (
	flagOption   optionKind = iota // nothing
	choiceOption                   // nothing, and no repeats
	symbolOption                   // one value; of repeats the last wins
	stringOption
	countOption
	listOption
	exprOption  // one value, and no repeats
	factsOption // any number of values, and no repeats
	proofOption // refused
)

// option is a name, such as :cost, and its values.
type option struct {
	name   *syntax.Node
	values []*syntax.Node
}

type options map[string]option

func (o options) has(name string) bool { return o[name].name != nil }

// value returns the single value of an option, or nil if it was not given.
func (o options) value(name string) *syntax.Node {
	if !o.has(name) {
		return nil
	}
	return o[name].values[0]
}

func (o options) text(name string) string {
	if !o.has(name) {
		return ""
	}
	return o.value(name).Text
}

func isOption(n *syntax.Node) bool { return n.Kind == syntax.Symbol && strings.HasPrefix(n.Text, ":") }

// beforeOptions splits items at the first option.
func beforeOptions(items []*syntax.Node) (plain, rest []*syntax.Node) {
	if i := slices.IndexFunc(items, isOption); i >= 0 {
		return items[:i], items[i:]
	}
	return items, nil
}

// options returns those of the options of command in items that are well formed.
func (c *checker) options(command string, items []*syntax.Node, allowed map[string]optionKind) options {
	found := options{}
	stray, items := beforeOptions(items)
	if len(stray) > 0 {
		c.errorf(stray[0], "want an option of %s, found %s", command, stray[0].Brief())
	}
	for len(items) > 0 {
		o := option{name: items[0]}
		o.values, items = beforeOptions(items[1:])
		name := o.name.Text
		kind, known := allowed[name]
		switch {
		case c.oldOption(command, o.name):
		case !known:
			c.suggest(c.errorf(o.name, "%s has no option %s", command, name), name, maps.Keys(allowed))
		case found.has(name) && (kind == choiceOption || kind == exprOption || kind == factsOption):
			c.errorf(o.name, "%s is given twice", name)
		case c.wellFormed(o, kind):
			found[name] = o
		}
	}
	return found
}

func (c *checker) wellFormed(o option, kind optionKind) bool {
	before, name := c.failures, o.name.Text
	switch {
	case kind == factsOption:
	case kind == proofOption:
		c.errorf(o.name, "%s belongs to egglog's proof mode, which is not supported", name)
	case kind == flagOption, kind == choiceOption:
		if len(o.values) > 0 {
			c.errorf(o.values[0], "%s takes no value, found %s", name, o.values[0].Brief())
		}
	case len(o.values) == 0:
		c.errorf(o.name, "%s needs a value", name)
	case len(o.values) > 1 && name == ":internal-uf":
		c.errorf(o.values[1], "a second value of %s belongs to egglog's proof mode, which is not supported", name)
	case len(o.values) > 1:
		c.errorf(o.values[1], "%s takes one value, found %d", name, len(o.values))
	case kind == symbolOption:
		c.is(o.values[0], syntax.Symbol, "a name after "+name)
	case kind == stringOption:
		c.is(o.values[0], syntax.String, "a string after "+name)
	case kind == listOption:
		c.is(o.values[0], syntax.List, "a list of facts after "+name)
	case kind == countOption:
		c.count(o.values[0], name)
	}
	return c.failures == before
}
