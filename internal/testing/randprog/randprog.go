// Package randprog writes random, well-typed egglog programs and facts for them.
//
// Every program terminates, and what it prints depends on neither the order of
// matches nor which class wins a union. Which class wins decides which rows
// count as new, and so whether an old match fires again. That is harmless unless
// the match writes a volatile table: one that is deleted from, or whose merge
// counts. Only rules whose firings are fixed may write those (see firing).
package randprog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/joingen/joingen/internal/ir"
)

// Program is a program that reads its data from fact files.
type Program struct {
	Source string // one command on each line
	// Portable is set if egglog must print the same: the program uses nothing
	// in which joingen differs on purpose.
	Portable bool

	files []factFile
	mixes [][]shape // the files of one fact set take their shapes from one of these
}

// declarations is what pop takes back.
type declarations struct {
	sorts    []*sort // those that columns may have
	helpers  []*sort // declared only so that an expression can be typed
	tables   []*table
	observed []*table // a scenario's own tables
	globals  []variable
	rulesets []*ruleset
	serial   int // restored too, so that names are declared again with other types
}

// features are switched per program, since a program that uses everything at
// once exercises each thing too thinly.
type features struct {
	classes, containers, functions, deletes, subsumes, scopes bool
}

type generator struct {
	*rand.Rand
	declarations
	features
	portable  bool
	base      map[ir.SortKind]*sort
	lines     []string
	files     []factFile
	witnesses []string // actions, not yet written, that make rule bodies match
}

// New returns the program of a seed.
func New(seed uint64) *Program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	g.portable = g.chance(60)
	g.features = features{
		classes: g.chance(65), containers: g.chance(45), deletes: g.chance(45),
		subsumes: g.chance(35), scopes: g.chance(30),
	}
	g.functions = g.containers && g.chance(40)
	g.declareSchema()
	g.script()
	return &Program{Source: strings.Join(g.lines, "\n") + "\n", Portable: g.portable, files: g.files, mixes: plainMixes}
}

func (g *generator) emit(format string, args ...any) {
	g.lines = append(g.lines, fmt.Sprintf(format, args...))
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

// between includes both ends.
func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }

func (g *generator) name(stem string) string {
	g.serial++
	if g.chance(4) {
		stem += pick(g, "-", "_", "*", "größe", ".", "type")
	}
	return fmt.Sprintf("%s%02d", stem, g.serial) // egglog confuses r1 with r14 when it numbers the calls of r1
}

// pick returns the zero value if there is no choice.
func pick[T any](g *generator, choices ...T) (choice T) {
	if len(choices) > 0 {
		choice = choices[g.IntN(len(choices))]
	}
	return choice
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func shuffle[T any](g *generator, items []T) {
	g.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
}

func call(head string, args ...string) string {
	return "(" + strings.Join(slices.Concat([]string{head}, args), " ") + ")"
}
