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

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/atomicfile"
	"github.com/joingen/joingen/internal/cache"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/gobuild"
)

// attempts is how often an executable is rebuilt after another process has
// trimmed it from the cache between its being found and its being used.
const attempts = 4

// Builder makes the stand-alone executable of a whole program.
type Builder struct {
	Files []string
	Naive bool // check every rule as :naive
	gen.Questions
	Runtime fs.FS                  // holds the folder runtime
	Log     io.Writer              // for notes to a developer
	Warn    func(*diag.Diagnostic) // is given the slips of a program that has to be built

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

	main, err := b.mainPackage(ctx)
	if err != nil {
		return "", err
	}
	build := func(dir string) (string, error) {
		if main.home != "" {
			return toolchain.BuildInPlace(ctx, dir, main.home, b.Runtime, main.files)
		}
		return toolchain.Build(ctx, dir, b.Runtime, main.files)
	}
	if toolchain.KeepWork {
		dir, err := os.MkdirTemp("", "joingen-work-")
		if err != nil {
			return "", err
		}
		_, _ = fmt.Fprintln(b.Log, "joingen: sources kept in", dir)
		return build(dir)
	}
	dir, err := store.WorkDir()
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the cache removes what is left
	built, err := build(dir)
	if err != nil {
		return "", err
	}
	if main.withGo {
		// Only the go command knows whether Go code has changed, so no later run may find this entry.
		key = cache.Key(key.String(), "with Go")
	}
	return store.Store(key, b.sources.inputs(main.program.Files), built)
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
	parts := []string{self.String(), fmt.Sprint(b.Naive, b.Questions), cache.Key(toolchain.Identity()...).String()}
	for _, file := range b.Files {
		data, _ := b.sources.read(file) // the checker reports a missing file
		parts = append(parts, file, cache.Sum(data).String())
	}
	return cache.Key(parts...), nil
}
