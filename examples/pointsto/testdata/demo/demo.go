// Demo passes functions around in every way that the analysis follows.
// A comment gives the exact targets of the dynamic calls on its line.
package main

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

func a() {}
func b() {}
func c() {}

func unused() { pair{c, c}.first() }

type pair struct{ first, second func() }

type nested struct {
	count int
	inner pair
}

func swap(p pair) (func(), func()) { return p.second, p.first }

func fields() {
	p, q := &nested{inner: pair{a, b}}, &nested{inner: pair{c, c}}
	p.inner.first()  // calls a
	p.inner.second() // calls b
	q.inner.first()  // calls c
	x, y := swap(p.inner)
	x() // calls b
	y() // calls a
	inner, second := &p.inner, &q.inner.second
	println(inner, second) // here
}

func collections(n int) {
	list := append([]func(){a}, b)
	list[n]() // calls a b
	other := make([]func(), n)
	copy(other, []func(){c})
	other[n]()               // calls c
	(*[1]func())(other)[0]() // calls c
	m := map[*pair]func(){{first: a}: b}
	for key, value := range m {
		key.first() // calls a
		value()     // calls b
	}
	for _, value := range m {
		value() // calls b
	}
	if f, ok := m[nil]; ok {
		f() // calls b
	}
}

func channels() {
	one, two := make(chan func(), 1), make(chan func(), 1)
	one <- a
	select {
	case two <- b:
	default:
	}
	select {
	case f := <-one:
		f() // calls a
	case f, ok := <-two:
		println(ok)
		go f() // calls b
	}
	defer (<-one)() // calls a
}

type runner interface{ run() }

type byValue struct{ pair }

func (v byValue) run() { v.second() } // calls b

type byPointer struct{ f func() }

func (p *byPointer) run() { p.f() } // calls c

type neverMade struct{}

func (neverMade) run() {}

func interfaces(n int) {
	things := []any{byValue{pair{a, b}}, &byPointer{c}, a, 7}
	things[n].(runner).run()    // calls (*byPointer).run (byValue).run
	things[n].(func())()        // calls a
	things[n].(byValue).first() // calls a
	if _, ok := things[n].(neverMade); ok {
		panic(b)
	}
	bound := []func(){(&byPointer{c}).run}
	bound[n]() // calls (*byPointer).run$bound
}

func capture(f func()) func() {
	return func() { f() } // calls c
}

func each[T any](values ...T) func(func(T) bool) {
	return func(yield func(T) bool) {
		for _, v := range values {
			yield(v) // calls closures$2
		}
	}
}

func closures() { // calls each[func()]$1
	defer func() {
		if f, ok := recover().(func()); ok {
			f() // calls b
		}
	}()
	capture(c)() // calls capture$1
	for f := range each(a) {
		defer f() // calls a
	}
}

var (
	pointer atomic.Pointer[pair]
	value   atomic.Value
	table   sync.Map
	pool    sync.Pool
)

func library() {
	pointer.Store(&pair{a, b})
	pointer.Load().second() // calls b
	value.Store(c)
	value.Load().(func())() // calls c
	table.Store(1, a)
	if f, ok := table.Load(1); ok {
		f.(func())() // calls a
	}
	pool.Put(&pair{b, c})
	pool.Get().(*pair).first() // calls b

	whole := &pair{a, b}
	(*pair)(unsafe.Pointer(&whole.first)).second() // calls b
}

func main() {
	fields()
	collections(0)
	channels()
	interfaces(0)
	closures()
	library()
}
