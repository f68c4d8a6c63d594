package engine

import (
	"fmt"
	"slices"
)

// multiset holds the frames of Resume.Applied that have not been met again.
type multiset struct {
	all    []uint32
	width  int
	counts map[string]int // by a frame's text
}

func newMultiset(frames []uint32, width int) multiset {
	m := multiset{frames, width, map[string]int{}}
	for frame := range slices.Chunk(frames, width) {
		m.counts[fmt.Sprint(frame)]++
	}
	return m
}

// take takes the members out of the multiset as it meets them. It returns, in place, those frames or the others.
func (m multiset) take(frames []uint32, members bool) []uint32 {
	kept := frames[:0]
	for ; len(frames) > 0; frames = frames[m.width:] {
		key := fmt.Sprint(frames[:m.width])
		if m.counts[key]--; m.counts[key] >= 0 == members {
			kept = append(kept, frames[:m.width]...)
		}
	}
	return kept
}
