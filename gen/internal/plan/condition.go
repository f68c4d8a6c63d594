package plan

import (
	"slices"

	"github.com/joingen/joingen/gen/internal/prims"
	"github.com/joingen/joingen/internal/ir"
)

// Condition is calls that are compiled into one loop, so that the numbers passed
// between them are never turned into words. The last call is the one that it is for.
type Condition struct {
	Calls []int // each after those that it needs
	Args  []Reg // what it takes from the match, other than literals
	Out   Reg   // of its last call
	Use   Use
	// Late means that it waits until every atom has matched.
	Late bool
	// Dear means that it is a join, so lookups go first.
	Dear bool
	// Interns means that it may make a new value.
	Interns bool
	// Transient means that it builds strings, big numbers or containers that no match needs afterwards.
	Transient bool
}

// Use says what becomes of a condition's result.
type Use uint8

// The uses.
const (
	Dropped   Use = iota // there need only be one
	Compared             // with a value that the condition knows
	LookedFor            // in a table, so a number that no table holds need not be interned
	Bound                // to a variable
)

const (
	// maxFusedCalls keeps a condition small enough for Go to inline into.
	maxFusedCalls = 32
	// maxRepeatedCalls is how much arithmetic is done again by each condition that needs its result.
	maxRepeatedCalls = 4
)

// fuser groups the calls of a query.
type fuser struct {
	*Query
	inAtom  []bool        // by register
	definer map[Reg]int   // the first call with that result, for a register that only calls bind
	users   map[Reg][]int // the other calls that mention it
	fused   map[Reg][]int // the calls that each user repeats, if the register is never stored
	late    map[Reg]bool
}

func (q *Query) planConditions() {
	f := fuser{Query: q, inAtom: make([]bool, len(q.Regs)), definer: map[Reg]int{}, users: map[Reg][]int{}, fused: map[Reg][]int{}, late: map[Reg]bool{}}
	for _, atom := range q.Atoms {
		bindAll(atom.Cols, f.inAtom)
	}
	// A key may be a value that no table holds, so a result is compared with it and not looked for.
	isKey := make([]bool, len(q.Regs))
	if q.keyed {
		for _, reg := range q.Atoms[0].Cols {
			isKey[reg], f.inAtom[reg] = true, false
		}
	}
	for i, call := range q.Calls {
		if _, defined := f.definer[call.Out]; !defined && !f.inAtom[call.Out] && !q.ground[call.Out] && !isKey[call.Out] {
			f.definer[call.Out] = i
		}
		for _, reg := range f.needs(i) {
			if !slices.Contains(f.users[reg], i) {
				f.users[reg] = append(f.users[reg], i)
			}
		}
	}
	for i := range q.Calls {
		if q.Calls[i].Form != nil {
			f.planForm(i)
		} else if !q.groundCalls[i] {
			f.plan(i)
		}
	}
}

func (f *fuser) defines(i int) bool {
	definer, defined := f.definer[f.Calls[i].Out]
	return defined && definer == i
}

// needs returns the registers that must have values before a call can be judged.
func (f *fuser) needs(i int) []Reg {
	if call := f.Calls[i]; !f.defines(i) && !f.inAtom[call.Out] || f.ground[call.Out] {
		return append(slices.Clip(call.Args), call.Out)
	}
	return f.Calls[i].Args
}

func (f *fuser) plan(i int) {
	call := f.Calls[i]
	if call.Primitive.HasMany() {
		f.planMany(i)
		return
	}
	c := Condition{Calls: []int{i}, Out: call.Out, Late: call.CanStop()}
	for _, reg := range f.needs(i) {
		c.Calls = append(c.Calls, f.fused[reg]...)
	}
	c.Calls = slices.Compact(slices.Sorted(slices.Values(c.Calls)))
	for _, member := range c.Calls {
		for _, reg := range f.needs(member) {
			if f.fused[reg] == nil && f.Regs[reg].Literal == nil && !slices.Contains(c.Args, reg) {
				c.Args, c.Late = append(c.Args, reg), c.Late || f.late[reg]
			}
		}
	}
	wanted, users := slices.Contains(f.Frame, call.Out), f.users[call.Out]
	switch {
	case f.inAtom[call.Out] && !f.ground[call.Out]:
		c.Use = LookedFor
	case !f.defines(i):
		c.Use = Compared
	case len(users) > 0 && f.mayFuse(c, wanted):
		if f.fused[call.Out] = c.Calls; !wanted {
			return
		}
		c.Use, c.Late = Bound, true
	case len(users) > 0 || wanted:
		// A value for the actions alone is made only for whole matches, unless failing to make it can end a match early.
		c.Use, c.Late = Bound, c.Late || len(users) == 0 && !call.Primitive.Fails && len(c.Calls) == 1
		f.late[call.Out] = c.Late
	}
	c.Interns = f.interns(c)
	c.Transient = (c.Use != Bound || !isBuilt(call.Primitive.Output)) && slices.ContainsFunc(c.Calls, f.builds)
	f.Conditions = append(f.Conditions, c)
}

