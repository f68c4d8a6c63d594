package sample

const scale = 1

type (
	point struct{ x, y int }
	mask  uint8
	fuzzy bool
)

func next() int

func arithmetic(a, b, c int, m mask, p point, s []int) {
	_ = a + b - b           // want `simplifies to a$`
	_ = a*b + a*c           // want `simplifies to a \* \(b \+ c\)$`
	_ = a + 2 + b + 3       // want `simplifies to a \+ b \+ 5$`
	_ = m + 200 + 100       // want `simplifies to m \+ 44$`
	_ = m - 1 - 1           // want `simplifies to m - 2$`
	_ = m&0x0f | m&0xf0     // want `simplifies to m$`
	_ = (m | 0x10) & ^m     // want `simplifies to \(m \| 0x10\) &\^ m$`
	_ = c / (p.x | 0)       // want `simplifies to p.x$`
	_ = -(len(s) - a) / c   // want `simplifies to a - len\(s\)$`
	_ = c / (p.y - p.y)     // want `is always 0$`
	_ = next()*1 + s[a] - 0 // want `simplifies to next\(\) \+ s\[a\]$`
}

func logic(a, b int, u uint, p, q bool, ptr *point) {
	_ = !(a < b)                    // want `simplifies to a >= b$`
	_ = a < b || a == b             // want `simplifies to a <= b$`
	_ = a-b == 0                    // want `simplifies to a == b$`
	_ = p == false                  // want `simplifies to !p$`
	_ = p && q || p && !q           // want `simplifies to p$`
	_ = u >= 0                      // want `is always true$`
	_ = a != 1 || a != 2            // want `is always true$`
	_ = ptr != nil && !(ptr.x == 0) // want `simplifies to ptr.x != 0$`
}

func withoutFix(a int) {
	local := next()
	_ = a + local - local // want `simplifies to a$`
	_ = a - /* none */ 0  // want `simplifies to a$`
}

func leftAlone(a, b int, n uint, m mask, f, g float64, p bool, z fuzzy, ptr *point, x, y any, ch chan int) {
	_ = a + 0
	_ = a+1 > a
	_ = a-b < 0
	_ = a * 2 / 2
	_ = a + 2000000000 + 2000000000
	_ = n & 0xffffffff
	_ = a * scale
	_ = m+scale+scale == m+2*scale
	_ = 1<<n+m == m+4
	_ = f + 0 - f
	_ = !(f < g)
	_ = z && a < b || a < b
	_ = next() - next()
	_ = next() * 0
	_ = <-ch - <-ch
	_ = len(ch) - len(ch)
	_ = a / b * 0
	_ = a << b & 0
	_ = ptr.x - ptr.x
	_ = x == y && false
	_ = p || next() > 0 || true
}
