package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseFiles(t *testing.T) {
	for args, want := range map[string]string{
		"a b":             `[a b] "" false`,
		"-o d a -check b": `[a b] "d" true`,
		"a --o=d":         `[a] "d" false`,
		"a -- -check -o":  `[a -check -o] "" false`,
		"- a":             `[- a] "" false`,
		"-check":          "no rule file is named",
		"a -o":            "flag needs an argument: -o",
		"a -x":            "flag provided but not defined: -x",
	} {
		flags := newFlags()
		dir, check := flags.String("o", "", ""), flags.Bool("check", false, "")
		files, err := parseFiles(flags, strings.Fields(args))
		got := fmt.Sprintf("%v %q %v", files, *dir, *check)
		if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", args, got, want)
		}
	}
}
