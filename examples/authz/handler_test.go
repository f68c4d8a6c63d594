package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func sampleHandler(t *testing.T) http.Handler {
	s := newStore()
	initial, err := readFacts("facts")
	if err == nil {
		err = s.apply(change{Add: initial})
	}
	if err != nil {
		t.Fatal(err)
	}
	return newHandler(s)
}

// send makes a GET, or a PATCH if the request is JSON, and returns the status and the body.
func send(server *httptest.Server, request string) string {
	method, path, body := http.MethodGet, request, ""
	if !strings.HasPrefix(request, "/") {
		method, path, body = http.MethodPatch, "/facts", request
	}
	r, err := http.NewRequest(method, server.URL+path, strings.NewReader(body))
	if err != nil {
		return err.Error()
	}
	response, err := server.Client().Do(r)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", string(text)))
}

const (
	yes = `200 {"allowed":true}`
	no  = `200 {"allowed":false}`
)

func TestSession(t *testing.T) {
	server := httptest.NewServer(sampleHandler(t))
	defer server.Close()
	const annWrites = "/check?subject=ann&action=write&resource=roadmap"
	for _, c := range [][2]string{
		{annWrites, yes},
		{"/check?subject=dave&action=write&resource=roadmap", no},
		{"/check?subject=stranger&action=read&resource=roadmap", no},
		{"/why?subject=bob&action=write&resource=roadmap",
			`200 {"allowed":false,"grants":["engineering is editor of designs"],"denials":["contractors may not write wiki"]}`},
		{"/subjects?action=write&resource=roadmap", `200 ["ann","backend","carol","engineering"]`},
		{"/resources?subject=bob&action=read", `200 ["designs","handbook","wiki"]`},
		{`{"remove":{"members":[{"subject":"backend","group":"engineering"}]}}`, "204"},
		{annWrites, no},
		{"/resources?subject=ann&action=read", "200 []"},
		{`{"add":{"grants":[{"subject":"ann","role":"editor","resource":"wiki"}]}}`, "204"},
		{annWrites, yes},

		{`{"remove":{"grants":[{"subject":"ann","role":"editor"}]}}`, "400 a fact lacks one of its fields"},
		{`{"remove":{"grant":[]}}`, `400 the body is not a change in JSON: json: unknown field "grant"`},
		{`{"remove":{"grants":[{"subject":"ann","role":"editor","resource":"wiki"}]}} {}`, "400 text follows the change"},
		{"/check?subject=ann&action=write", "400 want one value for resource"},
		{annWrites + "&subject=bob", "400 want one value for subject"},
		{annWrites, yes},
	} {
		if got := send(server, c[0]); got != c[1] {
			t.Errorf("%s\ngot  %s\nwant %s", c[0], got, c[1])
		}
	}
}

// Each change gives or takes a right together with a denial of it, so half a change would allow it.
func TestChecksSeeWholeChanges(t *testing.T) {
	server := httptest.NewServer(sampleHandler(t))
	defer server.Close()
	var clients sync.WaitGroup
	clients.Go(func() {
		for i := range 100 {
			const both = `{"members":[{"subject":"eve","group":"backend"},{"subject":"eve","group":"temps"},{"subject":"temps","group":"contractors"}]}`
			if got := send(server, fmt.Sprintf(`{%q:%s}`, []string{"add", "remove"}[i%2], both)); got != "204" {
				t.Error(got)
			}
		}
	})
	for _, c := range [][2]string{{"eve", no}, {"eve", no}, {"ann", yes}, {"bob", no}} {
		clients.Go(func() {
			for range 200 {
				if got := send(server, "/check?action=write&resource=roadmap&subject="+c[0]); got != c[1] {
					t.Errorf("%s got %s, want %s", c[0], got, c[1])
				}
			}
		})
	}
	clients.Wait()
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	for address, want := range map[string]bool{
		"localhost:1": true, "127.0.0.1:1": true, "[::1]:1": true, "localhost": true, "[::1]": true,
		":1": false, "0.0.0.0:1": false, "localhost.example:1": false, "": false,
	} {
		if isLoopback(address) != want {
			t.Errorf("%q: want %t", address, want)
		}
	}
	response := httptest.NewRecorder()
	sampleHandler(t).ServeHTTP(response, httptest.NewRequest(http.MethodGet, "http://other.example/subjects?action=read&resource=wiki", nil))
	if response.Code != http.StatusForbidden {
		t.Errorf("a request for another host got %d", response.Code)
	}
}

func TestFaultyFactsAreRefused(t *testing.T) {
	dir := t.TempDir()
	if _, err := readFacts(filepath.Join(dir, "absent")); err == nil {
		t.Error("a missing folder is taken for an empty one")
	}
	if err := os.WriteFile(filepath.Join(dir, "denial.tsv"), []byte("a\tread\twiki\nb\tread\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := readFacts(dir); !strings.Contains(fmt.Sprint(err), "denial.tsv:2: ") {
		t.Errorf("got %v, want the faulty line", err)
	}
}
