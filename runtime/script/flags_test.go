package script

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/joingen/joingen/runtime"
)

func TestParseArgs(t *testing.T) {
	for line, want := range map[string]Args{
		"a -j 4 b --stable":                     {Files: []string{"a", "b"}, threads: 4, stable: true},
		"-j 010 -save -- -load -Fx a":           {Files: []string{"a"}, threads: 10, save: "--", load: "-Fx"},
		"-j4 -Fx=y":                             {threads: 4, factDirectory: "x=y"},
		"--threads=0 -F=dir --naive -no-decomp": {factDirectory: "dir", Naive: true},
		"-j=2 -stable=false -timeout 1m30s":     {threads: 2, timeout: 90 * time.Second},
		"-j 1 -load -old -save new -max-rows 7": {threads: 1, load: "-old", save: "new", maxRows: 7},
		"-j 1 --to-json -to-dot - -- -h":        {Files: []string{"-", "-h"}, threads: 1, toJSON: true, toDOT: true},
	} {
		got, err := ParseArgs(strings.Fields(line))
		if err != nil {
			t.Fatalf("%s: %v", line, err)
		}
		want.Flags, want.maxTables, want.maxRowsEach = got.Flags, defaultExportLimit, defaultExportLimit
		if !reflect.DeepEqual(*got, want) {
			t.Errorf("%s: got %+v, want %+v", line, *got, want)
		}
		want.Files = nil
		if again, err := ParseArgs(got.Flags); err != nil || !reflect.DeepEqual(*again, want) {
			t.Errorf("%s: its flags %q alone give %+v, %v", line, got.Flags, again, err)
		}
	}
}

func TestBadArgs(t *testing.T) {
	for line, want := range map[string]string{
		"-j":              "-j needs a value",
		"-save=":          "-save needs a value",
		"-j -1":           `-j takes a whole number from 0 to 1024, not "-1"`,
		"-j 99999":        `-j takes a whole number from 0 to 1024, not "99999"`,
		"-max-rows 0":     `-max-rows takes a whole number, at least 1, not "0"`,
		"-timeout 5":      `-timeout takes a positive duration such as 500ms, 30s or 5m, not "5"`,
		"--stable=yes":    `--stable takes true or false, not "yes"`,
		"-json":           "unknown flag -json",
		"--mode=x":        "--mode is an egglog flag that joingen does not support",
		"--term-encoding": "--term-encoding is an egglog flag that joingen does not support: -proofs keeps reasons without one",
	} {
		if _, err := ParseArgs(strings.Fields(line)); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestProgressLineIsQuietAtFirstAndLeavesNoTrace(t *testing.T) {
	var screen strings.Builder
	line := progressLine{w: &screen}
	for _, elapsed := range []time.Duration{time.Millisecond, time.Second, time.Second + time.Millisecond} {
		line.update(runtime.Progress{Iterations: 2, Rows: 30, Matches: 400, Elapsed: elapsed})
	}
	line.erase()
	const text = "1.0s: 2 iterations, 30 rows, 400 matches"
	if want := "\r" + text + "\r" + strings.Repeat(" ", len(text)) + "\r"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}
