package driver

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPortableName(t *testing.T) {
	module := t.TempDir()
	if err := os.WriteFile(filepath.Join(module, "go.mod"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	t.Chdir(module)
	for _, c := range [][3]string{
		{"./a.egg", ".", "a.egg"},
		{filepath.Join(module, "pkg", "a.egg"), "pkg", "a.egg"},
		{"rules/a.egg", "pkg/inner", "../../rules/a.egg"},
		{"../outside/a.egg", "pkg", "a.egg"},
		{"rules/a.egg", t.TempDir(), "a.egg"},
	} {
		if got, err := portableName(c[0], c[1]); got != c[2] || err != nil {
			t.Errorf("%s from %s: got %s (%v), want %s", c[0], c[1], got, err, c[2])
		}
	}
}
