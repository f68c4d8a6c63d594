// Package gobuild compiles a generated main package against a copy of the
// runtime, in a module of its own that the user's modules cannot affect.
package gobuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// Toolchain is the go command with the settings for one kind of build.
type Toolchain struct {
	// KeepWork asks that the sources stay on disk, and that the executable name
	// them by their real paths, for a profiler or a debugger.
	KeepWork bool

	path     string
	flags    []string
	settings []string // overrides of the environment
}

// Find locates the go command. With native set, executables are for this
// machine, whatever GOOS and GOARCH say.
func Find(native bool) (*Toolchain, error) {
	path, err := exec.LookPath("go")
	if root := os.Getenv("GOROOT"); err != nil && root != "" {
		path, err = exec.LookPath(filepath.Join(root, "bin", "go"))
	}
	if err != nil {
		return nil, errors.New("cannot find Go: there is no go command on the PATH\n\thint: install Go " + goVersion + " or later")
	}
	t := &Toolchain{path: path, KeepWork: os.Getenv("JOINGEN_KEEP_WORK") != ""}
	if t.path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	tags, extra := os.Getenv("JOINGEN_BUILD_TAGS"), strings.Fields(os.Getenv("JOINGEN_BUILD_FLAGS"))
	if !t.KeepWork {
		// With -trimpath, Go's cache serves the runtime whichever folder it is copied to.
		t.flags = []string{"-trimpath", "-gcflags=all=-dwarf=false", "-ldflags=-s -w"}
		if tags != "" {
			t.flags[2] = "-ldflags=-w"
		}
	}
	t.flags = append(append(t.flags, "-tags="+tags), extra...)

	cgo := "CGO_ENABLED=0"
	if slices.Contains(extra, "-race") {
		cgo = "CGO_ENABLED=1"
	}
	// GOFLAGS must not be empty, or the value from "go env -w" would apply.
	t.settings = []string{"GOFLAGS=-mod=readonly -buildvcs=false", "GOWORK=off", "GO111MODULE=on", cgo}
	if native {
		t.settings = append(t.settings, "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	}
	return t, nil
}

// Identity lists what decides the executable, apart from the sources. It starts
// no process, because a cached run must be quick.
func (t *Toolchain) Identity() []string {
	identity := append([]string{t.path}, t.flags...)
	identity = append(identity, t.settings...)
	if info, err := os.Stat(t.path); err == nil {
		identity = append(identity, fmt.Sprint(info.Size(), info.ModTime().UnixNano()))
	}
	for _, name := range strings.Fields(`GOROOT GOTOOLCHAIN GOEXPERIMENT GOFIPS140 GOOS GOARCH
		GO386 GOAMD64 GOARM GOARM64 GOMIPS GOMIPS64 GOPPC64 GORISCV64 GOWASM`) {
		identity = append(identity, os.Getenv(name))
	}
	saved := os.Getenv("GOENV")
	if config, err := os.UserConfigDir(); saved == "" && err == nil {
		saved = filepath.Join(config, "go", "env")
	}
	contents, _ := os.ReadFile(saved) // most users have no such file
	return append(identity, string(contents))
}

// Build writes a module into the empty folder dir and compiles it. The main
// package is files, by name, and runtimeSource holds the folder runtime. It
// returns the path of the executable.
func (t *Toolchain) Build(ctx context.Context, dir string, runtimeSource fs.FS, files map[string][]byte) (string, error) {
	if err := writeModule(dir, runtimeSource, files); err != nil {
		return "", err
	}
	debug.FreeOSMemory() // the compiler needs what the generator is done with
	executable := filepath.Join(dir, "program.exe")
	args := append(append([]string{"build", "-o", executable}, t.flags...), "./"+mainFolder)
	if _, err := t.run(ctx, dir, args...); err != nil {
		err = t.explain(ctx, dir, err)
		return "", cmp.Or(ctx.Err(), err)
	}
	return executable, nil
}

// run returns the go command's standard output. Its error quotes what the command complained of.
func (t *Toolchain) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return t.runIn(ctx, dir, dir, args...)
}

// runIn is run with another current folder than the one for its work.
func (t *Toolchain) runIn(ctx context.Context, dir, current string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, t.path, args...)
	command.Dir = current
	// The compiler is faster if it collects less often. The user's own values, being later, win.
	command.Env = slices.Concat([]string{"GOGC=400", "GOMEMLIMIT=2GiB"}, command.Environ(), t.settings)
	command.Env = append(command.Env, "GOTMPDIR="+dir) // so that what an interrupt leaves goes with dir
	command.WaitDelay = time.Second
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%w%s", err, quote(complaints.String()))
	}
	return output, nil
}
