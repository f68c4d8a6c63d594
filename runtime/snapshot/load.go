package snapshot

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/join"
)

// Loader reads a body.
type Loader struct {
	input
	db      *engine.DB
	program *engine.Program
	sorts   []savedSort
	tables  []savedTable
	values  []contents.Value
	words   []uint32 // scratch
	done    []uint64
	version uint32
}

func loadBody(db *engine.DB, body []byte, version uint32) (done []uint64, err error) {
	l := &Loader{input: input{data: body}, db: db, program: db.Program, version: version}
	for _, readSection := range []func(){l.readSorts, l.readSignatures, l.readValues, l.readTables, l.readRules, l.readDone, l.readUnmerged} {
		if readSection(); l.err != nil {
			return nil, l.err
		}
	}
	annex, hasAnnex := bytes.CutPrefix(l.data, []byte(annexTag))
	if l.data = annex; len(annex) > 0 && !hasAnnex {
		return nil, corrupt("bytes follow its last section")
	}
	if annexed, ok := db.Witness.(Annexed); ok {
		annexed.Loaded(l, hasAnnex)
	}
	return l.done, l.err
}

func (l *Loader) readTables() {
	for _, saved := range l.tables {
		if saved.id == editedRule {
			l.skipRows(saved.cells)
		} else {
			l.readRows(saved)
		}
		if l.err != nil {
			return
		}
	}
}

func (l *Loader) skipRows(cells int) {
	for range l.Count(max(1, cells))*cells + 1 { // and the count of subsumed rows, which is 0
		l.Number()
	}
}

func (l *Loader) readRows(saved savedTable) {
	table := &l.db.Tables[saved.id]
	var rows int
	switch {
	case saved.hasOutput:
		rows = l.Count(table.Keys + 1)
	case table.Keys > 0:
		rows = l.Count(table.Keys)
	default:
		rows = l.Below(2)
	}
	// A relation's ids are stored only if the program observes them, which an edit can change.
	keepOutput := saved.hasOutput && table.Stride > table.Keys
	words := arena.Resize(l.words, rows*(table.Keys+1))[:0]
	for i := 0; i < rows && l.err == nil; i++ {
		for _, sort := range l.db.Def(table).Inputs {
			words = append(words, l.Cell(sort))
		}
		if keepOutput {
			words = append(words, l.Cell(l.db.Def(table).Output))
		} else if saved.hasOutput {
			l.Cell(l.db.Def(table).Output)
		}
	}
	if l.words = words; l.err != nil {
		return
	}
	if keepOutput {
		l.db.Assign(saved.id, words, rows)
	} else {
		l.db.Insert(saved.id, words, rows)
	}
	// A repeated key is caught before the commit, which would run its merge.
	if table.Size() != rows {
		l.Corrupt("a table has two rows with one key")
		return
	}
	if err := l.db.Commit(); err != nil {
		l.Fail(err)
	}
	for range l.Count(1) {
		row := l.Below(rows)
		if l.db.Def(table).Kind == engine.Function {
			l.Corrupt("a function has a subsumed row")
		}
		if l.err != nil {
			return
		}
		l.db.MarkSubsumed(saved.id, uint32(row))
	}
}

type ruleKey struct {
	name, ruleset string
	fingerprint   uint64
}

// readRules restores the progress of the rules that the program still has, unchanged.
func (l *Loader) readRules() {
	byKey := map[ruleKey][]engine.RuleID{}
	for id, rule := range l.program.Rules {
		key := ruleKey{rule.Name, l.program.Rulesets[rule.Ruleset].Name, rule.Fingerprint}
		byKey[key] = append(byKey[key], engine.RuleID(id))
	}
	for range l.Count(13) {
		key := ruleKey{string(l.Bytes()), string(l.Bytes()), l.fixed()}
		state := engine.Progress{Ran: l.Flag(), Marks: l.readMarks()}
		var frame []engine.SortID
		if l.Flag() {
			state.Resume, frame = l.readResume()
		}
		if l.err != nil {
			return
		}
		if ids := byKey[key]; len(ids) > 0 {
			id := ids[len(ids)-1]
			byKey[key] = ids[:len(ids)-1]
			if state.Resume != nil && !slices.Equal(frame, l.program.Rules[id].Query.FrameSorts) {
				l.Fail(fmt.Errorf("rule %.200q was interrupted, and the program has since changed what its matches hold; finish the run with the old program", key.name))
			} else if misfit := l.misfit(&l.program.Rules[id].Query, &state); misfit != "" {
				l.Corrupt(fmt.Sprintf("rule %.200q: %s", key.name, misfit))
			} else {
				state.Active = l.db.Rules[id].Active
				l.db.Rules[id] = state
			}
		}
	}
}

