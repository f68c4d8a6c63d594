package rich

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/contents"
)

// refillable is the part of package container that a program without containers need not vendor.
type refillable interface {
	Drop()
	Restore(sort int32, words []uint32, id uint32)
}

// refill makes the live containers the only ones, with the new words of their elements.
func refill(db *engine.DB, live []contents.Value, renumber contents.Visitor) {
	store, ok := db.Containers.(refillable)
	if !ok {
		return
	}
	var containers []contents.Value
	var views []contents.View
	for _, v := range live {
		if db.Program.Sorts[v.Sort].Kind > engine.Eq {
			containers, views = append(containers, v), append(views, contents.Of(db, v.Sort, v.Word))
		}
	}
	store.Drop()
	var words []uint32
	for i, v := range containers {
		words = views[i].AppendMapped(words[:0], renumber)
		store.Restore(int32(v.Sort), words, renumber(v.Sort, v.Word))
	}
}
