package columns

import (
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
)

func TestLoadKeepsEachRow(t *testing.T) {
	const rows, loaded = 40, 33
	var b Columns
	for width := 1; width <= 10; width++ {
		words := make([]uint32, rows*width)
		for i := range words {
			words[i] = uint32(7*i + 1)
		}
		cols := b.Load([][]uint32{words[:width], words[width : 20*width], words[20*width:]}, loaded, width, nil)
		expect.Equal(t, "values in a column", len(b.Values(cols[0])), loaded)
		for i := range loaded {
			if got, want := b.At(i, cols), words[i*width:][:width]; !slices.Equal(got, want) {
				t.Fatalf("row %d of width %d is %v, want %v", i, width, got, want)
			}
		}
	}
}

func TestSingle(t *testing.T) {
	var b Columns
	varying := b.Start(3, 1)[0]
	nine := b.Const(9)
	if got := b.Values(nine); !slices.Equal(got, []uint32{9, 9, 9}) {
		t.Errorf("the constant column is %v", got)
	}
	expect.Equal(t, "constants alone", b.Single([]Col{nine, nine}), true)
	expect.Equal(t, "with a variable", b.Single([]Col{nine, varying}), false)
	b.N = 1
	expect.Equal(t, "one match", b.Single([]Col{varying}), true)
	b.N = 0
	expect.Equal(t, "no match", b.Single([]Col{nine}), false)
}
