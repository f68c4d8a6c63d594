package taint

import (
	"fmt"

	"github.com/joingen/joingen/examples/flowcheck/taint/flows"
)

// summary is what the packages that call a function need to know of it.
type summary struct {
	Opaque               bool
	Passes, Leaks, Emits []route
}

// route is a way that data of a kind takes. A leak has no To, and an emission no From.
type route struct {
	From, To int64
	Kind     string
}

// AFact marks a summary as something that the driver carries between packages.
func (*summary) AFact() {}

func (s *summary) String() string {
	return fmt.Sprintf("passes %v, leaks %v, emits %v", s.Passes, s.Leaks, s.Emits)
}

func (s *summary) isEmpty() bool { return !s.Opaque && len(s.Passes)+len(s.Leaks)+len(s.Emits) == 0 }

func summarise(g *flows.Graph, function int64) *summary {
	s := &summary{Opaque: g.OpaqueTable().Has(function)}
	for row := range g.PassesTable().ByFunction(function) {
		s.Passes = append(s.Passes, route{row.From, row.To, row.Kind})
	}
	for row := range g.LeaksTable().ByFunction(function) {
		s.Leaks = append(s.Leaks, route{From: row.Slot, Kind: row.Kind})
	}
	for row := range g.EmitsTable().ByFunction(function) {
		s.Emits = append(s.Emits, route{To: row.Slot, Kind: row.Kind})
	}
	return s
}

func (s *summary) addTo(g *flows.Graph, function int64) {
	if s.Opaque {
		g.OpaqueTable().Insert(function)
	}
	for _, r := range s.Passes {
		g.KnownPassesTable().Insert(function, r.From, r.To, r.Kind)
	}
	for _, r := range s.Leaks {
		g.KnownLeaksTable().Insert(function, r.From, r.Kind)
	}
	for _, r := range s.Emits {
		g.KnownEmitsTable().Insert(function, r.To, r.Kind)
	}
}
