package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/atomicfile"
	"github.com/joingen/joingen/internal/cache"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/gobuild"
	"github.com/joingen/joingen/lang"
)

// attempts is how often an executable is rebuilt after another process has
// trimmed it from the cache between its being found and its being used.
const attempts = 4

// Builder makes the stand-alone executable of a whole program.
type Builder struct {
	Files   []string
	Naive   bool      // check every rule as :naive
	Runtime fs.FS     // holds the folder runtime
	Log     io.Writer // for notes to a developer

	sources *sources
}

// Run passes the path of an executable for this machine to start.
func (b *Builder) Run(ctx context.Context, start func(path string) error) error {
	return b.with(ctx, true, start)
}

// Write puts an executable for GOOS and GOARCH at output.
func (b *Builder) Write(ctx context.Context, output string) error {
	var data []byte
	err := b.with(ctx, false, func(path string) (err error) {
		data, err = os.ReadFile(path)
		return err
	})
	switch {
	case err != nil || output == os.DevNull:
		return err
	case b.sources.includes(output):
		return fmt.Errorf("%s is part of the program, so it will not be replaced", output)
	}
	if err := os.MkdirAll(filepath.Dir(output), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(output, data, 0o777)
}

func (b *Builder) with(ctx context.Context, native bool, use func(path string) error) error {
	b.sources = newSources()
	for attempt := 1; ; attempt++ {
		path, err := b.executable(ctx, native)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err = use(path); !errors.Is(err, fs.ErrNotExist) || attempt == attempts {
			return err
		}
	}
}

func (b *Builder) executable(ctx context.Context, native bool) (string, error) {
	toolchain, err := gobuild.Find(native)
	if err != nil {
		return "", err
	}
	store, err := cache.Default()
	if err != nil {
		return "", err
	}
	key, err := b.key(toolchain)
	if err != nil {
		return "", err
	}
	if path, found := store.Find(key, b.sources.unchanged); found && !toolchain.KeepWork {
		return path, nil
	}

	program, err := lang.Load(b.Files, lang.Options{ReadFile: b.sources.read, Naive: b.Naive})
	if err != nil {
		return "", b.explainPrimitives(ctx, err)
	}
	inputs := b.sources.inputs(program.Files)
	files, err := gen.Script(program, gen.Options{Package: "main"})
	if err != nil {
		return "", quoted(err, program)
	}
	if toolchain.KeepWork {
		dir, err := os.MkdirTemp("", "joingen-work-")
		if err != nil {
			return "", err
		}
		_, _ = fmt.Fprintln(b.Log, "joingen: sources kept in", dir)
		return toolchain.Build(ctx, dir, b.Runtime, byName(files))
	}
	dir, err := store.WorkDir()
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the cache removes what is left
	built, err := toolchain.Build(ctx, dir, b.Runtime, byName(files))
	if err != nil {
		return "", err
	}
	return store.Store(key, inputs, built)
}

// key covers all that decides the executable except for included files, which
// only parsing would reveal, and which the cache entry lists instead.
func (b *Builder) key(toolchain *gobuild.Toolchain) (cache.Digest, error) {
	// The running executable stands for the generator and the embedded runtime.
	// Where there is a /proc, it gives that even after a reinstall.
	self, err := cache.SumFile("/proc/self/exe")
	if err != nil {
		var path string
		if path, err = os.Executable(); err == nil {
			self, err = cache.SumFile(path)
		}
	}
	if err != nil {
		return 0, fmt.Errorf("cannot read joingen's own executable: %w", err)
	}
	parts := []string{self.String(), strconv.FormatBool(b.Naive), cache.Key(toolchain.Identity()...).String()}
	for _, file := range b.Files {
		data, _ := b.sources.read(file) // the checker reports a missing file
		parts = append(parts, file, cache.Sum(data).String())
	}
	return cache.Key(parts...), nil
}

// explainPrimitives rewords the checker's errors that are calls of Go primitives.
func (b *Builder) explainPrimitives(ctx context.Context, loadErr error) error {
	var problems diag.List
	if !errors.As(loadErr, &problems) {
		return loadErr
	}
	_, markers := findPrimitives(ctx, likelyFolders(b.Files[0]), loadErr)
	for i, problem := range problems {
		if marker := calledAt(problem, markers); marker != nil {
			problems[i] = diag.New(problem.Pos, "%s is a Go primitive, which a stand-alone executable cannot call", marker.Name).
				Relate(marker.Pos, "%s is declared here", marker.Func).
				WithHint(`use "joingen generate", and run the program with "go test"`)
			problems[i].Excerpt = problem.Excerpt
		}
	}
	return problems
}
