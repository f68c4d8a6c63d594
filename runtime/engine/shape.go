package engine

import "slices"

// shape is what follows from a query alone. It is worked out when the query first has rows to look at.
type shape struct {
	query *Query
	// ground lists the lookups and calls that depend on constants alone. They run once per iteration.
	ground []groundStep
	bound  []bool // by register: a constant, or bound by a ground step
	needed []bool // by register: part of the frame
	atoms  []atomShape
	rest   itemSet // the atoms and calls that are not ground
	late   bool
	nests  []nestShape
	trees  []*planTree // by worker
}

type groundStep struct {
	item    int
	compare bool // its result register is bound already
}

type atomShape struct {
	ground bool
	probe  probe // on its ground columns
}

// probe names the bound columns that narrow an atom, the most promising first.
type probe struct {
	columns Columns
	values  []Reg
}

// itemSet is a set of a query's atoms and then its calls. It is bytes so that it can key a map.
type itemSet []byte

func (s itemSet) has(i int) bool { return s[i>>3]>>(i&7)&1 != 0 }
func (s itemSet) add(i int)      { s[i>>3] |= 1 << (i & 7) }
func (s itemSet) remove(i int)   { s[i>>3] &^= 1 << (i & 7) }

func (db *DB) newShape(q *Query) *shape {
	items := len(q.Atoms) + len(q.Calls)
	s := &shape{
		query: q, bound: make([]bool, q.Regs), needed: make([]bool, q.Regs),
		atoms: make([]atomShape, len(q.Atoms)), rest: make(itemSet, items/8+1),
	}
	for reg := range q.Constants {
		s.bound[reg] = true
	}
	for _, reg := range q.Frame {
		s.needed[reg] = true
	}
	for item := range items {
		s.rest.add(item)
	}
	s.late = slices.ContainsFunc(q.Calls, func(c Call) bool { return c.Late })
	s.findGround(db.Program)
	for i, atom := range q.Atoms {
		if !s.atoms[i].ground {
			s.atoms[i].probe = s.probeFor(db.Program, &atom, s.bound)
		}
	}
	for _, nest := range q.Nests {
		s.nests = append(s.nests, s.nestShape(db.Program, nest.Order))
	}
	return s
}

func (s *shape) findGround(p *Program) {
	q := s.query
	for before := -1; before < len(s.ground); {
		before = len(s.ground)
		for i, atom := range q.Atoms {
			keys := p.Tables[atom.Table].Layout.Keys
			if s.rest.has(i) && allBound(atom.Cols[:keys], s.bound) {
				s.atoms[i].ground = true
				s.addGround(i, atom.Cols[keys:])
			}
		}
		for i, call := range q.Calls {
			if item := len(q.Atoms) + i; s.rest.has(item) && !call.Late && allBound(call.Args, s.bound) {
				s.addGround(item, []Reg{call.Out})
			}
		}
	}
}

func (s *shape) addGround(item int, result []Reg) {
	s.rest.remove(item)
	s.ground = append(s.ground, groundStep{item, allBound(result, s.bound)})
	for _, reg := range result {
		s.bound[reg] = true
	}
}

func allBound(regs []Reg, bound []bool) bool {
	for _, reg := range regs {
		if !bound[reg] {
			return false
		}
	}
	return true
}

// probeFor picks among the atom's bound columns: an e-class has few nodes, ids
// spread better than base values, and what the join bound varies more than a constant.
func (s *shape) probeFor(p *Program, atom *Atom, bound []bool) probe {
	def := &p.Tables[atom.Table]
	var result probe
	for rank := range 4 {
		for c, reg := range atom.Cols {
			if !bound[reg] || len(result.values) == MaxProbeColumns {
				continue
			}
			columnRank := 2
			switch {
			case c == def.Layout.Keys && def.Kind != Function:
				columnRank = 0
			case s.bound[reg]:
				columnRank = 3
			case c < def.Layout.Keys && p.Sorts[def.Column(c)].HoldsIDs:
				columnRank = 1
			}
			if columnRank == rank {
				result.columns |= Columns(c+1) << (16 * len(result.values))
				result.values = append(result.values, reg)
			}
		}
	}
	return result
}
