package gobuild

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

// failure returns the error of building a program that imports xxhash, without a network.
func failure(t *testing.T) string {
	t.Helper()
	t.Setenv("GOPROXY", "off")
	toolchain, err := Find(true)
	if err != nil {
		t.Fatal(err)
	}
	_, err = toolchain.Build(t.Context(), t.TempDir(), fstest.MapFS{"runtime/doc.go": {Data: []byte("package runtime")}},
		map[string][]byte{"main.go": []byte("package main\nimport _ \"" + xxhashPath + "\"\nfunc main() {}")})
	if err == nil {
		t.Fatal("the build succeeded")
	}
	return err.Error()
}

func TestAFailedBuildNamesItsCause(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Go's folders do not follow HOME")
	}
	folder := t.TempDir()
	file, cache := filepath.Join(folder, "file"), "GOCACHE="+filepath.Join(folder, "cache")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name        string
		env         []string
		want, wrong string
	}{
		{"no home", nil, "no usable build cache: no folder is set for it\n\thint: set HOME or GOCACHE", "online"},
		{"home is a file", []string{"HOME=" + file}, "no usable build cache: mkdir " + file, "online"},
		{"no module cache", []string{cache}, "no usable module cache: no folder is set for it\n\thint: set HOME or GOMODCACHE", "online"},
		{"module cache is a file", []string{cache, "GOMODCACHE=" + file}, "no usable module cache: mkdir " + file, "online"},
		{"empty module cache", []string{cache, "GOMODCACHE=" + filepath.Join(folder, "modules")}, "cannot find xxhash", "HOME"},
		{"bad experiment", []string{"GOEXPERIMENT=bogus"}, "unknown GOEXPERIMENT bogus", "or later"},
		{"bad toolchain", []string{"GOTOOLCHAIN=bogus"}, `invalid GOTOOLCHAIN "bogus"`, "or later"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, name := range strings.Fields("HOME XDG_CACHE_HOME XDG_CONFIG_HOME GOENV GOCACHE GOMODCACHE GOPATH") {
				t.Setenv(name, "")
			}
			for _, setting := range c.env {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			if got := failure(t); !strings.Contains(got, c.want) || strings.Contains(got, c.wrong) {
				t.Errorf("got %s\nwant %q and not %q", got, c.want, c.wrong)
			}
		})
	}
}

func TestAnOldGoIsNamed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	folder := t.TempDir()
	const oldGo = "#!/bin/sh\n[ $1 = env ] && echo '{\"GOVERSION\": \"go1.19.3\"}'\n"
	if err := os.WriteFile(filepath.Join(folder, "go"), []byte(oldGo), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	if got, want := failure(t), "which is go1.19.3 but must be Go "+goVersion+" or later"; !strings.Contains(got, want) {
		t.Errorf("got %s, want %q", got, want)
	}
}
