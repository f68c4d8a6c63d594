package driver

import (
	"errors"
	"slices"
	"time"
)

// contender is a command that is timed. A nil one is left out.
type contender struct {
	job job
	// peerLimit is the time limit of a peer, and zero for our own executables.
	// A peer that reaches it has lost, and does not run again.
	peerLimit time.Duration
	runs      []Usage
}

func (c *contender) run() error {
	if c == nil || c.median().Stopped {
		return nil
	}
	j := c.job
	if c.peerLimit > 0 {
		j.Timeout = c.peerLimit
	}
	usage, err := j.measure()
	if c.peerLimit > 0 && errors.Is(err, errTimeout) {
		usage, err = Usage{Wall: c.peerLimit, Stopped: true}, nil
	}
	if err == nil {
		c.runs = append(c.runs, usage)
	}
	return err
}

func (c *contender) median() Usage {
	if c == nil {
		return Usage{}
	}
	return median(c.runs)
}

// finishes reports whether a contender has output to check: some run of it ended by itself.
func (c *contender) finishes() bool {
	return c != nil && slices.ContainsFunc(c.runs, func(u Usage) bool { return !u.Stopped })
}

type contenders struct {
	ours, oneThread                  *contender
	baseline, ascent, duckDB         *contender
	egglog, egglogNoDecomp, frontEnd *contender
	shuffled                         []*contender
}

// race runs the contenders in turn, so that a change in the machine's load
// falls on all alike.
func (f *contenders) race(rounds int) error {
	all := append([]*contender{f.ours, f.baseline, f.oneThread, f.ascent, f.duckDB, f.frontEnd}, f.shuffled...)
	for round := range rounds {
		for _, c := range all {
			if err := c.run(); err != nil {
				return err
			}
		}
		if round == 0 && f.egglog != nil {
			modes, err := heat(f.egglog, f.egglogNoDecomp)
			if err != nil {
				return err
			}
			all = append(all, modes...)
		}
	}
	return nil
}

// heat runs both of egglog's modes once, and returns those worth running again.
// One mode can be slower than the other by minutes.
func heat(first, second *contender) ([]*contender, error) {
	hopeless := func(rival *contender) time.Duration { return rival.runs[0].Wall*3/2 + time.Second }
	if err := first.run(); err != nil {
		return nil, err
	}
	limit := second.peerLimit
	second.peerLimit = min(limit, hopeless(first))
	err := second.run()
	second.peerLimit = limit
	switch {
	case err != nil:
		return nil, err
	case !second.finishes():
		second.runs = nil
		return []*contender{first}, nil
	case !first.finishes() || first.runs[0].Wall > hopeless(second):
		first.runs = nil
		return []*contender{second}, nil
	}
	return []*contender{first, second}, nil
}
