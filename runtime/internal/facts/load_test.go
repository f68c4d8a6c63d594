package facts

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/internal/base"
)

func steps(n int) func() (int, error) { return func() (int, error) { return n, nil } }

// sameInPieces checks that nothing depends on the size of blocks, on pipes, or on steps.
func sameInPieces(t *testing.T, data []byte, columns []Column) {
	t.Helper()
	want, wantFault := read(data, columns, base.NewValues(nil, nil, nil), nil)
	for _, block := range []int{1, 5} {
		f, l := fileOf(data, block), &Load{Columns: columns, Values: base.NewValues(nil, nil, nil)}
		if block == 5 {
			f.content, f.size, l.Early, l.Step = &pipe{source: bytes.NewReader(data)}, 0, true, steps(2)
		}
		// Of a broken character and another fault, either may be met first.
		if got, fault := readFile(f, l); (fault == nil) != (wantFault == nil) || fault == nil && !reflect.DeepEqual(got, want) {
			t.Fatalf("blocks of %d give %v, %v; want %v, %v", block, got, fault, want, wantFault)
		}
	}
}

func numbered(format string, n int) string {
	var text []byte
	for i := range n {
		text = fmt.Appendf(text, format, i%7, i-3)
	}
	return string(text)
}

var errStop = errors.New("stop")

func TestStoppedLoadsAddUpToTheFile(t *testing.T) {
	clean := numbered("n%d\t%d\n", 60)
	for name, file := range map[string]string{
		"clean":                   clean,
		"commas":                  "name,n\n" + numbered("\"n\n%d\",%d\r\n", 60),
		"UTF-16":                  wide("\uFEFF"+clean, binary.BigEndian),
		"blank line in the depth": clean + "\n" + clean,
		"late Windows-1252":       "name\tn\n" + clean + "caf\xe9\t1\n" + clean,
	} {
		columns, values := columnsOf("si"), base.NewValues(nil, nil, nil)
		want, _ := read([]byte(file), columns, values, nil)
		var got content
		var done Position
		for err := errStop; err != nil; {
			before := got.Count
			l := collect(&Load{Columns: columns, Values: values, Early: true, Done: done, sample: 40}, &got)
			l.Step = func() (int, error) {
				if got.Count-before >= 5 {
					return 0, errStop
				}
				return 3, nil
			}
			if err = l.Run(fileOf([]byte(file), 16)); err != nil && (!errors.Is(err, errStop) || got.Count > before+7) {
				t.Fatalf("%s: %v after %d more rows", name, err, got.Count-before)
			}
			done = l.Done
		}
		if want.Count < 60 || !reflect.DeepEqual(got.Words, want.Words) {
			t.Errorf("%s: got %s", name, show(got, columns, values))
		}
	}
}

func TestPositionIsStable(t *testing.T) {
	l := &Load{Columns: columnsOf("sif"), Values: base.NewValues(nil, nil, nil), Step: steps(1)}
	if _, fault := readFile(fileOf([]byte("a\t1\t0.5\nb\t-1\t2\n"), 64), l); fault != nil || l.Done != (Position{2, 0x8b1f040a46b6dc1a}) {
		t.Errorf("got %#v, %v: graphs saved by a stopped input would not resume", l.Done, fault)
	}
}

func TestLoadedRowsMustStayTheSame(t *testing.T) {
	values := base.NewValues(nil, nil, nil)
	first := &Load{Columns: columnsOf("si"), Values: values, Step: steps(1)}
	if _, fault := readFile(fileOf([]byte("a\t1\nb\t2\n"), 64), first); fault != nil {
		t.Fatal(fault)
	}
	for file, want := range map[string]error{
		"a\t1\nb\t2\nc\t3\n": nil, "a,1\nb,2\nc,3\n": nil,
		"a\t1\n": ErrChanged, "a\t1\nB\t2\nc\t3\n": ErrChanged, "b\t2\na\t1\nc\t3\n": ErrChanged,
	} {
		var got content
		err := collect(&Load{Columns: first.Columns, Values: values, Done: first.Done}, &got).Run(fileOf([]byte(file), 64))
		if text := show(got, first.Columns, values); !errors.Is(err, want) || (text == "<c> 3") != (want == nil) {
			t.Errorf("%q gives %q, %v", file, text, err)
		}
	}
	// The last line shows that the quotes above it are not part of the text.
	file := strings.Repeat("\"a\"\t1\n", 30) + "\"b\"\t\"2\"\n"
	early := collect(&Load{Columns: first.Columns, Values: values, Step: steps(9), Early: true, sample: 40}, new(content))
	if err := early.Run(fileOf([]byte(file), 16)); !errors.Is(err, ErrChanged) {
		t.Errorf("rows that were misread give %v", err)
	}
}

func TestEarlyLoadNeverGuessesAtDecimalCommas(t *testing.T) {
	file := strings.Repeat("1;2\n", 30) + strings.Repeat("1;1,250\n", 200)
	l := &Load{Columns: columnsOf("if"), Values: base.NewValues(nil, nil, nil), Step: steps(9), Early: true, sample: 40}
	if got, fault := readFile(fileOf([]byte(file), 16), l); fault == nil || got.Count > 30 {
		t.Errorf("inserted %d rows, with error %v", got.Count, fault)
	}
}

// endless repeats a line for ever.
type endless struct {
	line    string
	reached int64
	onRead  func()
}

func (e *endless) ReadAt(p []byte, offset int64) (int, error) {
	for i := range p {
		p[i] = e.line[(offset+int64(i))%int64(len(e.line))]
	}
	e.reached = max(e.reached, offset+int64(len(p)))
	e.onRead()
	return len(p), nil
}

func TestStopsReadLittle(t *testing.T) {
	const block, sample = 1 << 10, 1 << 14
	for _, line := range []string{"a\t1\n", "a,1\n", "\xe9;1\r\n"} {
		for _, early := range []bool{true, false} {
			ctx, cancel := context.WithCancel(t.Context())
			source := &endless{line: line}
			source.onRead = func() {
				if source.reached > 8*sample {
					cancel()
				}
			}
			l := &Load{Columns: columnsOf("si"), Values: base.NewValues(nil, nil, nil), Early: early, sample: sample}
			l.Step = func() (int, error) { return 0, errStop }
			want := map[bool]error{true: errStop, false: context.Canceled}[early]
			if err := l.Run(&File{ctx: ctx, content: source, block: block}); !errors.Is(err, want) || source.reached > 8*sample+block {
				t.Errorf("%q, early %v: %v after %d bytes", line, early, err, source.reached)
			}
			cancel()
		}
	}
}

func TestSumIsThatOfTheBytes(t *testing.T) {
	for _, text := range []string{"", "\uFEFF" + numbered("%d\t%d\n", 99), wide("\uFEFF"+numbered("%d,%d\n", 99), binary.LittleEndian)} {
		path := filepath.Join(t.TempDir(), "facts")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		for _, columns := range []string{"", "ii"} {
			f, err := Open(t.Context(), path, true)
			if err != nil {
				t.Fatal(err)
			}
			f.block = 16
			_, fault := readFile(f, &Load{Columns: columnsOf(columns), Values: base.NewValues(nil, nil, nil)})
			if sum, err := f.Sum(); fault != nil || err != nil || sum != xxhash.Sum64String(text) {
				t.Errorf("%d bytes: sum %x, %v, %v", len(text), sum, fault, err)
			}
			f.Close()
		}
	}
}
