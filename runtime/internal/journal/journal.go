// Package journal keeps the history of a graph: each row as it was first written, each
// union, and for both the rule and the frame of the match. What a rebuild rewrites is not
// kept, since it follows from the unions. Past shows the graph as any match saw it.
package journal

import (
	"slices"
	"sort"

	"github.com/joingen/joingen/runtime/clause"
	"github.com/joingen/joingen/runtime/engine"
)

// Journal is the history of one graph. It has most of the methods of an engine.Witness.
type Journal struct {
	db         *engine.DB
	idempotent []bool // by table
	evident    []bool // by rule: see clause.Source
	history
	scopes []mark

	now     Time
	written bool   // in this epoch
	killed  bool   // a derived row, in this epoch
	stored  uint32 // the unions that rows reflected before this pass of a rebuild
	phase   phase
	batch   batch
	named   []uint32 // by the caller's union
	pos     string   // of the command that is running
	row     []uint32
	built   []Built
	ran     bool // some rule, or the graph was loaded: so a class may have several terms

	classes classes
}

// history is what a Pop takes back, and what is saved.
type history struct {
	Tables     []*Table // nil for one that was never written
	used       []*Table
	Unions     Log // rows of a loser and its leader
	containers containers
	places     []place
}

func newHistory(db *engine.DB) history {
	return history{Tables: make([]*Table, len(db.Tables)), Unions: Log{stride: 2}}
}

// Table is the history of a table.
type Table struct {
	id engine.TableID
	// Rows has the new rows, and each output that a merge made.
	Rows Log
	// Offers has the writes that met a function's row.
	Offers            Log
	Deleted, Subsumed Log // keys

	slots []uint32 // see slot
	fresh []int    // the runs of fresh rows, among the first few
	known int      // how many that is
}

func (t *Table) logs() [4]*Log { return [...]*Log{&t.Rows, &t.Offers, &t.Deleted, &t.Subsumed} }

// place is the position of the caller's writes, from an epoch on.
type place struct {
	epoch uint32
	pos   string
}

type phase uint8

const (
	acting phase = iota
	committing
	rebuilding
)

// New returns the empty history of a graph.
func New(db *engine.DB, source *clause.Source) *Journal {
	j := &Journal{db: db, history: newHistory(db), idempotent: make([]bool, len(db.Tables)), evident: make([]bool, len(db.Program.Rules))}
	for _, t := range source.Idempotent {
		j.idempotent[t] = true
	}
	for _, rule := range source.Evident {
		j.evident[rule] = true
	}
	j.now.Epoch, j.batch.rule, db.Forest().Watch = LoadedEpoch+1, Caller, j.united
	return j
}

// Clone returns a copy for a clone of the graph.
func (j *Journal) Clone(db *engine.DB) *Journal {
	clone := New(db, &clause.Source{})
	clone.idempotent, clone.evident = j.idempotent, j.evident
	clone.now, clone.written, clone.ran = j.now, j.written, j.ran
	clone.Unions, clone.containers, clone.places = j.Unions.clone(), j.containers.clone(), slices.Clone(j.places)
	for _, t := range j.used {
		for i, log := range clone.Table(t.id).logs() {
			*log = t.logs()[i].clone()
		}
	}
	return clone
}

// Table returns the history of a table.
func (j *Journal) Table(id engine.TableID) *Table {
	if j.Tables[id] == nil {
		t, stored := &Table{id: id}, &j.db.Tables[id]
		t.Rows.stride, t.Offers.stride, t.Deleted.stride, t.Subsumed.stride = stored.Stride, stored.Stride, stored.Keys, stored.Keys
		j.Tables[id], j.used = t, append(j.used, t)
	}
	return j.Tables[id]
}

// Idempotent reports whether a table ignores a value that it has merged before.
func (j *Journal) Idempotent(id engine.TableID) bool {
	return j.idempotent[id] || j.db.Program.Tables[id].Merge == nil
}

