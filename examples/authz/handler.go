package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"log"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/joingen/joingen/examples/authz/access"
)

const maxChangeBytes = 16 << 20

// decision is the answer to a check.
type decision struct {
	Allowed bool `json:"allowed"`
}

// explanation is a decision with the facts that bear on it.
type explanation struct {
	decision
	Grants  []string `json:"grants"`
	Denials []string `json:"denials"`
}

func newHandler(s *store) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /check", question(s, "subject action resource", func(g *access.Graph, q []string) decision {
		return decision{g.Allowed(q[0], q[1], q[2])}
	}))
	mux.Handle("GET /why", question(s, "subject action resource", func(g *access.Graph, q []string) explanation {
		return explain(g, q[0], q[1], q[2])
	}))
	mux.Handle("GET /subjects", question(s, "action resource", func(g *access.Graph, q []string) []string {
		return sorted(g.Subjects(q[0], q[1]))
	}))
	mux.Handle("GET /resources", question(s, "subject action", func(g *access.Graph, q []string) []string {
		return sorted(g.Resources(q[0], q[1]))
	}))
	mux.HandleFunc("PATCH /facts", func(w http.ResponseWriter, r *http.Request) {
		if c, err := decodeChange(http.MaxBytesReader(w, r.Body, maxChangeBytes)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else if err := s.apply(c); err != nil {
			log.Fatal("the rules have failed, so no answer can be trusted: ", err)
		} else {
			w.WriteHeader(http.StatusNoContent)
		}
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A web page can reach loopback under a name of its own.
		if !isLoopback(r.Host) {
			http.Error(w, "the host must be localhost or a loopback address", http.StatusForbidden)
			return
		}
		mux.ServeHTTP(w, r)
	})
}

func isLoopback(address string) bool {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}

// question serves an answer as JSON, given the values of some parameters. A slow client holds no lock.
func question[T any](s *store, parameters string, answer func(g *access.Graph, values []string) T) http.HandlerFunc {
	names := strings.Fields(parameters)
	return func(w http.ResponseWriter, r *http.Request) {
		query, values := r.URL.Query(), make([]string, len(names))
		for i, name := range names {
			if values[i] = query.Get(name); values[i] == "" || len(query[name]) > 1 {
				http.Error(w, "want one value for "+name, http.StatusBadRequest)
				return
			}
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(read(s, func(g *access.Graph) T { return answer(g, values) })) // it fails only if the client has gone
	}
}

// sorted is never nil, which JSON would spell null.
func sorted(names iter.Seq[string]) []string { return append([]string{}, slices.Sorted(names)...) }

func explain(g *access.Graph, subject, action, resource string) explanation {
	e := explanation{decision{g.Allowed(subject, action, resource)}, []string{}, []string{}}
	for grant := range g.GrantsFor(subject, action, resource) {
		e.Grants = append(e.Grants, fmt.Sprintf("%s is %s of %s", grant.Subject, grant.Name, grant.Resource))
	}
	for denial := range g.DenialsFor(subject, action, resource) {
		e.Denials = append(e.Denials, fmt.Sprintf("%s may not %s %s", denial.Subject, action, denial.Resource))
	}
	slices.Sort(e.Grants)
	slices.Sort(e.Denials)
	return e
}

// decodeChange is strict, since a misspelt or missing field would leave a right in place without a word.
func decodeChange(body io.Reader) (c change, err error) {
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&c); err != nil {
		return c, fmt.Errorf("the body is not a change in JSON: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return c, cmp.Or(err, errors.New("text follows the change"))
	}
	if slices.Contains(c.Add.names(), "") || slices.Contains(c.Remove.names(), "") {
		return c, errors.New("a fact lacks one of its fields")
	}
	return c, nil
}

func (f facts) names() (names []string) {
	for _, r := range f.Members {
		names = append(names, r.Subject, r.Group)
	}
	for _, r := range f.Parents {
		names = append(names, r.Resource, r.Folder)
	}
	for _, r := range f.Roles {
		names = append(names, r.Role, r.Action)
	}
	for _, r := range f.Grants {
		names = append(names, r.Subject, r.Role, r.Resource)
	}
	for _, r := range f.Denials {
		names = append(names, r.Subject, r.Action, r.Resource)
	}
	return names
}
