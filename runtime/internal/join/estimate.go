package join

import (
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/internal/trie"
)

// Products in this file are converted explicitly before they are added, so that
// no CPU fuses the two operations and picks another plan.

// Costs, in units of reading one row.
const (
	rowCost       = 1
	conditionCost = 1
	probeCost     = 3
	recallCost    = 8
	indexCost     = 1 // of adding a row to a persistent index
	setCost       = 6 // of sorting a row into a set
	frameCost     = 8 // of the actions
	// compareCost is that of testing a value against a set.
	compareCost = 0.4
	// coldFactor raises the cost of probing a table of coldRows, which is too large for the cache.
	coldFactor, coldRows = 3, 1 << 17
)

const (
	// passingShare is the guess for how many matches pass a condition.
	passingShare = 0.5
	// leastShare bounds the estimate for a further bound column, since columns are rarely independent.
	leastShare = 1.0 / 16
	// setReuse is how often a short list must be met for a set of it to pay.
	setReuse  = 4
	leastRows = 1e-9
	mostRows  = 1e100
)

// sizes is what is known about the data of a task.
type sizes struct {
	task   *task
	reader *trie.Reader
}

// observation is a fan-out that a plan met before it ran over its budget.
type observation struct {
	atom   int
	values []Reg  // that it was probed by
	part   string // or the name of a part, in place of an atom
	rows   float64
}

// spread returns how many values an atom's column has.
func (p *planner) spread(atom, column int) float64 {
	if p.sizes == nil {
		return 0
	}
	return p.sizes.reader.Spread(p.sizes.task.job.atoms[atom].indexes, column)
}

// combinations returns how many values the registers take together.
func (p *planner) combinations(regs []Reg) float64 {
	product := 1.0
	for _, reg := range regs {
		product = min(product*max(1, p.spreads[reg]), mostRows)
	}
	return product
}

// fanOut returns by how much matching an atom next would multiply the partial matches.
func (p *planner) fanOut(atom int) float64 {
	if p.fanOuts[atom] == 0 {
		rows := p.agreeing(atom)
		if !p.counts() && !p.bindsAny(atom) && p.isNarrowed(atom) {
			rows = min(rows, 1)
		} else if !p.isNarrowed(atom) {
			rows = crossRows(rows)
		}
		p.fanOuts[atom] = max(rows, leastRows)
	}
	return p.fanOuts[atom]
}

// crossRows returns what the rows of an atom count for if the match so far does not narrow it.
// Such an atom tests nothing and brings no other closer, so it must be far smaller to come first.
func crossRows(rows float64) float64 {
	const penalty = 16
	if rows <= 1 {
		return rows
	}
	return penalty * rows
}

func (p *planner) bindsAny(atom int) bool {
	return slices.ContainsFunc(p.body.Atoms[atom].Cols, func(reg Reg) bool {
		return !p.bound[reg] && (p.wanted[reg] || p.isShared(reg, atom))
	})
}

// isShared reports whether an item left, other than the atom, has the register.
func (p *planner) isShared(reg Reg, atom int) bool {
	return slices.ContainsFunc(p.body.mentions[reg], func(item int) bool { return item != atom && p.left[item] })
}

// agreeing returns how many of an atom's rows agree with a partial match.
func (p *planner) agreeing(atom int) float64 {
	if p.sizes == nil {
		return p.guess(atom)
	}
	a := &p.body.Atoms[atom]
	for _, o := range slices.Backward(p.sizes.task.seen) {
		if o.part == "" && o.atom == atom && slices.Equal(o.values, p.filter(atom, p.kindOf(atom)).values) {
			return o.rows
		}
	}
	// Of two columns that are joined, the one with fewer values is taken to have only values of the other.
	best, others := 1.0, 1.0
	for c, reg := range a.Cols {
		if p.bound[reg] && !p.body.ground[reg] {
			share := 1 / max(p.spread(atom, c), p.spreads[reg])
			best, others = min(best, share), others*max(best, share)
		}
	}
	rows := float64(p.sizes.task.countOf(atom)) * best
	if rows = max(rows*others, min(rows, 1)*leastShare); p.hasKey(atom) {
		return min(rows, 1)
	}
	return rows
}

