package driver

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/outdir"
	"github.com/joingen/joingen/lang"
)

// Generate returns the changes that bring the package in dir up to date with
// the rule files, and gives warn each likely trap in them. An empty opts.Package
// stands for the name that suits the folder.
func Generate(ctx context.Context, files []string, dir string, opts gen.Options, warn func(*diag.Diagnostic)) ([]outdir.Change, error) {
	t, err := load(ctx, newSources(), files, dir)
	if err != nil {
		return nil, err
	}
	for _, trap := range lang.Traps(t.program) {
		warn(trap)
	}
	if opts.Package, err = t.pkg.Name(opts.Package); err != nil {
		return nil, err
	}
	portable, err := t.portable(dir)
	if err != nil {
		return nil, err
	}
	generated, err := t.generate(ctx, portable, opts)
	if err != nil && portable != t.program {
		// Say it again with the paths that the user typed.
		if _, again := t.generate(ctx, t.program, opts); again != nil {
			err = again
		}
	}
	if err != nil {
		return nil, err
	}
	return outdir.Compare(dir, generated)
}

func (t *target) generate(ctx context.Context, program *ir.Program, opts gen.Options) (map[string][]byte, error) {
	files, err := gen.Package(program, opts)
	if err != nil {
		return nil, quoted(err, program)
	}
	generated := byName(files)
	return generated, t.pkg.Collisions(ctx, generated)
}

// quoted adds source lines to the generator's diagnostics.
func quoted(err error, program *ir.Program) error {
	var problems diag.List
	if errors.As(err, &problems) {
		return problems.Quote(program.Sources)
	}
	return err
}

// portable returns the program with its files named as portableName does, so
// that the output does not depend on where the command was started.
func (t *target) portable(dir string) (*ir.Program, error) {
	typed := map[string]string{} // by portable name
	var names []string
	for _, file := range t.files {
		name, err := portableName(file, dir)
		if err != nil {
			return nil, err
		}
		// Two files, one of them perhaps included, must not share a name.
		for {
			owner, taken := typed[name]
			if !taken && slices.Contains(t.program.Files, name) {
				owner, taken = name, true
			}
			if !taken || sameFile(owner, file) {
				break
			}
			name += "~"
		}
		typed[name] = file
		names = append(names, name)
	}
	if slices.Equal(names, t.files) {
		return t.program, nil
	}
	return lang.Load(names, lang.Options{Hosts: t.marked.Hosts, Types: t.marked.Types, ReadFile: func(name string) ([]byte, error) {
		if file, renamed := typed[name]; renamed {
			name = file
		}
		return t.sources.read(name)
	}})
}

// portableName is the path of file from dir, with slashes, if both lie in one
// module. Any other path would tell of this machine, so the base name serves.
func portableName(file, dir string) (string, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return "", err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(moduleRoot(dir), file); err != nil || !filepath.IsLocal(inside) {
		return filepath.Base(file), nil
	}
	name, err := filepath.Rel(dir, file)
	return filepath.ToSlash(name), err
}

// moduleRoot returns the nearest folder at or above dir with a go.mod, or else dir.
func moduleRoot(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Stat(filepath.Join(at, "go.mod")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}
