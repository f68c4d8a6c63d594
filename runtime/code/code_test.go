package code_test

import (
	"encoding/binary"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/internal/testing/fixtures/zoo"
	"github.com/joingen/joingen/runtime/code"
	"github.com/joingen/joingen/runtime/engine"
)

func op(o code.Op, numbers ...int) engine.Code {
	text := []byte{byte(o)}
	for _, n := range numbers {
		text = binary.AppendUvarint(text, uint64(n))
	}
	return engine.Code(text)
}

func word(w int) int        { return 2*w + 1 }
func result(n int) int      { return 2 * n }
func table(name string) int { return int(zoo.TableID(name)) }

const add, i64 = 0, int(engine.I64) // the fixture's first primitive, and its sort

func eval(t *testing.T, g zoo.Graph, c engine.Code) uint32 {
	t.Helper()
	value, err := g.Eval(c)
	expect.NoError(t, err)
	return value
}

func TestEachActionSeesTheOneBefore(t *testing.T) {
	set := op(code.OpSet, table("total"), word(300)) + op(code.OpCommit)
	sum := op(code.OpLookup, table("total")) + op(code.OpCall, add, result(0), word(5)) + op(code.OpReturn, i64, result(1))
	expect.Equal(t, "the merged total plus 5", eval(t, zoo.New(t, zoo.Program), set+set+sum), 605)
}

func TestWrites(t *testing.T) {
	g := zoo.New(t, zoo.Program)
	var nums engine.Code
	for n := range 4 {
		nums += op(code.OpConstruct, table("Num"), word(n))
	}
	eval(t, g, nums+op(code.OpUnion, result(0), result(1))+op(code.OpCommit)+
		op(code.OpDelete, table("Num"), word(2))+op(code.OpSubsume, table("Num"), word(3))+op(code.OpCommit))
	_, found := g.Worker().Lookup(zoo.TableID("Num"), 2)
	expect.Equal(t, "2 is there", found, false)
	rows := &g.Tables[zoo.TableID("Num")]
	expect.Equal(t, "the state of 3", rows.State(rows.Find([]uint32{3})), engine.Subsumed)
	expect.Equal(t, "the class of 1", g.Make("Num", 1), g.Make("Num", 0))
}

func TestAnErrorHasItsPositionAndEndsTheCode(t *testing.T) {
	for message, failing := range map[string]engine.Code{
		"panic: no": op(code.OpPanic, len("no")) + "no",
		"total":     op(code.OpLookup, table("total")),
	} {
		g := zoo.New(t, zoo.Program)
		_, err := g.Eval(op(code.OpAt, 0, 200, 7) + failing + op(code.OpConstruct, table("Zero")) + op(code.OpCommit))
		expect.ErrorHas(t, err, "zoo.egg:200:7", message)
		expect.Equal(t, "rows", g.Rows(), 0)
	}
}
