package gosort

import (
	"cmp"
	"encoding"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/joingen/joingen/runtime/internal/govalue"
)

// codec turns the values of a type into the bytes of a saved graph, and back.
type codec struct {
	// shape changes with what the bytes mean, so that an edit of the type is noticed.
	shape   string
	refuses bool // some part of the type cannot be marshalled
	write   func(data []byte, v reflect.Value) ([]byte, error)
	read    func(data []byte, v reflect.Value) (rest []byte, err error)
}

var errMisfit = errors.New("it does not fit the type")

func (c *codec) fingerprint() uint32 { return uint32(xxhash.Sum64String(c.shape)) }

// AppendBinary is part of govalue.Value.
func (l *loose[T]) AppendBinary(data []byte) ([]byte, error) {
	c := &l.sort.codec
	return c.write(binary.LittleEndian.AppendUint32(data, c.fingerprint()), l.reflected())
}

// Unmarshal is part of govalue.Sort.
func (s *Sort[T]) Unmarshal(data []byte) (govalue.Value, error) {
	if len(data) < 4 || binary.LittleEndian.Uint32(data) != s.codec.fingerprint() {
		return nil, errors.New("its Go type has changed")
	}
	l := &loose[T]{sort: s}
	rest, err := s.codec.read(data[4:], l.reflected())
	if err == nil && len(rest) > 0 {
		err = errMisfit
	}
	return l, cmp.Or(err, s.Check(l.value))
}

func codecOf(t reflect.Type) codec {
	zero := reflect.New(t).Elem()
	// The methods of an embedded field would leave out the other fields.
	if t.Kind() == reflect.Struct && t.NumField() > 1 && slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous }) {
		if c := composite(t); !c.refuses {
			return c
		}
	}
	switch kind := t.Kind(); {
	case marshals[encoding.BinaryMarshaler, encoding.BinaryUnmarshaler](zero):
		return marshalled("binary", encoding.BinaryMarshaler.MarshalBinary, encoding.BinaryUnmarshaler.UnmarshalBinary)
	case marshals[encoding.TextMarshaler, encoding.TextUnmarshaler](zero):
		return marshalled("text", encoding.TextMarshaler.MarshalText, encoding.TextUnmarshaler.UnmarshalText)
	case kind == reflect.Struct || kind == reflect.Array:
		return composite(t)
	case kind == reflect.String:
		return chunk("string", func(v reflect.Value) ([]byte, error) { return []byte(v.String()), nil },
			func(data []byte, v reflect.Value) error { v.SetString(string(data)); return nil })
	case kind == reflect.Bool:
		return number("bool", func(v reflect.Value) uint64 {
			if v.Bool() {
				return 1
			}
			return 0
		}, func(v reflect.Value, n uint64) bool { v.SetBool(n == 1); return n <= 1 })
	case zero.CanInt():
		return number("int", func(v reflect.Value) uint64 { return uint64(v.Int()) },
			func(v reflect.Value, n uint64) bool { v.SetInt(int64(n)); return v.Int() == int64(n) })
	case zero.CanUint():
		return number("uint", reflect.Value.Uint, func(v reflect.Value, n uint64) bool { v.SetUint(n); return v.Uint() == n })
	case zero.CanFloat():
		return number("float", func(v reflect.Value) uint64 { return math.Float64bits(v.Float()) },
			func(v reflect.Value, n uint64) bool {
				v.SetFloat(math.Float64frombits(n))
				return math.Float64bits(v.Float()) == n
			})
	case zero.CanComplex():
		return chunk("complex", func(v reflect.Value) ([]byte, error) {
			return []byte(strconv.FormatComplex(v.Complex(), 'g', -1, t.Bits())), nil
		}, func(data []byte, v reflect.Value) error { return parseAtom(string(data), v) })
	}
	refuse := func([]byte, reflect.Value) ([]byte, error) {
		return nil, fmt.Errorf("%s cannot be marshalled: give the sort a type with MarshalBinary and UnmarshalBinary, or MarshalText and UnmarshalText", t)
	}
	return codec{refuses: true, write: refuse, read: refuse}
}

// marshals reports whether a value's type has both halves of a pair of methods.
func marshals[M, U any](v reflect.Value) bool {
	_, writes := methodsOf(v).(M)
	_, reads := methodsOf(v).(U)
	return writes && reads
}

// marshalled uses the type's own methods. A pointer starts with a byte that says whether it is nil.
func marshalled[M, U any](shape string, marshal func(M) ([]byte, error), unmarshal func(U, []byte) error) codec {
	return chunk(shape, func(v reflect.Value) ([]byte, error) {
		if v.Kind() != reflect.Pointer {
			return marshal(methodsOf(v).(M))
		}
		if v.IsNil() {
			return nil, nil
		}
		data, err := marshal(methodsOf(v).(M))
		return append([]byte{1}, data...), err
	}, func(data []byte, v reflect.Value) error {
		if v.Kind() == reflect.Pointer {
			if len(data) == 0 {
				return nil
			}
			v.Set(reflect.New(v.Type().Elem()))
			data = data[1:]
		}
		return unmarshal(methodsOf(v).(U), data)
	})
}

// composite writes the fields or elements in turn.
func composite(t reflect.Type) codec {
	var parts []codec
	var shape []string
	if t.Kind() == reflect.Array {
		parts = []codec{codecOf(t.Elem())}
		shape = []string{strconv.Itoa(t.Len()), parts[0].shape}
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if field := t.Field(i); field.Name != "_" {
			parts = append(parts, codecOf(field.Type))
			shape = append(shape, field.Name, parts[len(parts)-1].shape)
		}
	}
	return codec{
		refuses: slices.ContainsFunc(parts, func(c codec) bool { return c.refuses }),
		shape:   "(" + strings.Join(shape, " ") + ")",
		write: func(data []byte, v reflect.Value) (_ []byte, err error) {
			for i, part := range partsOf(v) {
				if data, err = parts[i%len(parts)].write(data, part); err != nil {
					break
				}
			}
			return data, err
		},
		read: func(data []byte, v reflect.Value) (_ []byte, err error) {
			for i, part := range partsOf(v) {
				if data, err = parts[i%len(parts)].read(data, part); err != nil {
					break
				}
			}
			return data, err
		},
	}
}

// number writes a value as 64 bits. Set reports whether they fit.
func number(shape string, get func(reflect.Value) uint64, set func(reflect.Value, uint64) bool) codec {
	return codec{
		shape: shape,
		write: func(data []byte, v reflect.Value) ([]byte, error) { return binary.AppendUvarint(data, get(v)), nil },
		read: func(data []byte, v reflect.Value) ([]byte, error) {
			n, size := binary.Uvarint(data)
			if size <= 0 || !set(v, n) {
				return nil, errMisfit
			}
			return data[size:], nil
		},
	}
}

// chunk writes a value as a length and that many bytes.
func chunk(shape string, get func(reflect.Value) ([]byte, error), set func([]byte, reflect.Value) error) codec {
	return codec{
		shape: shape,
		write: func(data []byte, v reflect.Value) ([]byte, error) {
			own, err := get(v)
			return append(binary.AppendUvarint(data, uint64(len(own))), own...), err
		},
		read: func(data []byte, v reflect.Value) ([]byte, error) {
			n, size := binary.Uvarint(data)
			if size <= 0 || n > uint64(len(data)-size) {
				return nil, errMisfit
			}
			data = data[size:]
			return data[n:], set(data[:n:n], v)
		},
	}
}
