package difftest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/internal/testing/oracle"
	"github.com/joingen/joingen/internal/testing/randprog"
	"github.com/joingen/joingen/lang"
)

const sourceName = "program.egg"

// A subject is a program under test.
type subject struct {
	name     string // also that of its Go package
	source   string
	program  *ir.Program
	portable bool
	trials   []trial
}

// A trial is a fact set, with the oracle's result for it.
type trial struct {
	facts map[string]string
	want  *oracle.Result
}

func newSubject(name, source string) (*subject, error) {
	program, err := lang.Load([]string{sourceName}, lang.Options{ReadFile: func(string) ([]byte, error) { return []byte(source), nil }})
	return &subject{name: name, source: source, program: program}, err
}

func (s *subject) evaluate(facts map[string]string, opts oracle.Options) (*oracle.Result, error) {
	opts.ReadFacts = func(name string) ([]byte, error) {
		text, ok := facts[name]
		if !ok {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
	return oracle.Run(s.program, opts)
}

// A family is a kind of random program.
type family struct {
	name    string
	program func(seed uint64) *randprog.Program
	count   *int // how many to try
	// sizes is the rows per file of a program's fact sets. Small ones come
	// first, so that one too large for the oracle can lower the rest.
	sizes []int
}

var families = []family{
	{"seed", randprog.New, programs, []int{4, 17, 60, 9, 34, 200, 26, 100, 700, 5000}},
	{"joins", randprog.NewJoins, joinPrograms, []int{14, 40, 28, 100, 60, 300, 200, 1000, 2000, 5000}},
	{"datalog", randprog.NewDatalog, datalogPrograms, []int{6, 10, 14, 8, 20, 12, 30, 50, 100, 300}},
}

// subject has fewer trials than asked if even tiny fact sets are too costly.
func (f family) subject(seed uint64, sets int, budget int64) (*subject, error) {
	p := f.program(seed)
	s, err := newSubject(fmt.Sprint(f.name, seed), p.Source)
	if err != nil {
		return s, err
	}
	s.portable = p.Portable
	limit := f.sizes[len(f.sizes)-1]
	for attempt := uint64(0); len(s.trials) < sets && limit > 0; attempt++ {
		size := min(limit, f.sizes[len(s.trials)%len(f.sizes)])
		facts := p.Facts(seed<<16+attempt, size)
		want, err := s.evaluate(facts, oracle.Options{Budget: budget})
		switch {
		case errors.Is(err, oracle.ErrTooCostly):
			limit = size / 3
		case err != nil:
			return s, fmt.Errorf("oracle: %w", err)
		default:
			s.trials = append(s.trials, trial{facts, want})
		}
	}
	return s, nil
}

// savedSubject reads a program, which is the archive's comment, and its fact files.
func savedSubject(path string) (*subject, error) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		return nil, err
	}
	name := strings.NewReplacer("-", "", ".", "").Replace(filepath.Base(path))
	s, err := newSubject(name, string(archive.Comment))
	if err != nil {
		return nil, err
	}
	s.portable = !strings.Contains(s.source, "; egglog differs")
	facts := map[string]string{}
	for _, f := range archive.Files {
		facts[f.Name] = string(f.Data)
	}
	want, err := s.evaluate(facts, oracle.Options{})
	s.trials = []trial{{facts, want}}
	return s, err
}

// dependsOnOrder reports whether the oracle's result changes with the order of matches and unions.
func (s *subject) dependsOnOrder(t trial, shuffles uint64) bool {
	for seed := range shuffles {
		other, err := s.evaluate(t.facts, oracle.Options{Shuffle: seed + 1})
		if err != nil || other.Stable() != t.want.Stable() || other.Dump() != t.want.Dump() {
			return true
		}
	}
	return false
}

func writeFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// keep saves a failing trial where the test's clean-up does not reach, and returns the folder.
func (s *subject) keep(t trial) (string, error) {
	dir, err := os.MkdirTemp("", "joingen-difftest-"+s.name+"-")
	if err != nil {
		return "", err
	}
	archive := &txtar.Archive{Comment: []byte(s.source)}
	for name, text := range t.facts {
		if strings.Contains(s.source, name) {
			archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(text)})
		}
	}
	files := map[string]string{sourceName: s.source, "case.txtar": string(txtar.Format(archive))}
	if t.want != nil {
		files["oracle.txt"] = t.want.Stable() + "\n" + t.want.Dump()
	}
	return dir, errors.Join(writeFiles(dir, t.facts), writeFiles(dir, files))
}
