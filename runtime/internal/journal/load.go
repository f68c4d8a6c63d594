package journal

import (
	"fmt"
	"math"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/snapshot"
)

// ruleKey is the same for a rule in two programs if its matches mean the same in both.
func ruleKey(p *engine.Program, id int) string {
	return fmt.Sprintf("%x %s %s", p.Rules[id].Fingerprint, p.Rulesets[p.Rules[id].Ruleset].Name, p.Rules[id].Name)
}

func columnsOf(def *engine.TableDef) []engine.SortID {
	return append(slices.Clone(def.Inputs), def.Output)[:def.Layout.Stride]
}

// loader reads what saver wrote, into a journal of its own.
type loader struct {
	*Journal
	*snapshot.Loader
	rules  []savedRule
	ghosts []uint32
	lost   map[uint32]bool // a union
	misfit bool            // the program has changed too much for the history to be of use
}

type savedRule struct {
	id    engine.RuleID // or Unknown
	frame []engine.SortID
}

// Loaded is part of snapshot.Annexed. So far the journal has the graph's rows as if the caller had written them.
func (j *Journal) Loaded(in *snapshot.Loader, hasAnnex bool) {
	j.ran = true
	j.nextEpoch()
	if hasAnnex {
		l := &loader{Journal: &Journal{db: j.db, history: newHistory(j.db), evident: j.evident}, Loader: in, lost: map[uint32]bool{}}
		if l.read(); l.ok() {
			j.history, j.now = l.history, Time{l.now.Epoch + 1, l.Unions.n}
			return
		}
	}
	j.places = nil
	for _, t := range j.used {
		for _, log := range t.logs() {
			for i := range log.runs {
				log.runs[i].Time, log.runs[i].rule = Time{Epoch: LoadedEpoch}, Unknown
			}
		}
	}
}

func (l *loader) ok() bool { return !l.misfit && !l.Failed() }

func (l *loader) require(holds bool) {
	if !holds && l.ok() {
		l.Corrupt("its reasons do not fit together")
	}
}

// sorts reads a list of sorts, which the program must still have.
func (l *loader) sorts() []engine.SortID {
	sorts := l.Resolve(l.SortList())
	l.misfit = l.misfit || slices.ContainsFunc(sorts, func(sort engine.SortID) bool { return sort < 0 })
	return sorts
}

func (l *loader) sort() engine.SortID {
	sorts := l.sorts()
	if l.require(len(sorts) == 1); !l.ok() {
		return 0
	}
	return sorts[0]
}

func (l *loader) upTo(most uint32) uint32 {
	n := l.Number()
	l.require(n <= uint64(most))
	return uint32(n)
}

func (l *loader) read() {
	p, ids := l.db.Program, map[string]engine.RuleID{}
	for id := range p.Rules {
		ids[ruleKey(p, id)] = engine.RuleID(id)
	}
	l.now.Epoch = l.upTo(math.MaxInt32)
	for range l.Count(2) {
		id, known := ids[string(l.Loader.Bytes())]
		frame := l.Resolve(l.SortList())
		if !known || p.Rules[id].Internal || !slices.Equal(frame, l.keptSorts(id)) {
			id = Unknown
		}
		l.rules = append(l.rules, savedRule{id, frame})
	}
	for range l.Count(2) {
		l.places = append(l.places, place{l.upTo(l.now.Epoch), string(l.Loader.Bytes())})
	}
	for l.ok() && l.Flag() {
		l.readContainer()
	}
	if l.readLog(&l.Unions, nil); !l.ok() {
		return
	}
	for tables := l.Count(2); tables > 0 && l.ok(); tables-- {
		l.readTable()
	}
}

func (l *loader) readTable() {
	name, columns := string(l.Loader.Bytes()), l.sorts()
	for id := range slices.Backward(l.db.Program.Tables) { // an earlier one of that name went with a pop
		if def := &l.db.Program.Tables[id]; def.Name == name && slices.Equal(columnsOf(def), columns) && l.Tables[id] == nil {
			for _, log := range l.Table(engine.TableID(id)).logs() {
				l.readLog(log, def)
			}
			return
		}
	}
	l.misfit = true
}

