package script

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FlagHelp describes the flags of a built executable, which are also those of joingen run.
const FlagHelp = `  -F, -fact-directory DIR    base of the paths in input and output commands
  -j, -threads N             threads; 0 means all cores (default 1)
  -stable                    print only what does not depend on match order
  -naive                     match every rule against all rows in every iteration
  -timeout DURATION          stop after this long, such as 30s or 5m
  -max-rows N                stop when the graph has this many rows
  -load FILE                 start from a saved graph
  -save FILE                 save the graph at the end, or when a limit stops the script
  -to-json, -to-dot          after each rule file, write the graph beside it
  -max-functions N           tables in those files (default 40)
  -max-calls-per-function N  rows of each table in those files (default 40)
  -no-decomp                 accepted for egglog's sake; changes nothing
  -h, -help                  print this text

Flags take one or two dashes, and their values follow a space or "=".
`

const (
	defaultExportLimit = 40
	maxThreads         = 1024
)

// Args is a parsed command line.
type Args struct {
	Files []string // the arguments that are not flags
	Flags []string // the others, with their values, as given
	Help  bool
	Naive bool

	factDirectory          string
	threads                int
	stable                 bool
	timeout                time.Duration
	maxRows                int
	load, save             string
	toJSON, toDOT          bool
	maxTables, maxRowsEach int
}

// ParseArgs checks a command line, and separates its file names from its flags.
// An error is one of usage.
func ParseArgs(args []string) (*Args, error) {
	a := &Args{threads: 1, maxTables: defaultExportLimit, maxRowsEach: defaultExportLimit}
	for len(args) > 0 {
		used := 1
		switch arg := args[0]; {
		case arg == "--":
			a.Files = append(a.Files, args[1:]...)
			return a, nil
		case len(arg) < 2 || arg[0] != '-':
			a.Files = append(a.Files, arg)
		default:
			var err error
			if used, err = a.parseFlag(args); err != nil {
				return nil, err
			}
			a.Flags = append(a.Flags, args[:used]...)
		}
		args = args[used:]
	}
	return a, nil
}

// parseFlag reads the flag at args[0], and returns how many arguments it took.
func (a *Args) parseFlag(args []string) (used int, err error) {
	flag, value, hasValue := strings.Cut(args[0], "=")
	if short := flag[:min(2, len(flag))]; len(flag) > 2 && (short == "-F" || short == "-j" && '0' <= flag[2] && flag[2] <= '9') {
		flag, value, hasValue = short, args[0][2:], true
	}
	name := strings.TrimPrefix(flag[1:], "-")
	if on := a.toggle(name); on != nil {
		if *on = true; hasValue {
			if *on, err = strconv.ParseBool(value); err != nil {
				return 0, fmt.Errorf("%s takes true or false, not %q", flag, value)
			}
		}
		return 1, nil
	}
	set := a.setter(name)
	if set == nil {
		return 0, unknownFlag(flag, name)
	}
	if used = 1; !hasValue && len(args) > 1 {
		used, value = 2, args[1]
	}
	if value == "" {
		return 0, fmt.Errorf("%s needs a value", flag)
	}
	if want := set(value); want != "" {
		return 0, fmt.Errorf("%s takes %s, not %q", flag, want, value)
	}
	return used, nil
}

func (a *Args) toggle(name string) *bool {
	switch name {
	case "h", "help":
		return &a.Help
	case "naive":
		return &a.Naive
	case "stable":
		return &a.stable
	case "to-json":
		return &a.toJSON
	case "to-dot":
		return &a.toDOT
	case "no-decomp":
		return new(bool)
	}
	return nil
}

// setter stores a flag's value, or says what it wanted instead.
type setter func(value string) (want string)

func (a *Args) setter(name string) setter {
	switch name {
	case "F", "fact-directory":
		return setText(&a.factDirectory)
	case "load":
		return setText(&a.load)
	case "save":
		return setText(&a.save)
	case "j", "threads":
		return setCount(&a.threads, 0, maxThreads)
	case "max-rows":
		return setCount(&a.maxRows, 1, math.MaxInt)
	case "max-functions":
		return setCount(&a.maxTables, 0, math.MaxInt)
	case "max-calls-per-function":
		return setCount(&a.maxRowsEach, 0, math.MaxInt)
	case "timeout":
		return func(value string) string {
			var err error
			if a.timeout, err = time.ParseDuration(value); err != nil || a.timeout <= 0 {
				return "a positive duration such as 500ms, 30s or 5m"
			}
			return ""
		}
	}
	return nil
}

func setText(text *string) setter {
	return func(value string) string {
		*text = value
		return ""
	}
}

func setCount(count *int, least, most int) setter {
	return func(value string) string {
		n, err := strconv.ParseInt(value, 10, 64)
		switch {
		case err == nil && n >= int64(least) && (n <= int64(most) || most == math.MaxInt):
			*count = int(min(n, int64(most)))
			return ""
		case most == math.MaxInt:
			return fmt.Sprintf("a whole number, at least %d", least)
		}
		return fmt.Sprintf("a whole number from %d to %d", least, most)
	}
}

func unknownFlag(flag, name string) error {
	var advice string
	switch name {
	case "to-svg":
		advice = "use -to-dot, and then Graphviz's dot -Tsvg"
	case "proofs", "proof-testing", "term-encoding":
		advice = "it has no proof mode"
	case "report-level", "save-report":
		advice = "use (print-stats) for timings, and joingen plan for plans"
	case "strict-mode":
		advice = "use joingen vet for advice"
	}
	switch {
	case advice != "":
		return fmt.Errorf("%s is an egglog flag that joingen does not support: %s", flag, advice)
	case slices.Contains([]string{"mode", "serialize-split-primitive-outputs", "serialize-n-inline-leaves", "V", "version"}, name):
		return fmt.Errorf("%s is an egglog flag that joingen does not support", flag)
	}
	return fmt.Errorf("unknown flag %s", flag)
}

func (a *Args) workers() int {
	if a.threads == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return a.threads
}
