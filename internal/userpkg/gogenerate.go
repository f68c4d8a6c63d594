package userpkg

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// goGenerateFlags returns the flags that choose files, from the "go generate"
// that started this process. That command passes none of its flags on, so they
// are read from its command line, which only a system with /proc shows.
var goGenerateFlags = sync.OnceValue(func() []string {
	if os.Getenv("GOFILE") == "" {
		return nil
	}
	// "go tool", "go run" or a script may stand in between.
	for process := parentOf("self"); process != ""; process = parentOf(process) {
		line, _ := os.ReadFile(filepath.Join("/proc", process, "cmdline")) // one that is hidden is passed over
		if flags, found := choosingFlags(strings.Split(string(line), "\x00")); found {
			return flags
		}
	}
	return nil
})

// parentOf returns the number of a process's parent, or "".
func parentOf(process string) string {
	status, _ := os.ReadFile(filepath.Join("/proc", process, "status"))
	_, rest, _ := strings.Cut(string(status), "\nPPid:")
	number, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(number)
}

// choosingFlags returns the flags that set build tags, if args are those of "go generate".
func choosingFlags(args []string) (flags []string, found bool) {
	if filepath.Base(args[0]) != "go" {
		return nil, false
	}
	args = args[1:]
	if len(args) > 1 && strings.TrimLeft(args[0], "-") == "C" {
		args = args[2:]
	} else if len(args) > 0 && strings.HasPrefix(strings.TrimLeft(args[0], "-"), "C=") {
		args = args[1:]
	}
	if len(args) == 0 || args[0] != "generate" {
		return nil, false
	}
	for i, arg := range args {
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch {
		case !strings.HasPrefix(arg, "-"):
		case name == "tags" && !hasValue && i+1 < len(args):
			flags = append(flags, "-tags="+args[i+1])
		case slices.Contains([]string{"tags", "race", "msan", "asan"}, name):
			flags = append(flags, arg)
		}
	}
	return flags, true
}
