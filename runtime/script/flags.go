package script

import (
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/joingen/joingen/runtime/host/cmdline"
)

// FlagHelp describes the flags of a built executable, which are also those of joingen run.
const FlagHelp = `  -F, -fact-directory DIR    base of the paths in input and output commands
  -j, -threads N             threads; 0 means all cores (default 1)
  -stable                    print only what does not depend on match order
  -naive                     match every rule against all rows in every iteration
  -timeout DURATION          stop after this long, such as 30s or 5m
  -max-rows N                stop when the graph has this many rows
  -load FILE                 start from a saved graph
  -save FILE                 save the graph at the end, or when a limit or Ctrl-C stops the script
  -to-json, -to-dot          after each rule file, write the graph beside it
  -max-functions N           tables in those files (default 40)
  -max-calls-per-function N  rows of each table in those files (default 40)
  -proofs                    keep reasons, so that a conflict or a panic explains itself
  -proof-testing             the same, and print an explanation for every check
  -why-not RULE              at the end, say why the rule with this name or FILE:LINE has no match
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
	Files  []string // the arguments that are not flags
	Flags  []string // the others, with their values, as given
	Help   bool
	Naive  bool
	WhyNot string

	factDirectory          string
	threads                int
	proofs, proofTesting   bool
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
	flags := a.define()
	var given [][]string
	a.Files, given = cmdline.Split(flags.FlagSet, args)
	for _, one := range given {
		a.Flags = append(a.Flags, one...)
		if err := flags.set(one); err != nil {
			return nil, err
		}
	}
	return a, nil
}

// flagSet words its errors by what each flag takes, which it keeps as the flag's usage.
type flagSet struct{ *flag.FlagSet }

func (a *Args) define() flagSet {
	flags := flagSet{cmdline.NewFlags()}
	for name, on := range map[string]*bool{
		"h": &a.Help, "help": &a.Help, "naive": &a.Naive, "stable": &a.stable,
		"to-json": &a.toJSON, "to-dot": &a.toDOT, "no-decomp": new(bool),
		"proofs": &a.proofs, "proof-testing": &a.proofTesting,
	} {
		flags.BoolVar(on, name, false, "true or false")
	}
	for name, path := range map[string]*string{"F": &a.factDirectory, "fact-directory": &a.factDirectory, "load": &a.load, "save": &a.save} {
		flags.StringVar(path, name, "", "a path")
	}
	flags.StringVar(&a.WhyNot, "why-not", "", "the name or the position of a rule")
	flags.count(&a.threads, "j", 0, maxThreads)
	flags.count(&a.threads, "threads", 0, maxThreads)
	flags.count(&a.maxRows, "max-rows", 1, math.MaxInt64)
	flags.count(&a.maxTables, "max-functions", 0, math.MaxInt64)
	flags.count(&a.maxRowsEach, "max-calls-per-function", 0, math.MaxInt64)
	flags.Func("timeout", "a positive duration such as 500ms, 30s or 5m", func(value string) (err error) {
		if a.timeout, err = time.ParseDuration(value); a.timeout <= 0 {
			return strconv.ErrRange
		}
		return err
	})
	return flags
}

// count defines a flag for a decimal number. IntVar would read 010 as 8.
func (s flagSet) count(count *int, name string, least, most int64) {
	takes := fmt.Sprintf("a whole number from %d to %d", least, most)
	if most == math.MaxInt64 {
		takes = fmt.Sprintf("a whole number, at least %d", least)
	}
	s.Func(name, takes, func(value string) error {
		n, err := strconv.ParseInt(value, 10, 64)
		if n < least || n > most {
			return strconv.ErrRange
		}
		*count = int(min(n, math.MaxInt))
		return err
	})
}

// set parses one flag and its value.
func (s flagSet) set(given []string) error {
	// egglog lets a value touch a flag of one letter, as in -j4.
	if arg := given[0]; len(arg) > 2 && (arg[1] == 'F' && arg[2] != '=' || arg[1] == 'j' && '0' <= arg[2] && arg[2] <= '9') {
		given = []string{arg[:2], arg[2:]}
	}
	typed, value, _ := strings.Cut(strings.Join(given, "="), "=")
	switch f := s.Lookup(cmdline.Name(typed)); {
	case f == nil:
		return unknownFlag(typed, cmdline.Name(typed))
	case value == "" && cmdline.TakesValue(f):
		return fmt.Errorf("%s needs a value", typed)
	case s.Parse(given) != nil:
		return fmt.Errorf("%s takes %s, not %q", typed, f.Usage, value)
	}
	return nil
}

func unknownFlag(typed, name string) error {
	var advice string
	switch name {
	case "to-svg":
		advice = "use -to-dot, and then Graphviz's dot -Tsvg"
	case "term-encoding":
		advice = "-proofs keeps reasons without one"
	case "report-level", "save-report":
		advice = "use (print-stats) for timings, and joingen plan for plans"
	case "strict-mode":
		advice = "use joingen vet for advice"
	}
	switch {
	case advice != "":
		return fmt.Errorf("%s is an egglog flag that joingen does not support: %s", typed, advice)
	case slices.Contains([]string{"mode", "serialize-split-primitive-outputs", "serialize-n-inline-leaves", "V", "version"}, name):
		return fmt.Errorf("%s is an egglog flag that joingen does not support", typed)
	}
	return fmt.Errorf("unknown flag %s", typed)
}

// Proofs reports whether a flag needs reasons to be kept.
func (a *Args) Proofs() bool { return a.proofs || a.proofTesting }

func (a *Args) workers() int {
	if a.threads == 0 {
		return runtime.GOMAXPROCS(0)
	}
	return a.threads
}
