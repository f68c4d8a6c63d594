package gosort

import (
	"math"
	"math/rand/v2"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"unsafe"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime/internal/base"
)

func valuesOf(s base.GoSort) *base.Values {
	values := base.NewValues(nil, nil, nil)
	values.Go = []base.GoValues{s.NewValues()}
	return values
}

// agreesWithAMap interns values one by one and in batches, across clones and resets.
func agreesWithAMap[T comparable](t *testing.T, value func(n uint64) T) {
	t.Helper()
	random, s := rand.New(rand.NewPCG(1, 2)), NewSort("T", 0, value(0))
	values, model := valuesOf(s), map[T]uint32{value(0): 0}
	check := func(v T, word uint32) {
		if _, known := model[v]; !known {
			model[v] = uint32(len(model))
		}
		if word != model[v] || s.Value(values, word) != v {
			t.Fatalf("%v has word %d, want %d", v, word, model[v])
		}
	}
	for round := range 60 {
		pending := s.Pending(values, 300)
		for range random.IntN(300) {
			pending = append(pending, value(random.Uint64N(3000)))
		}
		given, words := append([]T(nil), pending...), make([]uint32, len(pending))
		s.Words(values, pending, words)
		for i, v := range given {
			check(v, words[i])
		}
		values.MarkStored()
		v := value(random.Uint64N(6000))
		_, old := model[v]
		_, found := s.Find(values, v)
		check(v, s.Word(values, v))
		_, stored := s.Stored(values, v)
		expect.Equal(t, "found before, and stored after", [2]bool{found, stored}, [2]bool{old, old})
		switch round % 25 {
		case 10:
			values = values.Clone()
		case 24:
			values.Reset()
			model = map[T]uint32{value(0): 0}
		}
	}
}

func TestInterning(t *testing.T) {
	type padded struct {
		small uint8
		_     uint16
		large uint64
	}
	noise := byte(0)
	agreesWithAMap(t, func(n uint64) (p padded) {
		noise++
		for i := range unsafe.Sizeof(p) {
			*(*byte)(unsafe.Add(unsafe.Pointer(&p), i)) = noise
		}
		p.small, p.large = uint8(n), n>>8<<56
		return p
	})
	agreesWithAMap(t, func(n uint64) [3]byte { return [3]byte{byte(n), 0, byte(n >> 8)} })
	agreesWithAMap(t, func(n uint64) [3]int16 { return [3]int16{2: int16(n)} })
	agreesWithAMap(t, func(n uint64) [20]uint32 { return [20]uint32{19: uint32(n)} })
	agreesWithAMap(t, func(n uint64) string { return strings.Repeat("x", int(n%200)) })
	agreesWithAMap(t, func(n uint64) float64 { return math.Copysign(float64(n/200), float64(n%2)-0.5) })
	agreesWithAMap(t, func(n uint64) any { return []any{int32(n), uint32(n), nil}[n%3] })
	agreesWithAMap(t, func(uint64) struct{} { return struct{}{} })
}

func TestPatternsSpreadOverTheSlots(t *testing.T) {
	type pair struct{ a, b uint64 }
	for name, value := range map[string]func(n uint64) pair{
		"counting":   func(n uint64) pair { return pair{n, 0} },
		"high bits":  func(n uint64) pair { return pair{0, n << 48} },
		"equal":      func(n uint64) pair { return pair{n << 20, n << 20} },
		"complement": func(n uint64) pair { return pair{^n, n} },
		"grid":       func(n uint64) pair { return pair{n >> 8 << 32, n & 255 << 12} },
	} {
		s := NewSort[pair]("pair", 0)
		values := valuesOf(s)
		for n := range uint64(1 << 16) {
			s.Word(values, value(n))
		}
		run, longest := 0, 0
		for _, slot := range s.in(values).slots {
			if run++; slot == 0 {
				run = 0
			}
			longest = max(longest, run)
		}
		if longest > 40 {
			t.Errorf("%s: %d slots in a row are taken", name, longest)
		}
	}
}

