package history

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime"
	_ "github.com/joingen/joingen/runtime/verify" // for JOINGEN_DEBUG=check
)

// player is one history under way.
type player struct {
	*Package
	g, spare graph
}

func (p *Package) play(h history) (err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = fmt.Errorf("panic: %v\n%s", problem, debug.Stack())
		}
	}()
	pl := &player{Package: p, g: p.open(h.threads), spare: p.open(h.threads)}
	for _, s := range h.steps {
		if err := pl.take(s); err != nil {
			return fmt.Errorf("%s: %w", s.action, err)
		}
	}
	return nil
}

func (p *player) take(s step) (err error) {
	g, n := p.g, s.numbers
	switch s.action {
	case insert:
		return g.table(s.table).write(n[:])
	case remove:
		g.table(s.table).remove(n[:])
	case removeNth:
		if t := g.table(s.table); len(t.rows()) > 0 {
			t.remove(t.rows()[(n[0]*31+n[2])%len(t.rows())])
		}
	case clearTable:
		invoke(g.table(s.table).Value, "Clear")
	case unite, uniteNext:
		return g.unite(n[0], n[1], s.action == uniteNext)
	case iterate, fill, cancel:
		return p.interrupt(s)
	case clone:
		p.g, p.spare = graph{invoke(g.Value, "Clone")[0]}, g
	case fork:
		p.g, p.spare = p.spare, g
	case reload:
		var saved bytes.Buffer
		if err = failure(invoke(g.Value, "Save", valueOf(&saved))); err == nil {
			p.g, err = p.load(&saved, 1+n[0]%3)
		}
	case compact:
		invoke(g.Value, "Compact")
	case compare:
		return p.compare()
	}
	return err
}

// interrupt starts one of the rulesets, and stops it early.
func (p *player) interrupt(s step) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var limits runtime.Limits
	switch n := s.numbers[0]; s.action {
	case iterate:
		limits.Iterations = 1 + n%4
	case fill:
		limits.Rows = max(1, int(invoke(p.g.Value, "NumRows")[0].Int())+n-2)
	default:
		limits.Progress = func(progress runtime.Progress) {
			if progress.Iterations > n%3 {
				stop()
			}
		}
	}
	if _, err := p.run(ctx, p.g, []int{0, 0, 0, 1, 2}[s.numbers[2]%5], limits); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (p *Package) saturate(g graph) error {
	for ruleset := range p.rulesets {
		report, err := p.run(context.Background(), g, ruleset, runtime.Limits{Iterations: 10_000})
		if err != nil {
			return err
		}
		if report.Stop != runtime.Saturated {
			return fmt.Errorf("ruleset %d ends with %v", ruleset, report.Stop)
		}
	}
	return nil
}

func (p *player) compare() error {
	if err := p.saturate(p.g); err != nil {
		return err
	}
	fresh := p.open(1)
	if err := errors.Join(p.g.copyFacts(fresh), p.saturate(fresh)); err != nil {
		return fmt.Errorf("in a fresh graph: %w", err)
	}
	for _, name := range p.g.tables() {
		got := p.g.table(name).rows()
		if err := differ(name, got, "a fresh graph", fresh.table(name).rows()); err != nil {
			return err
		}
		if query, isAnswers := strings.CutSuffix(name, "answersTable"); isAnswers {
			if err := differ(query, p.g.answers(query), name, got); err != nil {
				return err
			}
		}
	}
	return nil
}

// differ compares sorted rows.
func differ(name string, got [][]int, other string, want [][]int) error {
	if slices.EqualFunc(got, want, slices.Equal) {
		return nil
	}
	return fmt.Errorf("%s has %.300s, and %s has %.300s", name, fmt.Sprint(got), other, fmt.Sprint(want))
}
