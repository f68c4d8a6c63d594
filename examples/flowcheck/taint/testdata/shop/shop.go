// Package shop is a web application with faults. A comment marks each that the checker finds.
package shop

import (
	"database/sql"
	"fmt"
	"html"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/joingen/joingen/examples/flowcheck/taint/testdata/store"
)

var db *sql.DB

func queries(_ http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	db.Query("select * from goods where name = '" + name + "'") // finds sql injection: data from the parameter r reaches (*database/sql.DB).Query
	db.Query(fmt.Sprintf("select %s from goods", name))         // finds sql
	db.QueryContext(r.Context(), "select * from goods where name = ?", name)
	id, _ := strconv.Atoi(name)
	db.Query(fmt.Sprintf("select * from goods where id = %d", id))
	db.Query("select * from goods order by " + map[string]string{"price": "cents"}[name])

	var query strings.Builder
	query.WriteString(strings.ToLower(r.URL.Query().Get("q")))
	db.Query(query.String()) // finds sql
}

func sanitisers(w http.ResponseWriter, r *http.Request) {
	name := r.FormValue("name")
	os.ReadFile(filepath.Join("goods", name)) // finds path
	os.ReadFile(filepath.Join("goods", filepath.Base(name)))
	name = html.EscapeString(name)
	fmt.Fprintf(w, "<p>%s</p>", name)
	exec.Command("sh", "-c", "echo "+name) // finds command
}

func pages(w http.ResponseWriter, r *http.Request) {
	fmt.Fprintf(w, "<p>%s</p>", r.URL.Path) // finds html
	body, _ := io.ReadAll(r.Body)
	w.Write(body) // finds html
	io.WriteString(w, "<hr>")
	http.Error(w, r.URL.Path, http.StatusNotFound)
}

func oneBranch(r *http.Request, trusted bool) {
	name := r.Header.Get("Name")
	if !trusted {
		name = filepath.Base(name)
	}
	os.Remove(name) // finds path
}

func otherPackages(s *store.Store, r *http.Request) {
	name := r.FormValue("name")
	s.Search(name) // finds sql
	s.Search(store.Quote(name))
	s.SearchSafely(name)
	s.Search(store.First(name, "tea")) // finds sql
	s.Search(store.First("tea", name))
	os.RemoveAll(store.Folder()) // finds path injection: data from github.com/joingen/joingen/examples/flowcheck/taint/testdata/store.Folder
}

func closures(r *http.Request) {
	name, names := r.FormValue("name"), make(chan string, 1)
	go func() { names <- name }()
	os.Remove(<-names) // finds path
}

var lastVisitor string

func visit(r *http.Request) { lastVisitor = r.UserAgent() }

func record() { exec.Command("logger", lastVisitor) } // finds command

func callers(r *http.Request) { oneBranch(r, true) }
