// Package bench is the command joingen-bench, and is not an API. The folders
// beside it hold the Ascent peer and programs to time.
package bench

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/joingen/joingen/bench/internal/driver"
)

// Main runs the command.
func Main() {
	driver.LaunchIfAsked()
	var config driver.Config
	dir := flag.String("C", ".", "run in `DIR`, where PROGRAM and its includes are found; other flags' paths are not affected")
	flag.StringVar(&config.Joingen, "joingen", "joingen", "the joingen `command`")
	flag.StringVar(&config.Egglog, "egglog", "egglog", "the egglog `command`; empty to leave it out")
	flag.StringVar(&config.Ascent, "ascent", "", "also time this `command`, built from bench/ascent, on the programs it has")
	flag.StringVar(&config.DuckDB, "duckdb", "", "also time DuckDB, in this Python `command`, on each NAME.sql beside a NAME.egg")
	flag.BoolVar(&config.Proofs, "baseline-proofs", false, "build the baseline with -proofs")
	flag.StringVar(&config.Baseline, "baseline", "", "also time what this other joingen `command` builds")
	flag.StringVar(&config.FactDir, "F", "", "the fact `directory`")
	flag.StringVar(&config.WorkDir, "keep", "", "keep executables and their build times in `DIR`, and reuse them")
	flag.IntVar(&config.Runs, "runs", 5, "timed runs of each tool")
	flag.IntVar(&config.Threads, "j", 1, "threads for every tool but Ascent; unless it is 1, joingen is also timed on one")
	flag.IntVar(&config.Shuffles, "shuffle", 0, "also time `N` versions with every rule body shuffled")
	flag.Uint64Var(&config.Seed, "seed", 1, "the seed of the first shuffle")
	flag.BoolVar(&config.FrontEnd, "front-end", false, "give the share of egglog's time that is parsing and typechecking")
	flag.BoolVar(&config.Check, "check", true, "check in untimed runs that the tools do the same work")
	flag.DurationVar(&config.Timeout, "timeout", 10*time.Minute, "the limit for one process")
	flag.DurationVar(&config.PeerTimeout, "peer-timeout", 0, "the limit for a timed run of a peer, whose time is then a lower bound; by default that of -timeout")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: joingen-bench [flags] PROGRAM...")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 || config.Joingen == "" || config.Runs < 1 || config.Threads < 0 || config.Shuffles < 0 || config.Timeout <= 0 || config.PeerTimeout < 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(config, *dir, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "joingen-bench:", err)
		os.Exit(1)
	}
}

func run(config driver.Config, dir string, programs []string) (err error) {
	if err := errors.Join(resolve(&config), os.Chdir(dir)); err != nil {
		return err
	}
	b, err := driver.New(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Close()) }()

	table := driver.NewTable(config)
	fmt.Print(table.Header())
	var results []driver.Result
	failures := 0
	for _, program := range programs {
		result, err := b.Measure(program)
		if err != nil {
			fmt.Fprintf(os.Stderr, "%s: %v\n", program, err)
			result.Name += " (failed)"
			failures++
		}
		fmt.Print(table.Row(result))
		results = append(results, result)
	}
	if failures > 0 {
		return fmt.Errorf("%d of %d programs failed, so there is no mean", failures, len(programs))
	}
	fmt.Print(table.Means(results))
	return nil
}

// resolve makes the paths in config absolute.
func resolve(config *driver.Config) (err error) {
	commands := []*string{&config.Joingen, &config.Egglog, &config.Ascent, &config.DuckDB, &config.Baseline}
	for _, command := range commands {
		if *command != "" {
			if *command, err = exec.LookPath(*command); err != nil {
				return err
			}
		}
	}
	for _, path := range append(commands, &config.FactDir, &config.WorkDir) {
		if *path != "" {
			if *path, err = filepath.Abs(*path); err != nil {
				return err
			}
		}
	}
	return nil
}
