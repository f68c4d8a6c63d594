// Package history takes the package of a randprog.DatalogRules through random changes and
// interruptions. Whenever its rules have saturated, every table must equal that of a fresh graph
// which was given the same inputs, and each named query must give the rows of the table beside it.
//
// It drives the typed API by reflection, so that one driver serves every program.
package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

type action string

// The actions of a history.
const (
	insert     action = "insert"
	remove     action = "delete"
	removeNth  action = "delete row"
	clearTable action = "clear"
	unite      action = "union"
	uniteNext  action = "union with next"
	iterate    action = "run iterations"
	fill       action = "run to a row limit"
	cancel     action = "run until canceled"
	clone      action = "go on in a clone"
	fork       action = "swap with the clone"
	reload     action = "save and load"
	compact    action = "compact"
	compare    action = "saturate and compare"
)

// A step is an action on a table, if it needs one. Its numbers stand for values, limits or threads.
type step struct {
	action  action
	table   string
	numbers [3]int
}

type history struct {
	threads int
	steps   []step
}

func (h history) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "threads %d\n", h.threads)
	for _, s := range h.steps {
		fmt.Fprintln(&text, s.action, s.table, s.numbers)
	}
	return text.String()
}

// newHistory loads some tables, and then makes small changes. Every other history has no interruption.
func newHistory(seed uint64, inputs []string) history {
	random := rand.New(rand.NewPCG(seed, 5))
	h := history{threads: 1 + random.IntN(3)}
	domain, local := []int{3, 5, 8, 14, 30, 70}[random.IntN(6)], random.IntN(2) == 0
	add := func(a action) {
		s := step{a, inputs[random.IntN(len(inputs))], [3]int{random.IntN(domain), random.IntN(domain), random.IntN(domain)}}
		if local { // long paths and small cycles, of which a change affects only a part
			s.numbers[1] = max(0, s.numbers[0]+random.IntN(4)-1)
		}
		h.steps = append(h.steps, s)
	}
	for range len(inputs) * (1 + random.IntN(domain*3/2)) {
		add(insert)
	}
	actions := slices.Concat(slices.Repeat([]action{insert, removeNth}, 8), slices.Repeat([]action{compare}, 7), []action{remove, remove, unite, uniteNext})
	if seed%2 == 1 {
		actions = append(actions, iterate, iterate, iterate, fill, fill, fill, cancel, clone, fork, reload, reload, compact)
	}
	for range 80 {
		if add(actions[random.IntN(len(actions))]); random.IntN(100) == 0 {
			add(clearTable)
		}
	}
	add(compare)
	return h
}

// Check plays the histories of some seeds, and returns the first failure with the steps that it needs.
func (p *Package) Check(seeds uint64) error {
	inputs := p.open(1).inputs()
	for seed := range seeds {
		if h := newHistory(seed, inputs); p.play(h) != nil {
			h = p.shrink(h)
			return fmt.Errorf("history %d: %w\n%s", seed, p.play(h), h)
		}
	}
	return nil
}

// shrink removes runs of steps, ever shorter, for as long as what is left still fails.
func (p *Package) shrink(h history) history {
	for run := len(h.steps); run > 0; run /= 2 {
		for end := len(h.steps); end > 0; end -= run {
			if rest := (history{h.threads, slices.Concat(h.steps[:max(0, end-run)], h.steps[end:])}); p.play(rest) != nil {
				h = rest
			}
		}
	}
	return h
}
