package zoo

import (
	"bytes"
	"encoding/binary"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime"
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/snapshot"
)

const (
	// version1 was written by -save when the format was new. Never write it again.
	version1   = "testdata/version1.graph"
	headerSize = 20
)

func (f fixture) saved() []byte {
	var file bytes.Buffer
	must(f.tb, snapshot.Save(f.DB, &file))
	return file.Bytes()
}

func loaded(tb testing.TB, program *engine.Program, file []byte) fixture {
	tb.Helper()
	f := newFixture(tb, program)
	must(tb, snapshot.Load(f.DB, bytes.NewReader(file)))
	return f
}

func loadFile(tb testing.TB, path string) fixture {
	return loaded(tb, &jgProgram, []byte(readFile(tb, path)))
}

func (f fixture) count(limits runtime.Limits) runtime.Report {
	counting := engine.RulesetID(slices.IndexFunc(jgProgram.Rulesets, func(r engine.Ruleset) bool { return r.Name == "counting" }))
	report, err := f.Run(f.tb.Context(), &engine.Schedule{Kind: engine.Saturate, Body: []engine.Schedule{{Kind: engine.Iterate, Ruleset: counting}}}, limits)
	must(f.tb, err)
	return report
}

func TestVersion1StillLoads(t *testing.T) {
	equalText(t, dump(t, loadFile(t, version1).DB), readFile(t, "testdata/version1.txt"))
	// The script's sums come out right only if its rules and commands are still recognised.
	inScratch(t)
	equalText(t, runScript(t, &jgScript, 0, "^$", "-load", version1), readFile(t, "testdata/stdout.txt"))
}

func TestRandomGraphsComeBackTheSame(t *testing.T) {
	for seed := range uint64(300) {
		f, _ := randomGraph(t, seed)
		f.make("named", f.Values.StringWord("a class that no row produces"), f.FreshID())
		f.commit()
		file := f.saved()
		back := loaded(t, &jgProgram, file)
		if equalText(t, dump(t, back.DB), dump(t, f.DB)); !bytes.Equal(back.saved(), file) {
			t.Fatalf("seed %d: the loaded graph saves differently", seed)
		}
	}
}

func TestValueOrderSurvives(t *testing.T) {
	f := newFixture(t, &jgProgram)
	late, early := int64(-200), int64(-100)
	f.Values.IntWord(early)
	f.make("Num", f.Values.IntWord(late))
	f.make("Num", f.Values.IntWord(early))
	f.commit()
	if back := loaded(t, &jgProgram, f.saved()); back.Values.IntWord(early) > back.Values.IntWord(late) {
		t.Error("the values changed places")
	}
}

func TestInterruptedRunsCountEachMatchOnce(t *testing.T) {
	const nodes, degree = 400, 12
	build := func() fixture {
		f := newFixture(t, &jgProgram)
		for a := range uint32(nodes) {
			for k := range uint32(degree) {
				f.make("edge", a, (a*31+k*k*7+k)%nodes)
			}
		}
		f.commit()
		for a := range uint32(nodes / 4) { // dead rows make the file's row numbers differ from the table's
			f.Delete(tableID("edge"), a, a*31%nodes)
		}
		f.commit()
		return f
	}
	whole, f, stops := build(), build(), 0
	whole.count(runtime.Limits{})
	for ; f.count(runtime.Limits{Rows: f.Rows() + 5000}).Stop == runtime.RowLimit; stops++ {
		f = loaded(t, &jgProgram, f.saved())
	}
	f = loaded(t, &jgProgram, f.saved())
	f.count(runtime.Limits{})
	sorted := func(f fixture) []string { return slices.Sorted(strings.Lines(dump(t, f.DB))) }
	if stops < 3 || !slices.Equal(sorted(f), sorted(whole)) {
		t.Errorf("after %d stops the %d rows differ from the %d of one run", stops, f.Rows(), whole.Rows())
	}
}

