package driver

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
)

// maxIncludeDepth stops a cycle of includes.
const maxIncludeDepth = 64

// source is the text of a program's commands, with includes expanded. It is
// edited as text so that egglog can be given the result too.
type source []string

func readSource(path string, depth int) (source, error) {
	if depth > maxIncludeDepth {
		return nil, fmt.Errorf("%s: includes nest too deeply", path)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	commands, err := split(string(text))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var program source
	for _, command := range commands {
		parts := elements(command)
		if len(parts) != 2 || parts[0] != "include" {
			program = append(program, command)
			continue
		}
		name, err := strconv.Unquote(parts[1])
		if err != nil {
			return nil, fmt.Errorf("%s: cannot include %s", path, parts[1])
		}
		included, err := readSource(name, depth+1)
		if err != nil {
			return nil, err
		}
		program = append(program, included...)
	}
	return program, nil
}

func (s source) String() string { return strings.Join(s, "\n") + "\n" }

// tokenEnd returns where the comment, string, atom or single byte at text[at] ends.
func tokenEnd(text string, at int) int {
	const delimiters = "(); \t\r\n"
	stop := delimiters
	switch c := text[at]; {
	case c == '"':
		for at++; at < len(text) && text[at] != '"'; at++ {
			if text[at] == '\\' {
				at++
			}
		}
		return min(at+1, len(text))
	case c == ';':
		stop = "\n"
	case strings.IndexByte(delimiters, c) >= 0:
		return at + 1
	}
	if length := strings.IndexAny(text[at:], stop); length >= 0 {
		return at + length
	}
	return len(text)
}

// split returns the text of each outermost atom and list.
func split(text string) ([]string, error) {
	var items []string
	depth, start := 0, 0
	for at, end := 0, 0; at < len(text) && depth >= 0; at = end {
		end = tokenEnd(text, at)
		if depth == 0 {
			start = at
		}
		switch text[at] {
		case ';', ' ', '\t', '\r', '\n':
			continue
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			items = append(items, text[start:end])
		}
	}
	if depth != 0 {
		return nil, errors.New("the parentheses do not match")
	}
	return items, nil
}

// elements returns the parts of an item from split, or nil if it is an atom.
func elements(item string) []string {
	if item[0] != '(' {
		return nil
	}
	parts, _ := split(item[1 : len(item)-1]) // balanced, since item is
	return parts
}

func list(parts []string) string { return "(" + strings.Join(parts, " ") + ")" }

// withSizesBeforePops also prints all sizes before each pop, which would
// otherwise hide the work that was done.
func (s source) withSizesBeforePops() source {
	var edited source
	for _, command := range s {
		if parts := elements(command); len(parts) > 0 && parts[0] == "pop" {
			edited = append(edited, "(print-size)")
		}
		edited = append(edited, command)
	}
	return edited
}

// shuffled reorders the body of each rule and the conditions of each rewrite.
func (s source) shuffled(seed uint64) source {
	random := rand.New(rand.NewPCG(seed, 0))
	edited := slices.Clone(s)
	for i, command := range s {
		parts, body := elements(command), 0
		switch {
		case len(parts) < 3:
		case parts[0] == "rule":
			body = 1
		case parts[0] == "rewrite" || parts[0] == "birewrite":
			body = slices.Index(parts[:len(parts)-1], ":when") + 1
		}
		if body > 0 {
			atoms := elements(parts[body])
			random.Shuffle(len(atoms), func(a, b int) { atoms[a], atoms[b] = atoms[b], atoms[a] })
			parts[body] = list(atoms)
			// Two rules that differ only in that order would otherwise become one rule declared twice.
			if !slices.Contains(parts, ":name") {
				parts = append(parts, ":name", `"shuffled `+strconv.Itoa(i)+`"`)
			}
			edited[i] = list(parts)
		}
	}
	return edited
}

// orderMatters reports whether the program uses anything through which the
// order of matches can change a table's size.
func (s source) orderMatters() bool {
	text := s.String()
	for at, end := 0, 0; at < len(text); at = end {
		end = tokenEnd(text, at)
		switch text[at:end] {
		case ":merge", "delete", "ordering-min", "ordering-max", "set-get",
			"multiset-pick", "multiset-pick-max", "unstable-multiset-reduce":
			return true
		}
	}
	return false
}

// checkedNumbers returns the number of each (check (= NUMBER EXPR)).
func (s source) checkedNumbers() (numbers []figure) {
	for _, command := range s {
		if parts := elements(command); len(parts) == 2 && parts[0] == "check" {
			if sides := elements(parts[1]); len(sides) == 3 && sides[0] == "=" {
				if number, err := strconv.ParseInt(sides[1], 10, 64); err == nil {
					numbers = append(numbers, figure{bareNumber, number})
				}
			}
		}
	}
	return numbers
}
