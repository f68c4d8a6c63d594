package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A value is a number or a text; the other field is zero.
type value struct {
	number float64
	text   string
}

func (v value) compare(w value) int {
	return cmp.Or(cmp.Compare(v.number, w.number), strings.Compare(v.text, w.text))
}

// parseNumber refuses numbers so large that two integers could get the same float64.
func parseNumber(field string) (float64, bool) {
	n, err := strconv.ParseFloat(field, 64)
	return n, err == nil && math.Abs(n) < 1<<53
}

type table struct {
	rows    int
	columns []*column
}

type column struct {
	name    string
	fields  []string // as in the file; an empty one is NULL
	values  []value
	numeric bool

	// Statistics, which leave out NULL.
	sorted   []value
	distinct int
}

// readTable reads NAME.csv, whose first line names the columns.
func readTable(files fs.FS, name string) (*table, error) {
	name += ".csv"
	data, err := fs.ReadFile(files, name)
	if err != nil {
		return nil, err
	}
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(string(data), "\ufeff"))).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(records) == 0 {
		return nil, fmt.Errorf("%s has no header line", name)
	}
	t := &table{rows: len(records) - 1}
	for i, heading := range records[0] {
		fields := make([]string, t.rows)
		for row, record := range records[1:] {
			fields[row] = record[i]
		}
		t.columns = append(t.columns, newColumn(heading, fields))
	}
	return t, nil
}

func newColumn(name string, fields []string) *column {
	c := &column{name: name, fields: fields, values: make([]value, len(fields))}
	c.numeric = !slices.ContainsFunc(fields, func(field string) bool {
		_, ok := parseNumber(field)
		return !ok && field != ""
	})
	for row, field := range fields {
		if field == "" {
			continue
		}
		if c.numeric {
			c.values[row].number, _ = parseNumber(field)
		} else {
			c.values[row].text = field
		}
		c.sorted = append(c.sorted, c.values[row])
	}
	slices.SortFunc(c.sorted, value.compare)
	c.distinct = len(slices.Compact(slices.Clone(c.sorted)))
	return c
}
