package difftest

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/testing/audit"
	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/lang"
)

var (
	explained = flag.Int("explained", 2, "how many random programs of each kind have their explanations checked")
	corpus    = flag.String("corpus", "", "a folder of rule files whose explanations are to be checked")
	only      = flag.String("only", "", "a pattern for the paths of those to take")
)

// audits runs whole programs that keep reasons, and checks their explanations.
var audits = harness{
	generate: func(program *ir.Program, opts gen.Options) ([]gen.File, error) {
		opts.Proofs = true
		files, err := gen.Script(program, opts)
		return append(files, gen.File{Name: "audit.go", Data: []byte("package " + opts.Package + "\nvar Script = &jgScript\n")}), err
	},
	main: func(name string) string {
		return "os.Exit(audit.Main(" + name + ".Script, os.Args[2:], os.Stdout, os.Stderr))"
	},
	imports: []string{"github.com/joingen/joingen/internal/testing/audit"},
}

// tally adds up the steps of audits.
type tally struct{ steps, trusted int }

// run returns what a program prints under -stable.
func (sum *tally) run(dir, executable string, s *subject, file string, env []string, flags ...string) (string, error) {
	out, err := execute(dir, env, executable, append([]string{s.name, file, "-stable"}, flags...)...)
	out, counts, _ := strings.Cut(out, audit.Counts)
	var steps, trusted int
	_, _ = fmt.Sscan(counts, &steps, &trusted) // a failure has none
	sum.steps, sum.trusted = sum.steps+steps, sum.trusted+trusted
	return out, err
}

func (sum *tally) finish(t *testing.T) {
	t.Logf("%d steps were checked, and something was trusted %d times", sum.steps, sum.trusted)
	if sum.steps == 0 {
		t.Error("nothing was explained")
	}
}

func TestExplanationsOfRandomPrograms(t *testing.T) {
	var subjects []*subject
	for _, f := range families {
		for seed, n := *firstSeed, 0; n < *explained; seed++ {
			if s := f.load(t, seed); s != nil && !tooLarge(s.source) {
				subjects, n = append(subjects, s), n+1
			}
		}
	}
	var sum tally
	for batch := range slices.Chunk(subjects, *batchSize) {
		executable, refused, err := audits.build(t.TempDir(), batch)
		expect.NoError(t, err)
		for _, s := range batch {
			expect.NoError(t, refused[s])
			for i, trial := range s.trials {
				dir := t.TempDir()
				expect.NoError(t, errors.Join(writeFiles(dir, trial.facts), writeFiles(dir, map[string]string{sourceName: s.source})))
				out, err := sum.run(dir, executable, s, sourceName, []string{"JOINGEN_DEBUG=eager"}, "-j", fmt.Sprint(1+i%3))
				if err == nil && out != trial.want.Stable() {
					err = errors.New("keeping reasons has changed the output")
				}
				if err != nil {
					report(t, s, trial, err)
					break
				}
			}
		}
	}
	sum.finish(t)
}

// TestExplanationsOfACorpus takes the files that are valid programs.
func TestExplanationsOfACorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("it needs -corpus")
	}
	root, pattern := t.TempDir(), regexp.MustCompile(*only)
	expect.NoError(t, os.CopyFS(root, os.DirFS(*corpus))) // some programs write files
	read := func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(root, name)) }
	var subjects []*subject
	expect.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".egg") && pattern.MatchString(path) && !strings.Contains(path, "fail-") {
			if program, err := lang.Load([]string{path}, lang.Options{ReadFile: read}); err == nil {
				subjects = append(subjects, &subject{name: fmt.Sprintf("file%x", path), source: path, program: program})
			}
		}
		return err
	}))
	var sum tally
	for batch := range slices.Chunk(subjects, *batchSize) {
		executable, refused, err := audits.build(t.TempDir(), batch)
		expect.NoError(t, err)
		for _, s := range batch {
			expect.NoError(t, refused[s])
			out, err := sum.run(root, executable, s, s.source, nil)
			if want, plainErr := sum.run(root, executable, s, audit.Without, nil); plainErr != nil {
				t.Logf("%s fails anyway: %v", s.source, plainErr)
			} else if err != nil {
				t.Errorf("%s: %v", s.source, err)
			} else if out != want {
				t.Errorf("%s: keeping reasons has changed the output", s.source)
			}
		}
	}
	t.Logf("%d programs", len(subjects))
	sum.finish(t)
}
