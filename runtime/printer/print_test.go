package printer_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/printer"
)

// fibonacci returns a term whose size grows by the golden ratio with each level.
func fibonacci(f zoo.Graph, levels int) *extract.Term {
	a, b := f.Make("Zero"), f.Make("Num", 12345)
	for range levels {
		a, b = b, f.Make("Add", b, a)
	}
	f.Settle()
	return extract.New(f.DB, nil).Best(zoo.SortID("Expr"), b)
}

func TestPrintingCopiesSharedTermsFaithfully(t *testing.T) {
	var p printer.Printer
	a, want := "(Zero)", "(Num 12345)"
	for levels := range 30 { // the last are several times the printer's window
		var got strings.Builder
		expect.NoError(t, p.Prepare(fibonacci(zoo.New(t, zoo.Program), levels)))
		expect.NoError(t, p.Write(&got))
		if got.String() != want {
			t.Fatalf("%d levels: the %d bytes printed differ from the %d wanted", levels, got.Len(), len(want))
		}
		a, want = want, "(Add "+want+" "+a+")"
	}
}

func TestPrintingStopsEarly(t *testing.T) {
	var p printer.Printer
	if err := p.Prepare(fibonacci(zoo.New(t, zoo.Program), 500)); err == nil || !strings.Contains(err.Error(), "too large to print") {
		t.Errorf("an exponential term gave %v", err)
	}
	var disk fullDisk
	expect.NoError(t, p.Prepare(fibonacci(zoo.New(t, zoo.Program), 40)))
	if err := p.Write(&disk); !errors.Is(err, io.ErrShortWrite) || disk.writes != 1 {
		t.Errorf("got %v after %d writes", err, disk.writes)
	}
}

func BenchmarkPrintSharedTerm(b *testing.B) {
	term := fibonacci(zoo.New(b, zoo.Program), 36)
	var p printer.Printer
	for b.Loop() {
		expect.NoError(b, p.Prepare(term))
		expect.NoError(b, p.Write(io.Discard))
	}
}

type fullDisk struct{ writes int }

func (d *fullDisk) Write([]byte) (int, error) {
	d.writes++
	return 0, io.ErrShortWrite
}
