package driver

import (
	"maps"
	"os"
	"slices"

	"github.com/joingen/joingen/internal/cache"
	"github.com/joingen/joingen/lang"
)

// sources reads each rule file once, so that what is compiled is what was
// hashed, even if the file is a pipe or is being edited.
type sources struct{ data map[string][]byte }

func newSources() *sources { return &sources{map[string][]byte{}} }

func (s *sources) read(name string) ([]byte, error) {
	if data, found := s.data[name]; found {
		return data, nil
	}
	data, err := lang.ReadFile(name)
	if err == nil {
		s.data[name] = data
	}
	return data, err
}

func (s *sources) unchanged(input cache.Input) bool {
	data, err := s.read(input.Name)
	return err == nil && cache.Sum(data) == input.Digest
}

func (s *sources) inputs(names []string) []cache.Input {
	var inputs []cache.Input
	for _, name := range names {
		inputs = append(inputs, cache.Input{Name: name, Digest: cache.Sum(s.data[name])})
	}
	return inputs
}

// includes reports whether path is one of the files that were read.
func (s *sources) includes(path string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(s.data)), func(name string) bool { return sameFile(name, path) })
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
