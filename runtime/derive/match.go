package derive

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/aside"
	"github.com/joingen/joingen/runtime/internal/join"
)

// This file runs the queries of a repair.

// scratch is the tables that those read beside the graph's. Each has the layout of the table that it is about.
type scratch struct {
	lost     []*aside.Table // by atom of the Watch: the rows to trace
	suspects []*aside.Table // by table of the stratum: keys
	wanted   []*aside.Table // likewise: the keys to derive again
	lostOf   map[engine.TableID]int
	bodies   map[variant]*join.Body
	marks    []uint32
	changing []int
}

// variant is a query in which some atoms match a table of the scratch in place of their own.
type variant struct {
	query *engine.Query
	atoms [maxLostAtoms]int // each plus one
	keys  engine.TableID    // for the first atom
}

// maxLostAtoms bounds the atoms of one query that match lost rows, since each subset of them is tried.
const maxLostAtoms = 8

func newScratch(s *stratum, m *aside.Matcher) *scratch {
	c := &scratch{lostOf: map[engine.TableID]int{}, bodies: map[variant]*join.Body{}}
	for atom, t := range s.watched {
		layout := s.db.Def(t).Layout
		if c.lostOf[t.ID], c.lost = atom, append(c.lost, m.NewTable(layout)); s.owns(atom) {
			c.suspects, c.wanted = append(c.suspects, m.NewTable(layout)), append(c.wanted, m.NewTable(layout))
		}
	}
	return c
}

func (c *scratch) clear() {
	for _, tables := range [...][]*aside.Table{c.lost, c.suspects, c.wanted} {
		for _, t := range tables {
			t.Clear()
		}
	}
}

func (r *repair) body(v variant, h *Head) *join.Body {
	b := r.scratch.bodies[v]
	if b != nil {
		return b
	}
	b = r.db.Worker().Body(v.query, r.db.Program.Rules[h.Rule].Reads)
	for _, place := range v.atoms {
		if place > 0 {
			atom := &b.Atoms[place-1]
			atom.Table = r.scratch.lost[r.scratch.lostOf[atom.Table]].ID
		}
	}
	if v.keys < 0 {
		b.Atoms[0].Table = v.keys
	}
	r.scratch.bodies[v] = b
	return b
}

// allSeen returns marks for a body, by which it has no new row.
func (r *repair) allSeen(b *join.Body) []uint32 {
	marks := slices.Grow(r.scratch.marks[:0], len(b.Atoms))[:len(b.Atoms)]
	for i := range marks {
		marks[i] = aside.AllSeen
	}
	r.scratch.marks = marks
	return marks
}

// each visits the frames of a request. It reports false if the work ran out or the run was stopped.
func (r *repair) each(request join.Request, visit func(frame []uint32)) bool {
	r.db.Values.MarkStored() // the scratch may hold numbers that the last query made
	width := len(request.Body.Frame)
	request.Most = join.Unlimited
	return r.matcher.Each(request, func(frames []uint32) bool {
		for ; len(frames) > 0; frames = frames[width:] {
			visit(frames[:width])
		}
		return r.matcher.Visited() <= r.mostVisited && r.suspects <= r.mostSuspects
	})
}

// trace finds the keys that the lost rows matter to. With the marks of the Watch, those rows are gone from their
// tables, and it also follows the new rows inside absent and the aggregates. Without, the lost rows are still there.
func (r *repair) trace(marks []uint32) bool {
	for i := range r.Heads {
		h := &r.Heads[i]
		for k := range h.Effects {
			if e := &h.Effects[k]; !r.traceLost(h, e, marks != nil) || marks != nil && e.Inside && !r.traceNew(h, e, marks) {
				return false
			}
		}
	}
	return true
}

