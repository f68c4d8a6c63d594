package factfile

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/facts"
)

// This file converts rows by reflection, so that a package that has no fact files needs no code for them.

func columnsOf(row reflect.Type) ([]facts.Column, error) {
	if row.Kind() != reflect.Struct {
		return nil, fmt.Errorf("factfile: a row must be a struct, not %s", row)
	}
	var columns []facts.Column
	for i := range row.NumField() {
		switch field := row.Field(i); {
		case !field.IsExported():
			return nil, fmt.Errorf("factfile: field %s of %s is not exported", field.Name, row)
		case field.Type.Kind() == reflect.Int64:
			columns = append(columns, facts.Int)
		case field.Type.Kind() == reflect.Float64:
			columns = append(columns, facts.Float)
		case field.Type.Kind() == reflect.String:
			columns = append(columns, facts.Text)
		case field.Type == reflect.TypeFor[struct{}]():
			columns = append(columns, facts.Ignored)
		case field.Name != "Class" || i < row.NumField()-1 || !isNode(row):
			return nil, fmt.Errorf("factfile: field %s of %s has type %s, want int64, float64, string or struct{}", field.Name, row, field.Type)
		}
	}
	return columns, nil
}

// isNode tells a constructor's row from that of a table whose author has called a field Class.
func isNode(row reflect.Type) bool {
	return strings.HasSuffix(strings.TrimRight(row.Name(), "_"), "Node")
}

func decode(row reflect.Value, columns []facts.Column, words []uint32, values *base.Values) {
	for c, column := range columns {
		switch column {
		case facts.Int:
			row.Field(c).SetInt(values.Int(words[c]))
		case facts.Float:
			row.Field(c).SetFloat(values.Float(words[c]))
		case facts.Text:
			row.Field(c).SetString(values.String(words[c]))
		}
	}
}

func encode(row reflect.Value, columns []facts.Column, fields []facts.Field) {
	for c, column := range columns {
		switch column {
		case facts.Int:
			fields[c].Int = row.Field(c).Int()
		case facts.Float:
			fields[c].Float = row.Field(c).Float()
		case facts.Text:
			fields[c].Text = row.Field(c).String()
		}
	}
}
