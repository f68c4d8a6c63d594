package zoo

import (
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
)

// fixture is a graph of the program, written to by table name.
type fixture struct {
	*engine.DB
	tb testing.TB
}

func newFixture(tb testing.TB, program *engine.Program) fixture {
	db := engine.New(program, engine.Options{})
	for t := range program.Tables {
		db.Declare(engine.TableID(t))
	}
	for r := range program.Rules {
		db.Activate(engine.RuleID(r))
	}
	return fixture{db, tb}
}

func tableID(name string) engine.TableID {
	return engine.TableID(slices.IndexFunc(jgProgram.Tables, func(t engine.TableDef) bool { return t.Name == name }))
}

func sortID(name string) engine.SortID {
	return engine.SortID(slices.IndexFunc(jgProgram.Sorts, func(s engine.Sort) bool { return s.Name == name }))
}

func (f fixture) make(constructor string, args ...uint32) uint32 {
	return f.Construct(tableID(constructor), args...)
}

func (f fixture) container(sort string, words ...uint32) uint32 {
	id := int32(sortID(sort))
	return f.Containers.Intern(id, f.Containers.Normalize(id, words))
}

func (f fixture) commit() { must(f.tb, f.Commit()) }

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func printed(tb testing.TB, term *extract.Term) string {
	tb.Helper()
	if term == nil {
		return "no term"
	}
	var printer extract.Printer
	var text strings.Builder
	must(tb, printer.Prepare(term))
	must(tb, printer.Write(&text))
	return text.String()
}

// dump lists every row in order, with best terms for values, and so regardless of ids.
func dump(tb testing.TB, db *engine.DB) string {
	var text strings.Builder
	terms := extract.New(db, nil)
	for id := range db.Tables {
		table := &db.Tables[id]
		for r := range table.Len() {
			if table.State(r) == engine.Dead {
				continue
			}
			text.WriteString(table.Def.Name)
			for c := range table.Stride {
				text.WriteString(" " + printed(tb, terms.Cell(engine.TableID(id), r, c)))
			}
			if table.State(r) == engine.Subsumed {
				text.WriteString(" subsumed")
			}
			text.WriteString("\n")
		}
	}
	return text.String()
}
