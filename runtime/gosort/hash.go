package gosort

import (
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
	flat        bool
	pointerFree bool
	mask        [maxFlatBytes / 8]uint64 // has the bytes set that are not padding
	strings     []uintptr                // their offsets
}

func layoutOf(t reflect.Type) layout {
	l := layout{flat: t.Size() <= maxFlatBytes, pointerFree: true}
	l.add(t, 0)
	return l
}

func (l *layout) add(t reflect.Type, offset uintptr) {
	if kind := t.Kind(); kind > reflect.Array && kind != reflect.Struct {
		l.pointerFree = false
	}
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
			*(*byte)(unsafe.Add(unsafe.Pointer(&l.mask), i)) = 0xff
		}
	}
}

// The seed differs between runs, which changes no word: those follow the order of appearance.
var seed = maphash.MakeSeed()

func hashOf[T comparable](l *layout, v *T) uint32 {
	var hash [1]uint32
	hashAll(l, unsafe.Slice(v, 1), hash[:])
	return hash[0]
}

// hashAll is compiled for each shape of T, so the size and the alignment are constants.
func hashAll[T comparable](l *layout, values []T, hashes []uint32) {
	if hashes = hashes[:len(values)]; !l.flat {
		for i, v := range values {
			hashes[i] = uint32(maphash.Comparable(seed, v))
		}
		return
	}
	const multiplier, offset = 0x9e3779b97f4a7c15, 0xd6e8feb86659fd93
	for i := range values {
		v, sum := &values[i], uint64(0)
		for at := uintptr(0); at < unsafe.Sizeof(*v); at += unsafe.Alignof(*v) {
			part, mask := unsafe.Add(unsafe.Pointer(v), at), unsafe.Add(unsafe.Pointer(&l.mask), at)
			switch unsafe.Alignof(*v) {
			case 8:
				sum ^= *(*uint64)(part) & *(*uint64)(mask)
			case 4:
				sum ^= uint64(*(*uint32)(part) & *(*uint32)(mask))
			case 2:
				sum ^= uint64(*(*uint16)(part) & *(*uint16)(mask))
			default:
				sum ^= uint64(*(*uint8)(part) & *(*uint8)(mask))
			}
			high, low := bits.Mul64(sum^offset, multiplier)
			sum = high ^ low
		}
		hashes[i] = uint32(sum * multiplier >> 32)
	}
}
