package vet

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// directive matches a line up to a directive in its comment. A line with a string before that is passed over.
var directive = regexp.MustCompile(`^([^;"]*);+\s*joingen:(name|fields)\b`)

// placedDirective is a kind of directive on a line.
type placedDirective struct {
	file, kind string
	line       int
}

// strayDirectives reports the joingen:name and joingen:fields comments that no declaration takes.
func strayDirectives(p *ir.Program) (advice diag.List) {
	taken := takenDirectives(p)
	for _, file := range slices.Sorted(maps.Keys(p.Sources)) {
		if !strings.Contains(p.Sources[file], "joingen:") {
			continue
		}
		for i, line := range strings.Split(p.Sources[file], "\n") {
			if found := directive.FindStringSubmatch(line); found != nil && !taken[placedDirective{file, found[2], i + 1}] {
				what := map[string]string{"name": "sort, table, query, ruleset or global", "fields": "constructor, relation or function"}[found[2]]
				advice = append(advice, diag.New(ir.Pos{File: file, Line: i + 1, Col: utf8.RuneCountInString(found[1]) + 1}, "this joingen:%s comment has no effect", found[2]).
					WithHint("put it on a line of its own, directly above a %s", what))
			}
		}
	}
	return advice
}

func takenDirectives(p *ir.Program) map[placedDirective]bool {
	taken := map[placedDirective]bool{}
	take := func(d *ir.Decl, kind string) {
		for above := 0; d.Doc != "" && above <= strings.Count(d.Doc, "\n"); above++ {
			taken[placedDirective{d.Pos.File, kind, d.Pos.Line - above - 1}] = true
		}
	}
	for _, t := range p.Tables {
		take(&t.Decl, "name")
		take(&t.Decl, "fields")
	}
	for _, s := range p.Sorts {
		take(&s.Decl, "name")
	}
	for _, q := range p.Queries {
		take(&q.Decl, "name")
	}
	for _, r := range p.Rulesets {
		take(&r.Decl, "name")
	}
	return taken
}
