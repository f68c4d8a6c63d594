// Package expect has the assertions that tests in several packages share. Each
// ends the test when it fails.
//
// It needs only the standard library, because whatever the runtime's tests
// import reaches the go.sum of every user.
package expect

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

// NoError requires that err is nil.
func NoError(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// ErrorHas requires an error whose text has each of the parts.
func ErrorHas(tb testing.TB, err error, parts ...string) {
	tb.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			tb.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

// Equal compares with ==.
func Equal[T comparable](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if got != want {
		tb.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

// Same compares through slices, maps and pointers.
func Same[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if !reflect.DeepEqual(got, want) {
		tb.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

// Text compares texts of several lines.
func Text(tb testing.TB, got, want string) {
	tb.Helper()
	if got != want {
		tb.Fatalf("got:\n%s\nwant:\n%s", got, want)
	}
}

// PanicOf returns the value that f panics with, as an error.
func PanicOf(f func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case error:
			err = cause
		default:
			err = fmt.Errorf("%v", cause)
		}
	}()
	f()
	return nil
}
