package why

import (
	"strconv"
	"strings"
)

// The lengths of text from which a term that occurs twice gets a name.
const (
	longInExplanation = 120
	longAlone         = 10_000
)

// longestRun is how often an element of a multiset is written out.
const longestRun = 16

// String returns egglog text. A very large term first binds its shared subterms with let.
func (t *Term) String() string {
	if t == nil {
		return "<nil>"
	}
	w := newTermWriter(longAlone)
	w.mention(t)
	text := w.text(t)
	return w.lets.String() + text
}

// termWriter writes terms, and gives names to the long ones that occur more than once.
type termWriter struct {
	long     int
	mentions map[*Term]int
	names    map[*Term]string
	lets     strings.Builder
}

func newTermWriter(long int) *termWriter {
	return &termWriter{long: long, mentions: map[*Term]int{}, names: map[*Term]string{}}
}

// mention counts an occurrence. All of them come before the first text.
func (w *termWriter) mention(t *Term) {
	if w.mentions[t]++; t != nil && w.mentions[t] == 1 {
		for i, arg := range t.Args {
			if w.mention(arg); t.Counts != nil && t.Counts[i] > 1 {
				w.mentions[arg]++
			}
		}
	}
}

func (w *termWriter) text(t *Term) string { return string(w.append(nil, t)) }

func (w *termWriter) append(text []byte, t *Term) []byte {
	if name, named := w.names[t]; named {
		return append(text, name...)
	}
	start := len(text)
	if t.Atom {
		text = append(text, t.Name...)
	} else {
		text = append(append(text, '('), t.Name...)
		for i, arg := range t.Args {
			if text = w.append(append(text, ' '), arg); t.Counts != nil {
				text = w.appendRepeats(text, arg, t.Counts[i])
			}
		}
		text = append(text, ')')
	}
	if len(text)-start <= w.long || w.mentions[t] < 2 {
		return text
	}
	name := "$t" + strconv.Itoa(len(w.names)+1)
	w.names[t] = name
	w.lets.WriteString("(let " + name + " " + string(text[start:]) + ")\n")
	return append(text[:start], name...)
}

// appendRepeats follows the first occurrence of an element of a multiset.
func (w *termWriter) appendRepeats(text []byte, t *Term, count uint64) []byte {
	if count > longestRun {
		return strconv.AppendUint(append(text, " x"...), count, 10)
	}
	for range count - 1 {
		text = w.append(append(text, ' '), t)
	}
	return text
}

func (w *termWriter) bindings(bindings []Binding) string {
	var parts []string
	for _, b := range bindings {
		parts = append(parts, b.Name+" = "+w.text(b.Value))
	}
	return strings.Join(parts, ", ")
}
