package syntax

import (
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
)

// The type of an atom's token is its Kind.
const (
	openToken  = lexer.TokenType(List)
	closeToken = lexer.TokenType(Bool + 1)
)

// definition is egglog's lexer, for participle.
type definition struct{}

func (definition) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Open": openToken, "Close": closeToken,
		"Symbol": lexer.TokenType(Symbol), "String": lexer.TokenType(String),
		"Int": lexer.TokenType(Int), "Float": lexer.TokenType(Float), "Bool": lexer.TokenType(Bool),
	}
}

func (definition) Lex(name string, r io.Reader) (lexer.Lexer, error) {
	text, err := io.ReadAll(r)
	return newScanner(&File{Name: name, Text: string(text)}, new(int)), err
}

// scanner gives an end of file after each top-level form, since participle
// keeps every token up to the next one in memory.
type scanner struct {
	file      *File
	at        lexer.Position
	depth     int
	formEnded bool
	tokens    *int      // read so far in the whole program
	errs      diag.List // the errors that scanning can go on after
}

func newScanner(file *File, tokens *int) *scanner {
	return &scanner{file: file, at: lexer.Position{Filename: file.Name, Line: 1, Column: 1}, tokens: tokens}
}

func position(p lexer.Position) ir.Pos { return ir.Pos{File: p.Filename, Line: p.Line, Col: p.Column} }

func (s *scanner) done() bool { return s.at.Offset == len(s.file.Text) }

func (s *scanner) peek() rune {
	r, _ := utf8.DecodeRuneInString(s.file.Text[s.at.Offset:])
	return r
}

func (s *scanner) advance() rune {
	r, size := utf8.DecodeRuneInString(s.file.Text[s.at.Offset:])
	s.at.Offset += size
	s.at.Column++
	if r == '\n' {
		s.at.Line++
		s.at.Column = 1
	}
	return r
}

func (s *scanner) report(d *diag.Diagnostic) {
	if len(s.errs) < limits.Errors {
		s.errs = append(s.errs, d)
	}
}

// skip passes over white space, comments and parentheses that close nothing.
func (s *scanner) skip() {
	for !s.done() {
		switch r := s.peek(); {
		case r == ';':
			for !s.done() && s.peek() != '\n' {
				s.advance()
			}
		case r == ')' && s.depth == 0:
			s.report(diag.New(position(s.at), "this ) closes nothing"))
			for !s.done() && s.peek() == ')' {
				s.advance()
			}
		case unicode.IsSpace(r), r == byteOrderMark: // files joined with cat have one inside
			s.advance()
		default:
			return
		}
	}
}

// Next implements lexer.Lexer.
func (s *scanner) Next() (lexer.Token, error) {
	s.skip()
	if s.formEnded || s.done() {
		s.formEnded = false
		return lexer.EOFToken(s.at), nil
	}
	token := lexer.Token{Pos: s.at}
	if *s.tokens++; *s.tokens > limits.Tokens {
		return token, diag.New(position(s.at), "the program has more than %d tokens", limits.Tokens)
	}
	var err error
	switch s.advance() {
	case '(':
		token.Type = openToken
		if s.depth++; s.depth > limits.Depth {
			err = diag.New(position(token.Pos), "parentheses are nested more than %d deep", limits.Depth)
		}
	case ')':
		token.Type = closeToken
		s.depth--
	case '"':
		token.Type = lexer.TokenType(String)
		token.Value, err = s.stringValue(token.Pos)
	default:
		for !s.done() && !endsWord(s.peek()) {
			s.advance()
		}
		token.Value = s.file.Text[token.Pos.Offset:s.at.Offset]
		token.Type = lexer.TokenType(classify(token.Value))
	}
	s.formEnded = s.depth == 0
	return token, err
}

func endsWord(r rune) bool { return r == '(' || r == ')' || r == ';' || unicode.IsSpace(r) }

func (s *scanner) stringValue(open lexer.Position) (string, error) {
	var value strings.Builder
	for !s.done() {
		at := s.at
		r := s.advance()
		if r == '"' {
			if s.at.Line > open.Line {
				s.file.stringEnds = append(s.file.stringEnds, s.at.Offset)
			}
			return value.String(), nil
		}
		if r == '\\' && !s.done() {
			switch r = s.advance(); r {
			case 'n':
				r = '\n'
			case 't':
				r = '\t'
			case '\\', '"':
			default:
				s.report(diag.New(position(at), `unknown escape \%c in a string`, r).WithHint(`the escapes are \n, \t, \\ and \"`))
			}
		}
		value.WriteRune(r)
	}
	return "", diag.New(position(open), "this string is never closed")
}

func classify(word string) Kind {
	switch word {
	case "true", "false":
		return Bool
	case "NaN", "inf", "-inf":
		return Float
	}
	// Go's number parsers also take hex, underscores and more names for infinity.
	if strings.Trim(word, "0123456789+-.eE") != "" || !strings.ContainsAny(word, "0123456789") {
		return Symbol
	}
	if _, err := strconv.ParseInt(word, 10, 64); err == nil {
		return Int
	}
	if _, err := strconv.ParseFloat(word, 64); err == nil {
		return Float
	}
	return Symbol
}
