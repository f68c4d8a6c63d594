package join

import (
	"cmp"
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/internal/trie"
)

// A task starts with one of the first two, and goes on from the third each time that it runs over its budget.
const (
	reuse      = iota // the plan that the body has for small tasks
	measure           // the cheapest by estimate
	correct           // the same, with the fan-outs that were met
	beCautious        // the cheapest cautious plan
	beFrugal          // the cheapest frugal plan, with no budget
)

const (
	// measureFromRows is the number of starting rows that are worth making a plan for. So is an atom with many new rows to index.
	measureFromRows = 2048
	// A plan may do so many times the work that was estimated, and no more than so many times
	// its input. A frame that is no repeat pays for a few rows in each step.
	estimateSlack, inputSlack, rowsPerFrame = 4, 16, 4
	// A chunk is about so much work, within so many starting rows.
	chunkWork, maxChunkRows = 1 << 14, 1024
	// Every budget allows for the time of making so many plans, since running over it leads to that.
	triedPlans = 16
	maxPass    = 2
	noBudget   = math.MaxInt64
)

// planningWork returns about how many rows could be matched in the time of making one plan.
func (b *Body) planningWork() int64 { return int64(256 + 4*b.loops*b.loops) }

// choosePlan gives a task its plan, its budget and its chunks.
func (t *task) choosePlan(reader *trie.Reader) {
	b := t.job.body
	if b.mentions == nil {
		b.listMentions()
	}
	first, fewest, input, fresh := -1, 1, int64(0), 0
	for atom := range b.Atoms {
		if b.free[atom] {
			n := t.countOf(atom)
			fresh = max(fresh, t.job.atoms[atom].all-t.job.atoms[atom].old)
			if input += int64(n); first < 0 || n < fewest && !b.startsAt(first) {
				first, fewest = atom, n
			}
		}
	}
	if t.attempt == reuse && b.loops > 1 && (fewest >= measureFromRows || fresh >= smallTableRows && reader.Guest == nil) {
		t.attempt = measure
	}
	affordable := float64(inputSlack * input)
	if t.attempt == reuse || fewest == 0 {
		t.plan = b.smallPlan(first)
	} else if t.plan = t.cheapestPlan(reader, affordable); t.attempt >= correct && fewest < measureFromRows {
		b.learn(first, t.plan)
	}

	if t.rows = (source{}); t.plan.start >= 0 {
		t.rows = t.rowsOf(t.plan.start)
	}
	perRow := t.workPerRow()
	t.origin, t.chunk = t, int(min(max(chunkWork/perRow, 1), maxChunkRows))
	t.account, t.opened = &t.opened, account{budget: noBudget, rows: t.units()}
	if t.attempt < beFrugal && b.loops > 1 {
		t.opened.budget = triedPlans*b.planningWork() + int64(min(estimateSlack*perRow*float64(t.units()), affordable))
	}
}

// workPerRow returns about how many rows the plan visits for each starting row.
func (t *task) workPerRow() float64 {
	least := float64(1 + 2*t.job.body.loops)
	if t.plan.starts == 0 {
		return least
	}
	return max(least, t.plan.work/t.plan.starts)
}

// smallPlan returns the plan for a few rows of an atom.
func (b *Body) smallPlan(first int) *plan {
	if b.learnt != nil && b.learnt[first] != nil {
		return b.learnt[first]
	}
	if known := b.guessed[first+1]; known == nil || known.detourSteps > maxDetourSteps {
		p := (&draft{body: b}).newPlan(first)
		p.plan.unfinished, b.guessed[first+1] = p, p.plan
	}
	return b.guessed[first+1]
}

// learn keeps a cautious plan for the next small task that starts from the same atom.
// A plain one would suit only the sizes that it was made for.
func (b *Body) learn(first int, p *plan) {
	if p.start != first || p.parts == 0 {
		return
	}
	if b.learnt == nil {
		b.learnt = map[int]*plan{}
	}
	b.learnt[first] = p
}

