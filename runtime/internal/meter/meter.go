// Package meter compares a graph with the limits of its run.
package meter

import (
	"time"

	"github.com/joingen/joingen/runtime"
)

// Graph is what a Meter looks at.
type Graph interface {
	// Gauge is cheap. Its bytes are only those of values and containers.
	Gauge() (rows int, valueBytes int64, canceled bool)
	// Bytes returns all the memory in use, and may take long.
	Bytes() int64
}

// Work that is under way when a limit is reached gets a grace in which to finish.
// A stop takes at most three: two in a batch of actions, and one in the commit.
const (
	graceTime  = 15 * time.Millisecond
	graceShare = 32 // of a limit on rows or memory
	rowBytes   = 32 // a guess, which only decides how soon memory is measured again
)

// Meter watches one run. The zero value is off.
type Meter struct {
	On bool

	graph             Graph
	limits            runtime.Limits
	granted           bool
	mostRows          int
	mostBytes, lookAt int64
	deadline          time.Time
}

// Start turns the meter on, if there is anything to watch.
func (m *Meter) Start(graph Graph, limits runtime.Limits, cancelable bool) {
	*m = Meter{On: cancelable || limits.Rows > 0 || limits.Memory > 0, graph: graph, limits: limits}
}

// Grant starts a new grace.
func (m *Meter) Grant() { m.granted = false }

// Overdue returns the limit whose grace is used up, or Finished. It is cheap enough to ask for every row.
func (m *Meter) Overdue() runtime.StopReason {
	rows, guess, canceled := m.graph.Gauge()
	guess += rowBytes * int64(rows)
	if !m.granted {
		m.granted, m.mostBytes, m.lookAt, m.deadline = true, 0, 0, time.Time{}
		m.mostRows = max(m.limits.Rows, rows) + m.limits.Rows/graceShare
	}
	if m.limits.Rows > 0 && rows > m.mostRows {
		return runtime.RowLimit
	}
	if limit := m.limits.Memory; limit > 0 && guess >= m.lookAt {
		bytes := m.graph.Bytes()
		if m.mostBytes == 0 {
			m.mostBytes = max(limit, bytes) + limit/graceShare
		}
		if bytes > m.mostBytes {
			return runtime.MemoryLimit
		}
		m.lookAt = guess + limit/graceShare/4
	}
	if canceled && m.deadline.IsZero() {
		m.deadline = time.Now().Add(graceTime)
	} else if canceled && time.Until(m.deadline) < 0 {
		return runtime.Canceled
	}
	return runtime.Finished
}

// Affords reports whether the run has the time and the memory for a step that takes so many bytes.
func (m *Meter) Affords(bytes int64) bool {
	if !m.On {
		return true
	}
	_, _, canceled := m.graph.Gauge()
	return !canceled && (m.limits.Memory == 0 || m.graph.Bytes()+bytes < m.limits.Memory)
}
