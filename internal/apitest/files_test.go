package apitest

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/apitest/arith"
	"github.com/joingen/joingen/internal/apitest/facts"
)

func TestLoadedGraphResumes(t *testing.T) {
	eachProduct(t, func(t *testing.T, p product, threads int) {
		const side = 150
		g := p.graph(side, threads)
		origin := g.Globals().Origin()
		for _, limit := range []int{2000, 9000} {
			run(t, g, facts.Saturate(p.rules), facts.Limits{Rows: limit}, facts.RowLimit)
			var saved bytes.Buffer
			must(t, g.Save(&saved))
			loaded, err := facts.Load(&saved, facts.WithThreads(2))
			must(t, err)
			equal(t, "rows", loaded.NumRows(), g.NumRows())
			g = loaded
		}
		run(t, g, facts.Saturate(p.rules), unlimited, facts.Saturated)
		wantEachMatchOnce(t, g, side)

		total, _ := g.SumTable().Lookup("start")
		equal(t, "a fact of the rule file", total, 1)
		equal(t, "global", g.Globals().Origin(), g.Named(0))
		wantMisuse(t, "another graph", func() { g.FindItem(origin) })
	})
}

func TestLoadRefusesATruncatedFile(t *testing.T) {
	var saved bytes.Buffer
	must(t, chain(10).Save(&saved))
	if g, err := facts.Load(bytes.NewReader(saved.Bytes()[:saved.Len()-1])); g != nil || err == nil {
		t.Fatalf("got a graph: %t, and error %v", g != nil, err)
	}
}

func TestExports(t *testing.T) {
	g := arith.New()
	root := g.Double(g.Var("x"))
	var text bytes.Buffer
	must(t, g.WriteJSON(&text, root))
	var exported struct {
		Nodes map[string]struct {
			Op, Eclass string
			Cost       float64
		}
		Roots []string `json:"root_eclasses"`
	}
	must(t, json.Unmarshal(text.Bytes(), &exported))
	same(t, "roots", exported.Roots, []string{root.String()})
	equal(t, "nodes", len(exported.Nodes), 3)
	double := exported.Nodes["function-0-Double"]
	equal(t, "class", double.Eclass, root.String())
	equal(t, "cost", double.Cost, 5)

	text.Reset()
	must(t, g.WriteDOT(&text))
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
	wantMisuse(t, "can only be read", func() { _ = g.Save(meddling) })
	equal(t, "rows", g.NumRows(), 1)
}
