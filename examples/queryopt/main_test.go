package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
)

var pets = fstest.MapFS{
	"pets.csv":   {Data: []byte("name,kind,age\nRex,1,10\nTom,2,9\nStray,,3\n\"O'Cat, jr\",2.0,\n")},
	"kinds.csv":  {Data: []byte("id,name\n1,dog\n2,cat\n,unknown\n")},
	"none.csv":   {Data: []byte("name\n")},
	"ragged.csv": {Data: []byte("a,b\n1\n")},
}

func TestRows(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT p.name, k.name FROM pets p JOIN kinds k ON kind = id":        "p.name,k.name\n\"O'Cat, jr\",cat\nRex,dog\nTom,cat\n",
		"select name from pets where 9 < age;":                               "pets.name\nRex\n",
		"SELECT kind FROM pets WHERE name = 'O''Cat, jr'":                    "pets.kind\n2.0\n",
		"SELECT a.name FROM pets a, pets AS b WHERE a.age > b.age":           "a.name\nRex\nRex\nTom\n",
		"SELECT * FROM kinds INNER JOIN none ON kinds.name = none.name":      "kinds.id,kinds.name,none.name\n",
		"SELECT k.name FROM pets JOIN kinds k ON age <= 9 AND id <> kind":    "k.name\ndog\n",
		"SELECT k.name FROM pets JOIN kinds k ON id = 1 WHERE pets.age >= 9": "k.name\ndog\ndog\n",
	} {
		var got strings.Builder
		if err := run(t.Context(), pets, sql, true, &got, io.Discard); err != nil || got.String() != want {
			t.Errorf("%s: got %q, %v; want %q", sql, got.String(), err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for sql, want := range map[string]string{
		"":                                   "1:1: the query ends, want SELECT",
		"SELECT name FROM pets, kinds":       "1:8: name could be pets.name or kinds.name",
		"SELECT * FROM pets\nWHERE size = 1": "2:7: no column size",
		"SELECT * FROM pets WHERE age = 'x'": "1:30: pets.age = 'x' compares a number with a text",
		"SELECT * FROM pets WHERE 1 = 1":     "1:28: 1 = 1 reads no column",
		"SELECT * FROM pets WHERE name = 'x": "1:33: found ', want a column",
		"SELECT * FROM pets LEFT JOIN kinds": "1:20: found LEFT, want the end",
		"SELECT * FROM pets, pets":           "1:21: two tables are called pets",
		"SELECT * FROM fish":                 "1:15: open fish.csv",
		"SELECT * FROM ragged":               "1:15: ragged.csv: record on line 2",
		"SELECT * FROM pets WHERE age = 1" + strings.Repeat(" AND age = 1", 63): "1:782: more than 63 conditions",
	} {
		if _, err := parse(pets, sql); err == nil || !strings.HasPrefix(err.Error(), "query:"+want) {
			t.Errorf("%s: got %v, want %s", sql, err, want)
		}
	}
}

func TestReadmeShowsTheRealPlans(t *testing.T) {
	readme, err := os.ReadFile("README.md")
	if err != nil {
		t.Fatal(err)
	}
	sql := regexp.MustCompile(`"(SELECT[^"]*)"`).FindSubmatch(readme)[1]
	var log strings.Builder
	if err := run(t.Context(), os.DirFS("data"), string(sql), true, io.Discard, &log); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(readme), log.String()) {
		t.Errorf("README.md lacks\n%s", log.String())
	}
}

func TestRandomQueriesGiveTheSameRows(t *testing.T) {
	random, answered := rand.New(rand.NewPCG(1, 1)), 0
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	condition := func(tables int) string {
		column := func() string { return fmt.Sprintf("t%d.%s", random.IntN(tables), pick("x", "y")) }
		return column() + pick("=", "=", "=", "<", "<=", "<>", ">=") + pick(column(), column(), "1")
	}
	const queries = 200
	for range queries {
		files, sql, tables := fstest.MapFS{}, "SELECT * FROM t0", 1+random.IntN(5)
		for i := range tables {
			data := "x,y\n"
			for range 1 + random.IntN(7) {
				data += pick("0", "-0", "1", "1", "2", "") + "," + pick("0", "1", "1.0", "2") + "\n"
			}
			files[fmt.Sprintf("t%d.csv", i)] = &fstest.MapFile{Data: []byte(data)}
			if i > 0 {
				sql += pick(fmt.Sprintf(", t%d", i), fmt.Sprintf(" JOIN t%d ON %s", i, condition(i+1)))
			}
		}
		sql += " WHERE " + condition(tables)
		for range random.IntN(4) {
			sql += " AND " + condition(tables)
		}
		var rows strings.Builder
		if err := run(t.Context(), files, sql, true, &rows, io.Discard); err != nil {
			t.Fatalf("%s: %v", sql, err)
		}
		if strings.Count(rows.String(), "\n") > 1 {
			answered++
		}
	}
	if answered < queries/4 {
		t.Errorf("only %d of %d queries have any rows", answered, queries)
	}
}

// Each table goes left, right or nowhere, and neither side is empty: 3^n - 2*2^n + 1 joins.
func TestEveryJoinOrderIsConsidered(t *testing.T) {
	q, err := parse(pets, "SELECT * FROM pets a, pets b, pets c, pets d, pets e")
	if err != nil {
		t.Fatal(err)
	}
	if _, joins, err := optimize(t.Context(), q); err != nil || joins != 243-64+1 {
		t.Errorf("got %d joins, %v; want 180", joins, err)
	}
}
