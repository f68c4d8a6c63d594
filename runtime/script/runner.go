package script

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/internal/checks"
	"github.com/joingen/joingen/runtime/internal/collect"
	_ "github.com/joingen/joingen/runtime/internal/container" // any script may use containers
	_ "github.com/joingen/joingen/runtime/internal/rich"      // saves, exports and collects big numbers and containers
	"github.com/joingen/joingen/runtime/internal/scope"
	"github.com/joingen/joingen/runtime/printer"
	_ "github.com/joingen/joingen/runtime/verify" // for JOINGEN_DEBUG=check
)

const outputBuffer = 1 << 16

// runner is one execution of a script.
type runner struct {
	checker  *checks.Checker
	script   *Script
	args     *Args
	db       *engine.DB
	ctx      context.Context // ended by the clock or an interrupt
	clock    clock
	out      *bufio.Writer
	stderr   io.Writer
	progress *progressLine // nil unless stderr is a terminal
	scopes   scope.Stack
	ledger   ledger

	schedulers Schedulers // nil if the script has none
	activity   activity
	totals     runtime.Report // as of the last run

	static, dynamic *extract.Extractor // made on first use; only the second has the costs of set-cost
	extractor       *extract.Extractor // one of them, for the command at work
	badCost         error              // that it has met
	printer         printer.Printer

	scratch    string            // of Replay
	redirected map[string]string // the files that Replay has written there
}

// halt is an error that fail does not catch.
type halt struct {
	message string
	limit   bool // the graph is sound, and worth saving
}

func (h *halt) Error() string { return h.message }

func newRunner(ctx context.Context, s *Script, args *Args, stdout, stderr io.Writer) *runner {
	r := &runner{
		script: s, args: args, ctx: ctx, ledger: readLedger(nil, nil), stderr: stderr, progress: newProgressLine(stderr),
		db: engine.New(s.Program, engine.Options{Threads: args.workers(), Naive: args.Naive, Totals: true}),
	}
	r.checker = checks.Attach(r.db)
	collector := &collect.Collector{DB: r.db}
	if s.Schedulers != nil {
		r.schedulers = s.Schedulers(r.db)
		collector.Held = r.schedulers.Visit
	}
	r.db.Values.ZeroUnseen, r.db.BeforeIteration = s.BeforeZero > 0, collector.Tidy
	r.out = bufio.NewWriterSize(standardOutput{stdout}, outputBuffer)
	return r
}

// standardOutput makes a failed write end the script.
type standardOutput struct{ w io.Writer }

func (o standardOutput) Write(p []byte) (int, error) {
	n, err := o.w.Write(p)
	if err != nil {
		err = &halt{message: "cannot print: " + err.Error()}
	}
	return n, err
}

func (r *runner) run() error {
	defer r.db.Pool().Stop()
	defer r.setTimeout()()
	if err := r.load(); err != nil {
		return err
	}
	r.clock.start()
	err := r.finishMerges()
	if err == nil {
		err = r.runCommands()
	}
	if err == nil && r.args.stable {
		err = r.printSizes()
	}
	err = errors.Join(err, r.answerWhyNot())
	if !isLimit(err) {
		flushErr := r.out.Flush()
		if err != nil {
			return err
		}
		return errors.Join(flushErr, r.save())
	}
	// The scope's facts must not outlive it, and the next run enters it afresh.
	for r.args.save != "" && len(r.scopes) > 0 {
		_ = r.pop() // there is a scope
	}
	// Saving comes first: Ctrl-C also ends the reader of a pipe, and writing to that ends this process.
	err = errors.Join(err, r.save())
	_ = r.out.Flush() // the limit is the error to report
	return err
}

