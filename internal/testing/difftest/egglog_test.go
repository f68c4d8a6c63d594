package difftest

import (
	"errors"
	"os/exec"
	"testing"
)

// TestEgglog checks the oracle against egglog. TestRandom checks generated code
// against the oracle on the same programs, so together they compare the two.
func TestEgglog(t *testing.T) {
	if *egglog == "" {
		t.Skip("needs -egglog PATH")
	}
	var compared, crashed int
	compare := func(s *subject) {
		for _, trial := range s.trials {
			dir := t.TempDir()
			if err := errors.Join(writeFiles(dir, trial.facts), writeFiles(dir, map[string]string{sourceName: s.source})); err != nil {
				t.Fatal(err)
			}
			out, err := execute(dir, nil, *egglog, sourceName)
			if exit := (*exec.ExitError)(nil); errors.As(err, &exit) && exit.ExitCode() != 1 {
				t.Logf("%s: egglog crashed or ran out of time: %v", s.name, exit)
				crashed++
				return
			}
			if err == nil {
				err = trial.want.Verify(out)
			}
			if err != nil {
				report(t, s, trial, err)
				return
			}
			compared++
		}
	}
	for _, s := range savedSubjects(t) {
		if s.portable {
			compare(s)
		}
	}
	for _, f := range families {
		for seed := range uint64(*f.count) {
			if s := f.load(t, *firstSeed+seed); s != nil && s.portable {
				compare(s)
			}
		}
	}
	t.Logf("%d runs agree; egglog could not finish %d programs", compared, crashed)
}
