package journal

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/snapshot"
)

// saver writes a history as the annex of a saved graph: see docs/saved-graphs.md.
type saver struct {
	*Journal
	*snapshot.Saver
	sorts  []engine.SortID   // by id, plus one; 0 for a container that no log has
	ghosts map[uint32]uint64 // the containers that the graph no longer has, numbered from 1
}

// Annex is part of snapshot.Annexed.
func (j *Journal) Annex(out *snapshot.Saver, mention func(engine.SortID, uint32)) (write func()) {
	s := &saver{j, out, make([]engine.SortID, j.db.IDs()), map[uint32]uint64{}}
	note := func(sort engine.SortID, word uint32) {
		if j.db.Program.Sorts[sort].HoldsIDs {
			s.sorts[word] = sort + 1
		}
		if !s.isGhost(sort, word) {
			mention(sort, word)
		}
	}
	j.containers.each(0, func(id uint32, sort engine.SortID) {
		note(sort, id)
		j.Contents(sort, id).AppendMapped(nil, func(sort engine.SortID, word uint32) uint32 {
			note(sort, word)
			return 0
		})
	})
	for _, t := range j.used {
		for _, log := range t.logs() {
			for i := range log.runs {
				j.eachCell(log, i, &j.db.Program.Tables[t.id], note)
			}
		}
	}
	// A union has the sort of any id in its class.
	spread := func(union uint32) {
		ids := j.Unions.Row(union)
		if sort := max(s.sorts[ids[0]], s.sorts[ids[1]]) - 1; sort >= 0 {
			note(sort, ids[0])
			note(sort, ids[1])
		}
	}
	for union := range j.Unions.n {
		spread(union)
	}
	for union := j.Unions.n; union > 0; union-- {
		spread(union - 1)
	}
	for i := range j.Unions.runs {
		j.eachCell(&j.Unions, i, nil, note)
	}
	return s.write
}

// eachCell visits the rows of a run, unless def is nil, and then the frames of its rule.
func (j *Journal) eachCell(log *Log, run int, def *engine.TableDef, visit func(engine.SortID, uint32)) {
	r := &log.runs[run]
	end, frames := log.end(run)
	for row := r.first; row < end && def != nil; row++ {
		for c, word := range log.Row(row) {
			visit(def.Column(c), word)
		}
	}
	if sorts := j.keptSorts(r.rule); sorts != nil {
		for i, word := range log.frames[r.place/2 : frames] {
			visit(sorts[i%len(sorts)], word)
		}
	}
}

func (s *saver) isGhost(sort engine.SortID, word uint32) bool {
	return sort < 0 || s.changes(sort) && s.db.Find(word) != word
}

func (s *saver) cell(sort engine.SortID, word uint32) {
	if s.isGhost(sort, word) {
		if s.ghosts[word] == 0 {
			s.ghosts[word] = uint64(len(s.ghosts)) + 1
		}
		s.Number(s.ghosts[word])
		return
	}
	if s.changes(sort) {
		s.Number(0)
	}
	s.WriteCell(sort, word)
}

func (s *saver) write() {
	p := s.db.Program
	used := slices.DeleteFunc(slices.Clone(s.used), func(t *Table) bool { return t.Rows.n == 0 })
	slices.SortFunc(used, func(a, b *Table) int { return int(a.id - b.id) })
	s.Number(uint64(s.now.Epoch))
	s.Count(len(p.Rules))
	for id := range p.Rules {
		s.Text(ruleKey(p, id))
		s.SortList(s.keptSorts(engine.RuleID(id)))
	}
	s.Count(len(s.places))
	for _, at := range s.places {
		s.Number(uint64(at.epoch))
		s.Text(at.pos)
	}
	s.containers.each(0, s.writeContainer)
	s.Flag(false)
	s.writeLog(&s.Unions, nil)
	s.Count(len(used))
	for _, t := range used {
		def := &p.Tables[t.id]
		s.Text(def.Name)
		s.SortList(columnsOf(def))
		for _, log := range t.logs() {
			s.writeLog(log, def)
		}
	}
}

func (s *saver) writeContainer(id uint32, sort engine.SortID) {
	view := s.Contents(sort, id)
	s.Flag(true)
	s.SortList([]engine.SortID{sort})
	if s.cell(sort, id); view.Target() != nil {
		s.Text(view.Target().Name)
		s.SortList(view.Target().Captured)
	}
	s.Count(view.Len())
	for i := range view.Len() {
		s.cell(view.At(i))
		s.Number(view.Count(i))
	}
}

func (s *saver) writeLog(log *Log, def *engine.TableDef) {
	s.Count(len(log.runs))
	for i, r := range log.runs {
		end, _ := log.end(i)
		s.Number(uint64(r.Epoch))
		s.Number(uint64(r.Unions))
		s.Count(int(r.rule - Unknown))
		s.Flag(r.fresh())
		s.Number(uint64(end - r.first))
		for row := r.first; row < end && def == nil; row++ {
			s.writeUnion(log.Row(row), log.Cause(row))
		}
		s.eachCell(log, i, def, s.cell)
	}
}

func (s *saver) writeUnion(ids []uint32, cause Cause) {
	sort := s.sorts[ids[0]] - 1
	if s.Flag(sort >= 0); sort >= 0 {
		s.SortList([]engine.SortID{sort})
	}
	if cause.Rule == Caller {
		ids = slices.Concat(ids, cause.Frame)
	}
	for _, id := range ids {
		s.cell(sort, id)
	}
}
