package gobuild

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// BuildInPlace is Build for files that import the user's other packages or modules. They
// are compiled as if they were the only Go files in the folder home, which is not touched.
// A workspace in dir joins the user's modules with the copy of the runtime.
func (t *Toolchain) BuildInPlace(ctx context.Context, dir, home string, runtimeSource fs.FS, files map[string][]byte) (string, error) {
	home, err := filepath.Abs(home)
	if err != nil {
		return "", err
	}
	module := filepath.Join(dir, "module")
	if err := writeModule(module, runtimeSource, files); err != nil {
		return "", err
	}
	overlay, err := writeOverlay(dir, home, filepath.Join(module, mainFolder), files)
	if err != nil {
		return "", err
	}
	listed, err := t.with("GOWORK="+os.Getenv("GOWORK"), "GOFLAGS=-buildvcs=false").runIn(ctx, dir, home, "list", "-m", "-f", "{{.Path}} {{.Dir}}")
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("cannot find the module of %s: %w", home, err))
	}
	folders := []string{module}
	for line := range bytes.Lines(listed) {
		path, folder, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
		if folders = append(folders, folder); path == modulePath { // joingen's own examples
			folders = folders[1:]
		}
	}
	workspace, executable := t.with("GOWORK="+filepath.Join(dir, "go.work")), filepath.Join(dir, "program.exe")
	if _, err = workspace.run(ctx, dir, append([]string{"work", "init"}, folders...)...); err == nil {
		_, err = workspace.runIn(ctx, dir, home, slices.Concat([]string{"build", "-overlay", overlay, "-o", executable}, t.flags, []string{"."})...)
	}
	if err != nil {
		return "", cmp.Or(ctx.Err(), fmt.Errorf("go build failed in %s: %w", home, err))
	}
	return executable, nil
}

// with returns t with more overrides of the environment.
func (t *Toolchain) with(settings ...string) *Toolchain {
	changed := *t
	changed.settings = slices.Concat(t.settings, settings)
	return &changed
}

// writeOverlay writes the file that tells the go command to see, in home, the files in from and no other Go files.
func writeOverlay(dir, home, from string, files map[string][]byte) (path string, err error) {
	entries, err := os.ReadDir(home)
	if err != nil {
		return "", err
	}
	replace := map[string]string{}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") && !entry.IsDir() {
			replace[filepath.Join(home, entry.Name())] = ""
		}
	}
	for name := range files {
		replace[filepath.Join(home, name)] = filepath.Join(from, name)
	}
	data, err := json.Marshal(struct{ Replace map[string]string }{replace})
	if err != nil {
		return "", err
	}
	path = filepath.Join(dir, "overlay.json")
	return path, os.WriteFile(path, data, 0o600)
}
