package prim

import (
	"errors"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/container"
	"github.com/joingen/joingen/runtime/internal/scratch"
)

// closure is a function value made ready for calls. It holds scratch space.
type closure struct {
	w        *engine.Worker
	target   *engine.Target
	captured []uint32
	room     []uint32 // for the captured and the remaining arguments
}

// open prepares f for calls with arity more arguments. The caller defers release.
func open(w *engine.Worker, sort int32, f uint32, arity int) closure {
	words := store(w).Contents(sort, f)
	return closure{w: w, target: &w.Program.Targets[words[0]], captured: words[1:], room: scratch.Hold(w, len(words)-1+arity)}
}

func (c *closure) arguments(rest ...uint32) []uint32 {
	return append(append(c.room, c.captured...), rest...)
}

// call applies the function value. If the context forbids that, it stops the run.
func (c *closure) call(rest ...uint32) (uint32, bool) {
	w, target := c.w, c.target
	switch {
	case w.Interrupted():
		return 0, false
	case target.Table < 0:
		p := &w.Program.Primitives[target.Primitive]
		if !c.allowed(p.Reads, p.Writes) {
			return 0, false
		}
		return p.Call(w, c.arguments(rest...))
	case w.Program.Tables[target.Table].Kind == engine.Function:
		if !c.allowed(true, false) {
			return 0, false
		}
		return w.Lookup(target.Table, c.arguments(rest...)...)
	case !c.allowed(false, true):
		return 0, false
	}
	return w.Construct(target.Table, c.arguments(rest...)...), true
}

func (c *closure) allowed(reads, writes bool) bool {
	var reason string
	switch {
	case writes && !c.w.CanWrite():
		reason = "it writes to tables, which a query may not do"
	case reads && !c.w.CanRead():
		reason = "it reads tables, which only top-level commands and :naive or :unsafe-seminaive rules may do"
	default:
		return true
	}
	c.w.Abort(errors.New("cannot apply the function value " + c.target.Name + " here: " + reason))
	return false
}

// Apply is unstable-app.
func Apply(w *engine.Worker, sort int32, f uint32, args ...uint32) (uint32, bool) {
	defer scratch.Release(w, len(w.Scratch))
	c := open(w, sort, f, len(args))
	return c.call(args...)
}

// VecMap is unstable-vec-map, which drops the elements where f fails.
func VecMap(w *engine.Worker, fnSort, sort, resultSort int32, f, v uint32) (uint32, bool) {
	defer scratch.Release(w, len(w.Scratch))
	c, elements := open(w, fnSort, f, 1), store(w).Contents(sort, v)
	result := scratch.Hold(w, len(elements))
	for _, x := range elements {
		if y, ok := c.call(x); ok {
			result = append(result, y)
		} else if w.Aborted() {
			return 0, false
		}
	}
	return store(w).Intern(resultSort, result), true
}

// MultiSetMap is unstable-multiset-map, which drops the elements where f fails.
func MultiSetMap(w *engine.Worker, fnSort, sort, resultSort int32, f, m uint32) (uint32, bool) {
	defer scratch.Release(w, len(w.Scratch))
	c, entries := open(w, fnSort, f, 1), store(w).Contents(sort, m)
	result := scratch.Hold(w, len(entries))
	for ; len(entries) > 0; entries = entries[counted:] {
		if y, ok := c.call(entries[0]); ok {
			result = container.AppendCounted(result, y, container.Count(entries))
		} else if w.Aborted() {
			return 0, false
		}
	}
	return Normalized(w, resultSort, result...), true
}

// MultiSetFilter is unstable-multiset-filter.
func MultiSetFilter(w *engine.Worker, fnSort, sort int32, f, m uint32) (uint32, bool) {
	return filter(w, fnSort, sort, f, m, true)
}

// MultiSetFilterNot is unstable-multiset-filter-not.
func MultiSetFilterNot(w *engine.Worker, fnSort, sort int32, f, m uint32) (uint32, bool) {
	return filter(w, fnSort, sort, f, m, false)
}

