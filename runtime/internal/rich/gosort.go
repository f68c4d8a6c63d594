package rich

import (
	"cmp"
	"fmt"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/govalue"
	"github.com/joingen/joingen/runtime/snapshot"
)

func writeGo(s *snapshot.Saver, db *engine.DB, sort *engine.Sort, word uint32) {
	data, err := govalue.Of(sort).Detach(db.Values, word).AppendBinary(nil)
	if err != nil {
		s.Err = cmp.Or(s.Err, fmt.Errorf("the values of sort %s cannot be saved: %w", sort.Name, err))
	}
	s.Text(string(data))
}

func readGo(l *snapshot.Loader, db *engine.DB, sort *engine.Sort) uint32 {
	value, err := govalue.Of(sort).Unmarshal(l.Bytes())
	if err != nil {
		l.Fail(fmt.Errorf("a saved value of sort %s cannot be loaded: %w", sort.Name, err))
		return 0
	}
	return value.Word(db.Values)
}
