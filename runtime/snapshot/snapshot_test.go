package snapshot_test

import (
	"bytes"
	"encoding/binary"
	"io"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/snapshot"
)

const (
	// version1 was written by -save when the format was new. Never write it again.
	version1   = "version1.graph"
	headerSize = 20
)

func count(f zoo.Graph, limits runtime.Limits) runtime.Report {
	counting := engine.RulesetID(slices.IndexFunc(zoo.Program.Rulesets, func(r engine.Ruleset) bool { return r.Name == "counting" }))
	report, err := f.Run(f.TB.Context(), &engine.Schedule{Kind: engine.Saturate, Body: []engine.Schedule{{Kind: engine.Iterate, Ruleset: counting}}}, limits)
	expect.NoError(f.TB, err)
	return report
}

func TestVersion1StillLoads(t *testing.T) {
	expect.Text(t, zoo.Dump(t, zoo.Loaded(t, zoo.Program, []byte(zoo.Testdata(t, version1))).DB), zoo.Testdata(t, "version1.txt"))
	// The script's sums come out right only if its rules and commands are still recognised.
	zoo.InScratch(t)
	expect.Text(t, zoo.Run(t, zoo.Script, 0, "^$", "-load", "testdata/"+version1), zoo.Testdata(t, "stdout.txt"))
}

func TestRandomGraphsComeBackTheSame(t *testing.T) {
	for seed := range uint64(300) {
		f, _ := zoo.RandomGraph(t, seed)
		f.Make("named", f.Values.StringWord("a class that no row produces"), f.FreshID())
		f.Settle()
		file := f.Saved()
		back := zoo.Loaded(t, zoo.Program, file)
		if expect.Text(t, zoo.Dump(t, back.DB), zoo.Dump(t, f.DB)); !bytes.Equal(back.Saved(), file) {
			t.Fatalf("seed %d: the loaded graph saves differently", seed)
		}
	}
}

func TestValueOrderSurvives(t *testing.T) {
	f := zoo.New(t, zoo.Program)
	late, early := int64(-200), int64(-100)
	f.Values.IntWord(early)
	f.Make("Num", f.Values.IntWord(late))
	f.Make("Num", f.Values.IntWord(early))
	f.Settle()
	if back := zoo.Loaded(t, zoo.Program, f.Saved()); back.Values.IntWord(early) > back.Values.IntWord(late) {
		t.Error("the values changed places")
	}
}

func TestInterruptedRunsCountEachMatchOnce(t *testing.T) {
	const nodes, degree = 400, 12
	build := func() zoo.Graph {
		f := zoo.New(t, zoo.Program)
		for a := range uint32(nodes) {
			for k := range uint32(degree) {
				f.Make("edge", a, (a*31+k*k*7+k)%nodes)
			}
		}
		f.Settle()
		for a := range uint32(nodes / 4) { // dead rows make the file's row numbers differ from the table's
			f.Delete(zoo.TableID("edge"), a, a*31%nodes)
		}
		f.Settle()
		return f
	}
	whole, f, stops := build(), build(), 0
	count(whole, runtime.Limits{})
	for ; count(f, runtime.Limits{Rows: f.Rows() + 5000}).Stop == runtime.RowLimit; stops++ {
		f = zoo.Loaded(t, zoo.Program, f.Saved())
	}
	f = zoo.Loaded(t, zoo.Program, f.Saved())
	count(f, runtime.Limits{})
	sorted := func(f zoo.Graph) []string { return slices.Sorted(strings.Lines(zoo.Dump(t, f.DB))) }
	if stops < 3 || !slices.Equal(sorted(f), sorted(whole)) {
		t.Errorf("after %d stops the %d rows differ from the %d of one run", stops, f.Rows(), whole.Rows())
	}
}

func TestProgramChanges(t *testing.T) {
	file := []byte(zoo.Testdata(t, version1))
	for _, c := range []struct {
		name, want string
		edit       func(p *engine.Program)
	}{
		{"new table", "", func(p *engine.Program) {
			p.Tables = append(p.Tables, p.Tables[0])
			p.Tables[len(p.Tables)-1].Name = "New"
		}},
		{"new literals", "", func(p *engine.Program) {
			p.Strings = slices.Concat([]string{"a", "new"}, slices.DeleteFunc(slices.Clone(p.Strings), func(s string) bool { return s == "a" }))
		}},
		{"empty table gone", "", func(p *engine.Program) { p.Tables[zoo.TableID("Dear")].Name = "other" }},
		{"table gone", `table "walks", which the program does not declare`, func(p *engine.Program) { p.Tables[zoo.TableID("walks")].Name = "other" }},
		{"column changed", `table "edge" has changed: it is relation (i64 i64) in the saved graph, and relation (i64 String)`, func(p *engine.Program) {
			p.Tables[zoo.TableID("edge")].Inputs = []engine.SortID{zoo.SortID("i64"), zoo.SortID("String")}
		}},
		{"inner sort changed", `table "Boxes" has changed`, func(p *engine.Program) { p.Sorts[zoo.SortID("Ints")].Kind = engine.Vec }},
		{"function value gone", `calls "Add"`, func(p *engine.Program) { p.Targets = nil }},
	} {
		t.Run(c.name, func(t *testing.T) {
			program := *zoo.Program
			program.Tables, program.Sorts = slices.Clone(program.Tables), slices.Clone(program.Sorts)
			c.edit(&program)
			f := zoo.New(t, &program)
			err := loadInto(f.DB, bytes.NewReader(file))
			if c.want == "" {
				expect.NoError(t, err)
				expect.Text(t, zoo.Dump(t, f.DB), zoo.Testdata(t, "version1.txt"))
			} else if err == nil || !strings.Contains(err.Error(), c.want) || f.Rows() != 0 {
				t.Errorf("got %v and %d rows, want %s", err, f.Rows(), c.want)
			}
		})
	}
}

