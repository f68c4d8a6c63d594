package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/joingen/joingen/examples/queryopt/plans"
)

var (
	tokenPattern = regexp.MustCompile(`'(?:[^']|'')*'|-?\d+(?:\.\d+)?|[\pL_][\pL\d_]*|<[=>]|[>!]=|\S`)
	namePattern  = regexp.MustCompile(`^[\pL_]`)

	// Unsupported words are here too, so that LEFT JOIN is not read as an alias and an inner join.
	keywords = strings.Fields("select from where and join inner on as or not null distinct " +
		"left right full outer cross natural using group order having limit union")
)

type token struct {
	text   string // empty at the end
	offset int
}

// A parser stops at its first error: from then on it sees only the end of the query.
type parser struct {
	files  fs.FS
	sql    string
	tokens []token
	query  query
	err    error
}

// parse reads a query and the tables that it names.
func parse(files fs.FS, sql string) (*query, error) {
	p := &parser{files: files, sql: sql}
	for _, span := range tokenPattern.FindAllStringIndex(sql, -1) {
		p.tokens = append(p.tokens, token{sql[span[0]:span[1]], span[0]})
	}
	p.expect("SELECT")
	var selected [][]token
	if !p.accept("*") {
		for more := true; more; more = p.accept(",") {
			selected = append(selected, p.columnName())
		}
	}
	p.expect("FROM")
	p.from()
	if p.accept("WHERE") {
		p.filter(p.conditions())
	}
	if p.accept(";"); p.peek().text != "" {
		p.unexpected("the end of the query")
	}
	for _, name := range selected {
		p.query.outputs = append(p.query.outputs, p.resolve(name))
	}
	if selected == nil {
		p.query.outputs = p.columns()
	}
	return &p.query, p.err
}

func (p *parser) fail(at token, format string, args ...any) {
	if p.err == nil {
		before := p.sql[:at.offset]
		line, column := 1+strings.Count(before, "\n"), len(before)-strings.LastIndexByte(before, '\n')
		p.err = fmt.Errorf("query:%d:%d: %w", line, column, fmt.Errorf(format, args...))
	}
	p.tokens = nil
}

func (p *parser) unexpected(want string) {
	if at := p.peek(); at.text == "" {
		p.fail(at, "the query ends, want %s", want)
	} else {
		p.fail(at, "found %s, want %s", at.text, want)
	}
}

func (p *parser) peek() token {
	if len(p.tokens) == 0 {
		return token{offset: len(p.sql)}
	}
	return p.tokens[0]
}

func (p *parser) next() token {
	t := p.peek()
	p.tokens = p.tokens[min(1, len(p.tokens)):]
	return t
}

func (p *parser) accept(word string) bool {
	found := strings.EqualFold(p.peek().text, word)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(word string) {
	if !p.accept(word) {
		p.unexpected(word)
	}
}

func (p *parser) atName() bool {
	return namePattern.MatchString(p.peek().text) && !slices.Contains(keywords, strings.ToLower(p.peek().text))
}

func (p *parser) name() token {
	if !p.atName() {
		p.unexpected("a name")
	}
	return p.next()
}

func (p *parser) from() {
	p.query.plan = p.scan()
	for {
		inner := p.accept("INNER")
		if inner {
			p.expect("JOIN")
		}
		explicit := inner || p.accept("JOIN")
		if !explicit && !p.accept(",") {
			return
		}
		right := p.scan()
		join := &plans.JoinTerm{Left: p.query.plan, Right: right}
		p.query.plan = join
		if explicit {
			p.expect("ON")
			on := p.conditions()
			for i := range members(on) {
				if reads := p.query.conditions[i].tables(); reads&right.Table != 0 && reads != right.Table {
					join.Conditions |= 1 << i
				}
			}
			p.filter(on &^ join.Conditions)
		}
	}
}

func (p *parser) scan() *plans.ScanTerm {
	name := p.name()
	alias := name
	if p.accept("AS") || p.atName() {
		alias = p.name()
	}
	t, err := readTable(p.files, name.text)
	switch {
	case err != nil:
		p.fail(name, "%w", err)
	case slices.ContainsFunc(p.query.sources, func(s source) bool { return s.alias == alias.text }):
		p.fail(alias, "two tables are called %s: give one an alias", alias.text)
	case len(p.query.sources) == maxTables:
		p.fail(name, "more than %d tables", maxTables)
	default:
		p.query.sources = append(p.query.sources, source{t, name.text, alias.text})
		return &plans.ScanTerm{Table: 1 << (len(p.query.sources) - 1)}
	}
	return &plans.ScanTerm{}
}

func (p *parser) filter(conditions set) {
	for i := range members(conditions) {
		p.query.plan = &plans.FilterTerm{Condition: 1 << i, Input: p.query.plan}
	}
}

func (p *parser) conditions() (added set) {
	for more := true; more; more = p.accept("AND") {
		start := p.peek()
		c := p.condition()
		if len(p.query.conditions) == maxConditions {
			p.fail(start, "more than %d conditions", maxConditions)
			break
		}
		added |= 1 << len(p.query.conditions)
		p.query.conditions = append(p.query.conditions, c)
	}
	return added
}

func (p *parser) condition() condition {
	left := p.operand()
	accepts, ok := comparisons[p.peek().text]
	if !ok {
		p.unexpected("a comparison")
	}
	op := p.next()
	right := p.operand()
	c := condition{left.text + " " + op.text + " " + right.text, left, right, accepts}
	if left.column == nil {
		c.left, c.right = right, left
		slices.Reverse(c.accepts[:])
	}
	// A column without values has no type.
	empty := func(o operand) bool { return o.column != nil && o.column.distinct == 0 }
	switch {
	case c.left.column == nil:
		p.fail(op, "%s reads no column", c.text)
	case left.numeric != right.numeric && !empty(left) && !empty(right):
		p.fail(op, "%s compares a number with a text", c.text)
	}
	return c
}

func (p *parser) operand() operand {
	if p.atName() {
		return p.resolve(p.columnName())
	}
	text := p.peek().text
	if len(text) > 1 && text[0] == '\'' {
		return operand{text: p.next().text, constant: value{text: strings.ReplaceAll(text[1:len(text)-1], "''", "'")}}
	}
	number, ok := parseNumber(text)
	if !ok {
		p.unexpected("a column, a number below 2^53 or a quoted text")
	}
	return operand{text: p.next().text, constant: value{number: number}, numeric: true}
}

func (p *parser) columnName() []token {
	name := []token{p.name()}
	if p.accept(".") {
		name = append(name, p.name())
	}
	return name
}

// columns lists those of the tables read so far.
func (p *parser) columns() []operand {
	var all []operand
	for i, s := range p.query.sources {
		for _, c := range s.columns {
			all = append(all, operand{text: s.alias + "." + c.name, source: i, column: c, numeric: c.numeric})
		}
	}
	return all
}

func (p *parser) resolve(name []token) operand {
	text := name[0].text
	if len(name) == 2 {
		text += "." + name[1].text
	}
	found := slices.DeleteFunc(p.columns(), func(o operand) bool { return o.text != text && o.column.name != text })
	switch len(found) {
	case 0:
		p.fail(name[0], "no column %s", text)
	case 1:
		return found[0]
	default:
		p.fail(name[0], "%s could be %s or %s", text, found[0].text, found[1].text)
	}
	return operand{}
}
