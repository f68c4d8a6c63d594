package e2e

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const (
	modulePath = "github.com/joingen/joingen"
	version    = "v0.1.0"
	checkout   = "../../.."
)

// scratch outlives the single tests, which share one release.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "joingen-e2e-"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

// release is the working tree, published in the ways that need no network.
//
// Most of these tests' time goes into compiling joingen. Go's build cache serves
// a package only at the same path and with the same flags, and "go tool" ignores
// -trimpath. So the tests keep the default flags, and reach joingen's source
// through as few paths as they can.
type release struct {
	tree string   // a copy of the working tree
	bin  string   // holds the commands, installed from the module zip
	env  []string // for a go command that sees the zip and our dependencies only

	// A module that replaces joingen by source, and uses userModules as its
	// module cache, finds everything compiled by the "go test" that runs us.
	source, userModules string
	// modules is the module cache for downloading joingen, which must not reach
	// the user's. It is empty except while someone holds modulesInUse.
	modules      string
	modulesInUse sync.Mutex
}

var publishOnce = sync.OnceValues(publish)

func released(t *testing.T) *release {
	t.Helper()
	r, err := publishOnce()
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func publish() (*release, error) {
	r := &release{tree: filepath.Join(scratch, "joingen"), bin: filepath.Join(scratch, "bin"), modules: filepath.Join(scratch, "modules")}
	proxy := filepath.Join(scratch, "proxy")
	if err := copyTree(r.tree); err != nil {
		return nil, err
	}
	if err := writeProxy(proxy, r.tree); err != nil {
		return nil, err
	}
	printed, err := output(checkout, nil, "go", "env", "-json", "GOCACHE", "GOMODCACHE", "GOMOD", "CGO_ENABLED")
	if err != nil {
		return nil, err
	}
	var user map[string]string
	if err := json.Unmarshal([]byte(printed), &user); err != nil {
		return nil, err
	}
	r.source, r.userModules = filepath.Dir(user["GOMOD"]), user["GOMODCACHE"]
	dependencies := fileURL(filepath.Join(r.userModules, "cache", "download"))
	r.env = []string{
		"DEPS=" + dependencies, "GOPROXY=" + fileURL(proxy) + "," + dependencies,
		"GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=", "GOENV=off", "GOWORK=off", "GOTOOLCHAIN=local",
		"GOCACHE=" + user["GOCACHE"], "CGO_ENABLED=" + user["CGO_ENABLED"], "GOFLAGS=-modcacherw -buildvcs=false",
		"GOGC=400", // the compiler is faster if it collects less often
	}
	install := append(slices.Clone(r.env), "GOMODCACHE="+r.modules, "GOBIN="+r.bin)
	if _, err := output(scratch, install, "go", "install", modulePath+"/cmd/...@"+version); err != nil {
		return nil, err
	}
	// The installed commands must not need the source that they were built from.
	return r, os.RemoveAll(r.modules)
}

// copyTree leaves out hidden files and build products.
func copyTree(to string) error {
	return filepath.WalkDir(checkout, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(checkout, path)
		hidden := name != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case entry.IsDir() && (hidden || name == filepath.Join("bench", "ascent", "target")):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, name), 0o777)
		case hidden || !entry.Type().IsRegular() || name == "joingen" || name == "joingen-bench":
			return nil
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, name), data, 0o666)
	})
}

func writeProxy(proxy, tree string) error {
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, module.Version{Path: modulePath, Version: version}, tree); err != nil {
		return err
	}
	goMod, err := os.ReadFile(filepath.Join(tree, "go.mod"))
	dir := filepath.Join(proxy, modulePath, "@v")
	err = errors.Join(err, os.MkdirAll(dir, 0o777))
	for name, data := range map[string][]byte{
		"list":            []byte(version + "\n"),
		version + ".info": []byte(`{"Version":"` + version + `"}`),
		version + ".mod":  goMod,
		version + ".zip":  archive.Bytes(),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o666))
	}
	return err
}

// completeModuleCache makes sure of the modules that "go mod tidy" reads but no
// build does: those that our dependencies' tests import. It downloads only what
// is missing, and works on a copy of go.mod.
func completeModuleCache(r *release) error {
	for _, name := range []string{"go.mod", "go.sum"} {
		data, err := os.ReadFile(filepath.Join(r.tree, name))
		if err == nil {
			err = os.WriteFile(filepath.Join(scratch, "tidy"+filepath.Ext(name)), data, 0o666)
		}
		if err != nil {
			return err
		}
	}
	_, err := output(r.tree, []string{"GOWORK=off"}, "go", "mod", "tidy", "-modfile", filepath.Join(scratch, "tidy.mod"))
	return err
}

func fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

func output(dir string, env []string, args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Stderr = dir, &stderr
	command.Env = append(command.Environ(), env...)
	stdout, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(stdout), nil
}
