//go:build unix

package e2e

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// stopsProgram adds up sums.tsv, and then counts for ever if start.tsv has a row.
const stopsProgram = `
(function sum (i64) i64 :merge (+ old new))
(relation count (i64))
(rule ((count n)) ((count (+ n 1))))
(input sum "sums.tsv")
(input count "start.tsv")
(print-size sum)
(extract (sum 0))
(run-schedule (saturate (run)))
`

// stoppable runs stopsProgram with its files in a folder of their own.
type stoppable struct {
	*testing.T
	joingen, home, dir string
	env                []string
}

func (s stoppable) path(name string) string { return filepath.Join(s.dir, name) }

func (s stoppable) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s stoppable) write(name, text string) { s.must(os.WriteFile(s.path(name), []byte(text), 0o666)) }

// writeSums writes rows for the keys 0 to keys-1, so that each sum is that many rounds.
func (s stoppable) writeSums(format string, keys, rounds int) {
	var text []byte
	for key := range keys {
		text = fmt.Appendf(text, format, key)
	}
	s.write("sums.tsv", strings.Repeat(string(text), rounds))
}

// command runs the program through a shell, which first does prelude.
func (s stoppable) command(prelude string, flags ...string) *exec.Cmd {
	args := []string{"-c", prelude + `exec "$@"`, "sh", s.joingen, "run", "stops.egg", "-F", s.dir}
	command := exec.CommandContext(s.Context(), "sh", append(args, flags...)...)
	command.Dir, command.Env = s.home, s.env
	return command
}

// run returns what the program printed or, if a limit stopped it, its number of rows.
func (s stoppable) run(flags ...string) (printed string, rows int) {
	s.Helper()
	out, err := s.command("", flags...).CombinedOutput()
	if stop := regexp.MustCompile(`stopped by .*, with (\d+) rows`).FindSubmatch(out); stop != nil {
		rows, err = strconv.Atoi(string(stop[1]))
		s.must(err)
		return "", rows
	}
	if err != nil {
		s.Fatalf("%q: %v\n%s", flags, err, out)
	}
	return string(out), 0
}

// signal starts the endless count, sends signals, and returns the one that ended it.
func (s stoppable) signal(command *exec.Cmd, signals ...syscall.Signal) syscall.Signal {
	s.write("start.tsv", "0\n")
	out, err := command.StdoutPipe()
	s.must(cmp.Or(err, command.Start()))
	_, err = bufio.NewReader(out).ReadString('\n')
	s.must(err)
	for _, signal := range signals {
		s.must(command.Process.Signal(signal))
		time.Sleep(50 * time.Millisecond)
	}
	_ = command.Wait() // the status says more
	return command.ProcessState.Sys().(syscall.WaitStatus).Signal()
}

func TestStops(t *testing.T) {
	r := released(t)
	home := t.TempDir()
	env := append(append(os.Environ(), r.env...), "JOINGEN_CACHE="+filepath.Join(home, "cache"), "GOMODCACHE="+filepath.Join(home, "modules"))
	if err := os.WriteFile(filepath.Join(home, "stops.egg"), []byte(stopsProgram), 0o666); err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]func(stoppable){
		"max-rows": stopAtMaxRows, "timeout": stopAtTimeout, "waiting input": stopWaitingInput,
		"slow load": loadOffTheClock, "interrupt": saveAtInterrupt, "ignored interrupt": ignoreInterrupt,
	} {
		t.Run(name, func(t *testing.T) {
			s := stoppable{t, filepath.Join(r.bin, "joingen"), home, t.TempDir(), env}
			s.write("start.tsv", "")
			s.writeSums("%d\t1\n", 3, 2)
			test(s)
		})
	}
}

func stopAtMaxRows(s stoppable) {
	s.writeSums("%d\t1\n", 50_000, 3)
	graph := s.path("graph")
	flags := []string{"-save", graph}
	for _, limit := range []int{1000, 1100, 40_000} {
		if _, rows := s.run(append(flags, "-max-rows", strconv.Itoa(limit))...); rows < limit || rows > limit+limit/50 {
			s.Errorf("-max-rows %d stopped at %d", limit, rows)
		}
		flags = []string{"-load", graph, "-save", graph}
	}
	s.writeSums("%d\t2\n", 50_000, 3)
	if out, _ := s.command("", flags...).CombinedOutput(); !bytes.Contains(out, []byte("sums.tsv does not start with the 40800 rows")) {
		s.Errorf("a changed file gives %s", out)
	}
	s.writeSums("%d\t1\n", 50_000, 3)
	for range 2 {
		if printed, _ := s.run(append(flags, "-max-rows", "50001")...); printed != "50000\n3\n" {
			s.Errorf("the resumed run printed %q", printed)
		}
	}
}

func stopAtTimeout(s stoppable) {
	for _, format := range []string{"%d\t1\n", "%d,1\n"} {
		s.writeSums(format, 100, 2000)
		graph := s.path("graph")
		printed, _ := s.run("-timeout", "10ms", "-save", graph)
		for runs := 0; printed == ""; runs++ {
			if runs == 200 { // each loads at least one step of 32,768 rows
				s.Fatal("resumed runs do not advance")
			}
			printed, _ = s.run("-timeout", "10ms", "-load", graph, "-save", graph)
		}
		if !strings.HasSuffix(printed, "100\n2000\n") {
			s.Errorf("the last run printed %q", printed)
		}
	}
}

// fifo puts a pipe in the place of a file, and returns its writing end.
func (s stoppable) fifo(name string) *os.File {
	s.must(cmp.Or(os.RemoveAll(s.path(name)), exec.Command("mkfifo", s.path(name)).Run()))
	pipe, err := os.OpenFile(s.path(name), os.O_RDWR, 0)
	s.must(err)
	s.Cleanup(func() { _ = pipe.Close() })
	return pipe
}

func stopWaitingInput(s stoppable) {
	if runtime.GOOS != "linux" {
		s.Skip("Go's deadlines reach named pipes only on some systems")
	}
	s.fifo("start.tsv")
	if printed, _ := s.run("-timeout", "100ms"); printed != "" {
		s.Errorf("the run printed %q", printed)
	}
}

func loadOffTheClock(s stoppable) {
	s.run("-save", s.path("graph"))
	saved, err := os.ReadFile(s.path("graph"))
	s.must(err)
	pipe := s.fifo("graph")
	time.AfterFunc(1500*time.Millisecond, func() { _, _ = pipe.Write(saved) })
	if printed, _ := s.run("-timeout", "1s", "-load", s.path("graph")); printed != "3\n2\n" {
		s.Errorf("the run printed %q", printed)
	}
}

func saveAtInterrupt(s stoppable) {
	if signal.Ignored(syscall.SIGINT) {
		s.Skip("the tests run in the background")
	}
	if got := s.signal(s.command("", "-save", s.path("graph")), syscall.SIGINT); got != syscall.SIGINT {
		s.Errorf("the run ended by %v", got)
	}
	if _, rows := s.run("-load", s.path("graph"), "-max-rows", "1"); rows < 4 {
		s.Errorf("the saved graph has %d rows", rows)
	}
}

func ignoreInterrupt(s stoppable) {
	for _, flags := range [][]string{nil, {"-save", s.path("graph")}} {
		if got := s.signal(s.command(`trap "" INT; `, flags...), syscall.SIGINT, syscall.SIGTERM); got != syscall.SIGTERM {
			s.Errorf("%q: the run ended by %v", flags, got)
		}
	}
}
