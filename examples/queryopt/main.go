// Queryopt runs a SQL query on a folder of CSV files, by the cheapest plan that it finds.
//
//	go run ./examples/queryopt -dir examples/queryopt/data -compare \
//	    "SELECT day, units FROM sales, stores WHERE store = stores.id AND format = 'kiosk'"
package main

import (
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
)

func main() {
	dir := flag.String("dir", ".", "the `folder` in which table T is the file T.csv")
	compare := flag.Bool("compare", false, "also run the query as written, and check that the rows are the same")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: queryopt [flags] QUERY")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() != 1 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), os.DirFS(*dir), flag.Arg(0), *compare, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "queryopt:", err)
		os.Exit(1)
	}
}

// run writes the query's result to rows as CSV, and its plans to log.
func run(ctx context.Context, files fs.FS, sql string, compare bool, rows, log io.Writer) error {
	q, err := parse(files, sql)
	if err != nil {
		return err
	}
	plan, joins, err := optimize(ctx, q)
	if err != nil {
		return err
	}
	best := execute(q, plan)
	text := fmt.Sprintf("The best plan, from %d candidate joins, makes %d rows:\n%s", joins, best.work(), best)
	if compare {
		written := execute(q, q.plan)
		if !slices.EqualFunc(best.result, written.result, slices.Equal) {
			return errors.New("the plans give different rows:\n" + written.String() + best.String())
		}
		text = fmt.Sprintf("The plan as written makes %d rows:\n%s%sBoth give the same %d rows.\n", written.work(), written, text, len(best.result))
	}
	if _, err := io.WriteString(log, text); err != nil {
		return err
	}
	var header []string
	for _, o := range q.outputs {
		header = append(header, o.text)
	}
	return csv.NewWriter(rows).WriteAll(append([][]string{header}, best.result...))
}
