package ir

import "strings"

// Sources holds the text of each file by name, as UTF-8 with LF line ends.
type Sources map[string]string

// Lines returns the number of the last line of a file.
func (s Sources) Lines(file string) int {
	return strings.Count(strings.TrimSuffix(s[file], "\n"), "\n") + 1
}
