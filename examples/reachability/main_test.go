package main

import (
	"strings"
	"testing"
)

func TestExplain(t *testing.T) {
	const listing = `
io
log io
math
cipher math io
tls cipher log
app tls log io
`
	const want = `app depends on 5 packages through 8 imports, of which 2 are implied by others.

Packages that are the only way to others:
    2  tls
    1  cipher

The longest chain of imports:
  app
  > tls
  > cipher
  > io
`
	got, err := explain(t.Context(), listing)
	if err != nil || !strings.HasPrefix(got, want) {
		t.Fatalf("got error %v and\n%s\nwant\n%s", err, got, want)
	}
}