// keptSorts returns those of a rule's frame, or nil if that is not kept.
func (j *Journal) keptSorts(rule engine.RuleID) []engine.SortID {
	if rule < 0 || j.evident[rule] {
		return nil
	}
	return j.db.Program.Rules[rule].Query.FrameSorts
}

// Now returns the time of a query that runs now, in a committed graph.
func (j *Journal) Now() Time { return j.now }

// At gives a position to what the caller writes from now on.
func (j *Journal) At(pos string) { j.pos = pos }

// Pos returns the position of what the caller wrote in an epoch, if it has one.
func (j *Journal) Pos(epoch uint32) string {
	if i := sort.Search(len(j.places), func(i int) bool { return j.places[i].epoch > epoch }); i > 0 {
		return j.places[i-1].pos
	}
	return ""
}

func (j *Journal) place(pos string) {
	last := place{}
	if len(j.places) > 0 {
		last = j.places[len(j.places)-1]
	}
	if last.pos != pos && last.epoch != j.now.Epoch {
		j.places = append(j.places, place{j.now.Epoch, pos})
	}
}

// Note is part of engine.Witness.
func (j *Journal) Note(m engine.Moment) {
	switch m {
	case engine.Acted:
		if j.written {
			j.place(j.db.Pos())
			j.nextEpoch()
		}
	case engine.Committing:
		if j.written && j.batch.rule == Caller {
			j.place(j.pos)
		}
		j.nextEpoch()
		j.phase, j.batch, j.named = committing, batch{rule: Commit}, j.named[:0]
	case engine.Rebuilding:
		j.nextEpoch()
		j.phase, j.stored, j.now.Unions = rebuilding, j.now.Unions, j.Unions.n
	case engine.Pushed:
		j.scopes = append(j.scopes, j.mark())
	case engine.Popped:
		j.truncate(j.scopes[len(j.scopes)-1])
		j.scopes = j.scopes[:len(j.scopes)-1]
	case engine.Emptied:
		j.truncate(mark{})
		j.scopes, j.ran, j.db.Forest().Watch = nil, false, j.united
		j.Committed(nil)
	}
}

// Committed is part of engine.Witness.
func (j *Journal) Committed(*engine.Error) {
	j.nextEpoch()
	j.phase, j.batch, j.now.Unions = acting, batch{rule: Caller}, j.Unions.n
}

func (j *Journal) nextEpoch() {
	if j.written {
		j.now.Epoch, j.written, j.killed = j.now.Epoch+1, false, false
	}
}

// mark is how long a history was.
type mark struct {
	tables             [][4]size // in the order of used
	unions             size
	containers, places int
}

func (j *Journal) mark() mark {
	m := mark{make([][4]size, len(j.used)), j.Unions.size(), len(j.containers.words), len(j.places)}
	for i, t := range j.used {
		for k, log := range t.logs() {
			m.tables[i][k] = log.size()
		}
	}
	return m
}

func (j *Journal) truncate(to mark) {
	for i, t := range j.used {
		var sizes [4]size
		if i < len(to.tables) {
			sizes = to.tables[i]
		}
		for k, log := range t.logs() {
			log.truncate(sizes[k])
		}
		t.fresh, t.known = t.fresh[:0], 0
	}
	j.Unions.truncate(to.unions)
	j.containers.truncate(to.containers)
	j.places, j.built, j.classes, j.now.Unions = j.places[:to.places], j.built[:0], classes{}, j.Unions.n
}

// Bytes is part of engine.Witness. It leaves out the indexes that questions have built, so that they change no run.
func (j *Journal) Bytes() int64 {
	total := j.Unions.bytes() + j.containers.bytes() + runBytes*int64(len(j.places))
	for _, t := range j.used {
		for _, log := range t.logs() {
			total += log.bytes()
		}
		total += 4 * int64(len(t.slots))
	}
	return total
}
