package emit

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/gen/internal/plan"
	"github.com/joingen/joingen/internal/ir"
	rtcode "github.com/joingen/joingen/runtime/code"
)

// assembler writes engine.Code.
type assembler struct {
	*Emitter
	code    []byte
	results map[int]int // by variable
}

var opcodes = [...]rtcode.Op{
	ir.OpConstruct: rtcode.OpConstruct, ir.OpLookup: rtcode.OpLookup, ir.OpCall: rtcode.OpCall,
	ir.OpSet: rtcode.OpSet, ir.OpAssign: rtcode.OpSet, ir.OpUnion: rtcode.OpUnion,
	ir.OpDelete: rtcode.OpDelete, ir.OpSubsume: rtcode.OpSubsume, ir.OpPanic: rtcode.OpPanic,
}

// Actions returns the engine.Code that runs top-level actions in turn.
func (e *Emitter) Actions(actions []*ir.Do) jen.Code {
	a := assembler{Emitter: e, results: map[int]int{}}
	for _, action := range actions {
		clear(a.results)
		steps, _ := plan.Share(action.Steps, ir.Term{Var: -1})
		a.steps(steps)
		a.at(action.Pos)
		a.op(rtcode.OpCommit)
	}
	return a.literal()
}

// Expr returns the engine.Code that evaluates an expression.
func (e *Emitter) Expr(expr *ir.Expr) jen.Code {
	a := assembler{Emitter: e, results: map[int]int{}}
	steps, result := plan.Share(expr.Steps, expr.Result)
	if len(steps) > 0 {
		a.at(steps[len(steps)-1].Pos)
	}
	a.steps(steps)
	a.op(rtcode.OpReturn, ir.SortOf(expr.Result, expr.Vars).Index)
	a.operand(result)
	return a.literal()
}

func (e *Emitter) ruleCode(rule *plan.Rule) jen.Code {
	a := assembler{Emitter: e, results: map[int]int{}}
	for i, reg := range rule.Body.Frame {
		if register := rule.Body.Regs[reg]; register.Literal == nil {
			a.results[register.Var] = i
		} else {
			a.results[-1] = i
		}
	}
	a.steps(rule.Steps)
	return a.literal()
}

func (e *Emitter) mergeCode(t *ir.Table) jen.Code {
	a := assembler{Emitter: e, results: map[int]int{0: 0, 1: 1}}
	a.steps(t.Merge.Steps)
	a.op(rtcode.OpReturn, t.Output.Index)
	a.operand(t.Merge.Result)
	return a.literal()
}

func (a *assembler) op(op rtcode.Op, numbers ...int) {
	a.code = append(a.code, byte(op))
	for _, n := range numbers {
		a.code = binary.AppendUvarint(a.code, uint64(n))
	}
}

func (a *assembler) at(pos ir.Pos) {
	file := slices.Index(a.files, pos.File)
	if file < 0 {
		panic(fmt.Sprintf("emit: position %s is in none of the program's files", pos))
	}
	a.op(rtcode.OpAt, file, pos.Line, pos.Col)
}

func (a *assembler) operand(term ir.Term) {
	if term.Lit != nil {
		a.code = binary.AppendUvarint(a.code, 2*uint64(a.plan.Word(term.Lit))+1)
	} else {
		a.code = binary.AppendUvarint(a.code, 2*uint64(a.results[term.Var]))
	}
}

func (a *assembler) steps(steps []ir.Step) {
	for _, step := range steps {
		if step.Op == ir.OpLookup || step.Op == ir.OpPanic || step.Op == ir.OpCall && step.Primitive.Fails {
			a.at(step.Pos)
		}
		switch op := opcodes[step.Op]; step.Op {
		case ir.OpCall:
			a.op(op, step.Primitive.Index)
		case ir.OpUnion:
			a.op(op)
		case ir.OpPanic:
			a.op(op, len(step.Message))
			a.code = append(a.code, step.Message...)
		default:
			a.op(op, step.Table.Index)
		}
		for _, arg := range step.Args {
			a.operand(arg)
		}
		if step.Out >= 0 {
			a.results[step.Out] = len(a.results)
		}
	}
}

// literal spells the code in ASCII, whatever the generator's version of Unicode.
func (a *assembler) literal() jen.Code {
	a.hasCode = true
	return engine("Code").Call(jen.Id(strconv.QuoteToASCII(string(a.code))))
}
