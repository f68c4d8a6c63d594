package vet

import (
	"slices"
	"strings"
	"unicode"
)

// isSlip reports whether two names differ as a typing mistake would make them. Authors tell related variables apart
// on purpose by a digit, a prefix, a suffix or a one-letter word, as in x1 and x2, lhs and rhs, arg and args, so those do not count.
func isSlip(first, second string) bool {
	a, b := []rune(strings.TrimPrefix(first, "?")), []rune(strings.TrimPrefix(second, "?"))
	if len(a) > len(b) {
		a, b = b, a
	}
	if slices.Equal(a, b) {
		return true // one lacks its question mark
	}
	if len(a) < 3 {
		return false
	}
	if strings.EqualFold(withoutSeparators(a), withoutSeparators(b)) {
		return true
	}
	start, end := 0, 0 // the lengths of the common prefix and suffix
	for start < len(a) && a[start] == b[start] {
		start++
	}
	for start+end < len(a) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	x, y := a[start:len(a)-end], b[start:len(b)-end]
	if slices.ContainsFunc(slices.Concat(x, y), func(r rune) bool { return !unicode.IsLower(r) }) {
		return false
	}
	if len(x) == 2 && len(y) == 2 {
		return x[0] == y[1] && x[1] == y[0]
	}
	afterLetter := start > 0 && unicode.IsLetter(b[start-1])
	inside, long := afterLetter && end > 0 && unicode.IsLower(b[len(b)-end]), len(b) >= 5
	switch {
	case len(y) != 1, len(x) == 0 && start == 1 && y[0] == b[0]: // the latter is a prefix, as in sshape
		return false
	case len(x) == 0: // a letter is dropped or added
		return inside || afterLetter && end == 0 && y[0] != 's' && (y[0] == b[start-1] || y[0] == 'e' || long && !strings.ContainsRune(marks, y[0]))
	case inside && long:
		return true
	}
	return (inside || long) && areNeighbours(x[0], y[0]) && !slices.ContainsFunc(a, func(r rune) bool { return !unicode.IsLower(r) }) &&
		(inside || !strings.ContainsRune(marks, x[0]) || !strings.ContainsRune(marks, y[0]))
}

// marks are the letters that authors most often add to a name, as in posx and posy.
const marks = "abcijklmnpqruvwxyz"

func areNeighbours(a, b rune) bool {
	const keyboard = "qwertyuiop asdfghjkl zxcvbnm"
	return strings.Contains(keyboard, string([]rune{a, b})) || strings.Contains(keyboard, string([]rune{b, a}))
}

// withoutSeparators drops the hyphens and underscores between words. One at the end is a mark, as in x and x_.
func withoutSeparators(name []rune) string {
	last := len(name) - 1
	return strings.NewReplacer("-", "", "_", "").Replace(string(name[:last])) + string(name[last])
}
