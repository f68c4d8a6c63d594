// Reachability explains the dependencies of a Go package: how many there are,
// which packages alone bring in others, and the longest chain of imports.
//
//	go run ./examples/reachability
//	go run ./examples/reachability ./cmd/joingen
package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/joingen/joingen/examples/reachability/deps"
)

func main() {
	pattern := "net/http"
	if len(os.Args) > 1 {
		pattern = os.Args[1]
	}
	if err := run(context.Background(), pattern); err != nil {
		fmt.Fprintln(os.Stderr, "reachability:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, pattern string) error {
	list := exec.CommandContext(ctx, "go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "--", pattern)
	list.Stderr = os.Stderr
	listing, err := list.Output()
	if err != nil {
		return fmt.Errorf("go list: %w", err)
	}
	text, err := explain(ctx, string(listing))
	if err != nil {
		return err
	}
	_, err = fmt.Print(text)
	return err
}

// explain analyses a listing with a package and its imports on each line. The last package is the root.
func explain(ctx context.Context, listing string) (string, error) {
	g, root := deps.New(), ""
	for line := range strings.Lines(listing) {
		if names := strings.Fields(line); len(names) > 0 {
			root = names[0]
			for _, imported := range names[1:] {
				g.ImportsTable().Insert(root, imported)
			}
		}
	}
	g.RootTable().Insert(root)
	report, err := g.Run(ctx, deps.Saturate(deps.DefaultRules), deps.Limits{})
	if err != nil {
		return "", err
	}

	lines := []string{
		fmt.Sprintf("%s depends on %d packages through %d imports, of which %d are implied by others.",
			root, g.DepthTable().Len()-1, g.ImportsTable().Len(), g.ImpliedTable().Len()),
		"", "Packages that are the only way to others:",
	}
	lines = append(lines, gateways(g)...)
	lines = append(lines, "", "The longest chain of imports:", "  "+strings.Join(longestChain(g), "\n  > "),
		"", fmt.Sprintf("%d rows after %d iterations.\n", report.Rows, report.Iterations))
	return strings.Join(lines, "\n"), nil
}

// gateways lists the packages whose removal would take the most others with it.
func gateways(g *deps.Graph) []string {
	const shown = 8
	kept := map[string]int{}
	for row := range g.NeededWithoutTable().All() {
		kept[row.Gone]++
	}
	names := slices.SortedFunc(maps.Keys(kept), func(a, b string) int { return cmp.Or(kept[a]-kept[b], strings.Compare(a, b)) })
	var lines []string
	for _, name := range names[:min(shown, len(names))] {
		if behind := g.DepthTable().Len() - 1 - kept[name]; behind > 0 {
			lines = append(lines, fmt.Sprintf("%5d  %s", behind, name))
		}
	}
	return lines
}

// longestChain walks back from the deepest package, one level at a time.
func longestChain(g *deps.Graph) []string {
	rows := slices.SortedFunc(g.DepthTable().All(), func(a, b deps.DepthRow) int {
		return cmp.Or(cmp.Compare(b.Steps, a.Steps), strings.Compare(a.Name, b.Name))
	})
	last, chain := rows[0], []string{rows[0].Name}
	for _, row := range rows {
		if row.Steps == last.Steps-1 && g.ImportsTable().Has(row.Name, last.Name) {
			last, chain = row, append(chain, row.Name)
		}
	}
	slices.Reverse(chain)
	return chain
}
