package factfile_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
	"github.com/joingen/joingen/runtime/factfile"
)

type (
	word   struct{ Text string }
	record struct {
		Name   string
		Count  int64
		Weight float64
		Unit   struct{}
	}
)

func TestTablesGoThroughFiles(t *testing.T) {
	path, g := filepath.Join(t.TempDir(), "edge.tsv"), fixtures.Chain(50_000)
	expect.NoError(t, factfile.WriteFile(path, g.EdgeTable().All()))
	rows, warnings, err := factfile.ReadFile[mixed.EdgeRow](path)
	expect.NoError(t, err)
	expect.Equal(t, "warnings", len(warnings), 0)
	expect.Equal(t, "the rows are the same", slices.Equal(rows, slices.Collect(g.EdgeTable().All())), true)

	var text strings.Builder
	expect.NoError(t, factfile.Write(&text, g.NamedNodes().All()))
	expect.NoError(t, factfile.Write(&text, g.SumTable().All()))
	expect.Equal(t, "text", text.String(), "0\nstart\t1\n")
}

// roundTrip reports whether the rows could be written, and then requires that they are read back.
func roundTrip[Row any](t *testing.T, rows []Row) bool {
	t.Helper()
	var text strings.Builder
	err := factfile.Write(&text, slices.Values(rows))
	if problem := (*factfile.Problem)(nil); errors.As(err, &problem) {
		return false
	}
	got, warnings, readErr := factfile.Read[Row](strings.NewReader(text.String()))
	expect.NoError(t, errors.Join(err, readErr))
	expect.Equal(t, "rows", fmt.Sprintf("%#v %d", got, len(warnings)), fmt.Sprintf("%#v 0", rows))
	return true
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	pieces := []string{"", "a", "ü", "1", `"`, ",", ";", " ", "\t", "\n", "\r", "\x00", "\x1a", "\xff", "\u00a0", "\u0085", "\ufeff", "sep=;"}
	floats := []float64{0, 1.5, -1e-300, 1e21, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1), math.NaN()}
	random, written := rand.New(rand.NewPCG(3, 4)), 0
	piece := func() string { return pieces[random.IntN(len(pieces))] }
	for range 1500 {
		var words []word
		var records []record
		for range 1 + random.IntN(2) {
			text := piece() + piece() + piece()
			words = append(words, word{text})
			records = append(records, record{Name: text, Count: int64(random.Uint64()) >> random.IntN(64), Weight: floats[random.IntN(len(floats))]})
		}
		if roundTrip(t, words) && roundTrip(t, records) {
			written++
		}
	}
	expect.Equal(t, "many could be written", written > 200, true)
	expect.Equal(t, "empty strings can be written", roundTrip(t, []word{{""}, {""}}), true)
}

func TestAFailedWriteKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "words.tsv")
	expect.NoError(t, factfile.WriteFile(path, slices.Values([]word{{"old"}})))
	for text, why := range map[string]string{"a\tb": "has a tab", "a\rb": "has a line break", "a ": "starts or ends with white space", "\xff": "is not UTF-8"} {
		err := factfile.WriteFile(path, slices.Values([]word{{"new"}, {text}}))
		expect.ErrorHas(t, err, fmt.Sprintf("%s:2: field 1 is %q, which a fact file cannot hold: it %s", path, text, why))
	}
	expect.ErrorHas(t, factfile.WriteFile(path, slices.Values([]mixed.ReadyRow{{}})), "a row without fields")
	data, err := os.ReadFile(path)
	expect.NoError(t, err)
	expect.Equal(t, "file", string(data), "old\n")
}

func TestFaultsAndWarnings(t *testing.T) {
	rows, warnings, err := factfile.Read[mixed.EdgeRow](strings.NewReader("from\tto\n1\t2\n"))
	expect.NoError(t, err)
	expect.Same(t, "rows below a header", rows, []mixed.EdgeRow{{From: 1, To: 2}})
	expect.Equal(t, "warnings", len(warnings), 1)
	expect.ErrorHas(t, warnings[0], "line 1: ")

	rows, _, err = factfile.Read[mixed.EdgeRow](strings.NewReader("1\t2\n3\t7x\n"))
	expect.ErrorHas(t, err, `line 2: field 2 is "7x"`)
	expect.Equal(t, "rows of a faulty file", len(rows), 0)

	_, _, err = factfile.ReadFile[word](filepath.Join(t.TempDir(), "absent"))
	expect.Equal(t, "the file does not exist", errors.Is(err, fs.ErrNotExist), true)
}

func TestRowsThatNoFileHolds(t *testing.T) {
	_, _, err := factfile.Read[mixed.TaggedRow](strings.NewReader(""))
	expect.ErrorHas(t, err, "field Arg1 of mixed.TaggedRow has type mixed.Item")
	_, _, err = factfile.Read[struct{ hidden string }](strings.NewReader(""))
	expect.ErrorHas(t, err, "not exported")
	expect.ErrorHas(t, factfile.Write(nil, slices.Values([]int64{1})), "must be a struct")
}
