package why

import (
	"fmt"
	"strings"
)

const (
	// deepest is the indentation at which a claim's reasons move to a paragraph of their own.
	deepest = 16
	// longestName bounds the characters of a rule's name: an unnamed rule goes by its whole text.
	longestName = 100
)

// String returns the explanation as indented text, with no line break at its end.
// Its length follows the number of distinct claims and terms.
func (e *Explanation) String() string {
	if e == nil {
		return "no explanation: the claim does not hold"
	}
	p := printer{terms: newTermWriter(longInExplanation), uses: map[*Explanation]int{}, labels: map[*Explanation]int{}}
	for step := range e.All() {
		p.terms.mention(step.Term)
		p.terms.mention(step.Equals)
		for _, b := range step.Bindings {
			p.terms.mention(b.Value)
		}
		for _, premise := range step.Because {
			p.uses[premise]++
		}
	}
	p.explain(e, 0, p.claim(e))
	for i := 0; i < len(p.postponed); i++ {
		p.out.WriteByte('\n')
		p.explain(p.postponed[i], 0, p.claim(p.postponed[i]))
	}
	if p.terms.lets.Len() > 0 {
		p.out.WriteString("where\n" + p.terms.lets.String())
	}
	return strings.TrimSuffix(p.out.String(), "\n")
}

type printer struct {
	out       strings.Builder
	terms     *termWriter
	uses      map[*Explanation]int
	labels    map[*Explanation]int
	postponed []*Explanation
}

func (p *printer) claim(e *Explanation) string {
	if e.Equals == nil {
		return p.terms.text(e.Term)
	}
	return p.terms.text(e.Term) + " = " + p.terms.text(e.Equals)
}

func (p *printer) line(depth int, claim, note string) {
	p.out.WriteString(strings.Repeat("  ", depth) + claim)
	if note != "" {
		p.out.WriteString("  ; " + note)
	}
	p.out.WriteByte('\n')
}

// premise prints a claim, or refers to the place where it is explained.
func (p *printer) premise(e *Explanation, depth int, claim string) {
	if len(e.Because) > 0 && p.labels[e] == 0 && (depth >= deepest || p.uses[e] > 1) {
		if p.labels[e] = len(p.labels) + 1; depth < deepest {
			p.explain(e, depth, claim)
			return
		}
		p.postponed = append(p.postponed, e)
	}
	if p.labels[e] != 0 {
		p.line(depth, claim, fmt.Sprintf("see [%d]", p.labels[e]))
	} else {
		p.explain(e, depth, claim)
	}
}

func (p *printer) explain(e *Explanation, depth int, claim string) {
	note := p.reason(e)
	if label := p.labels[e]; label != 0 {
		note = strings.TrimSpace(fmt.Sprintf("[%d] %s", label, note))
	}
	if e.By != ByChain || len(e.Because) == 0 {
		p.line(depth, claim, note)
		for _, premise := range e.Because {
			if premise.By == ByMatch && len(premise.Because) == 1 {
				premise = premise.Because[0]
			}
			p.premise(premise, depth+1, p.claim(premise))
		}
		return
	}
	p.line(depth, p.terms.text(e.Term), note)
	for _, step := range e.Because {
		p.premise(step, depth+1, "= "+p.terms.text(step.Equals))
	}
}

func (p *printer) reason(e *Explanation) string {
	text := string(e.By)
	switch e.By {
	case ByRule:
		text = ruleName(e.Rule)
	case ByChain:
		if len(e.Because) == 0 {
			return "the same term"
		}
		return ""
	case ByMatch:
		if len(e.Bindings) == 0 {
			return ""
		}
		return "with " + p.terms.bindings(e.Bindings)
	case ByAbsence:
		text = "no match"
	case Unrecorded:
		text = "its reason was not kept"
	}
	if e.Pos != "" {
		text += " at " + e.Pos
	}
	if e.Reversed {
		text += ", backwards"
	}
	if len(e.Bindings) > 0 {
		text += ", with " + p.terms.bindings(e.Bindings)
	}
	if e.Partial {
		text += ", of these and more"
	}
	if e.Deleted {
		text += ", since deleted"
	}
	return text
}

func ruleName(name string) string {
	runes := []rune(strings.ReplaceAll(name, "\n", " "))
	if len(runes) > longestName {
		runes = append(runes[:longestName], '.', '.', '.')
	}
	if strings.HasPrefix(name, "(") {
		return string(runes)
	}
	return "rule " + string(runes)
}

// String returns the answer as text, with no line break at its end.
func (n *NoMatch) String() string {
	terms := newTermWriter(longInExplanation)
	for _, b := range n.Bindings {
		terms.mention(b.Value)
	}
	var lines []string
	if n.Pos != "" {
		lines = append(lines, n.Pos+": "+ruleName(n.Rule)+" "+n.verdict())
	}
	for _, item := range n.Matched {
		lines = append(lines, "\tmatches:  "+item)
	}
	if len(n.Bindings) > 0 {
		lines = append(lines, "\tsuch as:  "+terms.bindings(n.Bindings))
	}
	if n.GaveUp {
		lines = append(lines, "\tgave up:  "+n.Failed)
	} else if n.Failed != "" {
		lines = append(lines, "\tno match: "+n.Failed)
	}
	if n.Detail != "" {
		lines = append(lines, "\tnote:     "+strings.ReplaceAll(n.Detail, "\n", "\n\t"))
	}
	for let := range strings.Lines(terms.lets.String()) {
		lines = append(lines, "\twhere:    "+strings.TrimSuffix(let, "\n"))
	}
	return strings.Join(lines, "\n")
}

func (n *NoMatch) verdict() string {
	switch {
	case n.GaveUp:
		return "may have no match"
	case n.Failed != "":
		return "has no match"
	case n.Ran && !n.Behind:
		return "has a match, and has seen every row"
	case n.Ruleset == "":
		return "has a match, but has rows yet to see: it is in the default ruleset"
	}
	return "has a match, but has rows yet to see: it is in the ruleset " + n.Ruleset
}
