// Package sizes has the primitive that counts rows.
//
// Only generated code may use this package: see the engine package's contract.
package sizes

import (
	"strings"

	"github.com/joingen/joingen/runtime/engine"
)

// GetSize is get-size!. It counts the rows that the named tables had when the iteration
// began. With no names it takes every table but those that a macro or the generator made.
func GetSize(w *engine.Worker, names ...uint32) (rows int64) {
	tables := w.DB().Tables
	for id := range tables {
		t, def := &tables[id], &w.Program.Tables[id]
		size := int64(t.Size()) - int64(t.Len()-t.Visible()) // a row past the visible ones is never dead
		if len(names) == 0 && !def.Internal && !strings.HasPrefix(def.Name, "@") {
			rows += size
		}
		for _, wanted := range names {
			if w.Values.String(wanted) == def.Name {
				rows += size
			}
		}
	}
	return rows
}
