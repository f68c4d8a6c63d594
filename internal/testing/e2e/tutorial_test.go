package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestTutorial(t *testing.T) { follow(t, "tutorial.md") }

func TestDatalogTutorial(t *testing.T) { follow(t, "datalog-tutorial.md") }

// follow types in a page of the docs: it saves its files, runs its commands and expects its output.
func follow(t *testing.T, name string) {
	if _, err := exec.LookPath("sh"); err != nil || testing.Short() {
		t.Skip("needs sh, and links joingen once more")
	}
	r := released(t)
	if err := completeModuleCache(r); err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile(filepath.Join(checkout, "docs", name))
	if err != nil {
		t.Fatal(err)
	}

	script, want := "set -e\nexport GOPROXY=$DEPS\n", ""
	blocks := regexp.MustCompile("(?s)(?:Save this as `([^`]+)`:\n\n)?```(\\w+)\n(.*?)```\n")
	for _, block := range blocks.FindAllStringSubmatch(string(page), -1) {
		switch file, language, text := block[1], block[2], block[3]; {
		case file != "":
			script += "cat >" + file + " <<'END'\n" + text + "END\n"
		case language == "sh":
			script += text
		default:
			want = text
		}
	}
	env := append([]string{"REPO=" + r.source, "GOMODCACHE=" + r.userModules}, r.env...)
	got, err := output(t.TempDir(), env, "sh", "-c", script)
	if err != nil || want == "" || !strings.HasSuffix(got, want) {
		t.Fatalf("got error %v and output\n%s\nwant it to end in\n%s", err, got, want)
	}
}