func (r *repair) traceLost(h *Head, e *Effect, gone bool) bool {
	c := r.scratch
	c.changing = c.changing[:0]
	for atom := e.From; atom < e.To; atom++ {
		if c.lost[c.lostOf[e.Query.Atoms[atom].Table]].Len() > 0 {
			c.changing = append(c.changing, atom)
		}
	}
	run := func(v variant) bool {
		b := r.body(v, h)
		marks := r.allSeen(b)
		marks[v.atoms[0]-1] = 0
		return r.each(join.Request{Body: b, Marks: marks}, func(key []uint32) { r.affect(h, e, key) })
	}
	if !gone {
		return !slices.ContainsFunc(c.changing, func(atom int) bool { return !run(variant{query: &e.Query, atoms: [maxLostAtoms]int{atom + 1}}) })
	}
	if len(c.changing) > maxLostAtoms {
		return false
	}
	for subset := 1; subset < 1<<len(c.changing); subset++ {
		v, n := variant{query: &e.Query}, 0
		for bit, atom := range c.changing {
			if subset>>bit&1 == 1 {
				v.atoms[n], n = atom+1, n+1
			}
		}
		if !run(v) {
			return false
		}
	}
	return true
}

func (r *repair) traceNew(h *Head, e *Effect, seen []uint32) bool {
	b := r.body(variant{query: &e.Query}, h)
	marks := r.allSeen(b)
	for atom := e.From; atom < e.To; atom++ {
		marks[atom] = seen[r.scratch.lostOf[b.Atoms[atom].Table]]
	}
	return r.each(join.Request{Body: b, Marks: marks}, func(key []uint32) { r.affect(h, e, key) })
}

func (r *repair) affect(h *Head, e *Effect, key []uint32) {
	if r.suspects++; r.suspects > r.mostSuspects {
		return
	}
	if e.Gain {
		r.scratch.wanted[h.Table].Put(key, 0)
	}
	if !e.Gain || r.Tables[h.Table].Method == Counted {
		r.suspect(h.Table, key)
	}
}

// supports visits the matches that write some keys of a table.
func (r *repair) supports(table int, keys *aside.Table, skipTangled bool, visit func(h *Head, frame []uint32)) bool {
	for i := range r.Heads {
		h := &r.Heads[i]
		// A rule that has not run will match everything, if it ever does.
		seen, ran := marksOf(r.db, h.Rule)
		if h.Table != table || !ran && len(r.Feeds) == 0 || skipTangled && h.Tangled {
			continue
		}
		request := join.Request{Body: r.body(variant{query: &h.Support, keys: keys.ID}, h)}
		request.Marks = r.allSeen(request.Body)
		if request.Marks[0] = 0; r.Tables[table].Method == Counted {
			// The rule itself will count the matches that use later rows.
			request.Rest = &join.Rest{Ends: append([]uint32{keys.Len()}, seen...), Variant: -1}
		}
		if !r.each(request, func(frame []uint32) { visit(h, frame) }) {
			return false
		}
	}
	return true
}

// clearSupported kills, in the table of suspects, those whose rows a match gives from older rows.
func (r *repair) clearSupported(table int) bool {
	t, suspects := r.watched[table], r.scratch.suspects[table]
	var cleared []uint32
	isFunction, width := r.db.Def(t).Kind == engine.Function, r.width(t)
	ok := r.supports(table, suspects, true, func(h *Head, frame []uint32) {
		row := t.Find(frame)
		if row == engine.NoRow || isFunction && t.Output(row) != frame[t.Keys] {
			return
		}
		for premise := range h.Premises {
			if t.Find(frame[width+premise*t.Keys:]) >= row {
				return
			}
		}
		cleared = append(cleared, suspects.Find(frame))
	})
	for _, suspect := range cleared {
		suspects.Kill(suspect)
	}
	return ok
}

// width returns how many words a write to a table gives.
func (r *repair) width(t *engine.Table) int {
	if r.db.Def(t).Kind == engine.Function {
		return t.Stride
	}
	return t.Keys
}

// rederive returns what the rules write to the wanted keys.
func (r *repair) rederive() ([]written, bool) {
	rows := make([]written, len(r.Tables))
	for i, wanted := range r.scratch.wanted {
		width := r.width(r.watched[i])
		if wanted.Len() > 0 && !r.supports(i, wanted, false, func(_ *Head, frame []uint32) {
			rows[i] = written{append(rows[i].words, frame[:width]...), rows[i].n + 1}
		}) {
			return nil, false
		}
	}
	return rows, true
}
