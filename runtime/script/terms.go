package script

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

// useCosts readies r.extractor for a command, with the costs of set-cost or without.
func (r *runner) useCosts(dynamic bool) {
	if r.static == nil {
		r.static = extract.New(r.db, nil).WithCosts(extract.Costs{Static: true})
		r.dynamic = r.static
		if slices.ContainsFunc(r.db.Program.Tables, func(t engine.TableDef) bool { return t.RowCost != nil }) {
			r.dynamic = r.static.WithCosts(extract.Costs{Own: r.checkCost})
		}
	}
	if r.extractor, r.badCost = r.static, nil; dynamic {
		r.extractor = r.dynamic
	}
	r.extractor.SetContext(r.ctx)
}

// checkCost notes a negative cost. The extractor that has met it is dropped, so that the next command meets it too.
func (r *runner) checkCost(table engine.TableID, _ []uint32, cost uint64) uint64 {
	if cost > math.MaxInt64 {
		r.static, r.badCost = nil, fmt.Errorf("cannot extract: a row of %s has a negative cost", r.db.Program.Tables[table].Name)
	}
	return cost
}

// searchStopped returns the limit or the error that cut the extractor's last call short, if one did.
func (r *runner) searchStopped() error {
	if r.extractor.Err() == nil {
		return r.badCost
	}
	return r.checkTime()
}

// prepare readies a term for printing.
func (r *runner) prepare(term *extract.Term) error {
	if r.badCost != nil {
		return r.badCost
	}
	if err := r.printer.Prepare(term); err != nil {
		return cmp.Or(r.checkTime(), err)
	}
	return nil
}

