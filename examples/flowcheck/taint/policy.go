package taint

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/examples/flowcheck/taint/flows"
	"github.com/joingen/joingen/runtime/factfile"
)

//go:embed policy.tsv
var builtInPolicy string

// policy is the built-in lines, and then those of each -policy flag.
var policy []flows.PolicyRow

func init() {
	var err error
	if policy, _, err = factfile.Read[flows.PolicyRow](strings.NewReader(builtInPolicy)); err != nil {
		panic(err)
	}
	Analyzer.Flags.Func("policy", "add the sources, sinks and sanitisers of a tab-separated `FILE`", addPolicy)
}

var roles = []string{"source", "source-type", "sink", "sink-type", "sanitiser"}

func addPolicy(path string) error {
	rows, _, err := factfile.ReadFile[flows.PolicyRow](path)
	for _, row := range rows {
		if !slices.Contains(roles, row.Role) {
			err = errors.Join(err, fmt.Errorf("%s: the role of %s is %q, want one of %s", path, row.Name, row.Role, strings.Join(roles, ", ")))
		}
	}
	if err == nil {
		policy = append(policy, rows...)
	}
	return err
}
