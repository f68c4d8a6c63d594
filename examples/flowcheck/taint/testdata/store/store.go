// Package store is what the shop calls, so that its findings need the summaries of another package.
package store

import (
	"database/sql"
	"os"
	"strings"
)

type Store struct{ db *sql.DB }

func (s *Store) Search(name string) { s.run("select * from goods where name = '"+name+"'", 3) }

func (s *Store) run(query string, tries int) {
	if _, err := s.db.Exec(query); err != nil && tries > 0 {
		s.run(query, tries-1)
	}
}

func (s *Store) SearchSafely(name string) { s.db.Exec("select * from goods where name = ?", name) }

func Quote(s string) string { return strings.ReplaceAll(s, "'", "''") }

func Folder() string { return os.Getenv("SHOP") }

func First[T any](a, _ T) T { return a }
