package gosort

import (
	"slices"

	"github.com/joingen/joingen/runtime/typed"
)

// With returns the option that gives a graph the receiver of some primitives.
func With[R any](receiver R) typed.Option { return typed.Receiver(given[R]{receiver}) }

// given keeps a receiver from being taken for one of another type.
type given[R any] struct{ receiver R }

// Receiver returns the last receiver of type R that a graph was given. It panics
// if there is none, and names the option that gives one.
func Receiver[R any](receivers []any, option string) R {
	for _, r := range slices.Backward(receivers) {
		if r, ok := r.(given[R]); ok {
			return r.receiver
		}
	}
	panic(typed.Misuse("the rules call methods, so New and Load need the option %s", option))
}

// SkipWithoutReceiver is deferred by the test that replays a script, which has no receivers.
// The script calls no typed API, so nothing else in it is misuse.
func SkipWithoutReceiver(skip func(...any)) {
	switch value := recover().(type) {
	case nil:
	case *typed.UsageError:
		skip("the rest of the script calls a method, whose receiver only New can be given")
	default:
		panic(value)
	}
}
