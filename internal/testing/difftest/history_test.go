package difftest

import (
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/internal/testing/randprog"
)

var (
	historyPrograms = flag.Int("histories", 4, "how many random programs to take through histories of changes, by their typed API")
	plays           = flag.Int("plays", 12, "histories for each of those")
)

// typedAPI plays the histories of package history.
var typedAPI = harness{generate: gen.Package, main: func(name string) string {
	return strings.ReplaceAll(`n, _ := strconv.ParseUint(os.Args[2], 10, 64)
		p := history.Of(P.New, P.Load, P.WithThreads, P.Saturate(P.DefaultRules), P.Saturate(P.LateRules), P.Saturate(P.ReportRules))
		if err := p.Check(n); err != nil { os.Stdout.WriteString(err.Error()) }
		return`, "P.", name+".")
}, imports: []string{"strconv", "github.com/joingen/joingen/internal/testing/history"}}

func TestHistories(t *testing.T) {
	for done := 0; done < *historyPrograms && !stopped(t); done += *batchSize {
		var batch []*subject
		for i := range min(*batchSize, *historyPrograms-done) {
			seed := *firstSeed + uint64(done+i)
			s, err := newSubject(fmt.Sprint("history", seed), randprog.DatalogRules(seed))
			if err != nil {
				t.Fatal(err)
			}
			batch = append(batch, s)
		}
		executable, refused, err := typedAPI.build(t.TempDir(), batch)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range batch {
			if err := refused[s]; err != nil {
				report(t, s, trial{}, err)
			} else if err := playHistories(executable, s); err != nil {
				if report(t, s, trial{}, err); *shrinking {
					shrinkRules(t, s)
				}
			}
		}
	}
}

func playHistories(executable string, s *subject) error {
	for _, debug := range []string{"", "check,eager"} {
		failure, err := execute("", []string{"JOINGEN_DEBUG=" + debug, "GORACE=atexit_sleep_ms=0"}, executable, s.name, fmt.Sprint(*plays))
		if failure != "" {
			err = errors.New(failure)
		}
		if err != nil {
			return fmt.Errorf("with JOINGEN_DEBUG=%s: %w", debug, err)
		}
	}
	return nil
}

// shrinkRules removes the rules that a failure does not need. The tables stay, so that the histories do.
func shrinkRules(t *testing.T, s *subject) {
	var declarations, rules strings.Builder
	for line := range strings.Lines(s.source) {
		if strings.HasPrefix(line, "(rule ") && !strings.Contains(line, "answers") {
			rules.WriteString(line)
		} else {
			declarations.WriteString(line)
		}
	}
	dir, failure := t.TempDir(), errors.New("every rule is needed")
	reduce(rules.String(), func(rules string) bool {
		smaller, err := newSubject(s.name, declarations.String()+rules)
		if err != nil {
			return false
		}
		executable := typedAPI.buildAlone(dir, smaller)
		if executable == "" {
			return false
		}
		if err = playHistories(executable, smaller); err != nil {
			s, failure = smaller, err
		}
		return err != nil
	})
	report(t, s, trial{}, fmt.Errorf("with fewer rules: %w", failure))
}
