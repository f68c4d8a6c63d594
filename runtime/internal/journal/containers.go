package journal

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/arena"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// containers has the contents that each container of ids had when it was first logged. A rebuild overwrites the graph's.
type containers struct {
	words  []uint32 // for each, after its elements: id, sort, length, contents
	places []uint32 // by id: where its contents start, or 0
}

const containerHead = 3

func (c *containers) has(id uint32) bool { return int(id) < len(c.places) && c.places[id] != 0 }

func (c *containers) add(id uint32, sort engine.SortID, words []uint32) {
	if int(id) >= len(c.places) {
		c.places = arena.Reserve(c.places, int(id)+1-len(c.places))[:id+1]
	}
	c.words = append(arena.Reserve(c.words, containerHead+len(words)), id, uint32(sort), uint32(len(words)))
	c.places[id], c.words = uint32(len(c.words)), append(c.words, words...)
}

// each visits the containers from a place in words on.
func (c *containers) each(from int, visit func(id uint32, sort engine.SortID)) {
	for ; from < len(c.words); from += containerHead + int(c.words[from+2]) {
		visit(c.words[from], engine.SortID(c.words[from+1]))
	}
}

func (c *containers) truncate(n int) {
	c.each(n, func(id uint32, _ engine.SortID) { c.places[id] = 0 })
	c.words = c.words[:n]
}

func (c *containers) clone() containers {
	return containers{arena.Clone(c.words), arena.Clone(c.places)}
}

func (c *containers) bytes() int64 { return 4 * int64(len(c.words)+len(c.places)) }

// changes reports whether values of a sort are containers that a union can change.
func (j *Journal) changes(sort engine.SortID) bool {
	def := &j.db.Program.Sorts[sort]
	return def.Kind > engine.Eq && def.HoldsIDs
}

// Mention makes whole rows of a table readable as if they were in a log.
func (j *Journal) Mention(table engine.TableID, rows []uint32) {
	j.noteRows(&j.db.Program.Tables[table], rows, j.db.Tables[table].Stride)
}

// noteRows logs the containers in rows, or keys, of so many words each.
func (j *Journal) noteRows(def *engine.TableDef, rows []uint32, stride int) {
	for c := range stride {
		j.noteColumn(def.Column(c), rows, c, stride)
	}
}

func (j *Journal) noteContainers(sorts []engine.SortID, frames []uint32) {
	for c, sort := range sorts {
		j.noteColumn(sort, frames, c, len(sorts))
	}
}

func (j *Journal) noteColumn(sort engine.SortID, words []uint32, first, step int) {
	if j.changes(sort) {
		for i := first; i < len(words); i += step {
			j.noteContainer(sort, words[i])
		}
	}
}

func (j *Journal) noteContainer(sort engine.SortID, id uint32) {
	if !j.changes(sort) || j.containers.has(id) {
		return
	}
	words := j.db.Containers.Contents(int32(sort), id)
	for view, i := contents.OfWords(j.db.Program, sort, words), 0; i < view.Len(); i++ {
		j.noteContainer(view.At(i))
	}
	j.containers.add(id, sort, words)
}

// Contents returns those of a container in a log.
func (j *Journal) Contents(sort engine.SortID, stored uint32) contents.View {
	if !j.changes(sort) {
		return contents.Of(j.db, sort, stored)
	}
	words, at := j.containers.words, j.containers.places[stored]
	return contents.OfWords(j.db.Program, sort, words[at:][:words[at-1]])
}
