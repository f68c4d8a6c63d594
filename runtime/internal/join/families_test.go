package join_test

import (
	"fmt"
	"strings"
)

// family is facts of any size n, and rules on which a careless join takes n*n steps or more.
type family struct {
	name  string
	facts func(m *meter, n int)
	rules map[string]func(n int) int // with the number of frames that each must find
}

type rules = map[string]func(n int) int

func none(int) int    { return 0 }
func one(int) int     { return 1 }
func nMany(n int) int { return n }

// chain returns the atoms of a path from x0 to x<length>, in the named tables in turn.
func chain(length int, names ...string) string {
	var text strings.Builder
	for i := range length {
		fmt.Fprintf(&text, "%s(x%d,x%d) ", names[i%len(names)], i, i+1)
	}
	return text.String()
}

// star returns atoms that share only x.
func star(arms int, name string) string {
	var text strings.Builder
	for i := range arms {
		fmt.Fprintf(&text, "%s(x,y%d) ", name, i)
	}
	return text.String()
}

// hub links node 0 with each of n others, both ways.
func hub(m *meter, names string, n int) {
	for i := 1; i <= n; i++ {
		m.add(names, 0, i)
		m.add(names, i, 0)
	}
}

// ring gives each of n nodes four successors.
func ring(m *meter, names string, n int) {
	for i := range 4 * n {
		m.add(names, i/4, (i+1)%n)
	}
}

var acyclicFamilies = []family{
	{"ignored columns", func(m *meter, n int) {
		for i := range n {
			m.add("r s t", i%4, i)
			m.add("w", i%4, i, i)
		}
	}, rules{
		"r(x,_) s(x,_) t(x,_) -> x":   func(int) int { return 4 },
		"r(x,y) s(x,_) w(x,_,_) -> y": nMany,
		"r(x,y) w(x,z,z) s(_,_) -> y": nMany,
		"r(_,_) s(_,_) t(_,y) -> y":   nMany,
		star(12, "r") + "-> y7":       nMany,
	}},
	{"dead end in the middle", func(m *meter, n int) {
		// From either side all paths meet at a hub and fan out again, but the two sides never meet.
		for i := 1; i <= n; i++ {
			m.add("a c", i, 0)
			m.add("b", 0, 2*i)
			m.add("d", 0, i)
			m.add("e", 2*i+1, 0)
		}
	}, rules{
		"a(x,y) b(y,z) e(z,u) d(u,v) -> *":                         none,
		"a(x,y) b(y,z) e(z,u) d(u,v) -> x v":                       none,
		"a(x,y) b(y,z) e(z,u) d(u,v) -> +":                         none,
		"a(x,y) b(y,z) e(z,u) d(u,v) -> check":                     none,
		chain(8, "a", "d", "a", "b", "e", "d", "c", "d") + "-> *":  none,
		chain(8, "a", "d", "a", "b", "e", "d", "c", "d") + "-> x0": none,
		chain(20, "a", "d", "a", "b", "e", "d") + "-> + x3":        none,
	}},
	{"dead ends on both sides", func(m *meter, n int) {
		// Each half of the rows blows up when the path is read from one end. A few thin paths get through.
		for i := 1; i <= n; i++ {
			m.add("a", i, 0)
			m.add("b", 0, i)
			m.add("b", n+i, n+1)
			m.add("c", n+1, i)
			m.add("a b c", 3*n+i, 3*n+i)
		}
	}, rules{
		chain(3, "a", "b", "c") + "-> *":     nMany,
		chain(3, "a", "b", "c") + "-> x0 x3": nMany,
		chain(3, "a", "b", "c") + "-> x1":    nMany,
		chain(3, "a", "b", "c") + "-> + x0":  nMany,
	}},
	{"fat classes", func(m *meter, n int) {
		// Classes 0 and 1 have n nodes each, and n parents.
		for i := 2; i < n+2; i++ {
			m.add("Add", i, i, 0)
			m.add("Mul", 0, i, 1)
			m.add("Neg", i, 0)
			m.add("Div", 1, i, n+i)
			m.add("Num", i, 3*n+i)
		}
	}, rules{
		"Mul(s,y,r) Add(_,_,s) -> y r":                       nMany,
		"Mul(s,y,r) Add(y,z,s) -> *":                         nMany,
		"Mul(s,y,r) Add(a,b,s) Num(_,a) -> *":                none,
		"Div(p,y,r) Mul(s,_,p) Add(_,_,s) Neg(_,s) -> r":     nMany,
		"Div(p,y,r) Mul(s,z,p) Add(a,b,s) Num(k,b) -> + r k": none,
	}},
	{"long chains", func(m *meter, n int) {
		ring(m, "e", n)
	}, rules{
		chain(8, "e") + "-> x8":     nMany,
		chain(20, "e") + "->":       one,
		chain(20, "e") + "-> x0":    nMany,
		chain(20, "e") + "-> x9":    nMany,
		chain(11, "e") + "-> x4 x5": func(n int) int { return 4 * n },
		chain(20, "e") + "-> check": one,
	}},
	{"chains through a hub", func(m *meter, n int) {
		ring(m, "e", n)
		hub(m, "h", n-1)
	}, rules{
		"h(0,x0) " + chain(10, "e") + "-> x10": nMany,
		chain(12, "h") + "-> x12":              nMany,
		chain(12, "h", "e", "h") + "-> x6":     nMany,
	}},
	{"rows that only a fifth column tells apart", func(m *meter, n int) {
		for i := range n {
			m.add("v w", 0, 0, 0, 0, i, i)
		}
	}, rules{"v(a,b,c,d,e,p) w(a,b,c,d,e,q) -> p q": nMany}},
	{"a hub whose rows are hidden", func(m *meter, n int) {
		for i := range n {
			m.add("r", i, 0)
			m.add("f", 0, i)
			m.table("f", 2).Subsume(uint32(i))
		}
	}, rules{"r(x,y) f(y,_) -> x": none, "r(x,y) f(y,z) -> *": none}},
	{"a star with a hub in each arm", func(m *meter, n int) {
		// Each of four centres has n rows in three arms, and none in the fourth.
		for arm, name := range []string{"a", "b", "c", "d"} {
			for i := range n {
				m.add(name, (arm+1+i%3)%4, i)
				m.add(name, 4+i, i)
			}
		}
		ring(m, "e", n)
	}, rules{
		"a(x,p) b(x,q) c(x,r) d(x,s) -> *":                                    nMany,
		"a(x,p) b(x,q) c(x,r) d(x,s) -> p s":                                  nMany,
		"a(x,p) b(x,q) c(x,r) d(x,s) -> +":                                    nMany,
		"a(x,p) b(x,q) c(x,r) d(x,s) e(p,t) e(t,_) e(q,u) e(_,u) e(r,_) -> x": nMany,
	}},
	{"a tree whose branches fail far out", func(m *meter, n int) {
		// Centre k has n rows in every branch, and those of branch k lead nowhere.
		for i := range 3 * n {
			m.add("a b c", i%3, i)
			for k, name := range []string{"f", "g", "h"} {
				m.add(name, i+3*n*(1-min(1, (i+3-k)%3)), i)
			}
			m.add("a b c f g h", 9*n+i/3, 9*n+i/3)
		}
	}, rules{
		"a(x,p) f(p,s) b(x,q) g(q,t) c(x,r) h(r,u) -> *":     nMany,
		"a(x,p) f(p,s) b(x,q) g(q,t) c(x,r) h(r,u) -> s t u": nMany,
		"a(x,p) f(p,s) b(x,q) g(q,t) c(x,r) h(r,u) -> + x":   nMany,
	}},
}

