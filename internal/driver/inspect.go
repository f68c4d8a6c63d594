package driver

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/userpkg"
	"github.com/joingen/joingen/lang"
)

// Vet returns advice about a program, or the error that Generate would return
// for a package in dir. An empty dir stands for the folder that suits the program.
func Vet(ctx context.Context, files []string, dir string) (diag.List, error) {
	t, err := loadForInspection(ctx, files, dir)
	if err != nil {
		return nil, err
	}
	advice := lang.Vet(t.program).Sorted()
	name, err := t.pkg.Name("")
	if err == nil {
		_, err = t.generate(ctx, t.program, gen.Options{Package: name})
	}
	return advice, err
}

// Plan describes each rule's join plan. dir is as for Vet.
func Plan(ctx context.Context, files []string, dir string) (string, error) {
	t, err := loadForInspection(ctx, files, dir)
	if err != nil {
		return "", err
	}
	return gen.Explain(t.program), nil
}

// loadForInspection, given no dir, takes the folder of the first file, unless
// another has a primitive that the program calls and that one lacks.
func loadForInspection(ctx context.Context, files []string, dir string) (*target, error) {
	sources := newSources()
	if dir != "" {
		return load(ctx, sources, files, dir)
	}
	folders := likelyFolders(files[0])
	t, err := load(ctx, sources, files, folders[0])
	if dir := findPrimitives(ctx, folders[1:], err); dir != "" {
		return load(ctx, sources, files, dir)
	}
	return t, err
}

// likelyFolders lists where the package of a rule file may be: in the file's
// folder, in the current one, or above the file in its module.
func likelyFolders(file string) []string {
	folders := []string{filepath.Dir(file)}
	add := func(dir string) {
		if !slices.ContainsFunc(folders, func(known string) bool { return sameFile(known, dir) }) {
			folders = append(folders, dir)
		}
	}
	add(".")
	if at, err := filepath.Abs(folders[0]); err == nil {
		for dir, root := folders[0], moduleRoot(at); at != root; at = filepath.Dir(at) {
			dir = filepath.Join(dir, "..")
			add(dir)
		}
	}
	return folders
}

// findPrimitives returns the first of the folders that marks a function or a type
// at whose use the checker gave an error.
func findPrimitives(ctx context.Context, folders []string, loadErr error) string {
	var problems diag.List
	if !errors.As(loadErr, &problems) {
		return ""
	}
	for _, dir := range folders {
		pkg, err := userpkg.Read(ctx, dir)
		if err != nil {
			continue // it is only a guess, and loadErr says more
		}
		markers, _ := pkg.Markers()
		if slices.ContainsFunc(problems, func(d *diag.Diagnostic) bool { return calledAt(d, markers) != nil }) {
			return dir
		}
	}
	return ""
}
