package script_test

import (
	"encoding/json"
	"io"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/script"
)

func writeFile(tb testing.TB, path, text string) {
	expect.NoError(tb, os.WriteFile(path, []byte(text), 0o666))
}

// testdata/stdout.txt is what egglog 3.0.0 prints for zoo.egg.
func TestScriptPrintsWhatEgglogPrints(t *testing.T) {
	zoo.InScratch(t)
	for _, flags := range [][]string{nil, {"-j", "3"}} {
		expect.Text(t, zoo.Run(t, zoo.Script, 0, "^$", flags...), zoo.ReadFile(t, "testdata/stdout.txt"))
	}
	expect.Text(t, zoo.ReadFile(t, "total.txt"), "(\n   (total) -> 10\n)\n")
	expect.Text(t, zoo.ReadFile(t, "terms.txt"), strings.Repeat("(Num 1)\n\"text\"\n", 2))
}

func TestStableOutput(t *testing.T) {
	zoo.InScratch(t)
	full := zoo.ReadFile(t, "testdata/stdout.txt")
	sizes := full[strings.Index(full, "((Add "):]
	expect.Text(t, zoo.Run(t, zoo.Script, 0, "^$", "-stable"), "(extraction-costs 29)\n(extraction-costs 7)\n(extraction-costs 1)\n6\n"+sizes+sizes)
}

