// Package arith simplifies expressions.
package arith

//go:generate go tool joingen generate arith.egg

//joingen:primitive gcd
func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

// Sample returns x * gcd(9, 4). It keeps the package from compiling until its
// generated half exists.
func Sample(g *Graph) Expr { return g.Mul(g.Var("x"), g.Gcd(g.Num(9), g.Num(4))) }
