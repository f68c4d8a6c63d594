package spell

import (
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
)

// longestPattern bounds the text that stands for one unnamed variable.
const longestPattern = 200

// Patterns writes the items of a clause as facts. An unnamed variable stands for the first item that gives it its value.
type Patterns struct {
	terms  *Terms
	clause *clause.Clause
	texts  []string // by variable
}

// Patterns returns a writer for a clause.
func (s *Terms) Patterns(c *clause.Clause) *Patterns {
	p := &Patterns{s, c, make([]string, len(c.Vars))}
	for i, v := range c.Vars {
		if p.texts[i] = v.Name; v.IsConst {
			p.texts[i] = s.Literal(v.Sort, v.Word).Name
		}
	}
	return p
}

// Operand returns the text of a variable, so far.
func (p *Patterns) Operand(v int) string {
	if p.texts[v] == "" {
		return "_"
	}
	return p.texts[v]
}

// Applied returns the text of an item without its output.
func (p *Patterns) Applied(item int) string {
	program, c := p.terms.db.Program, p.clause
	inputs, _ := c.Operands(program, item)
	var words []string
	for _, v := range inputs {
		words = append(words, p.Operand(v))
	}
	var name string
	if item < len(c.Atoms) {
		def := &program.Tables[c.Atoms[item].Table]
		if name = def.Name; def.Global {
			return name
		}
	} else if call := &c.Calls[item-len(c.Atoms)]; call.Sub != nil {
		return p.terms.Subquery(call.Sub, words)
	} else {
		name = program.Primitives[call.Primitive].Name
	}
	return "(" + strings.Join(append([]string{name}, words...), " ") + ")"
}

// Facts returns the text of the items, without those that are part of a later one.
func (p *Patterns) Facts(items []int) (facts []string) {
	program := p.terms.db.Program
	places := map[int]int{} // by unnamed variable: the fact that gives it its value
	for _, item := range items {
		inputs, output := p.clause.Operands(program, item)
		text := p.Applied(item)
		if output >= 0 && p.clause.Vars[output].Sort != engine.SortID(engine.Unit) {
			if p.texts[output] != "" {
				text, inputs = "(= "+p.texts[output]+" "+text+")", append(slices.Clip(inputs), output)
			} else {
				p.texts[output], places[output] = clip(text), len(facts)
			}
		}
		for _, v := range inputs {
			if place, nested := places[v]; nested && place < len(facts) {
				facts[place] = ""
			}
		}
		facts = append(facts, text)
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

func clip(text string) string {
	if head, _, _ := strings.Cut(text, " "); len(text) > longestPattern && text[0] == '(' {
		return head + " ...)"
	}
	return text
}

// Subquery returns the text of an absent or an aggregate, given that of its arguments.
func (s *Terms) Subquery(sub *clause.Sub, args []string) string {
	p := s.Patterns(&sub.Clause)
	for i, v := range sub.Params {
		p.texts[v] = args[i]
	}
	words := p.Facts(sub.Order(sub.Params))
	if sub.Value >= 0 {
		value := p.Operand(sub.Value)
		words = append([]string{value}, slices.DeleteFunc(words, func(fact string) bool { return fact == value })...)
	}
	return "(" + strings.Join(append([]string{sub.Name}, words...), " ") + ")"
}
