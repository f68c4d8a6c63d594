package snapshot

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/joingen/joingen/runtime/engine"
)

// noSort stands for a sort of the file that the program lacks, or declares differently.
const noSort engine.SortID = -1

// savedSort is a sort of the file, and the program's sort that it is.
type savedSort struct {
	name []byte
	kind engine.Kind
	id   engine.SortID
}

type savedTable struct {
	id        engine.TableID
	hasOutput bool
	cells     int // in each row, if it is skipped
}

// editedRule stands for the table of a rule's matches, which goes when the rule changes.
const editedRule engine.TableID = -1

// readSorts matches sorts by name and structure. Where a name is declared twice
// the last counts, since the scopes of the others have been popped. The same goes for tables.
func (l *Loader) readSorts() {
	byName := map[string]engine.SortID{}
	for id, sort := range l.program.Sorts {
		byName[sort.Name] = engine.SortID(id)
	}
	kinds := sortKinds()
	for range l.Count(3) {
		sort := savedSort{name: l.Bytes(), kind: kinds[l.Below(len(kinds))], id: noSort}
		args := l.Resolve(l.SortList())
		if l.err != nil {
			return
		}
		if id, ok := byName[string(sort.name)]; ok && l.program.Sorts[id].Kind == sort.kind && slices.Equal(l.program.Sorts[id].Args, args) {
			sort.id = id
		}
		l.sorts = append(l.sorts, sort)
	}
	if len(l.sorts) == 0 {
		l.Corrupt("it has no sorts")
	}
}

// SortList reads indexes into l.sorts.
func (l *Loader) SortList() []int32 {
	list := make([]int32, l.Count(1))
	for i := range list {
		list[i] = int32(l.Below(len(l.sorts)))
	}
	if l.err != nil {
		return nil
	}
	return list
}

func (l *Loader) Resolve(list []int32) []engine.SortID {
	ids := make([]engine.SortID, len(list))
	for i, sort := range list {
		ids[i] = l.sorts[sort].id
	}
	return ids
}

func (l *Loader) readSignatures() {
	byName := map[string]engine.TableID{}
	for id, table := range l.program.Tables {
		byName[table.Name] = engine.TableID(id)
	}
	kinds, seen := tableKinds(), map[engine.TableID]bool{}
	for range l.Count(5) {
		name, kind, inputs, output, hasOutput := l.Bytes(), kinds[l.Below(len(kinds))], l.SortList(), l.Below(len(l.sorts)), l.Flag()
		if l.err != nil {
			return
		}
		id, ok := byName[string(name)]
		if bytes.HasPrefix(name, []byte("@matches ")) && (!ok || !slices.Equal(l.program.Tables[id].Inputs, l.Resolve(inputs))) {
			l.tables = append(l.tables, savedTable{id: editedRule, cells: len(inputs)})
			continue
		}
		if !ok {
			l.Fail(fmt.Errorf("the saved graph has rows of table %.200q, which the program does not declare", name))
			return
		}
		def := &l.program.Tables[id]
		if kind == engine.Relation && def.Kind == kind && l.sorts[output].kind == engine.Eq {
			l.sorts[output].id = def.Output // the name of a relation's sort depends on other declarations
		}
		if def.Kind != kind || !slices.Equal(def.Inputs, l.Resolve(inputs)) || def.Output != l.sorts[output].id {
			l.Fail(l.changed(def, kind, append(inputs, int32(output))))
			return
		}
		if seen[id] || !hasOutput && kind != engine.Relation {
			l.Corrupt("a table is listed twice, or lacks its output")
		}
		seen[id] = true
		l.tables = append(l.tables, savedTable{id: id, hasOutput: hasOutput})
	}
}

// changed explains why a table of the file does not fit def.
func (l *Loader) changed(def *engine.TableDef, kind engine.TableKind, columns []int32) error {
	const shownColumns = 64
	var saved, declared []string
	for _, sort := range columns[max(0, len(columns)-shownColumns):] {
		saved = append(saved, fmt.Sprintf("%.200s", l.sorts[sort].name))
	}
	for c := range len(def.Inputs) + 1 {
		declared = append(declared, l.program.Sorts[def.Column(c)].Name)
	}
	was, is := signature(kind, saved), signature(def.Kind, declared)
	if was == is {
		return fmt.Errorf("table %q has changed: one of the sorts of %s is declared differently in the saved graph", def.Name, is)
	}
	return fmt.Errorf("table %q has changed: it is %s in the saved graph, and %s in the program", def.Name, was, is)
}

func signature(kind engine.TableKind, columns []string) string {
	text := [...]string{engine.Constructor: "constructor", engine.Relation: "relation", engine.Function: "function"}[kind]
	if text += " (" + strings.Join(columns[:len(columns)-1], " ") + ")"; kind != engine.Relation {
		text += " " + columns[len(columns)-1]
	}
	return text
}
