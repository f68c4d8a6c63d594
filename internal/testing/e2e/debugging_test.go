package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
)

// TestDebuggingPage saves the page's files, and requires what it shows for each command but for the times.
func TestDebuggingPage(t *testing.T) {
	r, dir := released(t), t.TempDir()
	page, err := os.ReadFile(filepath.Join(checkout, "docs", "debugging.md"))
	expect.NoError(t, err)
	for _, file := range regexp.MustCompile("(?s)Save this as `([^`]+)`:\n\n```lisp\n(.*?)```").FindAllSubmatch(page, -1) {
		expect.NoError(t, os.WriteFile(filepath.Join(dir, string(file[1])), file[2], 0o666))
	}
	sessions := regexp.MustCompile("(?s)```console\n\\$ joingen ([^\n]*)\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	expect.Equal(t, "commands", len(sessions), 3)
	times := regexp.MustCompile(`\d+\.\d+s`)
	for _, session := range sessions {
		cmd := exec.Command(filepath.Join(r.bin, "joingen"), strings.Fields(session[1])...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), r.env...)
		got, _ := cmd.CombinedOutput() // two of them fail, as the page shows
		expect.Text(t, times.ReplaceAllString(string(got), ""), times.ReplaceAllString(session[2], ""))
	}
}
