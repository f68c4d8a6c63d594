// Package check resolves names, infers sorts and flattens expressions: it turns
// syntax trees into an ir.Program. Commands are checked one by one, in order.
//
// The expressions of a command form a problem (expr.go, action.go), which is
// solved (infer.go, overload.go) and then flattened (query.go, steps.go).
package check

import (
	"github.com/joingen/joingen/internal/diag"
	"github.com/joingen/joingen/internal/ir"
	"github.com/joingen/joingen/lang/internal/limits"
	"github.com/joingen/joingen/lang/internal/prims"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// Config is what checking needs besides the names of the files.
type Config struct {
	ReadFile func(name string) ([]byte, error)
	Hosts    []*ir.Host
	Types    []*ir.GoType
	Naive    bool
}

type checker struct {
	Config
	scope
	sources
	goSorts
	extensions
	program  *ir.Program
	catalog  *prims.Catalog
	hosts    map[string][]*ir.Host
	offered  map[string][]*candidate // what overloads has returned since the scope last changed
	checkers map[string]func(*checker, *syntax.Node)

	literals      map[literalKey]*ir.Literal
	primitives    map[primitiveKey]*ir.Primitive
	shapes        map[*ir.Sort]sortShape
	relationSorts map[string]int // how often each name of a relation's sort was wanted
	combined      map[*ir.Ruleset]*combination

	errs      diag.List
	failures  int                            // errors, and uses of names whose declaration had one
	raised    map[*ir.Raise]*diag.Diagnostic // what to report if no fail guards it
	failDepth int
	work      int  // spent of limits.Work
	exhausted bool // and that has been reported
	stopped   bool // later errors would only follow from an earlier one
}

// Program checks files as one program. Its diagnostics have no excerpts.
func Program(files []string, config Config) (*ir.Program, diag.List) {
	config.ReadFile = readingOnce(config.ReadFile)
	for known := (vocabulary{}); ; {
		c := newChecker(config)
		c.adopt(known)
		if c.files(files); c.wants == known {
			return c.program, c.errs
		}
		known = c.wants
	}
}

func (c *checker) files(files []string) {
	forms := make([][]*syntax.Node, len(files))
	for i, name := range files {
		forms[i] = c.read(name, ir.Pos{File: name})
	}
	for i, name := range files {
		c.commands(forms[i])
		end := ir.Pos{File: name, Line: c.program.Sources.Lines(name), Col: 1}
		c.emit(&ir.EndOfFile{At: ir.At{Pos: end}, File: name})
	}
	c.settleCombined()
	c.findPrices()
	c.findUnknownSized()
	c.refuseCycles()
}

func newChecker(config Config) *checker {
	c := &checker{
		Config:        config,
		scope:         newScope(),
		sources:       sources{parser: syntax.NewParser()},
		extensions:    extensions{schedulers: map[string]*ir.Scheduler{}},
		program:       &ir.Program{Sources: ir.Sources{}},
		hosts:         map[string][]*ir.Host{},
		offered:       map[string][]*candidate{},
		checkers:      commandCheckers(),
		literals:      map[literalKey]*ir.Literal{},
		primitives:    map[primitiveKey]*ir.Primitive{},
		shapes:        map[*ir.Sort]sortShape{},
		relationSorts: map[string]int{},
		combined:      map[*ir.Ruleset]*combination{},
		raised:        map[*ir.Raise]*diag.Diagnostic{},
	}
	for kind, name := range []string{"Unit", "bool", "i64", "f64", "String", "BigInt", "BigRat"} {
		c.sorts[name] = c.addSort(&ir.Sort{Decl: ir.Decl{Name: name}, Kind: ir.SortKind(kind)})
	}
	c.catalog = prims.NewCatalog(c.program.Sorts)
	c.rulesets[""] = c.addRuleset(&ir.Ruleset{})
	for _, host := range config.Hosts {
		c.hosts[host.Name] = append(c.hosts[host.Name], host)
		c.catalog.Yield(host.Name)
	}
	return c
}

func (c *checker) base(kind ir.SortKind) *ir.Sort { return c.program.Sorts[kind] }

func (c *checker) addSort(s *ir.Sort) *ir.Sort {
	s.Index = len(c.program.Sorts)
	c.program.Sorts = append(c.program.Sorts, s)
	return s
}

func (c *checker) addRuleset(r *ir.Ruleset) *ir.Ruleset {
	r.Index = len(c.program.Rulesets)
	c.program.Rulesets = append(c.program.Rulesets, r)
	return r
}

func (c *checker) emit(command ir.Command) {
	if len(c.program.Commands) == limits.Commands {
		c.report(diag.New(command.Position(), "the program has more than %d commands", limits.Commands))
		c.stopped = true
	}
	c.program.Commands = append(c.program.Commands, command)
}

func at(n *syntax.Node) ir.At { return ir.At{Pos: n.Pos()} }

func (c *checker) report(d *diag.Diagnostic) *diag.Diagnostic {
	c.failures++
	if len(c.errs) < limits.Errors && !c.exhausted {
		c.errs = append(c.errs, d)
	}
	c.exhausted = c.work > limits.Work
	return d
}

func (c *checker) errorf(n *syntax.Node, format string, args ...any) *diag.Diagnostic {
	return c.report(diag.New(n.Pos(), format, args...))
}

// saturated reports whether further errors would be dropped, so that checking may as well end.
func (c *checker) saturated() bool { return len(c.errs) == limits.Errors || c.work > limits.Work }

// spend accounts for work on the matter what, and reports whether checking can go on.
func (c *checker) spend(work int, pos ir.Pos, what string) bool {
	if c.work <= limits.Work {
		if c.work += min(work, limits.Work+1); c.work > limits.Work {
			c.report(diag.New(pos, "the program is too complex: %s takes more than %d steps", what, limits.Work))
		}
	}
	if c.saturated() {
		c.failures++
	}
	return !c.saturated()
}

// raise emits an error that fail can catch.
func (c *checker) raise(d *diag.Diagnostic) {
	if c.failDepth == 0 {
		c.report(d)
		return
	}
	c.spend(len(d.Message)/8, d.Pos, "checking fail")
	command := &ir.Raise{At: ir.At{Pos: d.Pos}, Message: d.Message}
	c.raised[command] = d
	c.emit(command)
}