// planForm gives an absent or an aggregate a condition of its own.
func (f *fuser) planForm(i int) {
	call := f.Calls[i]
	c := Condition{Calls: []int{i}, Args: call.Args, Out: call.Out, Interns: call.Form.interns(), Dear: call.Form.Lacks == nil}
	c.Late = call.CanStop() || slices.ContainsFunc(call.Args, func(reg Reg) bool { return f.late[reg] })
	if narrowsAtom := func(user int) bool { return f.inAtom[f.Calls[user].Out] }; c.Dear && f.formsLast && !narrowsAtom(i) {
		c.Late = c.Late || !slices.ContainsFunc(f.users[call.Out], narrowsAtom)
	}
	if call.Form.Kind != Absent || f.inAtom[call.Out] || len(f.users[call.Out]) > 0 || slices.Contains(f.Frame, call.Out) {
		c.Use, f.late[call.Out] = Bound, f.late[call.Out] || c.Late && f.defines(i)
	}
	f.Conditions = append(f.Conditions, c)
}

// planMany gives a call with several results a condition of its own. The join binds or compares each of them.
func (f *fuser) planMany(i int) {
	call := f.Calls[i]
	c := Condition{Calls: []int{i}, Out: call.Out, Use: Bound, Interns: true}
	for _, reg := range call.Args {
		if f.Regs[reg].Literal == nil && !slices.Contains(c.Args, reg) {
			c.Args, c.Late = append(c.Args, reg), c.Late || f.late[reg]
		}
	}
	if f.inAtom[call.Out] && !f.ground[call.Out] {
		c.Use, c.Interns = LookedFor, f.builds(i)
	} else if f.defines(i) {
		f.late[call.Out] = c.Late
	}
	f.Conditions = append(f.Conditions, c)
}

// mayFuse reports whether the users of a condition's result should each compute it themselves.
func (f *fuser) mayFuse(c Condition, wanted bool) bool {
	users := f.users[c.Out]
	for _, user := range users {
		if f.Calls[user].CanStop() || f.Calls[user].Form != nil || f.Calls[user].Primitive.HasMany() || len(c.Calls)*len(f.needs(user)) >= maxFusedCalls {
			return false
		}
	}
	isDear := func(i int) bool {
		p := f.Calls[i].Primitive
		if !callsHost(p) && !p.Reads && !takesFunction(p) && isBuilt(f.Regs[c.Out].Sort) && f.spansAtoms(c) {
			return false // dearer still would be to keep a value for every combination of rows
		}
		return p.Body != nil && (Costly(p) || p.Reads) || p.Host != nil || !isNumber(p.Output) || slices.ContainsFunc(p.Inputs, func(s *ir.Sort) bool { return !isNumber(s) })
	}
	return !c.Late && (len(users) == 1 && !wanted || len(c.Calls) <= maxRepeatedCalls && !slices.ContainsFunc(c.Calls, isDear))
}

// spansAtoms reports whether a condition's arguments come from the rows of several atoms.
func (f *fuser) spansAtoms(c Condition) bool {
	args := slices.DeleteFunc(slices.Clone(c.Args), func(reg Reg) bool { return f.ground[reg] })
	for _, atom := range f.Atoms {
		if !slices.ContainsFunc(args, func(reg Reg) bool { return !slices.Contains(atom.Cols, reg) }) {
			return false
		}
	}
	return len(args) > 1
}

func takesFunction(p *ir.Primitive) bool {
	return p.Involves(func(p *ir.Primitive) bool {
		return slices.ContainsFunc(p.Inputs, func(s *ir.Sort) bool { return s.Kind == ir.Fn })
	})
}

// isNumber reports whether primitives pass values of s to each other without interning them.
func isNumber(s *ir.Sort) bool { return s.Kind == ir.I64 || s.Kind == ir.F64 || s.Kind == ir.Go }

func isBuilt(s *ir.Sort) bool { return s.Kind > ir.F64 && s.Kind != ir.Go && s.Kind != ir.Eq }

// builds reports whether a call may make a string, a big number or a container.
func (f *fuser) builds(i int) bool {
	p := f.Calls[i].Primitive
	// Inside a definition, numbers become words on their way to a table or a container.
	makesWords := func(inner *ir.Primitive) bool {
		return inner.Reads || inner.Builtin.WordInputs || isBuilt(inner.Output)
	}
	return isBuilt(p.Output) || takesFunction(p) || p.Body != nil && p.Involves(makesWords)
}

func (f *fuser) interns(c Condition) bool {
	for _, i := range c.Calls {
		call := f.Calls[i]
		params, _ := prims.Signature(call.Primitive)
		for k, reg := range call.Args {
			if f.fused[reg] != nil && isNumber(f.Regs[reg].Sort) && params[k] == prims.Word {
				return true
			}
		}
		if f.builds(i) {
			return true
		}
	}
	return c.Use == Bound && isNumber(f.Regs[c.Out].Sort)
}