func TestLoadReadsNoFurther(t *testing.T) {
	stream := strings.NewReader(zoo.Testdata(t, version1) + "rest")
	f := zoo.New(t, zoo.Program)
	if expect.NoError(t, loadInto(f.DB, stream)); stream.Len() != len("rest") {
		t.Errorf("%d bytes are left", stream.Len())
	}
	if err := loadInto(f.DB, strings.NewReader(zoo.Testdata(t, version1))); err == nil || f.Rows() == 0 {
		t.Errorf("loading into a full graph gave %v and left %d rows", err, f.Rows())
	}
}

func TestEveryTruncationAndFlipIsRefused(t *testing.T) {
	file, f := []byte(zoo.Testdata(t, version1)), zoo.New(t, zoo.Program)
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		for _, bad := range [][]byte{file[:i], flipped} {
			if err := loadInto(f.DB, bytes.NewReader(bad)); err == nil || f.Rows() != 0 {
				t.Fatalf("damage at byte %d gave %v and %d rows", i, err, f.Rows())
			}
		}
	}
}

// sealed gives a body a valid header and checksum.
func sealed(body []byte) []byte {
	file := binary.LittleEndian.AppendUint64([]byte("joingen\x00\x01\x00\x00\x00"), uint64(len(body)))
	file = append(file, body...)
	return binary.LittleEndian.AppendUint64(file, xxhash.Sum64(file))
}

func bodyOf(file []byte) []byte { return file[headerSize : len(file)-8] }

func TestHugeCountsAllocateLittle(t *testing.T) {
	body, f := bodyOf([]byte(zoo.Testdata(t, version1))), zoo.New(t, zoo.Program)
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	for i := range body {
		file := sealed(slices.Concat(body[:i], binary.AppendUvarint(nil, 1<<29), body[i+1:]))
		if loadInto(f.DB, bytes.NewReader(file)) == nil {
			f.Reset()
		}
	}
	goruntime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / uint64(len(body)); each > 100<<10 {
		t.Errorf("a load allocated %d bytes on average", each)
	}
}

// FuzzLoad gets past the checksum. Whatever loads must be a graph that works.
func FuzzLoad(f *testing.F) {
	f.Add(bodyOf([]byte(zoo.Testdata(f, version1))))
	interrupted, _ := zoo.RandomGraph(f, 1)
	for a := range uint32(30) {
		interrupted.Make("edge", a%6, a/6)
	}
	interrupted.Settle()
	count(interrupted, runtime.Limits{Rows: interrupted.Rows() + 3})
	f.Add(bodyOf(interrupted.Saved()))
	f.Fuzz(func(t *testing.T, body []byte) {
		g := zoo.New(t, zoo.Program)
		if err := loadInto(g.DB, bytes.NewReader(sealed(body))); err != nil {
			if g.Rows() != 0 {
				t.Fatalf("%v, but %d rows are left", err, g.Rows())
			}
			return
		}
		if again := zoo.Loaded(t, zoo.Program, g.Saved()); again.Rows() != g.Rows() {
			t.Fatalf("%d rows came back as %d", g.Rows(), again.Rows())
		}
		// An error is fine here: the merge of walks can overflow.
		_, _ = g.Run(t.Context(), &engine.Schedule{Kind: engine.Iterate, Ruleset: 1}, runtime.Limits{})
	})
}

func BenchmarkMillionRows(b *testing.B) {
	f := zoo.New(b, zoo.Program)
	terms := []uint32{f.Make("Zero")}
	for i := range uint32(500_000) {
		terms = append(terms, f.Construct(zoo.TableID("Add"), terms[i], terms[i*7919%(i+1)]))
		f.Construct(zoo.TableID("edge"), i, i*7919%1000)
	}
	f.Settle()
	file := f.Saved()
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			f.Saved()
		}
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			zoo.Loaded(b, zoo.Program, file)
		}
	})
}

func loadInto(db *engine.DB, r io.Reader) error {
	_, err := snapshot.Load(db, r)
	return err
}
