package diag

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"
)

// longestSuggestion bounds the quadratic comparison of two names.
const longestSuggestion = 64

// Closest returns the candidate that name very likely misspells, or "". Ties go
// to the first in byte order, so the order of candidates does not matter.
func Closest(name string, candidates iter.Seq[string]) string {
	length := utf8.RuneCountInString(name)
	if length > longestSuggestion {
		return ""
	}
	folded := []rune(strings.ToLower(name))
	best, bestDistance := "", math.MaxInt
	for candidate := range candidates {
		gap := utf8.RuneCountInString(candidate) - length
		allowed := min((length+max(gap, 0))/3, 2)
		if candidate == name || gap > allowed || -gap > allowed {
			continue
		}
		d := editDistance(folded, []rune(strings.ToLower(candidate)))
		if d <= allowed && (d < bestDistance || d == bestDistance && candidate < best) {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// editDistance counts insertions, deletions, substitutions and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, old, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			substitute := old[j]
			if a[i] != b[j] {
				substitute++
			}
			row[j+1] = min(substitute, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
