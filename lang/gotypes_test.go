package lang_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang"
)

func loadWithGoTypes(text string) (*ir.Program, error) {
	at := ir.Pos{File: "a.go", Line: 1, Col: 1}
	return lang.Load([]string{"a.egg"}, lang.Options{
		ReadFile: func(string) ([]byte, error) { return []byte(text), nil },
		Types: []*ir.GoType{
			{Name: "Known", Pos: at}, {Name: "Reg", Pos: at, Bits: 8}, {Name: "Func", Pos: at, Bits: 8},
			{Name: "Width", Pos: at, Bits: 16, Aliases: "uint16"},
		},
		Hosts: []*ir.Host{
			{Name: "exactly", Func: "exactly", Inputs: []string{"uint64"}, Output: "Known", Pos: at},
			{Name: "sum", Func: "sum", Inputs: []string{"[]Reg"}, Output: "i64", Pos: at},
			{Name: "up-to", Func: "upTo", Inputs: []string{"i64"}, Output: "i64", Many: true, Pos: at},
			{Name: "+", Func: "add", Inputs: []string{"Func", "Func"}, Output: "Func", Pos: at},
		},
	})
}

func TestGoTypes(t *testing.T) {
	const tables = "(relation reg (Reg)) (relation func (Func)) (relation n (i64)) (relation x (f64)) (relation k (Known))\n"
	for text, want := range map[string]string{
		`(rule ((= b (+ a 1)) (< 2 b) (reg a)) ((reg (* 2 (+ b 1)))))`:                        "",
		`(rule ((n a)) ((let b 1) (k (exactly b)) (n (+ a 1))))`:                              "",
		`(rule ((func a)) ((func (+ a 1))))`:                                                  "",
		`(x 99999999999999999999)`:                                                            "",
		`(relation w (Width uint16)) (rule ((w a b)) ((w b a)))`:                              "",
		`(sort A (Vec Reg)) (relation a (A)) (sort B (Vec Reg)) (rule ((a v)) ((n (sum v))))`: "",
		`(datatype E (Reg Reg)) (Reg 1)`:                                                      "",
		`(push) (relation w (uint32)) (pop) (let $w (uint32 1))`:                              "",

		`(rule ((reg a)) ((func a)))`:            "a.egg:2:24: argument 1 of func has sort Reg, want Func",
		`(rule ((reg a) (n a)) ())`:              "a.egg:2:19: argument 1 of n has sort Reg, want i64",
		`(rule ((reg a) (func b) (< a b)) ())`:   "no overload of < fits (< Reg Func)",
		`(reg 256)`:                              "a.egg:2:6: 256 does not fit in Reg, which goes from 0 to 255",
		`(rule ((reg (Reg 256))) ())`:            "256 does not fit in Reg",
		`(rule ((reg (Reg "0x100"))) ())`:        `"0x100" does not fit in Reg`,
		`(rule ((reg (Reg "0xZ"))) ())`:          `"0xZ" is not an integer`,
		`(n 0xFF)`:                               "write 255",
		`(k (Known 1 2))`:                        "Known is a Go sort",
		`(relation r (byte))`:                    "write uint8",
		`(k (exactly -1))`:                       "-1 does not fit in uint64, which goes from 0 to 18446744073709551615",
		`(check (< (int8 1) 128))`:               "128 does not fit in int8, which goes from -128 to 127",
		`(k 1)`:                                  "argument 1 of k has sort i64, want Known",
		`(x 1)`:                                  "argument 1 of x has sort i64, want f64",
		`(n 99999999999999999999)`:               "argument 1 of n has sort f64, want i64",
		`(check (= 1 99999999999999999999))`:     "99999999999999999999 has sort f64, want i64",
		`(rule ((x a) (= a 1)) ())`:              "the right side of = has sort i64, want f64",
		`(rule ((x a)) ((x (+ a 1))))`:           "no overload of + fits (+ f64 i64)",
		`(let $one 1) (reg $one)`:                "argument 1 of reg has sort i64, want Reg",
		`(sort Known)`:                           "Known is already a sort",
		`(relation r (Knwon))`:                   "did you mean Known?",
		`(rule ((k a) (k b)) ((union a b)))`:     "Known",
		`(n (sum 1))`:                            "the sort (Vec Reg) is not declared before the call",
		`(n (up-to 3))`:                          "a.egg:2:4: up-to has several results, so it can only be called in a query",
		`(function f () i64 :merge (up-to old))`: "up-to has several results",
		`(sort F (UnstableFn (i64) i64)) (check (unstable-fn "up-to"))`: "up-to has several results",
	} {
		_, err := loadWithGoTypes(tables + text)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAProgramsOwnNamesWinOverGoTypes(t *testing.T) {
	program, err := loadWithGoTypes(`
		(datatype int (uint8 i64) (Pair int int))
		(relation uint64 (int))
		(rule ((= int32 (uint8 1))) ((uint64 (Pair int32 int32))))`)
	if err != nil {
		t.Fatal(err)
	}
	if i := slices.IndexFunc(program.Sorts, func(s *ir.Sort) bool { return s.Kind == ir.Go }); i >= 0 {
		t.Errorf("the program has the Go sort %s, which it does not use", program.Sorts[i].Name)
	}
}