func TestProgramChanges(t *testing.T) {
	file := []byte(readFile(t, version1))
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
		{"empty table gone", "", func(p *engine.Program) { p.Tables[tableID("Dear")].Name = "other" }},
		{"table gone", `table "walks", which the program does not declare`, func(p *engine.Program) { p.Tables[tableID("walks")].Name = "other" }},
		{"column changed", `table "edge" has changed: it is relation (i64 i64) in the saved graph, and relation (i64 String)`, func(p *engine.Program) {
			p.Tables[tableID("edge")].Inputs = []engine.SortID{sortID("i64"), sortID("String")}
		}},
		{"inner sort changed", `table "Boxes" has changed`, func(p *engine.Program) { p.Sorts[sortID("Ints")].Kind = engine.Vec }},
		{"function value gone", `calls "Add"`, func(p *engine.Program) { p.Targets = nil }},
	} {
		t.Run(c.name, func(t *testing.T) {
			program := jgProgram
			program.Tables, program.Sorts = slices.Clone(program.Tables), slices.Clone(program.Sorts)
			c.edit(&program)
			f := newFixture(t, &program)
			err := snapshot.Load(f.DB, bytes.NewReader(file))
			if c.want == "" {
				must(t, err)
				equalText(t, dump(t, f.DB), readFile(t, "testdata/version1.txt"))
			} else if err == nil || !strings.Contains(err.Error(), c.want) || f.Rows() != 0 {
				t.Errorf("got %v and %d rows, want %s", err, f.Rows(), c.want)
			}
		})
	}
}

func TestLoadReadsNoFurther(t *testing.T) {
	stream := strings.NewReader(readFile(t, version1) + "rest")
	f := newFixture(t, &jgProgram)
	if must(t, snapshot.Load(f.DB, stream)); stream.Len() != len("rest") {
		t.Errorf("%d bytes are left", stream.Len())
	}
	if err := snapshot.Load(f.DB, strings.NewReader(readFile(t, version1))); err == nil || f.Rows() == 0 {
		t.Errorf("loading into a full graph gave %v and left %d rows", err, f.Rows())
	}
}

func TestEveryTruncationAndFlipIsRefused(t *testing.T) {
	file, f := []byte(readFile(t, version1)), newFixture(t, &jgProgram)
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		for _, bad := range [][]byte{file[:i], flipped} {
			if err := snapshot.Load(f.DB, bytes.NewReader(bad)); err == nil || f.Rows() != 0 {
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
	body, f := bodyOf([]byte(readFile(t, version1))), newFixture(t, &jgProgram)
	var before, after goruntime.MemStats
	goruntime.ReadMemStats(&before)
	for i := range body {
		file := sealed(slices.Concat(body[:i], binary.AppendUvarint(nil, 1<<29), body[i+1:]))
		if snapshot.Load(f.DB, bytes.NewReader(file)) == nil {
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
	f.Add(bodyOf([]byte(readFile(f, version1))))
	interrupted, _ := randomGraph(f, 1)
	for a := range uint32(30) {
		interrupted.make("edge", a%6, a/6)
	}
	interrupted.commit()
	interrupted.count(runtime.Limits{Rows: interrupted.Rows() + 3})
	f.Add(bodyOf(interrupted.saved()))
	f.Fuzz(func(t *testing.T, body []byte) {
		g := newFixture(t, &jgProgram)
		if err := snapshot.Load(g.DB, bytes.NewReader(sealed(body))); err != nil {
			if g.Rows() != 0 {
				t.Fatalf("%v, but %d rows are left", err, g.Rows())
			}
			return
		}
		if again := loaded(t, &jgProgram, g.saved()); again.Rows() != g.Rows() {
			t.Fatalf("%d rows came back as %d", g.Rows(), again.Rows())
		}
		// An error is fine here: the merge of walks can overflow.
		_, _ = g.Run(t.Context(), &engine.Schedule{Kind: engine.Iterate, Ruleset: 1}, runtime.Limits{})
	})
}

func BenchmarkMillionRows(b *testing.B) {
	f := newFixture(b, &jgProgram)
	terms := []uint32{f.make("Zero")}
	for i := range uint32(500_000) {
		terms = append(terms, f.Construct(tableID("Add"), terms[i], terms[i*7919%(i+1)]))
		f.Construct(tableID("edge"), i, i*7919%1000)
	}
	f.commit()
	file := f.saved()
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			f.saved()
		}
	})
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			loaded(b, &jgProgram, file)
		}
	})
}