// On these, any join of two atoms at a time takes n*n steps, though intersections take n.
var cyclicFamilies = []family{
	{"one hub", func(m *meter, n int) {
		hub(m, "e", n)
		ring(m, "arm", n)
	}, rules{
		"e(a,b) e(b,c) e(c,a) -> *":                               none,
		"e(a,b) e(b,c) e(c,a) -> check":                           none,
		"e(a,b) e(a,c) e(a,d) e(b,c) e(b,d) e(c,d) -> *":          none,
		"e(a,b) e(a,c) e(a,d) e(b,c) e(b,d) e(c,d) -> + a":        none,
		"e(a,b) e(b,c) e(c,a) e(a,p) e(p,q) e(b,r) arm(c,s) -> *": none,
		"e(a,b) e(b,c) e(c,a) e(c,d) e(d,f) e(f,g) e(g,d) -> a g": none,
	}},
	{"one hub with a loop", func(m *meter, n int) {
		hub(m, "e", n-1)
		m.add("e", 0, 0)
		ring(m, "arm", n)
	}, rules{
		"e(a,b) e(b,c) e(c,a) -> *":                                 func(n int) int { return 3*n - 2 },
		"e(a,b) e(a,c) e(a,d) e(b,c) e(b,d) e(c,d) -> *":            func(n int) int { return 4*n - 3 },
		"e(a,b) e(b,c) e(c,a) e(a,p) e(p,_) arm(c,s) arm(s,_) -> b": nMany,
		"e(x0,b) e(b,c) e(c,x0) " + chain(9, "arm", "e") + "-> x9":  nMany,
	}},
	{"a square with a hub on each corner, and an atom that has no row for either", func(m *meter, n int) {
		for i := 4; i < n; i++ {
			m.add("a", i, 0)
			m.add("b", 0, i)
			m.add("c", i, 1)
			m.add("d", 1, n+i)
			m.add("b", 2*n+i, 2)
			m.add("c", 2, 2*n+i)
			m.add("d", 2*n+i, 3)
			m.add("a", 3, 3*n+i)
		}
	}, rules{"a(w,x) b(x,y) c(y,z) d(z,w) -> w y": none}},
	{"wide atoms around a hub", func(m *meter, n int) {
		for i := 1; i <= n; i++ {
			m.add("w", i, 0, 0)
			m.add("w", 0, i, 0)
			m.add("w", 0, 0, i)
			m.add("v", 0, i, i)
			m.add("v", i, 0, i)
		}
	}, rules{
		"w(a,b,c) w(a,b,d) w(a,c,d) w(b,c,d) -> *": none,
		"v(a,b,_) v(b,c,_) v(c,a,_) -> *":          none,
		"v(a,b,_) v(b,c,_) v(c,a,_) -> a":          none,
	}},
}
