package gobuild

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestModuleAgreesWithTheProject(t *testing.T) {
	for file, wants := range map[string][]string{
		"../../go.mod": {"go " + goVersion, xxhashPath + " " + xxhashVersion},
		"../../go.sum": strings.Split(strings.TrimSpace(goSum), "\n"),
	} {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, want := range wants {
			if !strings.Contains(string(text), want) {
				t.Errorf("%s lacks %q", file, want)
			}
		}
	}
}

func TestIdentity(t *testing.T) {
	identity := func(t *testing.T) []string {
		toolchain, err := Find(false)
		if err != nil {
			t.Fatal(err)
		}
		return toolchain.Identity()
	}
	before := identity(t)
	for name, matters := range map[string]bool{
		"GOOS": true, "GOAMD64": true, "GOEXPERIMENT": true, "GOTOOLCHAIN": true,
		"JOINGEN_BUILD_TAGS": true, "JOINGEN_BUILD_FLAGS": true, "JOINGEN_KEEP_WORK": true,
		"GOFLAGS": false, "GOWORK": false,
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, "other")
			if changed := !slices.Equal(identity(t), before); changed != matters {
				t.Errorf("changed = %v, want %v", changed, matters)
			}
		})
	}
}
