package e2e

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/joingen/joingen/internal/testing/expect"
)

var cross = flag.Bool("cross", false, "also build for other platforms")

func TestCommands(t *testing.T) {
	// The first "joingen run" compiles the standard library with flags of its
	// own. Scripts that started together would each do that.
	r, dir := released(t), t.TempDir()
	expect.NoError(t, os.WriteFile(filepath.Join(dir, "empty.egg"), nil, 0o666))
	env := append(slices.Clone(r.env), "GOMODCACHE="+r.userModules, "JOINGEN_CACHE="+filepath.Join(dir, "cache"))
	_, err := output(dir, env, filepath.Join(r.bin, "joingen"), "run", "empty.egg")
	expect.NoError(t, err)

	runScripts(t, "commands")
}

func TestWorkflow(t *testing.T) {
	if testing.Short() {
		t.Skip("installs joingen several times")
	}
	if err := completeModuleCache(released(t)); err != nil {
		t.Fatalf("the module cache lacks modules that go mod tidy needs: %v", err)
	}
	runScripts(t, "workflow")
}

func TestCrossBuilds(t *testing.T) {
	if !*cross {
		t.Skip("needs -cross")
	}
	runScripts(t, "cross")
}

func runScripts(t *testing.T, folder string) {
	r := released(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", folder),
		RequireExplicitExec: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "copydir": copyDir, "files": files, "claimmodules": r.claimModules,
		},
		Setup: func(env *testscript.Env) error {
			for _, setting := range r.env {
				name, value, _ := strings.Cut(setting, "=")
				env.Setenv(name, value)
			}
			env.Setenv("PATH", r.bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("BIN", r.bin)
			env.Setenv("CHECKOUT", r.tree)
			env.Setenv("SOURCE", r.source)
			env.Setenv("USERMODULES", r.userModules)
			env.Setenv("CONSUMER", filepath.Join(r.tree, "internal", "testing", "e2e", "testdata", "consumer"))
			env.Setenv("M", modulePath)
			env.Setenv("GOMODCACHE", filepath.Join(env.WorkDir, ".modules"))
			env.Setenv("JOINGEN_CACHE", filepath.Join(env.WorkDir, ".cache"))
			return nil
		},
	})
}

// claimmodules gives the script an empty module cache, at the path where joingen
// has been compiled before. The scripts that use it take turns.
func (r *release) claimModules(ts *testscript.TestScript, _ bool, _ []string) {
	r.modulesInUse.Lock()
	ts.Defer(func() {
		defer r.modulesInUse.Unlock()
		ts.Check(os.RemoveAll(r.modules))
	})
	ts.Setenv("GOMODCACHE", r.modules)
}

// exits STATUS COMMAND... runs a command that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// copydir FROM TO copies a folder.
func copyDir(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
}

// files COUNT PATTERN requires that so many files match.
func files(ts *testscript.TestScript, _ bool, args []string) {
	matches, err := filepath.Glob(ts.MkAbs(args[1]))
	ts.Check(err)
	if strconv.Itoa(len(matches)) != args[0] {
		ts.Fatalf("%s matches %q, want %s files", args[1], matches, args[0])
	}
}
