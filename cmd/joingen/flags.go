package main

import (
	"errors"
	"flag"

	"github.com/joingen/joingen/gen"
	"github.com/joingen/joingen/runtime/host/cmdline"
)

const errNoFiles = usageError("no rule file is named")

func newFlags() *flag.FlagSet { return cmdline.NewFlags() }

// questionFlags defines the flags that let a graph answer questions.
func questionFlags(flags *flag.FlagSet) *gen.Questions {
	questions := new(gen.Questions)
	flags.BoolVar(&questions.Proofs, "proofs", false, "")
	flags.BoolVar(&questions.Debug, "debug", false, "")
	return questions
}

// parseFiles sets the flags, which may stand before, between or after the file
// names, and returns the names. Whatever follows "--" is a name.
func parseFiles(flags *flag.FlagSet, args []string) ([]string, error) {
	files, given := cmdline.Split(flags, args)
	for _, one := range given {
		if err := flags.Parse(one); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError(err.Error())
		}
	}
	if len(files) == 0 {
		return nil, errNoFiles
	}
	return files, nil
}
