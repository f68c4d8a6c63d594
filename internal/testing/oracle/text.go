package oracle

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var decimal = regexp.MustCompile(`^[+-]?((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|(?i:inf|infinity))$|^(?i:nan)$`)

// partPrimitive is those that take a string apart.
func (vs *values) partPrimitive(name string, args []value) value {
	text, last := []rune(args[0].s), args[len(args)-1]
	occursAt := func(at int) bool { return strings.HasPrefix(string(text[at:]), last.s) }
	var places []int
	for at := range len(text) + 1 {
		if occursAt(at) {
			places = append(places, at)
		}
	}
	switch name {
	case "string-length":
		return vs.count64(len(text))
	case "substring":
		if start, end := args[1].n, last.n; 0 <= start && start <= end && end <= int64(len(text)) {
			return vs.text(string(text[start:end]))
		}
	case "string-index":
		if len(places) > 0 {
			return vs.count64(places[0])
		}
	case "string-contains":
		return vs.test(len(places) > 0)
	case "string-has-prefix":
		return vs.test(slices.Contains(places, 0))
	case "string-has-suffix":
		return vs.test(slices.Contains(places, len(text)-len([]rune(last.s))))
	case "string-matches":
		return vs.test(regexp.MustCompile(last.s).MatchString(args[0].s))
	case "string-capture":
		at := regexp.MustCompile(args[1].s).FindStringSubmatchIndex(args[0].s)
		if group := last.n; 0 <= group && group < int64(len(at)/2) && at[2*group] >= 0 {
			return vs.text(args[0].s[at[2*group]:at[2*group+1]])
		}
	case "parse-i64":
		if n, err := strconv.ParseInt(last.s, 10, 64); err == nil {
			return vs.integer(n)
		}
	case "parse-f64":
		if f, _ := strconv.ParseFloat(last.s, 64); decimal.MatchString(last.s) {
			return vs.float(f)
		}
	default:
		return unknown
	}
	return nil
}
