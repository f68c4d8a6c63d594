package difftest

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/oracle"
)

// reduce removes runs of lines, ever shorter, for as long as what is left still fails.
func reduce(text string, fails func(string) bool) string {
	lines := slices.Collect(strings.Lines(text))
	for run := len(lines); run > 0; run /= 2 {
		for end := len(lines); end > 0; end -= run {
			if rest := slices.Concat(lines[:max(0, end-run)], lines[end:]); fails(strings.Join(rest, "")) {
				lines = rest
			}
		}
	}
	return strings.Join(lines, "")
}

// shrink reduces the facts, which needs no build, and then the program.
func shrink(t *testing.T, executable string, s *subject, failed trial) {
	fails := func(s *subject, facts map[string]string, executable func() string) bool {
		want, err := s.evaluate(facts, oracle.Options{Budget: 4 * *budget})
		if err != nil {
			return false
		}
		path := executable()
		if path == "" || compare(path, s, trial{facts, want}, modes) == nil {
			return false
		}
		failed = trial{facts, want}
		return true
	}
	for _, name := range slices.Sorted(maps.Keys(failed.facts)) {
		reduce(failed.facts[name], func(text string) bool {
			facts := maps.Clone(failed.facts)
			facts[name] = text
			return fails(s, facts, func() string { return executable })
		})
	}
	dir := t.TempDir()
	reduce(s.source, func(source string) bool {
		smaller, err := newSubject(s.name, source)
		if err != nil || !fails(smaller, failed.facts, func() string { return scripts.buildAlone(dir, smaller) }) {
			return false
		}
		s = smaller
		return true
	})
	report(t, s, failed, fmt.Errorf("shrunk to %d commands", strings.Count(s.source, "\n")))
}

// buildAlone returns "" if s cannot be built, which is another failure than the one being shrunk.
func (h harness) buildAlone(dir string, s *subject) string {
	executable, refused, err := h.build(dir, []*subject{s})
	if err != nil || len(refused) > 0 {
		return ""
	}
	return executable
}

func TestReduce(t *testing.T) {
	got := reduce("a\nb\nc\nd\ne\nf\ng\n", func(text string) bool { return strings.Contains(text, "b") && strings.Contains(text, "f") })
	if got != "b\nf\n" {
		t.Errorf("got %q", got)
	}
}
