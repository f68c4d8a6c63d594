package nomatch

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/why"
)

// deriver is the engine.Deriver of package derive.
type deriver interface {
	Backlog(rule engine.RuleID) (busy bool, awaited []engine.RuleID)
}

// Rule answers for the rule with a name or a position, such as rules.egg:12.
func Rule(db *engine.DB, source *clause.Source, name string) (*why.NoMatch, error) {
	id, err := find(db.Program.Rules[:len(source.Rules)], name)
	if err != nil {
		return nil, err
	}
	rule := &db.Program.Rules[id]
	answer := ask(db, clause.Parse(source.Rules[id]))
	answer.Rule, answer.Pos, answer.Ruleset = rule.Name, rule.Pos, db.Program.Rulesets[rule.Ruleset].Name
	answer.Ran, answer.Behind = db.Rules[id].Ran || db.Rules[id].Resume != nil, db.HasWork(id)
	if d, ok := db.Deriver.(deriver); ok {
		var awaited []engine.RuleID
		if answer.Behind, awaited = d.Backlog(id); answer.Behind && answer.Failed == "" && len(awaited) > 0 {
			answer.Detail = "it waits for these rules to saturate:" + list(db.Program.Rules, awaited)
		}
	}
	return answer, nil
}

// Asker returns Rule for a script.
func Asker(source *clause.Source) func(*engine.DB, string) (fmt.Stringer, error) {
	return func(db *engine.DB, name string) (fmt.Stringer, error) { return Rule(db, source, name) }
}

// find takes the last rule of a name, since the scopes of the others have been popped.
func find(rules []engine.Rule, name string) (engine.RuleID, error) {
	var near []engine.RuleID
	for id, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return engine.RuleID(id), nil
		}
		if rule.Name == name+"=>" || rule.Name == name+"<=" || isAt(rule.Pos, name) {
			near = append(near, engine.RuleID(id))
		}
	}
	switch slices.Reverse(near); len(near) {
	case 0:
		return 0, fmt.Errorf("no rule has the name %q, or starts at that position", name)
	case 1:
		return near[0], nil
	}
	return 0, fmt.Errorf("%q stands for several rules, so give one's name, or its column too:%s", name, list(rules, near))
}

// isAt reports whether a place, with or without a column, is a position. Either may have more of the file's path.
func isAt(pos, place string) bool {
	pos, place = "/"+filepath.ToSlash(pos), "/"+filepath.ToSlash(filepath.Clean(place))
	for _, at := range []string{pos, pos[:max(0, strings.LastIndexByte(pos, ':'))]} {
		if strings.Contains(place, ":") && (strings.HasSuffix(at, place) || strings.HasSuffix(place, at)) {
			return true
		}
	}
	return false
}

// list has a line for each rule.
func list(rules []engine.Rule, ids []engine.RuleID) (text string) {
	for _, id := range ids {
		text += fmt.Sprintf("\n\t%s: %.200s", rules[id].Pos, strings.ReplaceAll(rules[id].Name, "\n", " "))
	}
	return text
}
