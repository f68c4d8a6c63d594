package gosort

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/govalue"
)

// hidden stands for a part whose text would be an address, and so differ between runs.
const hidden = "_"

// AppendText is part of govalue.Value. An integer is its digits, and anything else is
// the sort's name with the value's own text or, failing that, with each of its fields.
func (l *loose[T]) AppendText(text []byte) []byte {
	v := l.reflected()
	if isInteger(v) {
		return appendAtom(text, v)
	}
	return append(appendParts(append(append(text, '('), l.sort.name...), v, true), ')')
}

// Text is part of base.GoSort.
func (s *Sort[T]) Text(values *base.Values, word uint32) string {
	return string(s.Detach(values, word).AppendText(nil))
}

func isInteger(v reflect.Value) bool { return v.CanInt() || v.CanUint() }

// appendParts appends a space and an atom for each part of v. It follows one pointer, if asked.
func appendParts(text []byte, v reflect.Value, follow bool) []byte {
	kind := v.Kind()
	if (kind == reflect.Pointer || kind == reflect.Interface) && v.IsNil() {
		return append(text, " nil"...)
	}
	if kind == reflect.Interface { // whose dynamic type tells apart values with the same parts
		held := reflect.New(v.Elem().Type()).Elem()
		held.Set(v.Elem())
		if own, has := ownText(held); has {
			return base.AppendString(append(text, ' '), own)
		}
		if follow {
			text = base.AppendString(append(text, ' '), held.Type().String())
		}
		return appendParts(text, held, follow)
	}
	if own, has := ownText(v); has && !isInteger(v) {
		return base.AppendString(append(text, ' '), own)
	}
	switch {
	case kind == reflect.Pointer && follow:
		return appendParts(text, v.Elem(), false)
	case kind == reflect.Struct || kind == reflect.Array:
		for _, part := range partsOf(v) {
			text = appendParts(text, part, false)
		}
		return text
	}
	return appendAtom(append(text, ' '), v)
}

// partsOf returns the fields or elements of an addressable value, unexported ones included.
func partsOf(v reflect.Value) (parts []reflect.Value) {
	if v.Kind() == reflect.Array {
		for i := range v.Len() {
			parts = append(parts, v.Index(i))
		}
		return parts
	}
	for i := range v.NumField() {
		if field := v.Field(i); v.Type().Field(i).Name != "_" {
			parts = append(parts, reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem())
		}
	}
	return parts
}

// methodsOf returns what has all the methods of an addressable value.
func methodsOf(v reflect.Value) any {
	if v.Kind() == reflect.Pointer {
		return v.Interface()
	}
	return v.Addr().Interface()
}

// ownText returns what the value's MarshalText, String or Error method says.
func ownText(v reflect.Value) (string, bool) {
	if v.Kind() == reflect.Pointer && v.IsNil() {
		return "", false
	}
	methods := methodsOf(v)
	if marshaler, ok := methods.(encoding.TextMarshaler); ok {
		if text, err := marshaler.MarshalText(); err == nil {
			return string(text), true
		}
	}
	switch methods.(type) {
	case fmt.Stringer, error:
		return fmt.Sprint(methods), true // which survives a panic in the method
	}
	return "", false
}

func appendAtom(text []byte, v reflect.Value) []byte {
	switch {
	case v.CanInt():
		return strconv.AppendInt(text, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(text, v.Uint(), 10)
	case v.CanFloat():
		return base.AppendFloat(text, v.Float())
	case v.CanComplex():
		return base.AppendString(text, strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits()))
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(text, v.Bool())
	case v.Kind() == reflect.String:
		return base.AppendString(text, v.String())
	}
	return append(text, hidden...)
}

// Parse is part of govalue.Sort.
func (s *Sort[T]) Parse(atoms []string) (govalue.Value, error) {
	l := &loose[T]{sort: s}
	rest, err := parseParts(atoms, l.reflected())
	if err == nil && len(rest) > 0 {
		err = errors.New("it has too many parts")
	}
	if err == nil {
		err = s.Check(l.value)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read a value of sort %s: %w", s.name, err)
	}
	return l, nil
}

// parseParts undoes appendParts, and returns the atoms that are left.
func parseParts(atoms []string, v reflect.Value) (rest []string, err error) {
	_, marshals := methodsOf(v).(encoding.TextMarshaler)
	_, hasText := ownText(v)
	if kind := v.Kind(); !marshals && !hasText && (kind == reflect.Struct || kind == reflect.Array) {
		for _, part := range partsOf(v) {
			if atoms, err = parseParts(atoms, part); err != nil {
				return nil, err
			}
		}
		return atoms, nil
	}
	if len(atoms) == 0 {
		return nil, errors.New("it has too few parts")
	}
	if isInteger(v) || !marshals && !hasText {
		return atoms[1:], parseAtom(atoms[0], v)
	}
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
	}
	if unmarshaler, ok := methodsOf(v).(encoding.TextUnmarshaler); ok {
		return atoms[1:], unmarshaler.UnmarshalText([]byte(atoms[0]))
	}
	return nil, fmt.Errorf("%s has a text of its own, and no UnmarshalText method", v.Type())
}

func parseAtom(atom string, v reflect.Value) error {
	var parsed any
	var err error
	switch t := v.Type(); {
	case v.CanInt():
		parsed, err = strconv.ParseInt(atom, 10, t.Bits())
	case v.CanUint():
		parsed, err = strconv.ParseUint(atom, 10, t.Bits())
	case v.CanFloat():
		parsed, err = strconv.ParseFloat(atom, t.Bits())
	case v.CanComplex():
		parsed, err = strconv.ParseComplex(atom, t.Bits())
	case v.Kind() == reflect.Bool:
		parsed, err = strconv.ParseBool(atom)
	case v.Kind() == reflect.String:
		parsed = atom
	default:
		return fmt.Errorf("text cannot stand for a %s", t)
	}
	if err != nil {
		return fmt.Errorf("%q is not of type %s", atom, v.Type())
	}
	v.Set(reflect.ValueOf(parsed).Convert(v.Type()))
	return nil
}