func (r *runner) runCommands() error {
	for i := range r.script.Commands {
		if i == r.script.BeforeZero {
			r.db.Values.ZeroUnseen = false
		}
		if err := r.command(&r.script.Commands[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *runner) command(c *Command) error {
	if p, keepsReasons := r.db.Witness.(prover); keepsReasons {
		p.At(c.Pos)
	}
	err := r.checkTime()
	if err == nil {
		err = r.guarded(c)
	}
	if err == nil && (c.Op == Do || c.Op == Input) {
		err = r.checkRows()
	}
	if err != nil {
		return positioned(c, err)
	}
	return nil
}

func positioned(c *Command, err error) error {
	if placed := (*engine.Error)(nil); errors.As(err, &placed) && placed.Pos != "" {
		return err
	}
	return &engine.Error{Pos: c.Pos, Message: err.Error(), Cause: err}
}

// guarded runs a command inside the fail commands that enclose it.
func (r *runner) guarded(c *Command) error {
	if c.Op == Do {
		r.declare(c)
	}
	if c.Op != Input && r.alreadyDone(c.Key) {
		return nil
	}
	out := r.out
	if c.Fails > 0 {
		r.out = bufio.NewWriter(io.Discard) // egglog shows nothing from inside fail
	}
	err := r.execute(c)
	r.out = out
	if h := (*halt)(nil); err != nil && errors.As(err, &h) {
		return err
	}
	for range c.Fails {
		if err == nil {
			err = errors.New("the command inside fail succeeded")
		} else {
			err = nil
		}
	}
	if err == nil && c.Op != Input {
		r.recordDone(c.Key)
	}
	return err
}

func (r *runner) declare(c *Command) {
	for t := c.Tables.From; t < c.Tables.To; t++ {
		r.db.Declared[t] = true
	}
	for rule := c.Rules.From; rule < c.Rules.To; rule++ {
		r.db.Rules[engine.RuleID(rule)].Active = true
	}
}

func (r *runner) execute(c *Command) error {
	switch c.Op {
	case Do:
		if c.Code != "" {
			return r.do(c)
		}
	case Run:
		return r.runSchedule(c.Schedule)
	case Check, Prove:
		return r.check(c)
	case ProveExists:
		return r.printProof(r.db.Witness.(prover).ProveExists(c.Table))
	case Extract:
		return r.extract(c)
	case Push:
		r.push()
	case Pop:
		return r.pop()
	case PrintSizes:
		return r.printSizes()
	case PrintSize:
		_, err := fmt.Fprintln(r.out, r.db.Tables[c.Table].Size())
		return err
	case PrintFunction:
		return r.printTo(c.Text, func(w *bufio.Writer) error { return r.printFunction(w, c) })
	case PrintFacts:
		return r.printFacts(c)
	case PrintStats:
		return r.printTo(c.Text, func(w *bufio.Writer) error { return r.printStats(w, c.Text != "") })
	case Input:
		return r.input(c)
	case Output:
		return r.output(c)
	case Raise:
		return errors.New(c.Text)
	case EndOfFile:
		return r.export(c)
	case Block:
		return r.block(c)
	case NewScheduler:
		r.schedulers.Start(c.Slot, c.Limit, c.BanLength)
	case RunWith:
		return r.runWith(c)
	case MultiExtract:
		return r.multiExtract(c)
	case RunPlugin:
		return r.runPlugin(c)
	}
	return nil
}

func (r *runner) push() {
	if r.schedulers != nil {
		r.schedulers.Push()
	}
	r.scopes.Push(r.db)
}

func (r *runner) pop() error {
	if len(r.scopes) == 0 { // an error in a block has kept its push from running
		return errors.New("pop has no matching push")
	}
	if r.schedulers != nil {
		r.schedulers.Pop()
	}
	r.scopes.Pop(r.db)
	r.checker.Forget()
	return nil
}

func (r *runner) runSchedule(schedule *engine.Schedule) error {
	// A run may be long, so what has been printed should be seen first.
	if err := r.out.Flush(); err != nil {
		return err
	}
	limits := runtime.Limits{Rows: r.args.maxRows}
	if r.progress != nil {
		limits.Progress = r.progress.update
		defer r.progress.erase()
	}
	report, err := r.db.Run(r.ctx, schedule, limits)
	if report.Iterations > r.totals.Iterations && report.Stop != runtime.Saturated {
		r.activity.unsettled++
	}
	r.totals = report
	if stopped := r.haltAt(report.Stop); stopped != nil {
		return fmt.Errorf("%w%s", stopped, mostRows(report.Rules))
	}
	return err
}
