// Pointsto finds the call graph of a Go program and what its pointers point to.
//
//	go run ./examples/pointsto cmd/gofmt
//	go run ./examples/pointsto -at demo.go:35 ./examples/pointsto/testdata/demo
//	go run ./examples/pointsto -vta cmd/gofmt
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
)

type options struct {
	static, vta bool
	file        string
	line        int
}

func main() {
	var o options
	flag.BoolVar(&o.static, "static", false, "list static calls as well as dynamic ones")
	flag.BoolVar(&o.vta, "vta", false, "compare the call graph with that of callgraph/vta")
	flag.Func("at", "list what the variables at `FILE:LINE` point to", o.setPosition)
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: pointsto [flags] PACKAGE...")
		flag.PrintDefaults()
	}
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(context.Background(), o, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "pointsto:", err)
		os.Exit(1)
	}
}

func (o *options) setPosition(text string) error {
	colon := strings.LastIndexByte(text, ':')
	line, err := strconv.Atoi(text[colon+1:])
	if colon < 1 || err != nil || line < 1 {
		return errors.New("want FILE:LINE")
	}
	o.file, o.line = filepath.ToSlash(filepath.Clean(text[:colon])), line
	return nil
}

func run(ctx context.Context, o options, patterns []string) error {
	start := time.Now()
	program, roots, err := load(ctx, patterns, o.file != "")
	if err != nil {
		return err
	}
	loaded := time.Now()
	a, err := analyze(ctx, program, roots)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "loaded in %.1fs, analysed in %.1fs: %d functions, %d objects, %d points-to facts, %d rounds\n",
		loaded.Sub(start).Seconds(), time.Since(loaded).Seconds(), len(a.reached), len(a.objects), a.graph.PointsToTable().Len(), a.rounds)

	var lines []string
	switch {
	case o.file != "":
		if lines = a.targetsAt(o.file, o.line); len(lines) == 0 {
			return fmt.Errorf("%s:%d: no variable in reachable code there points to a known object", o.file, o.line)
		}
	case o.vta:
		lines = compare(callGraph{a.reached, a.edges()}, vtaGraph(program, roots))
	default:
		lines = listEdges(a.edges(), func(e edge) bool { return o.static || e.dynamic() })
	}
	for _, line := range lines {
		if _, err := fmt.Println(line); err != nil {
			return err
		}
	}
	return nil
}

// load builds the packages and their dependencies. The roots are init and main of each command.
func load(ctx context.Context, patterns []string, variableNames bool) (*ssa.Program, []*ssa.Function, error) {
	loaded, err := packages.Load(&packages.Config{Context: ctx, Mode: packages.LoadAllSyntax}, patterns...)
	if err != nil {
		return nil, nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, nil, errors.New("the packages have errors")
	}
	mode := ssa.InstantiateGenerics
	if variableNames {
		mode |= ssa.GlobalDebug
	}
	program, built := ssautil.AllPackages(loaded, mode)
	var roots []*ssa.Function
	for _, command := range ssautil.MainPackages(built) {
		roots = append(roots, command.Func("init"), command.Func("main"))
	}
	if len(roots) == 0 {
		return nil, nil, fmt.Errorf("no main package in %s", strings.Join(patterns, " "))
	}
	program.Build()
	return program, roots, nil
}
