package gosort

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"reflect"
	"unsafe"
)

// maxFlatBytes is the size past which Go's own hash is no slower than ours.
const maxFlatBytes = 64

// layout says what lies where in the memory of a type.
type layout struct {
	// flat means that two values are equal just if their bytes are, padding apart.
	flat    bool
	mask    [maxFlatBytes]byte // 0xff for each byte that is not padding
	strings []uintptr          // their offsets
}

func layoutOf(t reflect.Type) layout {
	l := layout{flat: t.Size() <= maxFlatBytes}
	l.add(t, 0)
	return l
}

func (l *layout) add(t reflect.Type, offset uintptr) {
	switch t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if field := t.Field(i); field.Name != "_" {
				l.add(field.Type, offset+field.Offset)
			}
		}
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			l.add(t.Elem(), offset+i*t.Elem().Size())
		}
	case reflect.String:
		l.flat, l.strings = false, append(l.strings, offset)
	case reflect.Interface, reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128:
		l.flat = false
	default: // a pointer too, since what an interned one points at is on the heap, which never moves
		for i := offset; l.flat && i < offset+t.Size(); i++ {
			l.mask[i] = 0xff
		}
	}
}

// The seed differs between runs, which changes no word: those follow the order of appearance.
var seed = maphash.MakeSeed()

// hashOf is compiled for each shape of T, so the size is a constant and all but one of its branches go.
func hashOf[T comparable](l *layout, v T) uint32 {
	if !l.flat {
		return uint32(maphash.Comparable(seed, v))
	}
	var sum uint64
	data := unsafe.Slice((*byte)(unsafe.Pointer(&v)), unsafe.Sizeof(v))
	at := 0
	for ; at+8 <= len(data); at += 8 {
		sum = mix(sum ^ binary.LittleEndian.Uint64(data[at:])&binary.LittleEndian.Uint64(l.mask[at:]))
	}
	if len(data)&4 != 0 {
		sum = mix(sum ^ uint64(binary.LittleEndian.Uint32(data[at:])&binary.LittleEndian.Uint32(l.mask[at:])))
		at += 4
	}
	for ; at < len(data); at++ {
		sum = mix(sum ^ uint64(data[at]&l.mask[at]))
	}
	return uint32(mix(sum))
}

func mix(n uint64) uint64 {
	high, low := bits.Mul64(n^0xd6e8feb86659fd93, 0x9e3779b97f4a7c15)
	return high ^ low
}
