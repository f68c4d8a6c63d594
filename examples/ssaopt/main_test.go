package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestTheReadmeShowsTheOutput keeps the page true.
func TestTheReadmeShowsTheOutput(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), targets["x86"], "testdata/bucket.ssa", &out); err != nil {
		t.Fatal(err)
	}
	readme, err := os.ReadFile("README.md")
	if err != nil || !strings.Contains(string(readme), out.String()) {
		t.Errorf("the README lacks this (%v):\n%s", err, &out)
	}
}

func TestATargetGetsOnlyItsOwnOperations(t *testing.T) {
	var out strings.Builder
	if err := run(t.Context(), targets["basic"], "testdata/bucket.ssa", &out); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); !strings.HasPrefix(text, "; cost 16, was 56\n") || strings.Contains(text, "rotl") || strings.Contains(text, "shladd") {
		t.Errorf("got\n%s", text)
	}
}

func TestBadInput(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "returns nothing",
		"a = arg.16 0":                       "line 1: unknown operation arg.16",
		"a = arg.32 0\nb = zext.32 a":        "line 2: unknown operation zext.32",
		"a = const.32 0x1FFFFFFFF":           "not a number of 32 bits",
		"a = const.32":                       "const needs a number",
		"a = add.32 a a":                     "a is not defined",
		"a = arg.32 0\nb = add.32 a":         "add takes 2 operands, found 1",
		"a = arg.32 0\nb = add.64 a a":       "a has 32 bits, want 64",
		"a = arg.32 0\na = arg.32 1":         "a is defined twice",
		"a = arg.32 0\nreturn a\nreturn a a": "line 3: the function has already returned",
		"a":                                  "want",
	} {
		file := filepath.Join(t.TempDir(), "f.ssa")
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := run(t.Context(), targets["x86"], file, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
