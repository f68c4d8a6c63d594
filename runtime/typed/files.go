package typed

import (
	"io"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/export"
	"github.com/joingen/joingen/runtime/snapshot"
)

// Root is a class that an export points out.
type Root struct {
	Sort  engine.SortID
	Value Value
}

// WriteJSON writes the graph in the egraph-serialize format.
func (g *Graph) WriteJSON(w io.Writer, roots []Root) error { return g.export(export.JSON, w, roots) }

// WriteDOT writes the graph for Graphviz.
func (g *Graph) WriteDOT(w io.Writer, roots []Root) error { return g.export(export.DOT, w, roots) }

func (g *Graph) export(format func(*engine.DB, io.Writer, export.Options) error, w io.Writer, roots []Root) error {
	g.Read().Lend()
	defer g.Restore()
	var options export.Options
	for _, root := range roots {
		options.Roots = append(options.Roots, export.Value{Sort: root.Sort, Word: g.ValueWord(root.Value)})
	}
	return format(g.db, w, options)
}

// Save writes the graph in the form that Load reads.
func (g *Graph) Save(w io.Writer) error {
	g.Read().require(g.state == idle)
	g.Lend()
	defer g.Restore()
	return snapshot.Save(g.db, w)
}

// Load makes g the graph saved in r, and defines the globals that the program has gained since.
func (g *Graph) Load(pkg *Package, r io.Reader, options []Option) error {
	g.configure(pkg, options)
	if _, err := snapshot.Load(g.db, r); err != nil {
		return err
	}
	for _, step := range pkg.Prelude {
		if step.Global != NoGlobal && g.db.Tables[step.Global].Size() == 0 {
			if err := g.eval(step.Code); err != nil {
				return err
			}
		}
	}
	return nil
}
