package gobuild

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/version"
	"os"
	"path/filepath"
	"strings"
)

// maxOutputLines is how much of the go command's output an error quotes.
const maxOutputLines = 20

// goEnv is what "go env" says of the settings that can stop a build.
type goEnv struct{ GOVERSION, GOCACHE, GOMODCACHE string }

// explain finds out why a build failed. Each step needs what the ones before it have checked.
func (t *Toolchain) explain(ctx context.Context, dir string, failure error) error {
	var env goEnv
	text, err := t.run(ctx, dir, "env", "-json", "GOVERSION", "GOCACHE", "GOMODCACHE")
	if err == nil {
		err = json.Unmarshal(text, &env)
	}
	if err != nil {
		return fmt.Errorf("cannot use %s with these settings: %w", t.path, err)
	}
	if release, _, _ := strings.Cut(env.GOVERSION, " "); version.IsValid(release) && version.Compare(release, "go"+goVersion) < 0 {
		return fmt.Errorf("cannot use %s, which is %s but must be Go %s or later", t.path, release, goVersion)
	}
	if err := checkWritable(env.GOCACHE); err != nil {
		return noFolder("build cache", "GOCACHE", err)
	}
	if _, err := t.run(ctx, dir, "mod", "download", xxhashPath); err != nil {
		// A read-only module cache is sound so long as it holds xxhash.
		if err := checkWritable(env.GOMODCACHE); err != nil {
			return noFolder("module cache", "GOMODCACHE", err)
		}
		module := xxhashPath + "@" + xxhashVersion
		return fmt.Errorf("cannot find xxhash: %s is not in the module cache and no proxy serves it: %w\n\thint: run \"go mod download %[1]s\" while online", module, err)
	}
	return fmt.Errorf("go build failed: %w", failure)
}

func noFolder(what, variable string, err error) error {
	return fmt.Errorf("the go command has no usable %s: %w\n\thint: set HOME or %s to a folder that you can write to", what, err, variable)
}

// checkWritable does with a cache folder what the go command would: it makes it, and a file in it.
func checkWritable(dir string) error {
	if !filepath.IsAbs(dir) { // "go env" gives "off" or nothing
		return errors.New("no folder is set for it")
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	probe, err := os.CreateTemp(dir, "joingen-")
	if err != nil {
		return err
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// quote returns the start of a command's output, as indented lines to append to a message.
func quote(output string) string {
	var quoted strings.Builder
	lines := strings.FieldsFunc(output, func(r rune) bool { return r == '\n' })
	for _, line := range lines[:min(len(lines), maxOutputLines)] {
		quoted.WriteString("\n\t" + line)
	}
	return quoted.String()
}
