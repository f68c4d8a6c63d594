package engine

import (
	"math"
	"slices"
)

// probeCost is the cost of an index probe, in rows read.
const probeCost = 3

// estimate returns about how many rows a nest would read for a task. Products
// are converted explicitly so that no CPU fuses them and picks another plan.
func estimate(db *DB, t *task, steps []nestStep) float64 {
	matches := float64(t.countOf(steps[0].atom))
	cost := matches
	for _, step := range steps[1:] {
		table := &db.Tables[t.job.shape.query.Atoms[step.atom].Table]
		share := 1.0
		for _, c := range step.columns {
			share *= db.selectivity(table, c)
		}
		if step.lookup || share*float64(table.visible) < 1 {
			share = 1 / float64(table.visible)
		}
		cost += float64(probeCost * matches)
		matches = float64(matches * float64(share*float64(t.countOf(step.atom))))
		cost += matches
	}
	return cost
}

// selectivity returns the chance that two rows agree in a column, which unlike
// a count of distinct values sees skew. It is sampled again when the table has
// doubled or halved.
func (db *DB) selectivity(t *Table, c int) float64 {
	column := &t.columns[c]
	if column.sampledAt > t.visible/2 && column.sampledAt/2 < t.visible {
		return column.selectivity
	}
	n := min(int(t.visible), 16+int(2*math.Sqrt(float64(t.visible))))
	sample := db.main.keys[:0]
	for i := range n {
		row := uint64(Sum(Mix(0, uint32(i), t.visible))) * uint64(t.visible) >> 32
		sample = append(sample, t.words[int(row)*t.Stride+c])
	}
	slices.Sort(sample)
	var pairs, run int64
	for i := 1; i < n; i++ {
		if run++; sample[i] != sample[i-1] {
			run = 0
		}
		pairs += run
	}
	db.main.keys = sample
	column.sampledAt = t.visible
	column.selectivity = max(float64(2*pairs)/float64(max(1, int64(n)*int64(n-1))), 1/float64(t.visible))
	return column.selectivity
}
