// Package driver times built executables against their peers: egglog, Ascent,
// DuckDB and another joingen. Each is a process whose full output goes to a file.
package driver

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const noDecomp = "--no-decomp"

// Config says what to measure.
type Config struct {
	Joingen  string
	Egglog   string // empty to leave it out
	Ascent   string // empty to leave it out
	DuckDB   string // a Python that has the module duckdb; empty to leave it out
	Proofs   bool   // the baseline keeps reasons
	Baseline string // another joingen; empty to leave it out
	FactDir  string
	WorkDir  string // where executables are kept
	Runs     int
	Threads  int // for both tools; above 1, ours is timed on one thread too
	Shuffles int // how many versions with shuffled rule bodies to time
	Seed     uint64
	FrontEnd bool // time egglog's parsing and typechecking
	Check    bool // compare the work done, in separate runs
	Timeout  time.Duration
	// PeerTimeout ends a timed run of a peer, without failing the program. Zero means Timeout.
	PeerTimeout time.Duration
}

// Result holds the medians for one program. What was not measured is zero.
type Result struct {
	Name                            string
	Ours, Build, OneThread          Usage
	Egglog, EgglogFrontEnd, Ascent  Usage
	Baseline, BaselineBuild, DuckDB Usage
	NoDecomp                        bool // egglog was faster with --no-decomp
	Shuffled                        []Usage
	Work                            string // same or near
}

// Bench measures programs one after another.
type Bench struct {
	Config
	scratch           string
	builder, baseline *builder
	workloads         []string // the programs that the Ascent peer has
}

// New prepares to measure. The caller must Close the result.
func New(config Config) (*Bench, error) {
	b := &Bench{Config: config}
	var err error
	if b.builder, err = b.newBuilder(b.Joingen); err != nil {
		return nil, err
	}
	if b.Baseline != "" {
		var flags []string
		if b.Proofs {
			flags = []string{"-proofs"}
		}
		if b.baseline, err = b.newBuilder(b.Baseline, flags...); err != nil {
			return nil, err
		}
	}
	if b.Ascent != "" {
		names, err := exec.Command(b.Ascent, "--list").Output()
		if err != nil {
			return nil, err
		}
		b.workloads = strings.Fields(string(names))
	}
	if b.WorkDir != "" {
		if err := os.MkdirAll(b.WorkDir, 0o777); err != nil {
			return nil, err
		}
	}
	if b.scratch, err = os.MkdirTemp(b.WorkDir, "joingen-bench-"); err != nil {
		return nil, err
	}
	if b.WorkDir == "" {
		b.WorkDir = b.scratch
	}
	return b, nil
}

// Close removes all but the executables in WorkDir.
func (b *Bench) Close() error { return os.RemoveAll(b.scratch) }

func (b *Bench) job(args ...string) job {
	return job{Args: args, Output: filepath.Join(b.scratch, "output"), Timeout: b.Timeout}
}

// tool adds the flags that egglog and our executables have in common.
func (b *Bench) tool(path string, threads int, args []string) job {
	common := []string{path, "-j", strconv.Itoa(threads)}
	if b.FactDir != "" {
		common = append(common, "-F", b.FactDir)
	}
	return b.job(append(common, args...)...)
}

func (b *Bench) ours(executable string, threads int, flags ...string) job {
	return b.tool(executable, threads, flags)
}

func (b *Bench) egglog(program string, flags ...string) job {
	return b.tool(b.Egglog, b.Threads, append(slices.Clone(flags), program))
}

func (b *Bench) peer(j job) *contender {
	return &contender{job: j, peerLimit: cmp.Or(b.PeerTimeout, b.Timeout)}
}

// Measure builds, times and checks the program at path. If only the check
// fails, the result still holds the times.
func (b *Bench) Measure(path string) (Result, error) {
	r := Result{Name: strings.TrimSuffix(filepath.Base(path), ".egg")}
	program, err := readSource(path, 0)
	if err != nil {
		return r, err
	}
	field, err := b.prepare(&r, path, program)
	if err != nil {
		return r, err
	}
	if err := field.race(b.Runs); err != nil {
		return r, err
	}
	r.Ours, r.OneThread, r.Ascent = field.ours.median(), field.oneThread.median(), field.ascent.median()
	r.Baseline, r.DuckDB = field.baseline.median(), field.duckDB.median()
	r.Egglog, r.EgglogFrontEnd = field.egglog.median(), field.frontEnd.median()
	if other := field.egglogNoDecomp.median(); other.Wall > 0 && (r.Egglog.Wall == 0 || other.Wall < r.Egglog.Wall) {
		r.Egglog, r.NoDecomp = other, true
	}
	for _, shuffled := range field.shuffled {
		r.Shuffled = append(r.Shuffled, shuffled.median())
	}
	if b.Check {
		err = b.check(&r, program, field)
	}
	return r, err
}

func (b *Bench) prepare(r *Result, path string, program source) (*contenders, error) {
	executable, took, err := b.builder.build(program)
	if err != nil {
		return nil, err
	}
	r.Build = took
	field := &contenders{ours: &contender{job: b.ours(executable, b.Threads)}}
	if b.Threads != 1 {
		field.oneThread = &contender{job: b.ours(executable, 1)}
	}
	if b.Egglog != "" {
		field.egglog = b.peer(b.egglog(path))
		field.egglogNoDecomp = b.peer(b.egglog(path, noDecomp))
		if b.FrontEnd {
			field.frontEnd = b.peer(b.egglog(path, "--mode", "desugar"))
		}
	}
	if slices.Contains(b.workloads, r.Name) {
		field.ascent = b.peer(b.job(b.Ascent, r.Name, filepath.Clean(b.FactDir)))
	}
	if b.DuckDB != "" {
		if field.duckDB, err = b.duckDB(path); err != nil {
			return nil, err
		}
	}
	if b.baseline != nil {
		if executable, r.BaselineBuild, err = b.baseline.build(program); err != nil {
			return nil, err
		}
		field.baseline = b.peer(b.ours(executable, b.Threads))
	}
	for i := range uint64(b.Shuffles) {
		executable, _, err := b.builder.build(program.shuffled(b.Seed + i))
		if err != nil {
			return nil, err
		}
		field.shuffled = append(field.shuffled, &contender{job: b.ours(executable, b.Threads)})
	}
	return field, nil
}
