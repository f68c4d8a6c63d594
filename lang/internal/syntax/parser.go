package syntax

import (
	"errors"
	"slices"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/lang/internal/limits"
)

// Parser reads the files of one program, which share a limit on tokens.
type Parser struct {
	forms  *participle.Parser[form]
	tokens int
}

// NewParser returns a parser that has read nothing.
func NewParser() *Parser {
	return &Parser{forms: participle.MustBuild[form](participle.Lexer(definition{}))}
}

// Parse returns the top-level forms of file, or its errors.
func (p *Parser) Parse(file *File) ([]*Node, diag.List) {
	if errs := p.dryRun(file); errs != nil {
		return nil, errs
	}
	s := newScanner(file, &p.tokens)
	var forms []*Node
	for s.skip(); !s.done(); s.skip() {
		f, err := p.next(s)
		if err != nil {
			return nil, s.stoppedBy(err)
		}
		f.root.belongTo(file)
		s.errs = append(s.errs, unclosedErrors(f.unclosed)...)
		forms = append(forms, f.root)
	}
	if len(s.errs) > 0 {
		return nil, s.errs
	}
	return forms, nil
}

// dryRun scans a file that may pass the limit on tokens, to refuse it before
// any memory is spent on them.
func (p *Parser) dryRun(file *File) diag.List {
	tokens := p.tokens
	if tokens+len(file.Text) <= limits.Tokens {
		return nil
	}
	for s := newScanner(&File{Name: file.Name, Text: file.Text}, &tokens); !s.done(); {
		if _, err := s.Next(); err != nil {
			return s.stoppedBy(err)
		}
	}
	return nil
}

func (s *scanner) stoppedBy(err error) diag.List {
	var d *diag.Diagnostic
	if !errors.As(err, &d) {
		d = diag.New(position(s.at), "%v", err)
	}
	return append(s.errs, d)
}

func (p *Parser) next(s *scanner) (*form, error) {
	tokens, err := lexer.Upgrade(s)
	if err != nil {
		return nil, err
	}
	return p.forms.ParseFromLexer(tokens)
}

func (n *Node) belongTo(file *File) {
	n.file = file
	for _, item := range n.Items {
		item.belongTo(file)
	}
}

// form is a top-level list or atom.
type form struct {
	root     *Node
	unclosed []*Node // the lists open at the end of the file, outermost first
}

// Parse implements participle.Parseable with a stack of its own: a reflective
// grammar is several times slower on large terms.
func (f *form) Parse(tokens *lexer.PeekingLexer) error {
	var pending []*Node // each open list, followed by its items so far
	var open []int      // where the open lists stand in pending
	closeList := func() *Node {
		at := open[len(open)-1]
		list := pending[at]
		list.Items = slices.Clone(pending[at+1:])
		pending, open = pending[:at+1], open[:len(open)-1]
		return list
	}
	for !tokens.Peek().EOF() {
		token := tokens.Next()
		if token.Type == closeToken {
			closeList()
			continue
		}
		if token.Type == openToken {
			open = append(open, len(pending))
		}
		pending = append(pending, &Node{
			Kind: Kind(token.Type), Text: token.Value,
			offset: int32(token.Pos.Offset), line: int32(token.Pos.Line), col: int32(token.Pos.Column),
		})
	}
	for len(open) > 0 {
		f.unclosed = append(f.unclosed, closeList())
	}
	slices.Reverse(f.unclosed)
	f.root = pending[0]
	return nil
}

// unclosedErrors blames each command that lacks a parenthesis once. The
// commands after it have become its items, and still start in the first column.
func unclosedErrors(lists []*Node) diag.List {
	var errs diag.List
	for i, list := range lists {
		if i > 0 && list.col > 1 {
			continue
		}
		d := diag.New(list.Pos(), "this ( is never closed")
		if next := firstAtMargin(list); next != nil {
			d.Relate(next.Pos(), "a ) may be missing before this line")
		}
		if errs = append(errs, d); len(errs) == maxUnclosed {
			break
		}
	}
	return errs
}

const maxUnclosed = 10

func firstAtMargin(list *Node) *Node {
	for _, item := range list.Items {
		if item.Kind == List && item.col == 1 {
			return item
		}
		if found := firstAtMargin(item); found != nil {
			return found
		}
	}
	return nil
}
