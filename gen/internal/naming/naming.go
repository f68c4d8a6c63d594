// Package naming gives Go names to egglog declarations.
//
// A Go name depends on the declaration's kind and name alone, and no two
// declarations can get the same one, so adding a declaration never renames
// another. Only a stem that an author has chosen can clash, which package api
// reports. docs/api.md states the rules for users. They are a promise: the
// forms and the reserved words below may never change.
package naming

import (
	"slices"
	"strings"
)

// Form is a way to make a Go name from a stem.
type Form struct {
	prefix, suffix string
	scope          *scope
}

// scope is a set of Go names that must all differ.
type scope struct {
	reserved []string
	// patterns stand in order of precedence. One with neither part comes last.
	patterns []Form
}

// vetMethods are the methods whose signatures go vet prescribes.
const vetMethods = "GobDecode GobEncode MarshalJSON MarshalXML ReadByte ReadRune Seek " +
	"UnmarshalJSON UnmarshalXML UnreadByte UnreadRune WriteByte "

var (
	packageScope = &scope{
		reserved: strings.Fields(`
			BackOff Canceled ExtractOptions Extractor Failed Finished Globals Graph GraphNode GraphTerm
			IterationLimit Limits Load Main MapEntry MemoryLimit MultiSetEntry New Progress Repeat Report RowLimit
			RuleReport Ruleset Saturate Saturated Schedule Sequence StopReason TestJoingenScript Until UsageError
			DefaultRules Explanation Scheduler`),
		patterns: []Form{
			{suffix: "Term"}, {suffix: "Node"}, {suffix: "Nodes"}, {suffix: "Row"}, {suffix: "Table"}, {suffix: "Rules"},
			{prefix: "With"}, {prefix: "Graph"}, {},
		},
	}
	graphScope = &scope{
		reserved: strings.Fields(vetMethods + `
			Clone Globals NewExtractor NumRows Reset Run Save WriteDOT WriteJSON
			Checkpoint Compact Rollback Stats`),
		patterns: []Form{
			{suffix: "Nodes"}, {suffix: "Table"},
			{prefix: "Equal"}, {prefix: "Extract"}, {prefix: "Find"}, {prefix: "Insert"}, {prefix: "NodesOf"}, {prefix: "Union"},
			{prefix: "Explain"}, {prefix: "Graph"}, {},
		},
	}
	globalsScope = &scope{reserved: strings.Fields(vetMethods + "As Is Unwrap"), patterns: []Form{{}}}
)

// The forms of package-level names.
var (
	Sort    = Form{scope: packageScope}
	Term    = Form{suffix: "Term", scope: packageScope}
	Node    = Form{suffix: "Node", scope: packageScope}
	Nodes   = Form{suffix: "Nodes", scope: packageScope}
	Row     = Form{suffix: "Row", scope: packageScope}
	Table   = Form{suffix: "Table", scope: packageScope}
	Ruleset = Form{suffix: "Rules", scope: packageScope}
)

// The forms of Graph's methods. The methods that return a Nodes or a Table have that type's name.
var (
	Construct = Form{scope: graphScope}
	Equal     = Form{prefix: "Equal", scope: graphScope}
	Explain   = Form{prefix: "Explain", scope: graphScope}
	Extract   = Form{prefix: "Extract", scope: graphScope}
	Find      = Form{prefix: "Find", scope: graphScope}
	Insert    = Form{prefix: "Insert", scope: graphScope}
	NodesOf   = Form{prefix: "NodesOf", scope: graphScope}
	Union     = Form{prefix: "Union", scope: graphScope}
)

// Global is the form of the methods of Globals.
var Global = Form{scope: globalsScope}

// Of returns the Go name of a stem in this form. It gets two underscores if it
// is reserved, and two for each form of higher precedence that it fits. Of two
// forms that spell the same name, the later therefore gets more.
func (f Form) Of(stem Stem) string {
	name := f.prefix + string(stem) + f.suffix
	clashes := 0
	if slices.Contains(f.scope.reserved, name) {
		clashes++
	}
	for _, earlier := range f.scope.patterns {
		if earlier.prefix == f.prefix && earlier.suffix == f.suffix {
			break
		}
		if earlier.fits(name) {
			clashes++
		}
	}
	return name + strings.Repeat("__", clashes)
}

func (f Form) fits(name string) bool {
	rest, hasPrefix := strings.CutPrefix(name, f.prefix)
	rest, hasSuffix := strings.CutSuffix(rest, f.suffix)
	return hasPrefix && hasSuffix && startsUpper(rest)
}
