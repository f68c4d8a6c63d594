package driver

import (
	"fmt"
	"os"
	"slices"
)

// observe runs a job, untimed, and reads the work that its output shows.
func observe(j job) (work, error) {
	if _, err := j.measure(); err != nil {
		return work{}, err
	}
	output, err := os.Open(j.Output)
	if err != nil {
		return work{}, err
	}
	defer func() { _ = output.Close() }()
	return readWork(output)
}

// ourWork takes terms from the timed executable and sizes from a run with
// -stable, so that a program without a pop needs no second build.
func (b *Bench) ourWork(program source, executable string) (work, error) {
	w, err := observe(b.ours(executable, b.Threads))
	if err != nil {
		return work{}, err
	}
	if executable, _, err = b.build(program.withSizesBeforePops()); err != nil {
		return work{}, err
	}
	stable, err := observe(b.ours(executable, b.Threads, "-stable"))
	w.sizes = stable.sizes
	return w, err
}

// checkEgglog compares our work with egglog's, run with flags.
func (b *Bench) checkEgglog(program source, executable string, flags []string) (near bool, err error) {
	ours, err := b.ourWork(program, executable)
	if err != nil {
		return false, err
	}
	path, err := b.write(append(program.withSizesBeforePops(), "(print-size)"))
	if err != nil {
		return false, err
	}
	theirs, err := observe(b.egglog(path, flags...))
	if err != nil {
		return false, err
	}
	if near, err = ours.compare(theirs, program.orderMatters()); err != nil {
		return false, fmt.Errorf("not egglog's work: %w", err)
	}
	return near, nil
}

// checkAlike fails unless the other job prints the sizes that ours does.
func checkAlike(what string, ours, other job, orderMatters bool) error {
	want, err := observe(ours)
	if err != nil {
		return err
	}
	got, err := observe(other)
	if err != nil {
		return err
	}
	if _, err := got.compare(want, orderMatters); err != nil {
		return fmt.Errorf("%s did other work: %w", what, err)
	}
	return nil
}

// check fills in r.Work.
func (b *Bench) check(r *Result, program source, field *contenders) error {
	verdict := ""
	if field.ascent != nil {
		if err := checkAlike("Ascent", field.ours.job, field.ascent.job, false); err != nil {
			return err
		}
		verdict = "same"
	}
	stable := func(c *contender) job {
		j := c.job
		j.Args = append(slices.Clone(j.Args), "-stable")
		return j
	}
	for _, shuffled := range field.shuffled {
		if err := checkAlike("the shuffled program", stable(field.ours), stable(shuffled), program.orderMatters()); err != nil {
			return err
		}
	}
	if field.egglog != nil {
		var flags []string
		if r.NoDecomp {
			flags = []string{noDecomp}
		}
		near, err := b.checkEgglog(program, field.ours.job.Args[0], flags)
		if err != nil {
			return err
		}
		if verdict = "same"; near {
			verdict = "near"
		}
	}
	r.Work = verdict
	return nil
}