func (p *planner) kindOf(atom int) stepKind {
	if p.hasKey(atom) {
		return lookup
	}
	return probe
}

// solutions returns how many a part has for each match. Where it drops repeats, the estimate
// is an upper bound and often a loose one. A plan's own pipeline can afford to hope, since
// its budget will tell if the hope was false.
func (p *planner) solutions(of *part) float64 {
	for _, o := range slices.Backward(p.sizes.task.seen) {
		if o.part == of.name {
			return o.rows
		}
	}
	if p.pipeline.part == nil && len(of.sets) > 0 && of.fanOut > 1 && p.sizes.task.attempt < beCautious {
		return math.Sqrt(of.fanOut)
	}
	return of.fanOut
}

// guess is agreeing for tables that have not been looked at.
func (p *planner) guess(atom int) float64 {
	const lookupRows, tableRows, classes, constants, values = 0.5, 4096, 2048, 8, 128
	if p.hasKey(atom) {
		return lookupRows
	}
	a, rows := &p.body.Atoms[atom], float64(tableRows)
	for c, reg := range a.Cols {
		switch {
		case !p.bound[reg]:
		case a.Class && c == a.Keys:
			rows /= classes
		case p.body.ground[reg]:
			rows /= constants
		default:
			rows /= values
		}
	}
	return max(rows, 0.75)
}

// charge adds the handling of so many rows to the plan's estimates.
func (p *planner) charge(rows, cost float64) {
	p.rows = min(p.rows, mostRows)
	p.plan.cost += float64(rows * cost)
	if p.pipeline.part == nil {
		p.plan.work += rows
	}
}

// chargeProbes charges a probe of an atom for each match, and the index that they need.
func (p *planner) chargeProbes(by *access) {
	a, factor := &p.sizes.task.job.atoms[by.atom], 1.0
	count, visible := float64(p.sizes.task.countOf(by.atom)), float64(a.indexes.Table.Visible())
	if visible >= coldRows {
		factor = coldFactor
	}
	p.charge(p.rows, probeCost*factor)
	switch {
	case len(by.columns) > 1:
		// The rows of the first column's group are filtered, or sorted into a trie.
		p.plan.cost += min(float64(p.rows*count/p.spread(by.atom, by.columns[0])), float64(setCost*count))
		fallthrough
	case len(by.columns) > 0:
		if p.sizes.reader.Guest != nil {
			break
		}
		// A persistent index must keep up with its table. Rows that an earlier plan has
		// weighed are free, or a table that never changes might be scanned for ever.
		p.plan.cost += float64(float64(min(a.all-a.old, a.indexes.Growth(p.sizes.task.job.round))) * indexCost * factor * factor)
	}
}

func (p *planner) chargeVisit(s *step, rows float64) {
	if p.sizes == nil {
		return
	}
	if s.kind == probe || s.kind == lookup {
		p.chargeProbes(&s.access)
	}
	if s.once {
		rows = min(rows, 1)
	}
	p.rows *= rows
	p.charge(p.rows, rowCost)
}

// chargeIntersection returns how many values the step's register takes.
func (p *planner) chargeIntersection(s *step) (spread float64) {
	if p.sizes == nil {
		return 0
	}
	least, share, spread := math.Inf(1), 1.0, math.Inf(1)
	for k := range s.sides {
		side := &s.sides[k]
		if p.chargeProbes(&side.access); p.rows >= setReuse*p.spread(side.atom, side.columns[0]) {
			side.few = 1
		}
		rows, values := p.agreeing(side.atom), p.spread(side.atom, side.column)
		p.plan.cost += float64(setCost * min(float64(p.rows*rows), float64(p.sizes.task.countOf(side.atom))))
		least, spread = min(least, rows, values), min(spread, values)
		share *= max(min(rows/values, 1), leastShare)
	}
	// The shortest side drives, so its own share does not count.
	share /= max(min(least/spread, 1), leastShare)
	p.charge(float64(p.rows*least*compareCost), float64(len(s.sides)-1))
	p.rows *= least * min(share, 1)
	p.charge(p.rows, rowCost)
	return spread
}
