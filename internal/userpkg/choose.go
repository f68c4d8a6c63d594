package userpkg

import (
	"context"
	"fmt"
	"go/ast"
	"go/build"
	"go/build/constraint"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// ignoredName is a package name whose files the go command leaves out of every build.
const ignoredName = "documentation"

// choose moves the files that the go command would not build to p.excluded.
// It starts that command only if some file could be such a one.
func (p *Package) choose(ctx context.Context) error {
	if !slices.ContainsFunc(p.files, (*file).conditional) {
		return nil
	}
	config := p.config(ctx, packages.NeedFiles)
	// The choice does not depend on modules, and go.mod may be missing or untidy at this point.
	config.Env = append(os.Environ(), "GO111MODULE=off")
	loaded, err := packages.Load(config, ".")
	if err == nil && len(loaded) == 0 {
		err = errNoPackage
	}
	if err != nil {
		return fmt.Errorf("cannot tell which Go files of %s are built: %w", p.dir, err)
	}
	ignored := map[string]bool{}
	for _, path := range loaded[0].IgnoredFiles {
		ignored[filepath.Base(path)] = true
	}
	all := p.files
	p.files = nil
	for _, f := range all {
		if ignored[filepath.Base(f.path)] {
			p.excluded = append(p.excluded, f)
		} else {
			p.files = append(p.files, f)
		}
	}
	return nil
}

// config runs the go command in the package's folder. GOFLAGS reaches it through the environment.
func (p *Package) config(ctx context.Context, mode packages.LoadMode) *packages.Config {
	return &packages.Config{Context: ctx, Dir: p.dir, Mode: packages.NeedName | mode, BuildFlags: goGenerateFlags()}
}

// conditional reports whether anything about f could keep it out of a build.
func (f *file) conditional() bool {
	return namesAPlatform(f.path) ||
		len(f.constraints()) > 0 || f.syntax.Name.Name == ignoredName || f.syntax.Name.Name == "" ||
		slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == "C" })
}

// namesAPlatform reports whether a file's name ends as a_linux.go does, by
// asking whether a platform that does not exist would take it.
func namesAPlatform(path string) bool {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	taken, _ := nowhere.MatchFile(filepath.Split(path))
	return !taken
}

// constraints returns the file's build constraint lines.
func (f *file) constraints() []string {
	var lines []string
	for _, group := range f.syntax.Comments {
		for _, comment := range group.List {
			if comment.Pos() < f.syntax.Package && (constraint.IsGoBuild(comment.Text) || constraint.IsPlusBuild(comment.Text)) {
				lines = append(lines, comment.Text)
			}
		}
	}
	return lines
}

// standsAlone reports whether an excluded file is by convention no part of the
// folder's package: it is ignored, or is a program for go generate to run.
func (f *file) standsAlone() bool {
	name, alone := f.syntax.Name.Name, false
	for _, line := range f.constraints() {
		for _, tag := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(" \t(),&|", r) }) {
			alone = alone || tag == "ignore" || tag == "generate" && name == "main"
		}
	}
	return alone || name == ignoredName
}
