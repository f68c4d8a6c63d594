package main

import (
	"fmt"
	"math/rand/v2"
)

type integer interface {
	int8 | uint8 | int16 | uint32 | int64 | uint64 | int | uint
}

// trace records the calls of one evaluation. Their results depend on it, so their order shows.
var trace uint64

func call[T integer](n T) T {
	trace = trace*31 + uint64(n) + 1
	return T(trace)
}

// value favours the edges of a type, where arithmetic overflows.
func value[T integer](r *rand.Rand) T {
	near := T(r.IntN(5)) - 2
	switch r.IntN(3) {
	case 0:
		return near
	case 1:
		return T(1)<<(8<<r.IntN(4)-1) + near
	}
	return T(r.Uint64())
}

type outcome[R comparable] struct {
	result   R
	trace    uint64
	panicked bool
}

func evaluate[R comparable](f func() R) (o outcome[R]) {
	trace = 0
	defer func() { o.trace, o.panicked = trace, recover() != nil }()
	return outcome[R]{result: f()}
}

func compare[T integer, R comparable](name string, before, after func(a, b, c T, p, q bool) R) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		a, b, c, p, q := value[T](r), value[T](r), value[T](r), r.IntN(2) == 0, r.IntN(2) == 0
		want := evaluate(func() R { return before(a, b, c, p, q) })
		if got := evaluate(func() R { return after(a, b, c, p, q) }); got != want {
			fmt.Printf("%s, for %T %v %v %v and %v %v: got %+v, want %+v\n", name, a, a, b, c, p, q, got, want)
			return
		}
	}
}
