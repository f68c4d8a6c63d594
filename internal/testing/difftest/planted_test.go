package difftest

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

var plant = flag.Bool("plant", false, "plant each bug of testdata/bugs.txt in turn, and require that it is caught")

var difference = regexp.MustCompile(`(?m)\w+: with JOINGEN_DEBUG=.*$`)

// TestPlantedBugs tests the tests. A bug is planted through a build overlay, so the checkout never changes.
// Without -plant it checks only that each bug still fits its file.
func TestPlantedBugs(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/bugs.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, bug := range archive.Files {
		name, file, _ := strings.Cut(bug.Name, " ")
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			correct, faulty, _ := strings.Cut(strings.TrimSuffix(string(bug.Data), "\n"), "\n")
			overlay, err := writeOverlay(dir, file, correct, faulty)
			if err != nil {
				t.Fatal(err)
			}
			if !*plant {
				return
			}
			cmd := exec.Command("go", "test", "-trimpath", "-vet=off", "-timeout=0", overlay, "-failfast", "-run=Saved|TestRandom|Histories", ".",
				"-goflags="+overlay, "-optimize=false", "-batch=6", "-reruns=2", fmt.Sprint("-programs=", *programs), fmt.Sprint("-joins=", *joinPrograms),
				fmt.Sprint("-datalog=", *datalogPrograms), fmt.Sprint("-histories=", *historyPrograms), fmt.Sprint("-budget=", *budget))
			cmd.Env = append(os.Environ(), "TMPDIR="+dir)
			said, _ := cmd.CombinedOutput() // only a difference counts, not any failure
			if found := difference.Find(said); found != nil {
				t.Logf("caught by %.150s", found)
			} else {
				t.Errorf("not caught:\n%s", said)
			}
		})
	}
}

// writeOverlay returns the build flag that replaces correct by faulty in a file of the checkout.
func writeOverlay(dir, file, correct, faulty string) (string, error) {
	path, err := filepath.Abs(filepath.Join("../../..", file))
	if err != nil {
		return "", err
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	if n := strings.Count(string(source), correct); n != 1 {
		return "", fmt.Errorf("%s has %q %d times, want once: update testdata/bugs.txt", file, correct, n)
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {path: filepath.Join(dir, "planted")}})
	if err != nil {
		return "", err
	}
	return "-overlay=" + filepath.Join(dir, "overlay.json"), writeFiles(dir, map[string]string{
		"planted": strings.Replace(string(source), correct, faulty, 1), "overlay.json": string(overlay),
	})
}
