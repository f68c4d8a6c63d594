package gather

import (
	"math"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/container"
	"github.com/joingen/joingen/runtime/prim"
)

// Sets gathers for set-union.
func Sets(w *engine.Worker, t *engine.Table, staged *engine.Staged) {
	staged.Rows, staged.Slack = gather(w, t, staged.Rows, func(w *engine.Worker, sort int32, sets []uint32) (uint32, int, int) {
		return mergeSorted(w, sort, sets, 1)
	})
}

// MultiSets gathers for multiset-sum.
func MultiSets(w *engine.Worker, t *engine.Table, staged *engine.Staged) {
	staged.Rows, staged.Slack = gather(w, t, staged.Rows, func(w *engine.Worker, sort int32, multisets []uint32) (uint32, int, int) {
		// A sum that is too large is left for the merge to report.
		n := fitting(w, multisets, math.MaxInt64, func(m uint32) int64 { return prim.MultiSetLength(w, sort, m) })
		return mergeSorted(w, sort, multisets[:n], container.MultiSetStride)
	})
}

// mergeSorted merges as a merge sort does, on a stack of runs of which each is over twice as long as the next.
func mergeSorted(w *engine.Worker, sort int32, values []uint32, stride int) (result uint32, used, words int) {
	var stack, merged []uint32
	var starts []int
	for more := true; more; {
		starts, stack = append(starts, len(stack)), append(stack, w.Containers.Contents(sort, values[used])...)
		used++
		more = used < len(values) && !w.Overdue()
		for top := len(starts) - 1; top > 0; top-- {
			below, above := stack[starts[top-1]:starts[top]], stack[starts[top]:]
			if more && len(below) > 2*len(above) {
				break
			}
			merged = mergeRuns(merged[:0], below, above, stride)
			stack, starts = append(stack[:starts[top-1]], merged...), starts[:top]
		}
	}
	return w.Containers.Intern(sort, stack), used, len(stack)
}

// mergeRuns appends the entries of both runs. An element of both comes once, with the sum of its counts if it has any.
func mergeRuns(out, a, b []uint32, stride int) []uint32 {
	for len(a) > 0 && len(b) > 0 {
		if b[0] < a[0] {
			a, b = b, a
		}
		switch {
		case stride == 1:
			out = append(out, a[0])
		case a[0] == b[0]:
			out = container.AppendCounted(out, a[0], container.Count(a)+container.Count(b))
		default:
			out = append(out, a[:stride]...)
		}
		if a[0] == b[0] {
			b = b[stride:]
		}
		a = a[stride:]
	}
	return append(append(out, a...), b...)
}