// evaluate returns the values of expressions, canonical after the last has run.
func (r *runner) evaluate(exprs []Expr) ([]uint32, error) {
	words := make([]uint32, len(exprs))
	for i, expr := range exprs {
		err := r.limited(func() (err error) {
			words[i], err = r.db.Eval(expr.Code)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	for i, expr := range exprs {
		words[i] = r.db.Canonical(expr.Sort, words[i])
	}
	return words, nil
}

func (r *runner) extract(c *Command) error {
	words, err := r.evaluate(c.Exprs)
	if err != nil {
		return err
	}
	r.useCosts(true)
	sort, root := c.Exprs[0].Sort, words[0]
	if len(words) > 1 && words[1] != 0 {
		return r.printVariants("", sort, root, r.db.Values.Int(words[1]))
	}
	if !r.args.stable {
		return r.printBest(r.out, sort, root)
	}
	cost, ok := r.extractor.Cost(sort, root)
	if !ok || r.badCost != nil {
		return r.noTerm(sort)
	}
	_, err = fmt.Fprintf(r.out, "(extraction-costs %d)\n", cost)
	return err
}

func (r *runner) noTerm(sort engine.SortID) error {
	if err := r.searchStopped(); err != nil {
		return err
	}
	return fmt.Errorf("cannot extract this %s: every term for it needs a row that is unextractable, subsumed or deleted", r.db.Program.Sorts[sort].Name)
}

func (r *runner) printBest(w *bufio.Writer, sort engine.SortID, root uint32) error {
	term := r.extractor.Best(sort, root)
	if term == nil {
		return r.noTerm(sort)
	}
	return r.printTerm(w, "", term, "\n")
}

func (r *runner) printVariants(indent string, sort engine.SortID, root uint32, n int64) error {
	if n < 0 {
		return fmt.Errorf("cannot extract a negative number of variants (%d)", n)
	}
	if r.args.stable {
		return nil
	}
	err := put(r.out, indent, "(\n")
	r.extractor.Variants(sort, root, n, func(term *extract.Term) bool {
		err = r.printTerm(r.out, indent+"   ", term, "\n")
		return err == nil
	})
	if err = cmp.Or(err, r.searchStopped()); err != nil {
		return err
	}
	return put(r.out, indent, ")\n")
}

func (r *runner) printTerm(w *bufio.Writer, before string, term *extract.Term, after string) error {
	if err := r.prepare(term); err != nil {
		return err
	}
	if err := put(w, before); err != nil {
		return err
	}
	if err := r.printer.Write(r.timed(w)); err != nil {
		return err
	}
	return put(w, after)
}

func put(w *bufio.Writer, texts ...string) error {
	for _, text := range texts {
		if _, err := w.WriteString(text); err != nil {
			return err
		}
	}
	return nil
}

// timed returns a writer that fails after -timeout or an interrupt, since one term can be gigabytes.
func (r *runner) timed(w io.Writer) io.Writer {
	if r.ctx.Done() == nil {
		return w
	}
	return timedWriter{r, w}
}

type timedWriter struct {
	runner *runner
	w      io.Writer
}

func (t timedWriter) Write(p []byte) (int, error) {
	if err := t.runner.checkTime(); err != nil {
		return 0, err
	}
	return t.w.Write(p)
}

func (r *runner) output(c *Command) error {
	words, err := r.evaluate(c.Exprs)
	if err != nil {
		return err
	}
	r.useCosts(false)
	return r.writeFile(r.factPath(c.Text), os.O_APPEND, func(w *bufio.Writer) error {
		for i, expr := range c.Exprs {
			if err := r.printBest(w, expr.Sort, words[i]); err != nil {
				return err
			}
		}
		return nil
	})
}

// noTermText stands in print-function for a value that has no term.
const noTermText = "Unextractable"

func (r *runner) printFunction(w *bufio.Writer, c *Command) error {
	r.useCosts(false)
	table := &r.db.Tables[c.Table]
	printRow, before, after := r.printRow, "(\n", ")\n"
	if c.CSV {
		printRow, before, after = r.printRecord, "", ""
	}
	err := put(w, before)
	for row, printed := uint32(0), int64(0); err == nil && row < table.Len() && printed != c.Limit; row++ {
		if table.State(row) != engine.Dead {
			err = printRow(w, c.Table, row)
			printed++
		}
	}
	if err != nil {
		return err
	}
	return put(w, after)
}

func (r *runner) printRow(w *bufio.Writer, id engine.TableID, row uint32) error {
	def := &r.db.Program.Tables[id]
	if err := put(w, "   (", def.Name); err != nil {
		return err
	}
	for column := range def.Inputs {
		if err := r.printCell(w, " ", r.extractor.Cell(id, row, column)); err != nil {
			return err
		}
	}
	if r.db.Program.Sorts[def.Output].Kind == engine.Unit {
		return put(w, ")\n")
	}
	if err := r.printCell(w, ") -> ", r.extractor.Cell(id, row, len(def.Inputs))); err != nil {
		return err
	}
	return put(w, "\n")
}

func (r *runner) printCell(w *bufio.Writer, before string, term *extract.Term) error {
	if term == nil {
		return r.printNoTerm(w, before)
	}
	return r.printTerm(w, before, term, "")
}

func (r *runner) printNoTerm(w *bufio.Writer, before string) error {
	if err := r.searchStopped(); err != nil {
		return err
	}
	return put(w, before, noTermText)
}

const csvSpecials = "\",\r\n"

func (r *runner) printRecord(w *bufio.Writer, id engine.TableID, row uint32) error {
	def := &r.db.Program.Tables[id]
	name := []byte(def.Name)
	err := printField(w, name, func(w io.Writer) error {
		_, err := w.Write(name)
		return err
	})
	columns := len(def.Inputs)
	if r.db.Program.Sorts[def.Output].Kind != engine.Unit {
		columns++
	}
	for column := 0; err == nil && column < columns; column++ {
		err = r.printTermField(w, r.extractor.Cell(id, row, column))
	}
	if err != nil {
		return err
	}
	return put(w, "\n")
}

func (r *runner) printTermField(w *bufio.Writer, term *extract.Term) error {
	if term == nil {
		return r.printNoTerm(w, ",")
	}
	if err := r.prepare(term); err != nil {
		return err
	}
	if err := put(w, ","); err != nil {
		return err
	}
	return printField(r.timed(w), r.printer.Alphabet(), r.printer.Write)
}

// printField writes a CSV field, in quotes if its alphabet calls for them.
func printField(w io.Writer, alphabet []byte, write func(io.Writer) error) error {
	if !bytes.ContainsAny(alphabet, csvSpecials) {
		return write(w)
	}
	if _, err := io.WriteString(w, `"`); err != nil {
		return err
	}
	if err := write(quoteDoubler{w}); err != nil {
		return err
	}
	_, err := io.WriteString(w, `"`)
	return err
}

type quoteDoubler struct{ w io.Writer }

func (q quoteDoubler) Write(p []byte) (int, error) {
	if _, err := q.w.Write(bytes.ReplaceAll(p, []byte(`"`), []byte(`""`))); err != nil {
		return 0, err
	}
	return len(p), nil
}