// misfit says why a rule's progress cannot be that of its query, if so.
func (l *Loader) misfit(q *engine.Query, p *engine.Progress) string {
	ends := p.Marks
	if p.Resume != nil {
		ends = p.Resume.Ends
	}
	if len(p.Marks) != len(q.Atoms) || len(ends) != len(q.Atoms) {
		return "its marks do not fit the rule's atoms"
	}
	for i, atom := range q.Atoms {
		if p.Marks[i] > ends[i] || ends[i] > l.db.Tables[atom.Table].Len() {
			return "it has seen rows that do not exist"
		}
	}
	if r := p.Resume; r != nil && (q.Never || !r.Fits(l.db.Worker().Body(q, false))) {
		return "its interrupted run does not fit the rule"
	}
	return ""
}

func (l *Loader) readMarks() []uint32 {
	var marks []uint32
	for range l.Count(1) {
		marks = append(marks, l.rowNumber())
	}
	return marks
}

func (l *Loader) rowNumber() uint32 {
	n := l.Number()
	if n > math.MaxUint32 {
		l.Corrupt("a row number is out of range")
	}
	return uint32(n)
}

func (l *Loader) readResume() (resume *engine.Resume, frame []engine.SortID) {
	resume = &engine.Resume{Rest: join.Rest{Ends: l.readMarks()}}
	if resume.Variant = l.Below(math.MaxInt32); l.version == 1 {
		resume.Boxes = l.readChunk(resume.Ends)
	} else {
		resume.Boxes = l.readBoxes()
	}
	if frame = l.Resolve(l.SortList()); len(frame) == 0 {
		l.Corrupt("a rule's matches have no variables")
		return resume, frame
	}
	resume.Applied, resume.Pending = l.readTuples(frame), l.readTuples(frame)
	return resume, frame
}

func (l *Loader) readBoxes() (boxes []join.Box) {
	for range l.Count(2) {
		box := join.Box{Marked: l.Flag()}
		for range l.Count(3) {
			box.Cuts = append(box.Cuts, join.Cut{Atom: l.Below(math.MaxInt32), From: l.rowNumber(), To: l.rowNumber()})
		}
		boxes = append(boxes, box)
	}
	return boxes
}

// readChunk reads what version 1 has in place of boxes: the rows of one atom at which the rule stopped.
func (l *Loader) readChunk(ends []uint32) []join.Box {
	atom, from, to := l.Below(len(ends)+1)-1, l.rowNumber(), l.rowNumber()
	if atom < 0 {
		return []join.Box{{Marked: true}}
	}
	return []join.Box{
		{Cuts: []join.Cut{{Atom: atom, From: from, To: to}}, Marked: true},
		{Cuts: []join.Cut{{Atom: atom, From: to, To: ends[atom]}}},
	}
}

// readTuples reads whole rows or frames.
func (l *Loader) readTuples(frame []engine.SortID) []uint32 {
	words := make([]uint32, l.Count(1))
	if len(words)%len(frame) != 0 {
		l.Corrupt("a match or an unmerged write is cut short")
	}
	for i := 0; i < len(words) && l.err == nil; i++ {
		words[i] = l.Cell(frame[i%len(frame)])
	}
	return words
}

func (l *Loader) readDone() {
	for range l.Count(8) {
		l.done = append(l.done, l.fixed())
	}
}

func (l *Loader) readUnmerged() {
	if l.version == 1 {
		return
	}
	for range l.Count(2) {
		place := l.Below(len(l.tables))
		if l.err != nil || l.tables[place].id == editedRule || l.program.Tables[l.tables[place].id].Kind != engine.Function {
			l.Corrupt("unmerged writes do not fit their table")
			return
		}
		columns := contents.Columns(l.db, l.tables[place].id)
		late := engine.Unmerged{Table: l.tables[place].id, Rows: l.readTuples(columns)}
		l.db.Unmerged = append(l.db.Unmerged, late)
	}
}
