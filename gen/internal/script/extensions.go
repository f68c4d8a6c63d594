package script

import (
	"fmt"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// plugins are the packages below the runner that a script imports only if it uses them.
var plugins = []string{"keepbest", "runwith", "tablestats"}

// extensionFields is fields for the commands of egglog-experimental.
func (t *translator) extensionFields(c ir.Command) []jen.Code {
	switch c := c.(type) {
	case *ir.Block:
		inner := translator{emitter: t.emitter}
		for _, step := range c.Body {
			inner.add(step)
		}
		t.checks = t.checks || inner.checks
		passes := map[ir.ScheduleKind]int64{ir.Sequence: 1, ir.Repeat: c.Times, ir.Saturate: -1}[c.Kind]
		return []jen.Code{op("Block"), count("Limit", passes), field("Body", inner.list())}
	case *ir.NewScheduler:
		s := c.Scheduler
		return []jen.Code{op("NewScheduler"), field("Slot", jen.Lit(s.Slot)), count("Limit", s.MatchLimit), count("BanLength", s.BanLength)}
	case *ir.MultiExtract:
		return []jen.Code{op("MultiExtract"), t.exprs(c.Exprs...)}
	case *ir.KeepBest:
		var derived []jen.Code
		for _, table := range c.Derived {
			derived = append(derived, jen.Lit(table.Index))
		}
		return append(plugin(jen.Qual(runner+"/keepbest", "New").Call(derived...)), t.exprs(c.Exprs...), keyField(keyOf(c.Text)))
	case *ir.PrintTableStats:
		if c.Table == nil {
			return plugin(jen.Qual(runner+"/tablestats", "All"))
		}
		return plugin(jen.Qual(runner+"/tablestats", "Of").Call(jen.Lit(c.Table.Index)))
	}
	panic(fmt.Sprintf("script: unknown command %T", c))
}

func (t *translator) scheduleFields(c *ir.Run) []jen.Code {
	schedule := field("Schedule", jen.Op("&").Add(t.emitter.Schedule(c.Schedule)))
	switch {
	case c.Scheduler != nil:
		return []jen.Code{op("RunWith"), field("Slot", jen.Lit(c.Scheduler.Slot)), schedule}
	case c.Once != "":
		return []jen.Code{op("Run"), schedule, keyField(keyOf(c.Once))}
	}
	return []jen.Code{op("Run"), schedule}
}

func hasSchedulers(prog *ir.Program) bool {
	for c := range ir.Leaves(prog.Commands...) {
		if _, is := c.(*ir.NewScheduler); is {
			return true
		}
	}
	return false
}

func plugin(function jen.Code) []jen.Code {
	return []jen.Code{op("RunPlugin"), field("Plugin", function)}
}

func count(name string, n int64) jen.Code { return field(name, jen.Op(strconv.FormatInt(n, 10))) }
