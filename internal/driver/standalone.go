package driver

import (
	"bytes"
	"context"
	"fmt"
	"go/version"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/userpkg"
	"github.com/joingen/joingen/lang"
)

// mainPackage is the source of a stand-alone executable.
type mainPackage struct {
	program *ir.Program
	files   map[string][]byte
	// home is the folder in which the files must be compiled, or "" for any.
	home string
	// withGo means that the executable depends on the Go files that are near the rules, or would if there were any.
	withGo bool
}

// mainPackage reads no Go unless the program fails to check without it, or has sorts that it may add primitives to.
func (b *Builder) mainPackage(ctx context.Context) (*mainPackage, error) {
	options := lang.Options{ReadFile: b.sources.read, Naive: b.Naive}
	program, err := lang.Load(b.Files, options)
	main := &mainPackage{program: program, withGo: err != nil || slices.ContainsFunc(program.Sorts, isGoSort)}
	var t *target
	if folders := likelyFolders(b.Files[0]); main.withGo {
		dir := findPrimitives(ctx, folders, err)
		if dir == "" && hasMarkers(ctx, folders[0]) {
			dir = folders[0]
		}
		if dir != "" {
			if t, err = loadWith(ctx, b.sources, b.Files, dir, options); err == nil {
				main.program = t.program
			}
		}
		if err != nil {
			return nil, err
		}
	}
	for _, slip := range lang.Slips(main.program) {
		b.Warn(slip)
	}
	files, err := gen.Script(main.program, gen.Options{Package: "main", Questions: b.Questions})
	if err != nil {
		return nil, quoted(err, main.program)
	}
	if main.files = byName(files); t != nil {
		err = main.addGo(ctx, t)
	}
	return main, err
}

func hasMarkers(ctx context.Context, dir string) bool {
	pkg, err := userpkg.Read(ctx, dir)
	if err != nil {
		return false // it is only a guess, and the checker's error says more
	}
	markers, problems := pkg.Markers()
	return len(markers)+len(problems)+len(pkg.ExcludedMarkers())+len(pkg.StrayMarks()) > 0
}

func isGoSort(s *ir.Sort) bool { return s.Kind == ir.Go }

// addGo adds the hand-written files, if the program uses anything in them.
func (main *mainPackage) addGo(ctx context.Context, t *target) error {
	var needed []ir.Pos
	for _, sort := range t.program.Sorts {
		if isGoSort(sort) && !sort.Go.Predeclared() {
			needed = append(needed, sort.Go.Pos)
		}
	}
	for _, p := range t.program.Primitives {
		switch host := p.Host; {
		case host == nil:
		case host.Receiver != nil:
			return diag.List{diag.New(host.Pos, "%s is a method of %s, and a stand-alone executable has no receiver to call it on", host.Name, host.Receiver.Type).
				WithHint(`use "joingen generate", and pass %s to New`, host.Receiver.Option())}
		default:
			needed = append(needed, host.Pos)
		}
	}
	if len(needed) == 0 {
		return nil
	}
	alone, err := t.pkg.StandAlone(ctx, t.marked, needed)
	if err != nil {
		return err
	}
	if err := alone.Collisions(ctx, main.files); err != nil {
		return err
	}
	dir, err := filepath.Abs(t.dir)
	if err != nil {
		return err
	}
	if maps.Copy(main.files, alone.Files); !alone.Portable {
		main.home = dir
		return nil
	}
	for name, source := range alone.Files {
		main.files[name] = fmt.Appendf(nil, "%s//line %s:1:1\n%s", languageOf(dir), filepath.Join(dir, name), bytes.TrimPrefix(source, []byte("\uFEFF")))
	}
	return nil
}

var goLine = regexp.MustCompile(`(?m)^go\s+(\S+)`)

// languageOf returns the constraint that keeps, for a file copied from dir, the version of Go that its module asks for.
func languageOf(dir string) string {
	goMod, _ := os.ReadFile(filepath.Join(moduleRoot(dir), "go.mod")) // there need be none
	if match := goLine.FindSubmatch(goMod); match != nil && version.IsValid("go"+string(match[1])) {
		return "//go:build " + version.Lang("go"+string(match[1])) + "\n\n"
	}
	return ""
}
