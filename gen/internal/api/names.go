package api

import (
	"go/token"
	"slices"
	"strings"

	"github.com/joingen/joingen/gen/internal/naming"
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
)

// nameDirective starts a comment line that gives the declaration below it a stem of the author's choice.
const nameDirective = "joingen:name"

// typeStem returns the stem of a sort or a constructor.
func typeStem(d *ir.Decl) naming.Stem { return stemOf(d, naming.TypeStem) }

// wordStem returns the stem of a relation, a function, a ruleset or a query.
func wordStem(d *ir.Decl) naming.Stem { return stemOf(d, naming.WordStem) }

func globalStem(d *ir.Decl) naming.Stem { return stemOf(d, naming.GlobalStem) }

func stemOf(d *ir.Decl, usual func(name string) naming.Stem) naming.Stem {
	if chosen := chosenNames(d); len(chosen) > 0 && isStem(chosen[0]) {
		return naming.Stem(chosen[0])
	}
	return usual(d.Name)
}

// chosenNames returns what follows each of a declaration's name directives.
func chosenNames(d *ir.Decl) (chosen []string) {
	for line := range strings.Lines(d.Doc) {
		if words := strings.Fields(line); len(words) > 0 && words[0] == nameDirective {
			chosen = append(chosen, strings.Join(words[1:], " "))
		}
	}
	return chosen
}

func isStem(name string) bool {
	return token.IsIdentifier(name) && token.IsExported(name) && !strings.HasSuffix(name, "__")
}

func isDirective(line string) bool {
	words := strings.Fields(line)
	return len(words) > 0 && (strings.HasPrefix(words[0], fieldsDirective) || words[0] == nameDirective)
}

// stems has the declarations whose Go names take the same forms, and so need different stems.
type stems map[naming.Stem]*ir.Decl

// checkNames reports the name directives that are faulty, or that would give two declarations one Go name.
func (w *writer) checkNames() {
	types, words, rulesets, globals := stems{}, stems{}, stems{}, stems{}
	for _, s := range w.prog.Sorts {
		if !isBase(s) && s.Relation == nil {
			w.claimStem(types, &s.Decl, typeStem)
		}
	}
	for _, t := range w.prog.Tables {
		switch {
		case w.prelude.isGlobal(t):
			w.claimStem(globals, &t.Decl, globalStem)
		case t.Kind == ir.Constructor:
			w.claimStem(types, &t.Decl, typeStem)
		default:
			w.claimStem(words, &t.Decl, wordStem)
		}
	}
	for _, q := range w.prog.Queries {
		w.claimStem(words, &q.Decl, wordStem)
	}
	for _, r := range w.prog.Rulesets[1:] {
		w.claimStem(rulesets, &r.Decl, wordStem)
	}
}

func (w *writer) claimStem(taken stems, d *ir.Decl, stem func(*ir.Decl) naming.Stem) {
	if d.Scoped {
		return
	}
	if problem := nameProblem(d); problem != nil {
		w.errors = append(w.errors, problem)
	} else if other := taken[stem(d)]; other != nil {
		w.errors = append(w.errors, diag.New(d.Pos, "%s and %s would both be %s in Go", d.Name, other.Name, stem(d)).
			Relate(other.Pos, "%s is declared here", other.Name).WithHint("give one of them another name, with a %s comment above it", nameDirective))
	}
	taken[stem(d)] = d
}

func nameProblem(d *ir.Decl) *diag.Diagnostic {
	switch chosen := chosenNames(d); {
	case len(chosen) > 1:
		return diag.New(d.Pos, "%s has more than one %s comment", d.Name, nameDirective)
	case len(chosen) == 1 && !isStem(chosen[0]):
		return diag.New(d.Pos, "the %s comment of %s says %q, want one exported Go name that does not end in __", nameDirective, d.Name, chosen[0])
	}
	for line := range strings.Lines(d.Doc) {
		first, _, _ := strings.Cut(strings.TrimSpace(line), " ")
		if !isDirective(line) && strings.HasPrefix(first, "joingen:n") && diag.Closest(first, slices.Values([]string{nameDirective})) != "" {
			return diag.New(d.Pos, "the comment of %s says %s, want %s", d.Name, first, nameDirective)
		}
	}
	return nil
}
