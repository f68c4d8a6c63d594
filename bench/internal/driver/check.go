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
	if executable, _, err = b.builder.build(program.withSizesBeforePops()); err != nil {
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
func checkAlike(what string, ours, other job, orderMatters bool) (near bool, err error) {
	want, err := observe(ours)
	if err != nil {
		return false, err
	}
	got, err := observe(other)
	if err != nil {
		return false, err
	}
	if near, err = got.compare(want, orderMatters); err != nil {
		return false, fmt.Errorf("%s did other work: %w", what, err)
	}
	return near, nil
}

// stable returns the job of a built executable, made to print all sizes at the end.
func stable(c *contender) job {
	j := c.job
	j.Args = append(slices.Clone(j.Args), "-stable")
	return j
}

// check fills in r.Work, from the peers that finished.
func (b *Bench) check(r *Result, program source, field *contenders) error {
	for _, shuffled := range field.shuffled {
		if _, err := checkAlike("the shuffled program", stable(field.ours), stable(shuffled), program.orderMatters()); err != nil {
			return err
		}
	}
	egglog, flags := field.egglog, []string(nil)
	if r.NoDecomp {
		egglog, flags = field.egglogNoDecomp, []string{noDecomp}
	}
	verdict := ""
	for _, c := range []struct {
		peer  *contender
		check func() (near bool, err error)
	}{
		{field.ascent, func() (bool, error) { return checkAlike("Ascent", field.ours.job, field.ascent.job, false) }},
		{field.duckDB, func() (bool, error) { return false, checkDuckDB(program, field.ours.job, field.duckDB.job) }},
		{field.baseline, func() (bool, error) {
			return checkAlike("the baseline", stable(field.ours), stable(field.baseline), program.orderMatters())
		}},
		{egglog, func() (bool, error) { return b.checkEgglog(program, field.ours.job.Args[0], flags) }},
	} {
		if !c.peer.finishes() {
			continue
		}
		switch near, err := c.check(); {
		case err != nil:
			return err
		case near:
			verdict = "near"
		case verdict == "":
			verdict = "same"
		}
	}
	r.Work = verdict
	return nil
}
