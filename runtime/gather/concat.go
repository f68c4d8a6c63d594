package gather

import (
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/prim"
	"github.com/joingen/joingen/runtime/prim/texts"
)

// mostWords keeps a concatenation quick, and below the size at which its primitive fails.
const mostWords = 1 << 22

// Vecs gathers for (vec-append old new).
func Vecs(w *engine.Worker, t *engine.Table, staged *engine.Staged) {
	staged.Rows, staged.Slack = gather(w, t, staged.Rows, vecs(false))
}

// VecsBackward gathers for (vec-append new old).
func VecsBackward(w *engine.Worker, t *engine.Table, staged *engine.Staged) {
	staged.Rows, staged.Slack = gather(w, t, staged.Rows, vecs(true))
}

// Strings gathers for (+ old new).
func Strings(w *engine.Worker, t *engine.Table, staged *engine.Staged) {
	staged.Rows, staged.Slack = gather(w, t, staged.Rows, strings(false))
}

// StringsBackward gathers for (+ new old).
func StringsBackward(w *engine.Worker, t *engine.Table, staged *engine.Staged) {
	staged.Rows, staged.Slack = gather(w, t, staged.Rows, strings(true))
}

func vecs(backward bool) combiner {
	return func(w *engine.Worker, sort int32, parts []uint32) (uint32, int, int) {
		parts = parts[:fitting(w, parts, mostWords, func(v uint32) int64 { return prim.Length(w, sort, v) })]
		if len(parts) == 1 {
			return parts[0], 1, 0
		}
		if backward {
			slices.Reverse(parts)
		}
		result, _ := prim.VecAppend(w, sort, parts...)
		return result, len(parts), int(prim.Length(w, sort, result))
	}
}

func strings(backward bool) combiner {
	return func(w *engine.Worker, _ int32, parts []uint32) (uint32, int, int) {
		parts = parts[:fitting(w, parts, 4*mostWords, func(s uint32) int64 { return int64(len(w.Values.String(s))) })]
		if len(parts) == 1 {
			return parts[0], 1, 0
		}
		if backward {
			slices.Reverse(parts)
		}
		result, _ := texts.StringConcat(w, parts...)
		return result, len(parts), len(w.Values.String(result)) / 4
	}
}

// fitting returns how many of the first values have sizes that add up to no more than room, and at least 1.
func fitting(w *engine.Worker, values []uint32, room int64, size func(uint32) int64) int {
	for i, value := range values {
		if room -= size(value); room < 0 || w.Overdue() {
			return max(i, 1)
		}
	}
	return len(values)
}
