package meter

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime"
)

type graph struct {
	rows     int
	bytes    int64
	canceled bool
}

func (g *graph) Gauge() (int, int64, bool) { return g.rows, g.bytes, g.canceled }
func (g *graph) Bytes() int64              { return g.bytes }

func start(g *graph, limits runtime.Limits, cancelable bool) *Meter {
	m := new(Meter)
	m.Start(g, limits, cancelable)
	return m
}

func TestRowsHaveAGrace(t *testing.T) {
	g := &graph{}
	m := start(g, runtime.Limits{Rows: 3200}, false)
	expect.Equal(t, "empty", m.Overdue(), runtime.Finished)
	g.rows = 3300
	expect.Equal(t, "within the grace", m.Overdue(), runtime.Finished)
	g.rows++
	expect.Equal(t, "past it", m.Overdue(), runtime.RowLimit)
	m.Grant()
	expect.Equal(t, "in a new grace", m.Overdue(), runtime.Finished)
}

func TestMemoryHasAGrace(t *testing.T) {
	g := &graph{bytes: 3000}
	m := start(g, runtime.Limits{Memory: 3200}, false)
	expect.Equal(t, "affords what fits", m.Affords(199), true)
	expect.Equal(t, "affords more", m.Affords(200), false)
	expect.Equal(t, "below the limit", m.Overdue(), runtime.Finished)
	g.bytes = 3300
	expect.Equal(t, "within the grace", m.Overdue(), runtime.Finished)
	g.bytes = 3400
	expect.Equal(t, "past it", m.Overdue(), runtime.MemoryLimit)
}

func TestCancellationHasAGrace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := start(&graph{canceled: true}, runtime.Limits{}, true)
		expect.Equal(t, "affords a step", m.Affords(0), false)
		expect.Equal(t, "at first", m.Overdue(), runtime.Finished)
		time.Sleep(graceTime)
		expect.Equal(t, "within the grace", m.Overdue(), runtime.Finished)
		time.Sleep(time.Nanosecond)
		expect.Equal(t, "past it", m.Overdue(), runtime.Canceled)
	})
}

func TestWithoutLimitsItIsOff(t *testing.T) {
	m := start(&graph{}, runtime.Limits{Iterations: 1}, false)
	expect.Equal(t, "on", m.On, false)
	expect.Equal(t, "affords anything", m.Affords(1<<60), true)
}
