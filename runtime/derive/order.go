package derive

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
)

// order says who waits for whom when certain rules run together.
type order struct {
	running []engine.RuleID
	// units has the strata, each after those that it matches, and then the other rules that may have to wait.
	units []unit
	waits bool // some unit has blockers
}

// unit is rules that wait together: those of a stratum, or one that matches a derived table.
type unit struct {
	stratum  *stratum // nil for the latter
	rules    []engine.RuleID
	blockers []engine.RuleID // the other running rules that can change what it looks at
}

// maxOrders bounds how many are kept, since the caller can switch rules on and off at will.
const maxOrders = 64

func (d *deriver) orderOf(rules []engine.RuleID) *order {
	running := d.pass.running[:0]
	for _, rule := range rules {
		if d.db.Rules[rule].Active && !d.db.Program.Rules[rule].Query.Never {
			running = append(running, rule)
		}
	}
	d.pass.running = running
	for _, o := range d.orders {
		if slices.Equal(o.running, running) {
			return o
		}
	}
	if len(d.orders) == maxOrders {
		d.orders = d.orders[1:]
	}
	d.orders = append(d.orders, d.newOrder(slices.Clone(running)))
	return d.orders[len(d.orders)-1]
}

func (d *deriver) newOrder(running []engine.RuleID) *order {
	o, runs := &order{running: running}, make([]bool, len(d.db.Program.Rules))
	for _, rule := range running {
		runs[rule] = true
	}
	for i := range d.strata {
		if s := &d.strata[i]; len(s.Feeds) > 0 {
			runs[s.Rules[0]] = runs[s.Feeds[0]]
		}
	}
	// A derived table may be out of date while its stratum waits, so whoever matches it waits as long.
	blockersOf := map[engine.TableID][]engine.RuleID{}
	inherit := func(blockers, rules, own []engine.RuleID) []engine.RuleID {
		for _, rule := range rules {
			for _, atom := range d.db.Program.Rules[rule].Query.Atoms {
				blockers = append(blockers, blockersOf[atom.Table]...)
			}
		}
		slices.Sort(blockers)
		return slices.DeleteFunc(slices.Compact(blockers), func(rule engine.RuleID) bool { return slices.Contains(own, rule) })
	}
	for i := range d.strata {
		s := &d.strata[i]
		rules := slices.DeleteFunc(slices.Clone(s.Rules), func(rule engine.RuleID) bool { return !runs[rule] })
		if len(rules) == 0 {
			continue
		}
		u := unit{s, rules, inherit(d.changersOf(s.Looks, runs), s.Rules, slices.Concat(s.Rules, s.Feeds))}
		for _, t := range s.Tables {
			blockersOf[t.ID] = u.blockers
		}
		o.units = append(o.units, u)
	}
	for i, rule := range running {
		if only := running[i : i+1]; d.owners[rule] == nil {
			if blockers := inherit(nil, only, only); len(blockers) > 0 {
				o.units = append(o.units, unit{rules: only, blockers: blockers})
			}
		}
	}
	o.waits = slices.ContainsFunc(o.units, func(u unit) bool { return len(u.blockers) > 0 })
	return o
}

// changersOf returns the running rules that can change the tables, directly or through other rules and unions.
func (d *deriver) changersOf(tables []engine.TableID, runs []bool) (rules []engine.RuleID) {
	var queue []int32
	seen := map[int32]bool{}
	for _, t := range tables {
		queue = append(queue, int32(d.Rules)+int32(t))
	}
	for i := 0; i < len(queue); i++ {
		for _, cause := range d.Causes[queue[i]] {
			if isRule := int(cause) < d.Rules; !seen[cause] && (!isRule || runs[cause]) {
				if seen[cause], queue = true, append(queue, cause); isRule {
					rules = append(rules, engine.RuleID(cause))
				}
			}
		}
	}
	return rules
}