// Forget drops what was learnt from the data.
func (b *Body) Forget() { b.learnt = nil }

// search tries plans for as long as that takes far less time than running the best one would.
type search struct {
	sizes  *sizes
	starts []int // the free atoms, smallest first
	effort float64
}

func (t *task) cheapestPlan(reader *trie.Reader, affordable float64) *plan {
	b, s := t.job.body, search{sizes: &sizes{task: t, reader: reader}}
	for atom := range b.Atoms {
		if b.free[atom] && (atom == 0 || !b.startsAt(0)) {
			s.starts = append(s.starts, atom)
		}
	}
	slices.SortStableFunc(s.starts, func(x, y int) int { return cmp.Compare(t.countOf(x), t.countOf(y)) })
	if t.attempt == beFrugal {
		return s.cheapest(frugal)
	}
	fits := func(p *plan) bool { return p.work-float64(p.frames*float64(b.frameCredit())) <= affordable }
	// Remembering has costs that the estimates miss, and a frugal plan has only one thread.
	// So a plain plan has the benefit of the doubt, until one has failed.
	margin := 4.0
	if t.attempt >= correct {
		margin = 1
	}
	var best *plan
	if t.attempt < beCautious {
		best = s.cheapest(plain)
		isCheap := best.work <= min(affordable/margin, inputSlack*best.starts) || !s.mayTry(best)
		if fits(best) && (b.Distinct || t.attempt == measure && isCheap) {
			return best
		}
	}
	for _, style := range []style{cautious, frugal} {
		if other := s.cheapest(style); best == nil || !fits(best) || margin*other.cost < best.cost {
			best, margin = other, 4
		}
		if fits(best) && !s.mayTry(best) {
			break
		}
	}
	return best
}

// frameCredit returns the rows of budget that a frame earns.
func (b *Body) frameCredit() int64 {
	if !b.Distinct {
		return 0
	}
	return int64(rowsPerFrame * (len(b.Atoms) + len(b.Conditions)))
}

func (s *search) mayTry(best *plan) bool {
	const share, most = 1.0 / 16, 1 << 21
	return s.effort < min(share*best.cost, most)
}

func (s *search) try(first int, style style, passes []int) *draft {
	d := &draft{body: s.sizes.task.job.body, sizes: s.sizes, style: style, passes: passes}
	d.newPlan(first).finish()
	s.effort += float64(d.body.planningWork() * int64(1+d.plan.parts))
	return d
}

// cheapest tries each start. Then, for a plain plan, it tries at each choice in turn
// the atoms that are not the best in the short run, since they may lead to a filter.
func (s *search) cheapest(style style) *plan {
	drafts := []*draft{s.try(s.starts[0], style, nil)}
	best := drafts[0].plan
	keep := func(d *draft) {
		if d.plan.cost < best.cost {
			best = d.plan
		}
	}
	for i, first := range s.starts[1:] {
		// A second start is always tried: the first may need an index on a huge table.
		if float64(s.sizes.task.countOf(first)) >= best.cost || !s.mayTry(best) && (i > 0 || len(s.starts) > 4) {
			break
		}
		drafts = append(drafts, s.try(first, style, nil))
		keep(drafts[len(drafts)-1])
	}
	if style != plain {
		return best
	}
	slices.SortStableFunc(drafts, func(a, b *draft) int { return cmp.Compare(a.plan.cost, b.plan.cost) })
	for _, d := range drafts {
		for choice := 0; choice < d.choices; choice++ {
			passes := append(slices.Clone(d.passes), make([]int, choice-len(d.passes))...)
			for pass := 1; pass <= maxPass && s.mayTry(best); pass++ {
				if other := s.try(d.plan.start, plain, append(slices.Clip(passes), pass)); other.plan.cost < d.plan.cost {
					d = other
				}
			}
		}
		keep(d)
	}
	return best
}
