package prim

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/prim/floats"
	"github.com/joingen/joingen/runtime/prim/ints"
	"github.com/joingen/joingen/runtime/prim/texts"
)

// Packages of contract 1 name every primitive here. Each of these is the function of the same name in another package.

func IntAdd(a, b int64) (int64, bool)        { return ints.IntAdd(a, b) }
func IntSub(a, b int64) (int64, bool)        { return ints.IntSub(a, b) }
func IntMul(a, b int64) (int64, bool)        { return ints.IntMul(a, b) }
func IntDiv(a, b int64) (int64, bool)        { return ints.IntDiv(a, b) }
func IntRem(a, b int64) (int64, bool)        { return ints.IntRem(a, b) }
func IntAnd(a, b int64) int64                { return ints.IntAnd(a, b) }
func IntOr(a, b int64) int64                 { return ints.IntOr(a, b) }
func IntXor(a, b int64) int64                { return ints.IntXor(a, b) }
func IntNot(a int64) int64                   { return ints.IntNot(a) }
func IntShiftLeft(a, n int64) (int64, bool)  { return ints.IntShiftLeft(a, n) }
func IntShiftRight(a, n int64) (int64, bool) { return ints.IntShiftRight(a, n) }
func IntLog2(a int64) (int64, bool)          { return ints.IntLog2(a) }
func IntAbs(a int64) (int64, bool)           { return ints.IntAbs(a) }
func IntMin(a, b int64) int64                { return ints.IntMin(a, b) }
func IntMax(a, b int64) int64                { return ints.IntMax(a, b) }
func IntEqual(a, b int64) bool               { return ints.IntEqual(a, b) }
func IntNotEqual(a, b int64) bool            { return ints.IntNotEqual(a, b) }
func IntLess(a, b int64) bool                { return ints.IntLess(a, b) }
func IntGreater(a, b int64) bool             { return ints.IntGreater(a, b) }
func IntAtMost(a, b int64) bool              { return ints.IntAtMost(a, b) }
func IntAtLeast(a, b int64) bool             { return ints.IntAtLeast(a, b) }
func IntToFloat(a int64) float64             { return ints.IntToFloat(a) }
func Not(a bool) bool                        { return ints.Not(a) }
func And(a, b bool) bool                     { return ints.And(a, b) }
func Or(values ...bool) bool                 { return ints.Or(values...) }
func Xor(a, b bool) bool                     { return ints.Xor(a, b) }
func Implies(a, b bool) bool                 { return ints.Implies(a, b) }
func Guard(a bool) bool                      { return ints.Guard(a) }
func Equal(a, b uint32) bool                 { return ints.Equal(a, b) }
func NotEqual(a, b uint32) bool              { return ints.NotEqual(a, b) }
func OrderingMin(a, b uint32) uint32         { return ints.OrderingMin(a, b) }
func OrderingMax(a, b uint32) uint32         { return ints.OrderingMax(a, b) }

func FloatAdd(a, b float64) float64                    { return floats.FloatAdd(a, b) }
func FloatSub(a, b float64) float64                    { return floats.FloatSub(a, b) }
func FloatMul(a, b float64) float64                    { return floats.FloatMul(a, b) }
func FloatDiv(a, b float64) (float64, bool)            { return floats.FloatDiv(a, b) }
func FloatRem(a, b float64) (float64, bool)            { return floats.FloatRem(a, b) }
func FloatPow(w *engine.Worker, a, b float64) float64  { return floats.FloatPow(w, a, b) }
func FloatNeg(a float64) float64                       { return floats.FloatNeg(a) }
func FloatAbs(a float64) float64                       { return floats.FloatAbs(a) }
func FloatExp(a float64) float64                       { return floats.FloatExp(a) }
func FloatLog(a float64) (float64, bool)               { return floats.FloatLog(a) }
func FloatSqrt(a float64) (float64, bool)              { return floats.FloatSqrt(a) }
func FloatAtMost(a, b float64) bool                    { return floats.FloatAtMost(a, b) }
func FloatAtLeast(a, b float64) bool                   { return floats.FloatAtLeast(a, b) }
func FloatLess(a, b float64) bool                      { return floats.FloatLess(a, b) }
func FloatGreater(a, b float64) bool                   { return floats.FloatGreater(a, b) }
func FloatMin(a, b float64) float64                    { return floats.FloatMin(a, b) }
func FloatMax(a, b float64) float64                    { return floats.FloatMax(a, b) }
func FloatToInt(a float64) int64                       { return floats.FloatToInt(a) }
func FloatToString(w *engine.Worker, a float64) uint32 { return floats.FloatToString(w, a) }

func StringConcat(w *engine.Worker, parts ...uint32) (uint32, bool) {
	return texts.StringConcat(w, parts...)
}
func StringReplace(w *engine.Worker, subject, pattern, replacement uint32) (uint32, bool) {
	return texts.StringReplace(w, subject, pattern, replacement)
}
func StringCount(w *engine.Worker, subject, pattern uint32) int64 {
	return texts.StringCount(w, subject, pattern)
}
func IntToString(w *engine.Worker, a int64) uint32 { return texts.IntToString(w, a) }
