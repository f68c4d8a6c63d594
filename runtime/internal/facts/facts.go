// Package facts reads the files of the input command. A file that egglog reads
// has egglog's meaning. Others are read as a spreadsheet would have saved them,
// if there is just one way to do so.
package facts

import (
	"bytes"
	"math"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/par"
)

// Column says what a field holds.
type Column uint8

// The kinds of column.
const (
	Int Column = iota
	Float
	Text
	Ignored // the output of a function to Unit: its word is 0
)

// Rows is the content of a file.
type Rows struct {
	Words    []uint32 // row after row
	Count    int
	Warnings []Note
}

// Note is a warning or an error about a line of the file, counted from 1.
type Note struct {
	Line    int
	Message string
}

// Read parses a file and interns its values in file order. If it returns an
// error it has interned nothing.
func Read(data []byte, columns []Column, values *base.Values, pool *par.Pool) (Rows, *Note) {
	if len(columns) == 0 {
		return Rows{}, nil // egglog finds no rows, whatever the file holds
	}
	data = bytes.TrimPrefix(data, []byte(byteOrderMark))
	parsed, ok := parseClean(data, columns, pool)
	if !ok {
		var err *Note
		if parsed, err = parseUntidy(data, columns, pool); err != nil {
			return Rows{}, err
		}
	}
	parsed.intern(values)
	return Rows{parsed.words, len(parsed.words) / len(columns), parsed.warnings}, nil
}

// table is a parsed file whose values have yet to be interned.
type table struct {
	words    []uint32
	pending  [][]pending // in file order
	text     []byte
	warnings []Note
}

// pending is a value that is not its own word.
type pending struct {
	cell   int
	bits   uint64 // of a number, or where a string starts in the table's text
	length uint32 // of a string
	column Column
}

// maxField bounds the bytes of a field.
const maxField = math.MaxInt32

func (t *table) intern(values *base.Values) {
	for _, list := range t.pending {
		for _, p := range list {
			switch p.column {
			case Int:
				t.words[p.cell] = values.IntWord(int64(p.bits))
			case Float:
				t.words[p.cell] = values.FloatWord(math.Float64frombits(p.bits))
			case Text:
				t.words[p.cell] = values.BytesWord(t.text[p.bits:][:p.length])
			}
		}
	}
}
