package difftest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestSaved(t *testing.T) {
	subjects := savedSubjects(t)
	if len(subjects) == 0 {
		t.Fatalf("nothing matches %s", *saved)
	}
	compareBatch(t, subjects)
}

func TestRandom(t *testing.T) {
	for _, f := range families {
		f.try(t)
	}
}

func (f family) try(t *testing.T) {
	seed, skipped := *firstSeed, 0
	for done := 0; done < *f.count && !stopped(t); {
		var batch []*subject
		for ; len(batch) < min(*batchSize, *f.count-done); seed++ {
			if tooLarge(f.program(seed).Source) {
				continue
			}
			if s := f.load(t, seed); s != nil {
				batch = append(batch, s)
			} else if skipped++; skipped > 10+*f.count/2 {
				t.Fatal("too many programs are refused or too costly")
			}
		}
		compareBatch(t, batch)
		done += len(batch)
		t.Logf("%d programs with %d fact sets each, and %d skipped; the next seed is %d", done, *factSets, skipped, seed)
	}
}

func tooLarge(source string) bool {
	return *maxRules > 0 && strings.Count(source, "\n(rule ")+strings.Count(source, "\n(rewrite ") > *maxRules
}

// stopped lets -failfast end a test after the batch that failed.
func stopped(t *testing.T) bool {
	return t.Failed() && flag.Lookup("test.failfast").Value.String() == "true"
}

func compareBatch(t *testing.T, subjects []*subject) {
	dir := t.TempDir()
	executable, refused, err := scripts.build(dir, subjects)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range subjects {
		if err := refused[s]; err != nil {
			report(t, s, s.trials[0], err)
			continue
		}
		for i, trial := range s.trials {
			if err := compare(executable, s, trial, modesFor(s, i)); err != nil {
				report(t, s, trial, err)
				if *shrinking {
					shrink(t, executable, s, trial)
				}
				break
			}
		}
	}
	if err := os.RemoveAll(dir); err != nil { // a long run would fill the disk before the test's clean-up
		t.Error(err)
	}
}

// A mode is a way to run a built program.
type mode struct {
	flags string
	debug string // the value of JOINGEN_DEBUG
}

func (m mode) checks() bool { return strings.Contains(m.debug, "check") }

func (m mode) String() string { return fmt.Sprintf("JOINGEN_DEBUG=%s %s", m.debug, m.flags) }

var (
	baseline = mode{"-j 1", "check"}
	// Under "check", garbage is collected very eagerly, which may change the order of rows.
	unchecked = mode{"-j 1", ""}
	stable    = mode{"-stable", ""}
	modes     = []mode{
		{"-j 2", "check,eager"}, {"-j 3", "check,eager"}, {"-j 8", "check,eager"}, {"-j 1", "check,eager"},
		{"-j 2", ""}, {"-j 3", ""}, {"-j 8", ""}, stable,
	}
)

// modesFor spreads the reruns of a program over its trials and the modes, differently for each program.
func modesFor(s *subject, trial int) []mode {
	if *reruns < 0 {
		return modes
	}
	if len(s.trials) == 1 {
		return []mode{{"-j 3", "eager"}, {"-j 8", ""}}
	}
	var chosen []mode
	for i := range *reruns {
		if turn := len(s.source) + i; (turn+turn/len(modes))%len(s.trials) == trial {
			chosen = append(chosen, modes[turn%len(modes)])
		}
	}
	return chosen
}

// compare checks the baselines against the oracle, and each chosen mode against its baseline.
func compare(executable string, s *subject, t trial, chosen []mode) (err error) {
	dir, err := os.MkdirTemp("", "joingen-facts-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := writeFiles(dir, t.facts); err != nil {
		return err
	}
	baselines, first := []mode{baseline}, map[bool]string{}
	if slices.ContainsFunc(chosen, func(m mode) bool { return !m.checks() && m != stable }) {
		baselines = append(baselines, unchecked)
	}
	for _, m := range slices.Concat(baselines, chosen) {
		args := append([]string{s.name, "-F", dir}, strings.Fields(m.flags)...)
		out, err := execute(dir, []string{"JOINGEN_DEBUG=" + m.debug, "GORACE=atexit_sleep_ms=0"}, executable, args...)
		switch {
		case err != nil:
		case m == baseline || m == unchecked:
			first[m.checks()], err = out, t.want.Verify(out)
		case m == stable:
			err = sameText(out, t.want.Stable())
		default:
			err = sameText(out, first[m.checks()])
		}
		if err != nil {
			return fmt.Errorf("with %s: %w", m, err)
		}
	}
	return nil
}

func sameText(got, want string) error {
	if got == want {
		return nil
	}
	a, b := strings.Split(got+"\n(the end)", "\n"), strings.Split(want+"\n(the end)", "\n")
	line := 0
	for line < min(len(a), len(b))-1 && a[line] == b[line] {
		line++
	}
	return fmt.Errorf("output line %d is %q, want %q", line+1, a[line], b[line])
}
