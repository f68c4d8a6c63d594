package driver

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

//go:embed duckdb_peer.py
var duckDBPeer []byte

// duckDB returns the peer that runs NAME.sql for the program NAME.egg, or nil if
// there is no such file. It runs in the fact directory, where the SQL finds its input.
func (b *Bench) duckDB(program string) (*contender, error) {
	sql, err := filepath.Abs(strings.TrimSuffix(program, ".egg") + ".sql")
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(sql); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	script, clock := filepath.Join(b.scratch, "duckdb_peer.py"), filepath.Join(b.scratch, "clock")
	j := b.job(b.DuckDB, script, sql, strconv.Itoa(b.Threads), clock)
	j.Dir, j.Clock = b.FactDir, clock
	return b.peer(j), os.WriteFile(script, duckDBPeer, 0o666)
}

// checkDuckDB fails unless the SQL selects the numbers that our program prints, or else those that it checks.
func checkDuckDB(program source, ours, duckDB job) error {
	want, err := observe(ours)
	if err != nil {
		return err
	}
	got, err := observe(duckDB)
	if err != nil {
		return err
	}
	if len(want.numbers) == 0 {
		want.numbers = program.checkedNumbers()
	}
	if len(want.numbers) == 0 {
		return errors.New("the program prints no number to compare with DuckDB's: end it with (print-size TABLE) or (check (= NUMBER EXPR))")
	}
	if _, err := (work{numbers: got.numbers}).compare(work{numbers: want.numbers}, false); err != nil {
		return fmt.Errorf("DuckDB did other work: %w", err)
	}
	return nil
}
