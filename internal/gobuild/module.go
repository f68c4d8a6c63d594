package gobuild

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A test keeps these equal to the project's go.mod and go.sum, which cannot be
// embedded because vendoring leaves them out.
const (
	modulePath    = "github.com/joingen/joingen"
	goVersion     = "1.25.0"
	xxhashPath    = "github.com/cespare/xxhash/v2"
	xxhashVersion = "v2.3.0"

	goMod = "module " + modulePath + "\n\ngo " + goVersion + "\n\nrequire " + xxhashPath + " " + xxhashVersion + "\n"
	goSum = xxhashPath + " " + xxhashVersion + " h1:UL815xU9SqsFlibzuggzjXhog7bL6oX9BbNZnL2UFvs=\n" +
		xxhashPath + " " + xxhashVersion + "/go.mod h1:VGX0DQ3Q6kWi7AoAeZDth3/j3BFtOZR5XLFGgcrjCOs=\n"
)

const mainFolder = "program"

func writeModule(dir string, runtimeSource fs.FS, files map[string][]byte) error {
	module := map[string][]byte{"go.mod": []byte(goMod), "go.sum": []byte(goSum)}
	for name, data := range files {
		module[mainFolder+"/"+name] = data
	}
	err := fs.WalkDir(runtimeSource, "runtime", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "testdata":
			err = fs.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, "_test.go"):
			module[name], err = fs.ReadFile(runtimeSource, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	for name, data := range module {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o600); err != nil {
			return err
		}
	}
	return nil
}
