package typed_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures"
	"github.com/joingen/joingen/internal/testing/fixtures/arith"
	"github.com/joingen/joingen/internal/testing/fixtures/mixed"
)

func TestLoadRefusesATruncatedFile(t *testing.T) {
	var saved bytes.Buffer
	expect.NoError(t, fixtures.Chain(10).Save(&saved))
	if g, err := mixed.Load(bytes.NewReader(saved.Bytes()[:saved.Len()-1])); g != nil || err == nil {
		t.Fatalf("got a graph: %t, and error %v", g != nil, err)
	}
}

func TestExports(t *testing.T) {
	g := arith.New()
	root := g.Double(g.Var("x"))
	var text bytes.Buffer
	expect.NoError(t, g.WriteJSON(&text, root))
	var exported struct {
		Nodes map[string]struct {
			Op, Eclass string
			Cost       float64
		}
		Roots []string `json:"root_eclasses"`
	}
	expect.NoError(t, json.Unmarshal(text.Bytes(), &exported))
	expect.Same(t, "roots", exported.Roots, []string{root.String()})
	expect.Equal(t, "nodes", len(exported.Nodes), 3)
	double := exported.Nodes["function-0-Double"]
	expect.Equal(t, "class", double.Eclass, root.String())
	expect.Equal(t, "cost", double.Cost, 5)

	text.Reset()
	expect.NoError(t, g.WriteDOT(&text))
	if dot := text.String(); !strings.HasPrefix(dot, "digraph") || !strings.Contains(dot, "Double") {
		t.Fatalf("got the drawing\n%s", dot)
	}
}

type writerFunc func() error

func (f writerFunc) Write([]byte) (int, error) { return 0, f() }

func TestWriters(t *testing.T) {
	g := arith.New()
	g.Num(1)
	full := errors.New("disk full")
	failing, meddling := writerFunc(func() error { return full }), writerFunc(func() error { g.Reset(); return nil })
	for _, err := range []error{g.Save(failing), g.WriteJSON(failing), g.WriteDOT(failing)} {
		if !errors.Is(err, full) {
			t.Errorf("got error %v", err)
		}
	}
	fixtures.WantMisuse(t, "can only be read", func() { _ = g.Save(meddling) })
	expect.Equal(t, "rows", g.NumRows(), 1)
}
