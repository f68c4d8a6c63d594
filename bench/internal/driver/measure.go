package driver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// launchVariable carries a job to the launcher.
const launchVariable = "JOINGEN_BENCH_JOB"

var errTimeout = errors.New("timed out")

// Usage is what one whole process took.
type Usage struct {
	Wall time.Duration
	Peak int64 // resident bytes of the process, or of its largest descendant; 0 if unknown
	// Stopped means that a time limit ended the process, so Wall is a lower bound.
	Stopped bool
}

type job struct {
	Args    []string
	Env     []string
	Dir     string // the working directory, if not ours
	Clock   string // if set, the file where the process writes the time to count in place of its own
	Output  string // the file for standard output
	Timeout time.Duration
}

type outcome struct {
	Usage
	TimedOut bool
	Failure  string
}

// measure runs a job through a fresh copy of this executable. Linux counts the
// parent's memory towards a child's peak, so the parent has to be small.
func (j job) measure() (Usage, error) {
	self, err := os.Executable()
	if err != nil {
		return Usage{}, err
	}
	request, err := json.Marshal(j)
	if err != nil {
		return Usage{}, err
	}
	launcher := exec.Command(self)
	launcher.Env = append(os.Environ(), launchVariable+"="+string(request))
	reply, err := launcher.Output()
	var result outcome
	if err == nil {
		err = json.Unmarshal(reply, &result)
	}
	switch {
	case result.TimedOut:
		err = fmt.Errorf("%w after %v", errTimeout, j.Timeout)
	case result.Failure != "":
		err = errors.New(result.Failure)
	}
	if err != nil {
		return Usage{}, fmt.Errorf("%s: %w", strings.Join(j.Args, " "), err)
	}
	return result.Usage, nil
}

// LaunchIfAsked must be the first call in main. In a process that this package
// started, it runs one job and exits.
func LaunchIfAsked() {
	request := os.Getenv(launchVariable)
	if request == "" {
		return
	}
	var j job
	var result outcome
	err := json.Unmarshal([]byte(request), &j)
	if err == nil {
		result.Usage, err = j.run()
	}
	if err != nil {
		result.TimedOut, result.Failure = errors.Is(err, errTimeout), err.Error()
	}
	if json.NewEncoder(os.Stdout).Encode(result) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func (j job) run() (Usage, error) {
	// Truncating in place would make some file systems flush the new contents.
	_ = os.Remove(j.Output)
	output, err := os.Create(j.Output)
	if err != nil {
		return Usage{}, err
	}
	defer func() { _ = output.Close() }() // only the child writes
	ctx, cancel := context.WithTimeout(context.Background(), j.Timeout)
	defer cancel()
	var messages tail
	command := exec.CommandContext(ctx, j.Args[0], j.Args[1:]...)
	command.Stdout, command.Stderr = output, &messages
	command.Env = append(append(os.Environ(), launchVariable+"="), j.Env...)
	command.Dir, command.WaitDelay = j.Dir, time.Second

	start := time.Now()
	err = command.Run()
	wall := time.Since(start)
	switch {
	case err == nil:
		if j.Clock != "" {
			wall, err = takeClock(j.Clock)
		}
		return Usage{Wall: wall, Peak: peakMemory(command.ProcessState)}, err
	case ctx.Err() != nil:
		return Usage{}, errTimeout
	}
	return Usage{}, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(messages))
}

// takeClock reads a duration from a file, and removes the file so that no later run can count it.
func takeClock(path string) (time.Duration, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	took, err := time.ParseDuration(strings.TrimSpace(string(text)))
	return took, errors.Join(err, os.Remove(path))
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	const kept = 2000
	*t = append(*t, data...)
	*t = append((*t)[:0], (*t)[max(0, len(*t)-kept):]...)
	return len(data), nil
}

// median takes the median of time and of memory separately. It is zero for no runs.
// If a run was stopped, the time is a lower bound and the memory unknown.
func median(runs []Usage) Usage {
	if len(runs) == 0 {
		return Usage{}
	}
	middle := func(of func(Usage) int64) int64 {
		var values []int64
		for _, run := range runs {
			values = append(values, of(run))
		}
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	wall := time.Duration(middle(func(u Usage) int64 { return int64(u.Wall) }))
	if slices.ContainsFunc(runs, func(u Usage) bool { return u.Stopped }) {
		return Usage{Wall: wall, Stopped: true}
	}
	return Usage{Wall: wall, Peak: middle(func(u Usage) int64 { return u.Peak })}
}
