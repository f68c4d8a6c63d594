package base

import "github.com/joingen/joingen/runtime/internal/arena"

// scalars interns 64-bit patterns.
type scalars struct {
	bits   []uint64
	index  Index
	stored uint32 // see MarkStored
}

// intern returns the entry that equals bits outside the ignored ones, adding it if need be.
func (s *scalars) intern(bits, ignored uint64, frozen bool) uint32 {
	if entry, ok := s.find(bits, ignored); ok {
		return entry
	}
	missIf(frozen)
	s.bits = append(arena.Reserve(s.bits, 1), bits)
	return s.index.Add(mix(bits &^ ignored))
}

func (s *scalars) find(bits, ignored uint64) (uint32, bool) {
	key := bits &^ ignored
	hash := mix(key)
	for entry, at, ok := s.index.Next(hash, hash); ok; entry, at, ok = s.index.Next(hash, at) {
		if s.bits[entry]&^ignored == key {
			return entry, true
		}
	}
	return 0, false
}

// mix lets every bit reach the result: floats differ in their high bits and integers in their low ones.
func mix(key uint64) uint32 {
	key = (key ^ key>>32) * 0x9e3779b97f4a7c15
	key = (key ^ key>>32) * 0xd6e8feb86659fd93
	return uint32(key >> 32)
}

func (s *scalars) truncate(n int) {
	s.bits = s.bits[:n]
	s.index.Truncate(n)
}

func (s *scalars) clone() scalars { return scalars{bits: arena.Clone(s.bits), index: s.index.Clone()} }

func (s *scalars) bytes() int64 { return 8*int64(len(s.bits)) + s.index.bytes() }