func filter(w *engine.Worker, fnSort, sort int32, f, m uint32, keep bool) (uint32, bool) {
	defer scratch.Release(w, len(w.Scratch))
	c, entries := open(w, fnSort, f, 1), store(w).Contents(sort, m)
	result := scratch.Hold(w, len(entries))
	for ; len(entries) > 0; entries = entries[counted:] {
		_, ok := c.call(entries[0])
		if !ok && w.Aborted() {
			return 0, false
		}
		if ok == keep {
			result = append(result, entries[:counted]...)
		}
	}
	return store(w).Intern(sort, result), true
}

// MultiSetFlatMap is unstable-multiset-flat-map, which keeps the elements where f fails.
func MultiSetFlatMap(w *engine.Worker, fnSort, sort int32, f, m uint32) (uint32, bool) {
	defer scratch.Release(w, len(w.Scratch))
	c, entries := open(w, fnSort, f, 1), store(w).Contents(sort, m)
	// The calls come first, so that the size of the result is known.
	kept, images := scratch.Hold(w, len(entries)), scratch.Hold(w, len(entries))
	var words int64
	for ; len(entries) > 0; entries = entries[counted:] {
		switch image, ok := c.call(entries[0]); {
		case ok:
			images = container.AppendCounted(images, image, container.Count(entries))
			words += Length(w, sort, image)
		case w.Aborted():
			return 0, false
		default:
			kept = append(kept, entries[:counted]...)
		}
	}
	if words += int64(len(kept)); words > counted*maxElements {
		return tooManyDistinct(w)
	}
	sum := tally{entries: scratch.Words(w, int(words))}
	sum.add(kept, 1)
	for ; len(images) > 0; images = images[counted:] {
		sum.add(store(w).Contents(sort, images[0]), container.Count(images))
	}
	return sum.intern(w, sort)
}

// MultiSetReduce is unstable-multiset-reduce, which uses initial only if m is empty.
func MultiSetReduce(w *engine.Worker, fnSort, sort int32, f, initial, m uint32) (uint32, bool) {
	defer scratch.Release(w, len(w.Scratch))
	c, entries := open(w, fnSort, f, 2), store(w).Contents(sort, m)
	if len(entries) == 0 {
		return initial, true
	}
	if MultiSetLength(w, sort, m) > maxElements {
		return scratch.TooLarge(w, "the MultiSet to reduce", maxElements, "elements")
	}
	result, skip := entries[0], int64(1)
	for ; len(entries) > 0; entries, skip = entries[counted:], 0 {
		for range container.Count(entries) - skip {
			var ok bool
			if result, ok = c.call(result, entries[0]); !ok {
				return 0, false
			}
		}
	}
	return result, true
}

// MultiSetFillIndex is unstable-multiset-fill-index, which stops at the first row that exists.
func MultiSetFillIndex(w *engine.Worker, sort, fnSort int32, m, f uint32) bool {
	defer scratch.Release(w, len(w.Scratch))
	c := open(w, fnSort, f, 3)
	if c.target.Table < 0 {
		return false
	}
	for entries := store(w).Contents(sort, m); len(entries) > 0; entries = entries[counted:] {
		key := c.arguments(m, entries[0])
		if _, exists := w.Lookup(c.target.Table, key...); exists {
			break
		}
		w.Set(c.target.Table, append(key, w.Values.IntWord(container.Count(entries)))...)
	}
	return true
}

// MultiSetClearIndex is unstable-multiset-clear-index.
func MultiSetClearIndex(w *engine.Worker, sort, fnSort int32, m, f uint32) bool {
	defer scratch.Release(w, len(w.Scratch))
	c := open(w, fnSort, f, 2)
	if c.target.Table < 0 {
		return false
	}
	for entries := store(w).Contents(sort, m); len(entries) > 0; entries = entries[counted:] {
		w.Delete(c.target.Table, c.arguments(m, entries[0])...)
	}
	return true
}
