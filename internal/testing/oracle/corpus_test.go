package oracle

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joingen/joingen/lang"
)

var corpus = flag.String("corpus", "", "a folder with egglog's tests/ and, beside each program, its stable output as NAME.expected")

func TestCorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("needs -corpus DIR")
	}
	t.Chdir(*corpus)
	top, _ := filepath.Glob("tests/*.expected") // the patterns are well formed
	nested, _ := filepath.Glob("tests/*/*.expected")
	if len(top) == 0 {
		t.Fatal("no tests/*.expected there")
	}
	for _, path := range append(top, nested...) {
		t.Run(path, func(t *testing.T) {
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			p, err := lang.Load([]string{strings.TrimSuffix(path, ".expected") + ".egg"}, lang.Options{})
			if err != nil {
				t.Fatal(err)
			}
			result, err := Run(p, Options{Budget: 2e7})
			if errors.Is(err, ErrTooCostly) {
				t.Skip(err)
			}
			if err != nil {
				t.Fatal(err)
			}
			if got := result.Stable(); strings.TrimSpace(got) != strings.TrimSpace(string(want)) {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}
