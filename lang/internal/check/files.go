package check

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// sources is the state of reading files.
type sources struct {
	parser    *syntax.Parser
	bytes     int
	includes  int
	including []*syntax.Node // the file names of the includes in progress
}

// read parses a file that is asked for at from. If it cannot, checking stops:
// the names that the file declares would be missed everywhere.
func (c *checker) read(name string, from ir.Pos) []*syntax.Node {
	forms, errs := c.parse(name, from)
	for _, d := range errs {
		c.report(d)
		c.stopped = true
	}
	return forms
}

func (c *checker) parse(name string, from ir.Pos) ([]*syntax.Node, diag.List) {
	data, err := c.ReadFile(name)
	if err != nil {
		var pathError *fs.PathError
		if errors.As(err, &pathError) {
			err = pathError.Err
		}
		if from.Line == 0 {
			return nil, diag.List{diag.New(from, "cannot read the file: %v", err)}
		}
		d := diag.New(from, "cannot include %s: %v", name, err)
		if errors.Is(err, fs.ErrNotExist) && !filepath.IsAbs(name) && filepath.Dir(from.File) != "." {
			d.WithHint("the path is relative to the working directory, not to this file")
		}
		return nil, diag.List{d}
	}
	if c.bytes += len(data); c.bytes > limits.SourceBytes {
		from.Line, from.Col = max(from.Line, 1), max(from.Col, 1)
		return nil, diag.List{diag.New(from, "the program is larger than %d MiB", limits.SourceBytes>>20).
			WithHint("load large data with input")}
	}
	file, problem := syntax.Decode(name, data)
	if _, seen := c.program.Sources[name]; !seen {
		c.program.Files = append(c.program.Files, name)
		c.program.Sources[name] = file.Text
	}
	if problem != nil {
		return nil, diag.List{problem}
	}
	return c.parser.Parse(file)
}

func (c *checker) include(n *syntax.Node) {
	if !c.shape(n, 1, 1, `(include "FILE")`) || !c.is(n.Items[1], syntax.String, "a file name in quotes") {
		c.stopped = true
		return
	}
	name := n.Items[1]
	if d := c.refuseInclude(name); d != nil {
		c.report(d)
		c.stopped = true
		return
	}
	c.includes++
	c.including = append(c.including, name)
	c.commands(c.read(name.Text, name.Pos()))
	c.including = c.including[:len(c.including)-1]
}

func (c *checker) refuseInclude(name *syntax.Node) *diag.Diagnostic {
	chain := append(slices.Clone(c.including), name)
	start := slices.IndexFunc(chain, func(link *syntax.Node) bool {
		return filepath.Clean(link.Pos().File) == filepath.Clean(name.Text)
	})
	switch {
	case c.failDepth > 0:
		return diag.New(name.Pos(), "include is not allowed inside fail")
	case start >= 0:
		d := diag.New(name.Pos(), "include cycle: %s includes itself", name.Text)
		for _, link := range c.including[start:] {
			d.Relate(link.Pos(), "%s is included here", link.Text)
		}
		return d
	case len(c.including) == limits.IncludeDepth:
		return diag.New(name.Pos(), "includes are nested more than %d deep", limits.IncludeDepth)
	case c.includes == limits.Includes:
		return diag.New(name.Pos(), "the program has more than %d includes", limits.Includes)
	}
	return nil
}
