package difftest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var (
	programs        = flag.Int("programs", 9, "how many random programs to try")
	joinPrograms    = flag.Int("joins", 1, "how many random programs of long joins to try")
	datalogPrograms = flag.Int("datalog", 4, "how many random programs with derived tables to try")
	firstSeed       = flag.Uint64("seed", 1, "the seed of the first program")
	factSets        = flag.Int("sets", 10, "fact sets for each program")
	budget          = flag.Int64("budget", 1e6, "the most work the oracle may spend on one fact set")
	maxRules        = flag.Int("rules", 0, "pass over programs with more rules than this, since they take longer to build; 0 for no limit")
	batchSize       = flag.Int("batch", 50, "programs to one go build")
	reruns          = flag.Int("reruns", 4, "how often a program's fact sets, all together, run again in another mode; -1 for every mode on every set")
	goFlags         = flag.String("goflags", "", "more flags for the go build of the programs, such as -race")
	optimize        = flag.Bool("optimize", true, "let the Go compiler optimize the programs; without it they build faster")
	shrinking       = flag.Bool("shrink", false, "remove the commands and facts that a failure does not need")
	saved           = flag.String("cases", "testdata/*.txtar", "the saved programs to try")
	egglog          = flag.String("egglog", "", "the path of an egglog 3.0.0 binary to compare with")
)

// load returns nil after a failure, and for a program that the oracle cannot afford.
func (f family) load(t *testing.T, seed uint64) *subject {
	s, err := f.subject(seed, *factSets, *budget)
	if err != nil {
		report(t, s, trial{}, err)
		return nil
	}
	if len(s.trials) < *factSets {
		return nil
	}
	return s
}

func savedSubjects(t *testing.T) []*subject {
	paths, err := filepath.Glob(*saved)
	if err != nil {
		t.Fatal(err)
	}
	var subjects []*subject
	for _, path := range paths {
		s, err := savedSubject(path)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		subjects = append(subjects, s)
	}
	return subjects
}

func report(t *testing.T, s *subject, failed trial, failure error) {
	t.Helper()
	dir, err := s.keep(failed)
	if err != nil {
		t.Error(err)
	}
	if failed.want != nil && s.dependsOnOrder(failed, 4) {
		failure = fmt.Errorf("%w (but the program depends on match order)", failure)
	}
	t.Errorf("%s: %v\nkept in %s", s.name, failure, dir)
}

// execute returns the standard output. Its time limit only turns a hang into a failure.
func execute(dir string, env []string, path string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = dir, append(os.Environ(), env...), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w\n%.1500s", err, stderr.String())
	}
	return string(out), nil
}
