// Package script emits a program's commands as data for runtime/script.
package script

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/emit"
	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

const runner = emit.Runtime + "/script"

// Main returns a file with func Main, and with func main if pkg is "main".
func Main(prog *ir.Program, e *emit.Emitter, pkg string) *jen.File {
	f := newFile(e, pkg)
	f.Comment("Main runs the whole program with the flags in args, and returns the exit status.")
	f.Func().Id("Main").Params(jen.Id("args").Index().String(), jen.List(jen.Id("stdout"), jen.Id("stderr")).Qual("io", "Writer")).Int().Block(
		jen.Return(jen.Qual(runner, "Main").Call(jen.Op("&").Id("jgScript"), jen.Id("args"), jen.Id("stdout"), jen.Id("stderr"))),
	)
	if pkg == "main" {
		f.Line()
		f.Func().Id("main").Params().Block(jen.Qual(runner, "Exec").Call(jen.Op("&").Id("jgScript")))
	}
	declareScript(f, prog, e)
	return f
}

// Acts reports whether prog has a command other than a declaration or a rule.
// Without one, a test would have nothing to run, and only add the runner to vendor/.
func Acts(prog *ir.Program) bool {
	for _, c := range prog.Commands {
		switch c.(type) {
		case *ir.DeclareTable, *ir.DeclareRule, *ir.EndOfFile:
		default:
			return true
		}
	}
	return false
}

// Test returns a file with a Go test that replays the script.
func Test(prog *ir.Program, e *emit.Emitter, pkg string) *jen.File {
	f := newFile(e, pkg)
	f.Comment("TestJoingenScript replays the rule file on an empty graph, so that its checks")
	f.Comment("run under go test. It reads files relative to this folder, and writes its own")
	f.Comment("to a temporary one.")
	replay := jen.Qual(runner, "Replay").Call(jen.Op("&").Id("jgScript"), jen.Id("t").Dot("TempDir").Call(), jen.Id("t").Dot("Output").Call())
	skip := jen.Null()
	if len(prog.Receivers()) > 0 {
		skip = jen.Defer().Qual(prims.GoSortPath, "SkipWithoutReceiver").Call(jen.Id("t").Dot("Skip"))
	}
	f.Func().Id("TestJoingenScript").Params(jen.Id("t").Op("*").Qual("testing", "T")).Block(
		skip,
		jen.If(jen.Err().Op(":=").Add(replay), jen.Err().Op("!=").Nil()).Block(jen.Id("t").Dot("Fatal").Call(jen.Err())),
	)
	declareScript(f, prog, e)
	return f
}

func newFile(e *emit.Emitter, pkg string) *jen.File {
	f := e.NewFile(pkg)
	// Under its own name the import would clash with a user's variable called script.
	f.ImportAlias(runner, "jgscript")
	for _, name := range plugins {
		f.ImportAlias(runner+"/"+name, "jg"+name)
	}
	return f
}

func declareScript(f *jen.File, prog *ir.Program, e *emit.Emitter) {
	t := translator{emitter: e}
	fields := []jen.Code{field("Program", jen.Op("&").Id("jgProgram"))}
	for i, c := range prog.Commands {
		if i == prog.BeforeZero {
			if t.run != nil && slices.ContainsFunc(t.run.actions, computesFloat) {
				first := t.run.actions
				t.flush()
				t.run = &run{pos: c.Position(), after: first}
			}
			if len(t.commands) > 0 {
				fields = append(fields, field("BeforeZero", jen.Lit(len(t.commands))))
			}
		}
		t.add(c)
	}
	if hasSchedulers(prog) {
		fields = append(fields, field("Schedulers", jen.Qual(runner+"/runwith", "New").Call(e.Equated())))
	}
	if t.checks {
		fields = append(fields, field("NoMatch", jen.Qual(emit.NoMatch, "Facts")))
	}
	if prog.Debug {
		fields = append(fields, field("WhyNot", jen.Qual(emit.NoMatch, "Asker").Call(jen.Op("&").Id("jgSource"))))
	}
	f.Line()
	f.Var().Id("jgScript").Op("=").Qual(runner, "Script").Values(append(fields, field("Commands", t.list()))...)
}

func computesFloat(action *ir.Do) bool {
	return slices.ContainsFunc(action.Steps, func(step ir.Step) bool {
		return step.Op == ir.OpCall && step.Primitive.Output.Kind == ir.F64 ||
			step.Op == ir.OpSet && step.Table.Merge != nil && step.Table.Output.Kind == ir.F64
	})
}

func field(name string, value jen.Code) jen.Code { return jen.Id(name).Op(":").Add(value) }
