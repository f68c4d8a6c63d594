package sample

func step() (int, error) { return 0, nil }

func use(...any) {}

func forgottenError() error {
	a, err := step() // want "this value of err is never used"
	b, err := step()
	use(a, b)
	return err
}

func branches(c bool) {
	x := 1 // want "this value of x is never used"
	if c {
		x = 2
	} else {
		x = 3
	}
	y := 1
	if c {
		y = 2
	}
	use(x, y)
	y++ // want "this value of y is never used"
}

func loops(list []int) {
	last := -1
	for _, n := range list {
		use(last)
		last = n
	}
	for i := 0; i < 3; i++ {
		var fresh int
		use(fresh)
		fresh = i // want "this value of fresh is never used"
	}
}

func parameters(unused, replaced int) {
	replaced = 4 // want "this value of replaced is never used"
}

func zeroValues() {
	name := ""
	name = "x"
	use(name)
}

func hiddenReads() {
	captured, pointed := 1, 1
	show, p := func() { use(captured) }, &pointed
	captured, pointed = 2, 2
	show()
	use(*p)
}

func recovered() (code int) {
	defer func() { use(recover()) }()
	code = 1
	use()
	return 2
}

func results() (code int) {
	code = 1 // want "this value of code is never used"
	return 2
}

var literal = func() int {
	n := 1 // want "this value of n is never used"
	n = 2
	return n
}
