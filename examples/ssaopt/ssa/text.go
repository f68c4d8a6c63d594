package ssa

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// String returns the text that Parse reads.
func (f *Func) String() string {
	var text []byte
	for i, in := range f.Code {
		text = appendValues(fmt.Appendf(text, "v%d = %s.%d", i, in.Op, in.Width), in.Operands())
		if in.Op.HasImm() && in.Imm > 64 {
			text = fmt.Appendf(text, " %#x", in.Imm)
		} else if in.Op.HasImm() {
			text = fmt.Appendf(text, " %d", in.Imm)
		}
		text = append(text, '\n')
	}
	return string(appendValues(append(text, "return"...), f.Results)) + "\n"
}

func appendValues(text []byte, values []Value) []byte {
	for _, v := range values {
		text = fmt.Appendf(text, " v%d", v)
	}
	return text
}

// Parse reads lines such as "sum = add.32 a b", and one such as "return sum". A comment starts with a semicolon.
func Parse(text string) (*Func, error) {
	p := parser{names: map[string]Value{}}
	for number, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, ";")
		if err := p.line(strings.Fields(line)); err != nil {
			return nil, fmt.Errorf("line %d: %w", number+1, err)
		}
	}
	if len(p.Results) == 0 {
		return nil, errors.New("the function returns nothing")
	}
	return &p.Func, nil
}

type parser struct {
	Func
	names map[string]Value
}

func (p *parser) line(words []string) (err error) {
	switch {
	case len(words) == 0:
		return nil
	case len(p.Results) > 0:
		return errors.New("the function has already returned")
	case words[0] == "return":
		p.Results, err = p.values(words[1:])
		return err
	case len(words) < 3 || words[1] != "=":
		return errors.New(`want "NAME = OP.WIDTH OPERAND..." or "return NAME..."`)
	}
	if _, taken := p.names[words[0]]; taken {
		return fmt.Errorf("%s is defined twice", words[0])
	}
	in, err := p.instr(words[2], words[3:])
	p.names[words[0]] = p.Append(in)
	return err
}

func (p *parser) instr(head string, rest []string) (in Instr, err error) {
	name, width, _ := strings.Cut(head, ".")
	op, known := OpNamed(name)
	in.Op, in.Width = op, map[string]Width{"32": 32, "64": 64}[width]
	if !known || in.Width == 0 || (in.Op == Zext || in.Op == Trunc) && in.Width == in.OperandWidth() {
		return in, fmt.Errorf("unknown operation %s", head)
	}
	if in.Op.HasImm() && len(rest) > 0 {
		last := len(rest) - 1
		if in.Imm, err = strconv.ParseUint(rest[last], 0, int(in.Width)); err != nil {
			return in, fmt.Errorf("%s is not a number of %d bits", rest[last], in.Width)
		}
		rest = rest[:last]
	} else if in.Op.HasImm() {
		return in, fmt.Errorf("%s needs a number", name)
	}
	if len(rest) != in.Op.Operands() {
		return in, fmt.Errorf("%s takes %d operands, found %d", name, in.Op.Operands(), len(rest))
	}
	operands, err := p.values(rest)
	for i, v := range operands {
		if in.Args[i] = v; p.Code[v].Width != in.OperandWidth() {
			return in, fmt.Errorf("%s has %d bits, want %d", rest[i], p.Code[v].Width, in.OperandWidth())
		}
	}
	return in, err
}

func (p *parser) values(names []string) (values []Value, err error) {
	for _, name := range names {
		v, defined := p.names[name]
		if !defined {
			return nil, fmt.Errorf("%s is not defined", name)
		}
		values = append(values, v)
	}
	return values, nil
}