func TestFactDirectory(t *testing.T) {
	zoo.InScratch(t)
	expect.NoError(t, os.Mkdir("facts", 0o777))
	zoo.Run(t, zoo.Script, 1, `^zoo.egg:\d+:1: cannot read facts.testdata/edges.tsv: `, "-F", "facts")
	expect.NoError(t, os.Rename("testdata", "facts/testdata"))
	zoo.Run(t, zoo.Script, 0, "^$", "--fact-directory=facts")
	expect.Text(t, zoo.ReadFile(t, "facts/terms.txt"), "(Num 1)\n\"text\"\n")
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	zoo.InScratch(t)
	writeFile(t, "testdata/edges.tsv", "1\t2\n3\tx\n")
	zoo.Run(t, zoo.Script, 1, `^zoo.egg:\d+:1: cannot load edge: testdata/edges.tsv:2: field 2 is "x"`)
	writeFile(t, "testdata/edges.tsv", "from,to\n1,2\n")
	zoo.Run(t, zoo.Script, 1, `^testdata/edges.tsv:1: warning: skipping the header.*\n.*commas.*\nzoo.egg:\d+:1: check failed: \(= \(walks 2 5\) 2\)`, "-save", "g")
	if _, err := os.Stat("g"); err == nil {
		t.Error("a failed script saved its graph")
	}
	for fails, want := range []string{"a.egg:1:2: no", "^$", "a.egg:1:2: the command inside fail succeeded"} {
		raise := script.Command{Op: script.Raise, Pos: "a.egg:1:2", Text: "no", Fails: int32(fails)}
		zoo.Run(t, &script.Script{Program: zoo.Program, Commands: []script.Command{raise}}, 1-fails%2, want)
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	zoo.InScratch(t)
	var errs strings.Builder
	if status := script.Main(zoo.Script, nil, new(fullDisk), &errs); status != 1 || !strings.Contains(errs.String(), "cannot print: "+io.ErrShortWrite.Error()) {
		t.Errorf("exit %d with %q", status, errs.String())
	}
}

func TestUsage(t *testing.T) {
	zoo.Run(t, zoo.Script, 2, `unexpected argument "zoo.egg"`, "zoo.egg")
	zoo.Run(t, zoo.Script, 2, "unknown flag -x", "-x")
	if help := zoo.Run(t, zoo.Script, 0, "^$", "-h"); !strings.Contains(help, script.FlagHelp) {
		t.Errorf("-h printed %q", help)
	}
}

func TestStatistics(t *testing.T) {
	zoo.InScratch(t)
	s := script.Script{Program: zoo.Program, Commands: append(slices.Clone(zoo.Script.Commands),
		script.Command{Op: script.PrintStats}, script.Command{Op: script.PrintStats, Text: "stats.json"})}
	want := regexp.MustCompile(`Overall statistics:\nRule two steps: search and apply \d+\.\d{3}s, num matches 7, rows \d+, unions 0, ruleset counting, at zoo.egg:\d+:1\nRuleset counting: `)
	if got := zoo.Run(t, &s, 0, "^$"); !want.MatchString(got) {
		t.Errorf("got %s", got)
	}
	type rule struct {
		Name, Ruleset string
		Matches       int
	}
	var stats struct{ Rules []rule }
	expect.NoError(t, json.Unmarshal([]byte(zoo.ReadFile(t, "stats.json")), &stats))
	if got := stats.Rules; !slices.Equal(got, []rule{{"two steps", "counting", 7}}) {
		t.Errorf("got %v", got)
	}
}

// The script sets a + function at the top level, counts matches with another,
// and has a check that must fail early on. None may notice the interruptions.
func TestScriptResumesFromEveryLimit(t *testing.T) {
	zoo.InScratch(t)
	want := zoo.ReadFile(t, "testdata/stdout.txt")
	zoo.Run(t, zoo.Script, 1, `^zoo.egg:\d+:\d+: stopped by -timeout 1ns`, "-timeout", "1ns", "-save", "g")
	for _, rows := range []string{"5", "25", "29", "31"} {
		zoo.Run(t, zoo.Script, 1, `^zoo.egg:\d+:\d+: stopped by -max-rows `+rows, "-max-rows", rows, "-load", "g", "-save", "g")
	}
	for range 2 {
		expect.Text(t, zoo.Run(t, zoo.Script, 0, "^$", "-load", "g", "-save", "g"), want)
	}
	writeFile(t, "testdata/edges.tsv", "0\t1\n")
	if got := zoo.Run(t, zoo.Script, 0, "^$", "-load", "g"); !strings.Contains(got, "(edge 7)") || !strings.Contains(got, "(walks 6)") {
		t.Errorf("a changed fact file was not added:\n%s", got)
	}
}

func TestALimitInAScopeSavesTheGraphOutsideIt(t *testing.T) {
	zoo.InScratch(t)
	zoo.Run(t, zoo.Script, 0, "^$", "-save", "whole")
	whole := loadFile(t, "whole")
	zoo.Run(t, zoo.Script, 1, "stopped by -max-rows", "-save", "stopped", "-max-rows", strconv.Itoa(whole.Rows()+1))
	expect.Text(t, zoo.Dump(t, loadFile(t, "stopped").DB), zoo.Dump(t, whole.DB))
}

func TestSaveAndLoadErrors(t *testing.T) {
	zoo.InScratch(t)
	if out := zoo.Run(t, zoo.Script, 1, "^missing/g: cannot save: ", "-save", "missing/g"); out != "" {
		t.Error("the script ran although its graph could not be saved")
	}
	zoo.Run(t, zoo.Script, 1, "^g: cannot load: ", "-load", "g")
	zoo.Run(t, zoo.Script, 1, "^testdata/edges.tsv: cannot load: not a saved graph", "-load", "testdata/edges.tsv")
}

func TestDeclarationsAndActionsAreMerged(t *testing.T) {
	if first := zoo.Script.Commands[0]; engine.TableID(first.Tables.To) != zoo.TableID("scoped") || first.Rules.To != 1 || zoo.Script.Commands[1].Op != script.Check {
		t.Errorf("the first command declares %v and %v", first.Tables, first.Rules)
	}
}

func loadFile(tb testing.TB, path string) zoo.Graph {
	return zoo.Loaded(tb, zoo.Program, []byte(zoo.ReadFile(tb, path)))
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

// A replay prints as -stable does, and leaves the folder that it reads from alone.
func TestReplayWritesToScratch(t *testing.T) {
	zoo.InScratch(t)
	var log strings.Builder
	expect.NoError(t, script.Replay(zoo.Script, t.TempDir(), &log))
	left, err := os.ReadDir(".")
	expect.NoError(t, err)
	expect.Equal(t, "entries in the folder", len(left), 1)
	expect.Text(t, log.String(), zoo.Run(t, zoo.Script, 0, "^$", "-stable"))
}
