package history

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/joingen/joingen/runtime"
)

// Package is a generated package.
type Package struct {
	open     func(threads int) graph
	load     func(r io.Reader, threads int) (graph, error)
	run      func(ctx context.Context, g graph, ruleset int, limits runtime.Limits) (runtime.Report, error)
	rulesets int
}

type runner[Schedule any] interface {
	Run(context.Context, Schedule, runtime.Limits) (runtime.Report, error)
}

// Of describes a package by its New, Load and WithThreads, and the schedules that saturate its rulesets in turn.
func Of[G runner[S], S, O any](open func(...O) G, load func(io.Reader, ...O) (G, error), threads func(int) O, schedules ...S) *Package {
	return &Package{
		open: func(n int) graph { return graph{valueOf(open(threads(n)))} },
		load: func(r io.Reader, n int) (graph, error) {
			g, err := load(r, threads(n))
			return graph{valueOf(g)}, err
		},
		run: func(ctx context.Context, g graph, ruleset int, limits runtime.Limits) (runtime.Report, error) {
			return g.Interface().(G).Run(ctx, schedules[ruleset], limits)
		},
		rulesets: len(schedules),
	}
}

var valueOf = reflect.ValueOf

func invoke(receiver reflect.Value, method string, args ...reflect.Value) []reflect.Value {
	return receiver.MethodByName(method).Call(args)
}

// failure returns the error among a call's results, if there is one.
func failure(results []reflect.Value) error {
	if len(results) == 0 {
		return nil
	}
	err, _ := results[0].Interface().(error)
	return err
}

// graph is a Graph whose values are all written as numbers: n stands for n, "sn" or the class of (Leaf n).
type graph struct{ reflect.Value }

func (g graph) has(method string) bool { return g.MethodByName(method).IsValid() }

// tables returns the methods that give a relation or a function.
func (g graph) tables() (names []string) {
	for i := range g.NumMethod() {
		if name := g.Type().Method(i).Name; strings.HasSuffix(name, "Table") {
			names = append(names, name)
		}
	}
	return names
}

func (g graph) inputs() []string {
	return slices.DeleteFunc(g.tables(), func(name string) bool { return !strings.HasPrefix(name, "In") })
}

func (g graph) leaf(n int) reflect.Value { return invoke(g.Value, "Leaf", valueOf(int64(n)))[0] }

// arguments returns the values of some numbers, as many as a method takes.
func (g graph) arguments(method reflect.Value, numbers []int) []reflect.Value {
	args := make([]reflect.Value, method.Type().NumIn())
	for i := range args {
		switch method.Type().In(i).Kind() {
		case reflect.Int64:
			args[i] = valueOf(int64(numbers[i]))
		case reflect.String:
			args[i] = valueOf(fmt.Sprint("s", numbers[i]))
		default:
			args[i] = g.leaf(numbers[i])
		}
	}
	return args
}

// number is the least that stands for a value. For a set it is a bit for each element.
func (g graph) number(v reflect.Value) (n int) {
	switch v.Kind() {
	case reflect.Int64:
		return int(v.Int())
	case reflect.String:
		n, _ = strconv.Atoi(v.String()[1:])
	case reflect.Slice:
		for _, element := range v.Seq2() {
			n |= 1 << element.Int()
		}
	default:
		n = 1 << 30
		for node := range invoke(invoke(g.Value, "LeafNodes")[0], "ByClass", v)[0].Seq() {
			n = min(n, int(node.Field(0).Int()))
		}
	}
	return n
}

// numbers returns those of a row, or of a query's only output.
func (g graph) numbers(row reflect.Value) []int {
	if name := row.Type().Name(); row.Kind() != reflect.Struct || name == "Node" {
		return []int{g.number(row)}
	}
	numbers := make([]int, row.NumField())
	for i := range numbers {
		numbers[i] = g.number(row.Field(i))
	}
	return numbers
}

// unite makes one leaf equal to another, or to the Next of it.
func (g graph) unite(a, b int, next bool) error {
	if !g.has("Leaf") {
		return nil
	}
	other := g.leaf(b)
	if next {
		other = invoke(g.Value, "Next", other)[0]
	}
	return failure(invoke(g.Value, "UnionNode", g.leaf(a), other))
}

// copyFacts gives a new graph the classes of g, and the rows of its tables that are not derived.
func (g graph) copyFacts(to graph) (err error) {
	if g.has("Leaf") {
		for _, row := range g.table("LeafNodes").rows() {
			err = errors.Join(err, to.unite(row[1], row[0], false))
		}
		for _, row := range g.table("NextNodes").rows() {
			err = errors.Join(err, to.unite(row[1], row[0], true))
		}
	}
	for _, name := range g.tables() {
		if copied := to.table(name); copied.MethodByName("Delete").IsValid() {
			for _, row := range g.table(name).rows() {
				err = errors.Join(err, copied.write(row))
			}
		}
	}
	return err
}

// answers returns a named query's inputs and outputs, for all inputs that are rows of in0 or, if they are numbers and those are not, in5.
func (g graph) answers(name string) (rows [][]int) {
	query := g.MethodByName(name)
	keyType := g.table("In0Table").MethodByName("Has").Type().In(0)
	var ask func(inputs []int)
	ask = func(inputs []int) {
		if i := len(inputs); i < query.Type().NumIn() {
			for _, row := range g.table(map[bool]string{true: "In0Table", false: "In5Table"}[query.Type().In(i) == keyType]).rows() {
				ask(slices.Concat(inputs, row))
			}
		} else if result := query.Call(g.arguments(query, inputs))[0]; result.Kind() != reflect.Bool {
			for outputs := range result.Seq() {
				rows = append(rows, slices.Concat(inputs, g.numbers(outputs)))
			}
		} else if result.Bool() {
			rows = append(rows, inputs)
		}
	}
	ask(nil)
	slices.SortFunc(rows, slices.Compare)
	return rows
}

type table struct {
	reflect.Value
	g graph
}

func (g graph) table(method string) table { return table{invoke(g.Value, method)[0], g} }

func (t table) write(numbers []int) error {
	method := t.MethodByName("Insert")
	if !method.IsValid() {
		method = t.MethodByName("Set")
	}
	return failure(method.Call(t.g.arguments(method, numbers)))
}

func (t table) remove(numbers []int) {
	method := t.MethodByName("Delete")
	method.Call(t.g.arguments(method, numbers))
}

// rows returns them sorted.
func (t table) rows() (rows [][]int) {
	for row := range invoke(t.Value, "All")[0].Seq() {
		rows = append(rows, t.g.numbers(row))
	}
	slices.SortFunc(rows, slices.Compare)
	return rows
}
