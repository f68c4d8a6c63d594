package prims_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang"
	"github.com/joingen/joingen/lang/internal/prims"
)

// edgeCases loads the programs that gen/internal/prims builds and runs, as one.
func edgeCases(t *testing.T) *ir.Program {
	t.Helper()
	files, err := filepath.Glob("../../../gen/internal/prims/testdata/*.egg")
	if err != nil {
		t.Fatal(err)
	}
	files = append(files, "../../../gen/internal/prims/testdata/own/strings.egg")
	var all strings.Builder
	for _, file := range files {
		all.WriteString(`(push) (include "` + filepath.ToSlash(file) + "\") (pop)\n")
	}
	program, err := lang.Load([]string{"all.egg"}, lang.Options{ReadFile: func(name string) ([]byte, error) {
		if name == "all.egg" {
			return []byte(all.String()), nil
		}
		return os.ReadFile(name)
	}})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestEveryBuiltinHasEdgeCases(t *testing.T) {
	for _, name := range prims.Unused(edgeCases(t)) {
		t.Errorf("no program uses %s", name)
	}
}

// A wrong property gives wrong results only in rare programs, so each is stated twice.
func TestProperties(t *testing.T) {
	idempotent := strings.Fields("min max and or & | set-union set-intersect ordering-min ordering-max")
	for _, p := range edgeCases(t).Primitives {
		if p.Idempotent != slices.Contains(idempotent, p.Name) || p.Deletes != (p.Name == "unstable-multiset-clear-index") {
			t.Errorf("%s (%s): Idempotent is %t and Deletes is %t", p.Name, p.Builtin.Func, p.Idempotent, p.Deletes)
		}
	}
}
