package main

import (
	"go/types"

	"golang.org/x/tools/go/types/typeutil"
)

// A cell numbers one scalar of a variable or object.
type cell = int64

// A layout places the scalars of a type in consecutive cells.
// All the elements of an array share the cells of one.
type layout struct {
	size     int64
	pointers []int64 // the offsets that can hold an address
	fields   []int64 // where each field of a struct or tuple starts
	parts    []part  // the value and everything nested in it, outermost first
}

type part struct {
	offset int64
	typ    types.Type
	path   string
}

func (a *analysis) layoutOf(t types.Type) *layout {
	t = t.Underlying()
	if l := a.layouts[t]; l != nil {
		return l
	}
	l := &layout{parts: []part{{typ: t}}}
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			l.add(a.layoutOf(field.Type()), "."+field.Name())
		}
	case *types.Tuple:
		for member := range t.Variables() {
			l.add(a.layoutOf(member.Type()), "")
		}
	case *types.Array:
		l.add(a.layoutOf(t.Elem()), "[*]")
	case *types.Pointer, *types.Slice, *types.Map, *types.Chan, *types.Signature, *types.Interface:
		l.pointers = []int64{0}
	case *types.Basic:
		if t.Kind() == types.UnsafePointer {
			l.pointers = []int64{0}
		}
	}
	l.size = max(l.size, 1)
	a.layouts[t] = l
	return l
}

func (l *layout) add(member *layout, name string) {
	l.fields = append(l.fields, l.size)
	for _, offset := range member.pointers {
		l.pointers = append(l.pointers, l.size+offset)
	}
	for _, p := range member.parts {
		l.parts = append(l.parts, part{l.size + p.offset, p.typ, name + p.path})
	}
	l.size += member.size
}

// entryOf is what a map points to: one key and one value, which stand for all.
func entryOf(m *types.Map) *types.Struct {
	return types.NewStruct([]*types.Var{
		types.NewField(0, nil, "key", m.Key(), false),
		types.NewField(0, nil, "value", m.Elem(), false),
	}, nil)
}

// pointee gives the type of the object behind a pointer, slice, channel or map.
func pointee(t types.Type) types.Type {
	switch t := t.Underlying().(type) {
	case *types.Map:
		return entryOf(t)
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return nil
}

func is[T types.Type](t types.Type) bool {
	_, ok := t.Underlying().(T)
	return ok
}

// typeNumbers gives identical types the same number.
type typeNumbers struct {
	numbers typeutil.Map
	types   []types.Type
}

func (n *typeNumbers) of(t types.Type) int64 {
	number, ok := n.numbers.At(t).(int64)
	if !ok {
		number = int64(len(n.types))
		n.numbers.Set(t, number)
		n.types = append(n.types, t)
	}
	return number
}
