package main

import (
	"context"
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"sync"

	"github.com/joingen/joingen/examples/authz/access"
	"github.com/joingen/joingen/runtime/factfile"
)

// facts is rows for each table that is not derived.
type facts struct {
	Members []access.MemberRow
	Parents []access.ParentRow
	Roles   []access.RoleRow
	Grants  []access.GrantRow
	Denials []access.DenialRow
}

// change removes some facts, and then adds others.
type change struct{ Remove, Add facts }

// store is a graph that is read by many requests at once, and whose rules have always saturated.
type store struct {
	mu    sync.RWMutex
	graph *access.Graph
}

func newStore() *store { return &store{graph: access.New()} }

// apply makes a change, of which readers see all or nothing.
func (s *store) apply(c change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.graph
	for _, r := range c.Remove.Members {
		g.MemberTable().Delete(r.Subject, r.Group)
	}
	for _, r := range c.Remove.Parents {
		g.ParentTable().Delete(r.Resource, r.Folder)
	}
	for _, r := range c.Remove.Roles {
		g.RoleTable().Delete(r.Role, r.Action)
	}
	for _, r := range c.Remove.Grants {
		g.GrantTable().Delete(r.Subject, r.Role, r.Resource)
	}
	for _, r := range c.Remove.Denials {
		g.DenialTable().Delete(r.Subject, r.Action, r.Resource)
	}
	g.MemberTable().InsertAll(c.Add.Members)
	g.ParentTable().InsertAll(c.Add.Parents)
	g.RoleTable().InsertAll(c.Add.Roles)
	g.GrantTable().InsertAll(c.Add.Grants)
	g.DenialTable().InsertAll(c.Add.Denials)
	// Not the request's context: a run that stopped early could leave a revoked right in place.
	_, err := g.Run(context.Background(), access.Saturate(access.DefaultRules), access.Limits{})
	return err
}

// read returns what a function makes of the graph, beside any other readers.
func read[T any](s *store, answer func(*access.Graph) T) T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return answer(s.graph)
}

// readFacts reads the files that a folder has for the tables.
func readFacts(dir string) (f facts, err error) {
	if _, err := os.Stat(dir); err != nil {
		return f, err
	}
	err = errors.Join(readRows(&f.Members, dir, "member.tsv"), readRows(&f.Parents, dir, "parent.tsv"), readRows(&f.Roles, dir, "role.tsv"),
		readRows(&f.Grants, dir, "grant.tsv"), readRows(&f.Denials, dir, "denial.tsv"))
	return f, err
}

func readRows[Row any](rows *[]Row, dir, name string) (err error) {
	var warnings []*factfile.Problem
	*rows, warnings, err = factfile.ReadFile[Row](filepath.Join(dir, name))
	for _, warning := range warnings {
		log.Print("warning: ", warning)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
