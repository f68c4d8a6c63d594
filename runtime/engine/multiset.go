package engine

import "encoding/binary"

// multiset holds the frames of Resume.Applied that have not been met again.
type multiset struct {
	all    []uint32
	width  int
	counts map[string]int
}

func newMultiset(frames []uint32, width int) multiset {
	m := multiset{frames, width, map[string]int{}}
	for ; len(frames) > 0; frames = frames[width:] {
		m.counts[m.keyOf(frames)]++
	}
	return m
}

// keyOf returns the key of the first frame.
func (m multiset) keyOf(frames []uint32) string {
	var key []byte
	for _, word := range frames[:m.width] {
		key = binary.LittleEndian.AppendUint32(key, word)
	}
	return string(key)
}

// split takes the members out of the multiset as it meets them. It returns, in place, those frames or the others.
func (m multiset) split(frames []uint32, members bool) []uint32 {
	kept := frames[:0]
	for ; len(frames) > 0; frames = frames[m.width:] {
		key := m.keyOf(frames)
		member := m.counts[key] > 0
		if member {
			m.counts[key]--
		}
		if member == members {
			kept = append(kept, frames[:m.width]...)
		}
	}
	return kept
}

// remove drops each member once from frames.
func (m multiset) remove(frames []uint32) []uint32 { return m.split(frames, false) }

// frames returns the members, and uses the multiset up.
func (m multiset) frames() []uint32 { return m.split(m.all, true) }
