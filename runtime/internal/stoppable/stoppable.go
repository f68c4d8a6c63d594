// Package stoppable allocates large slices without delaying a cancellation. Go
// clears reused memory as it hands it out, which for hundreds of megabytes can
// take a second.
package stoppable

import "context"

// quickItems is the size up to which an allocation is quick enough to wait for.
const quickItems = 1 << 17

// Make returns allocate(length, capacity), or the error of ctx if that is done
// first. The allocation then finishes in the background, and is dropped.
func Make[T any](ctx context.Context, allocate func(length, capacity int) []T, length, capacity int) ([]T, error) {
	if capacity <= quickItems || ctx.Done() == nil {
		return allocate(length, capacity), nil
	}
	made := make(chan []T, 1)
	go func() { made <- allocate(length, capacity) }()
	select {
	case list := <-made:
		return list, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Plain is the built-in make, as an argument for Make.
func Plain[T any](length, capacity int) []T { return make([]T, length, capacity) }
