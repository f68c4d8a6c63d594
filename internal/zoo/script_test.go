package zoo

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/script"
)

// inScratch moves to a folder with a copy of testdata.
func inScratch(tb testing.TB) {
	dir := tb.TempDir()
	must(tb, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("testdata")))
	tb.Chdir(dir)
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	data, err := os.ReadFile(path)
	must(tb, err)
	return string(data)
}

func writeFile(tb testing.TB, path, text string) { must(tb, os.WriteFile(path, []byte(text), 0o666)) }

// runScript runs s and requires an exit status, and standard error to match a pattern.
func runScript(tb testing.TB, s *script.Script, status int, stderr string, args ...string) string {
	tb.Helper()
	var out, errs strings.Builder
	if got := script.Main(s, args, &out, &errs); got != status || !regexp.MustCompile(stderr).MatchString(errs.String()) {
		tb.Fatalf("%q: exit %d with %q, want %d with %q", args, got, errs.String(), status, stderr)
	}
	return out.String()
}

func equalText(tb testing.TB, got, want string) {
	tb.Helper()
	if got != want {
		tb.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// testdata/stdout.txt is what egglog 3.0.0 prints for zoo.egg.
func TestScriptPrintsWhatEgglogPrints(t *testing.T) {
	inScratch(t)
	for _, flags := range [][]string{nil, {"-j", "3"}} {
		equalText(t, runScript(t, &jgScript, 0, "^$", flags...), readFile(t, "testdata/stdout.txt"))
	}
	equalText(t, readFile(t, "total.txt"), "(\n   (total) -> 10\n)\n")
	equalText(t, readFile(t, "terms.txt"), strings.Repeat("(Num 1)\n\"text\"\n", 2))
}

func TestStableOutput(t *testing.T) {
	inScratch(t)
	full := readFile(t, "testdata/stdout.txt")
	sizes := full[strings.Index(full, "((Add "):]
	equalText(t, runScript(t, &jgScript, 0, "^$", "-stable"), "(extraction-costs 29)\n(extraction-costs 7)\n(extraction-costs 1)\n6\n"+sizes+sizes)
}

func TestFactDirectory(t *testing.T) {
	inScratch(t)
	must(t, os.Mkdir("facts", 0o777))
	runScript(t, &jgScript, 1, `^zoo.egg:\d+:1: cannot read facts.testdata/edges.tsv: `, "-F", "facts")
	must(t, os.Rename("testdata", "facts/testdata"))
	runScript(t, &jgScript, 0, "^$", "--fact-directory=facts")
	equalText(t, readFile(t, "facts/terms.txt"), "(Num 1)\n\"text\"\n")
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	inScratch(t)
	writeFile(t, "testdata/edges.tsv", "1\t2\n3\tx\n")
	runScript(t, &jgScript, 1, `^zoo.egg:\d+:1: cannot load edge: testdata/edges.tsv:2: field 2 is "x"`)
	writeFile(t, "testdata/edges.tsv", "from,to\n1,2\n")
	runScript(t, &jgScript, 1, `^testdata/edges.tsv:1: warning: skipping the header.*\n.*commas.*\nzoo.egg:\d+:1: check failed: \(= \(walks 2 5\) 2\)`, "-save", "g")
	if _, err := os.Stat("g"); err == nil {
		t.Error("a failed script saved its graph")
	}
	for fails, want := range []string{"a.egg:1:2: no", "^$", "a.egg:1:2: the command inside fail succeeded"} {
		raise := script.Command{Op: script.Raise, Pos: "a.egg:1:2", Text: "no", Fails: int32(fails)}
		runScript(t, &script.Script{Program: &jgProgram, Commands: []script.Command{raise}}, 1-fails%2, want)
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	inScratch(t)
	var errs strings.Builder
	if status := script.Main(&jgScript, nil, new(fullDisk), &errs); status != 1 || !strings.Contains(errs.String(), "cannot print: "+io.ErrShortWrite.Error()) {
		t.Errorf("exit %d with %q", status, errs.String())
	}
}

func TestUsage(t *testing.T) {
	runScript(t, &jgScript, 2, `unexpected argument "zoo.egg"`, "zoo.egg")
	runScript(t, &jgScript, 2, "unknown flag -x", "-x")
	if help := runScript(t, &jgScript, 0, "^$", "-h"); !strings.Contains(help, script.FlagHelp) {
		t.Errorf("-h printed %q", help)
	}
}

func TestStatistics(t *testing.T) {
	inScratch(t)
	s := script.Script{Program: &jgProgram, Commands: append(slices.Clone(jgScript.Commands),
		script.Command{Op: script.PrintStats}, script.Command{Op: script.PrintStats, Text: "stats.json"})}
	want := regexp.MustCompile(`Overall statistics:\nRule two steps: search and apply \d+\.\d{3}s, num matches 7\nRuleset counting: `)
	if got := runScript(t, &s, 0, "^$"); !want.MatchString(got) {
		t.Errorf("got %s", got)
	}
	type rule struct {
		Name, Ruleset string
		Matches       int
	}
	if got := decode[struct{ Rules []rule }](t, readFile(t, "stats.json")).Rules; !slices.Equal(got, []rule{{"two steps", "counting", 7}}) {
		t.Errorf("got %v", got)
	}
}

// The script sets a + function at the top level, counts matches with another,
// and has a check that must fail early on. None may notice the interruptions.
func TestScriptResumesFromEveryLimit(t *testing.T) {
	inScratch(t)
	want := readFile(t, "testdata/stdout.txt")
	runScript(t, &jgScript, 1, `^zoo.egg:\d+:\d+: stopped by -timeout 1ns`, "-timeout", "1ns", "-save", "g")
	for _, rows := range []string{"5", "25", "29", "31"} {
		runScript(t, &jgScript, 1, `^zoo.egg:\d+:\d+: stopped by -max-rows `+rows, "-max-rows", rows, "-load", "g", "-save", "g")
	}
	for range 2 {
		equalText(t, runScript(t, &jgScript, 0, "^$", "-load", "g", "-save", "g"), want)
	}
	writeFile(t, "testdata/edges.tsv", "0\t1\n")
	if got := runScript(t, &jgScript, 0, "^$", "-load", "g"); !strings.Contains(got, "(edge 7)") || !strings.Contains(got, "(walks 6)") {
		t.Errorf("a changed fact file was not added:\n%s", got)
	}
}

func TestALimitInAScopeSavesTheGraphOutsideIt(t *testing.T) {
	inScratch(t)
	runScript(t, &jgScript, 0, "^$", "-save", "whole")
	whole := loadFile(t, "whole")
	runScript(t, &jgScript, 1, "stopped by -max-rows", "-save", "stopped", "-max-rows", strconv.Itoa(whole.Rows()+1))
	equalText(t, dump(t, loadFile(t, "stopped").DB), dump(t, whole.DB))
}

func TestSaveAndLoadErrors(t *testing.T) {
	inScratch(t)
	if out := runScript(t, &jgScript, 1, "^missing/g: cannot save: ", "-save", "missing/g"); out != "" {
		t.Error("the script ran although its graph could not be saved")
	}
	runScript(t, &jgScript, 1, "^g: cannot load: ", "-load", "g")
	runScript(t, &jgScript, 1, "^testdata/edges.tsv: cannot load: not a saved graph", "-load", "testdata/edges.tsv")
}

func TestDeclarationsAndActionsAreMerged(t *testing.T) {
	if first := jgScript.Commands[0]; engine.TableID(first.Tables.To) != tableID("scoped") || first.Rules.To != 1 || jgScript.Commands[1].Op != script.Check {
		t.Errorf("the first command declares %v and %v", first.Tables, first.Rules)
	}
}