// reload saves a value of one type, and loads it as another.
func reload[To, From comparable](v From) (To, error) {
	data, err := NewSort[From]("T", 0).Loose(v).AppendBinary(nil)
	if err != nil {
		return *new(To), err
	}
	to := NewSort[To]("T", 0)
	for cut := range data {
		if _, err := to.Unmarshal(data[:cut]); err == nil {
			panic("a truncated value has loaded")
		}
	}
	loaded, err := to.Unmarshal(data)
	if err != nil {
		return *new(To), err
	}
	return loaded.Any().(To), nil
}

func survives[T comparable](t *testing.T, v T) {
	t.Helper()
	got, err := reload[T](v)
	expect.NoError(t, err)
	expect.Equal(t, "the loaded value", got, v)
}

type everything struct {
	On    bool
	n     int8
	u     [2]uint64
	f     float32
	c     complex128
	text  string
	inner struct{ addr netip.Addr }
}

var sample = everything{true, -128, [2]uint64{1, math.MaxUint64}, 0.1, 1 - 2i, `a "b"`, struct{ addr netip.Addr }{netip.IPv6Loopback()}}

func TestSaving(t *testing.T) {
	survives(t, sample)
	survives(t, (*url.URL)(nil))
	survives(t, struct {
		netip.Addr
		port uint16
	}{netip.IPv6Loopback(), 80})
	link, err := reload[*url.URL](&url.URL{Path: "a"})
	expect.NoError(t, err)
	expect.Equal(t, "what a pointer points at", *link, url.URL{Path: "a"})

	wider, err := reload[uint32](uint8(200))
	expect.NoError(t, err)
	expect.Equal(t, "a wider integer", wider, 200)
	_, err = reload[uint8](uint32(256))
	expect.ErrorHas(t, err, "does not fit")
	_, err = reload[struct{ B, A int }](struct{ A, B int }{})
	expect.ErrorHas(t, err, "has changed")
	_, err = reload[struct{ p *int }](struct{ p *int }{})
	expect.ErrorHas(t, err, "*int cannot be marshalled")
}

func TestText(t *testing.T) {
	s := NewSort[everything]("All", 0)
	expect.Text(t, string(s.Loose(sample).AppendText(nil)), `(All true -128 1 18446744073709551615 0.10000000149011612 "(1-2i)" "a \"b\"" "::1")`)
	atoms := []string{"true", "-128", "1", "18446744073709551615", "0.10000000149011612", "(1-2i)", `a "b"`, "::1"}
	parsed, err := s.Parse(atoms)
	expect.NoError(t, err)
	expect.Equal(t, "the parsed value", parsed.Any(), any(sample))
	for want, bad := range map[string][]string{"too few": atoms[:7], "too many": append(atoms, "1"), `"128" is not of type int8`: {"true", "128"}} {
		_, err := s.Parse(bad)
		expect.ErrorHas(t, err, "sort All", want)
	}

	type ring struct {
		n    int
		next *ring
	}
	r := &ring{n: 1}
	r.next = r
	expect.Text(t, string(NewSort[*ring]("Ring", 0).Loose(r).AppendText(nil)), "(Ring 1 _)")
}

func BenchmarkWords(b *testing.B) {
	type pair struct{ a, b uint64 }
	random, s := rand.New(rand.NewPCG(1, 2)), NewSort[pair]("pair", 0)
	values, all, words := valuesOf(s), make([]pair, 1<<18), make([]uint32, 1<<13)
	for i := range all {
		all[i] = pair{random.Uint64N(256), random.Uint64N(256)}
	}
	for from := 0; b.Loop(); from = (from + len(words)) % len(all) {
		s.Words(values, all[from:][:len(words)], words)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(words)), "ns/value")
}
