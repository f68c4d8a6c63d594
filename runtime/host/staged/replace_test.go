package staged

import (
	"cmp"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestReplaceFileIsAllOrNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "graph")
	for _, step := range []struct {
		text, want string
		err        error
	}{{"old", "old", nil}, {"half", "old", io.ErrShortWrite}, {"new", "new", nil}} {
		err := Replace(path, func(w io.Writer) error {
			_, err := io.WriteString(w, step.text)
			return cmp.Or(err, step.err)
		})
		got, _ := os.ReadFile(path)
		files, _ := os.ReadDir(dir)
		if !errors.Is(err, step.err) || string(got) != step.want || len(files) != 1 {
			t.Errorf("writing %q gave %v, and left %q among %d files", step.text, err, got, len(files))
		}
	}
}