// id reads a container's, or with a negative sort that of one which no log has.
func (l *loader) id(sort engine.SortID) uint32 {
	ghost := l.upTo(uint32(len(l.ghosts)) + 1)
	switch l.require(ghost > 0 || sort >= 0); {
	case !l.ok():
		return 0
	case ghost == 0:
		return l.Cell(sort)
	case int(ghost) > len(l.ghosts):
		l.ghosts = append(l.ghosts, l.db.FreshID())
	}
	return l.ghosts[ghost-1]
}

func (l *loader) cell(sort engine.SortID) uint32 {
	if l.misfit = l.misfit || sort < 0; !l.ok() {
		return 0
	}
	if !l.changes(sort) {
		return l.Cell(sort)
	}
	id := l.id(sort)
	l.require(l.containers.has(id))
	return id
}

func (l *loader) readContainer() {
	sort := l.sort()
	if l.require(l.changes(sort)); !l.ok() {
		return
	}
	def, id := &l.db.Program.Sorts[sort], l.id(sort)
	elements, words := def.Args, []uint32(nil)
	if def.Kind == engine.Fn {
		name, captured := string(l.Loader.Bytes()), l.sorts()
		target := slices.IndexFunc(l.db.Program.Targets, func(t engine.Target) bool {
			return t.Sort == sort && t.Name == name && slices.Equal(t.Captured, captured)
		})
		elements, words, l.misfit = captured, []uint32{uint32(target)}, l.misfit || target < 0
	}
	n := l.Count(2)
	l.require(n == len(elements) || def.Kind != engine.Fn && def.Kind != engine.Pair && n%len(elements) == 0)
	for i := 0; i < n && l.ok(); i++ {
		words = append(words, l.cell(elements[i%len(elements)]))
		if count := l.Number(); def.Kind == engine.MultiSet {
			words = append(words, uint32(count), uint32(count>>32))
		}
	}
	if l.ok() {
		l.containers.add(id, sort, words)
	}
}

func (l *loader) readLog(log *Log, def *engine.TableDef) {
	if !l.ok() {
		return
	}
	for runs := l.Count(5); runs > 0 && l.ok(); runs-- {
		at := Time{l.upTo(l.now.Epoch), l.upTo(l.Unions.n)}
		rule := savedRule{id: engine.RuleID(l.Below(len(l.rules)-int(Unknown))) + Unknown}
		if rule.id >= 0 {
			rule = l.rules[rule.id]
		}
		fresh, rows := l.Flag(), 0
		if log.stride > 0 {
			rows = l.Count(log.stride)
		} else {
			rows = int(l.upTo(mostKeyless))
		}
		l.require(rows > 0 && (!fresh || log.stride > 0) && (len(log.runs) == 0 || log.runs[len(log.runs)-1].Epoch <= at.Epoch))
		for i := 0; i < rows && l.ok(); i++ {
			if l.row = l.row[:0]; def == nil {
				l.readUnion(at, rule.id)
				continue
			}
			for c := range log.stride {
				l.row = append(l.row, l.cell(def.Column(c)))
			}
			log.add(l.row, 1, at, rule.id, fresh)
		}
		for i := 0; i < rows*len(rule.frame) && l.ok(); i++ {
			if word := l.cell(rule.frame[i%len(rule.frame)]); rule.id >= 0 {
				log.frames = append(log.frames, word)
			}
		}
	}
}

// mostKeyless bounds a run of rows that take no room in the file.
const mostKeyless = 1 << 20

func (l *loader) readUnion(at Time, rule engine.RuleID) {
	sort := engine.SortID(-1)
	if l.Flag() {
		sort = l.sort()
	}
	id := func() uint32 {
		if sort >= 0 && l.db.Program.Sorts[sort].Kind == engine.Eq {
			return l.cell(sort)
		}
		l.require(sort < 0 || l.changes(sort))
		return l.id(sort)
	}
	loser, leader := id(), id()
	l.require(loser != leader && !l.lost[loser] && !l.lost[leader])
	l.lost[loser] = true
	if l.Unions.add([]uint32{loser, leader}, 1, at, rule, false); rule == Caller {
		l.Unions.frames = append(l.Unions.frames, id(), id())
	}
}
