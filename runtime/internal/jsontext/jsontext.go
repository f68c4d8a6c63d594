// Package jsontext quotes JSON strings, which spares programs from linking encoding/json.
package jsontext

import "unicode/utf8"

// Append appends s as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func Append(text []byte, s string) []byte {
	const hex = "0123456789abcdef"
	text = append(text, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			text = append(text, '\\', byte(r))
		case r < ' ' || r == '\u2028' || r == '\u2029':
			text = append(text, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		default:
			text = utf8.AppendRune(text, r)
		}
	}
	return append(text, '"')
}
