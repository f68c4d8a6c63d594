package table

import "unsafe"

// Row is an array of words, and so holds no pointers, which the collector would not see.
// Go has no way to say "of any length", and allows a list of 100 types.
type Row interface {
	[0]uint32 | [1]uint32 | [2]uint32 | [3]uint32 | [4]uint32 | [5]uint32 | [6]uint32 | [7]uint32 | [8]uint32 | [9]uint32 |
		[10]uint32 | [11]uint32 | [12]uint32 | [13]uint32 | [14]uint32 | [15]uint32 | [16]uint32 | [17]uint32 | [18]uint32 | [19]uint32 |
		[20]uint32 | [21]uint32 | [22]uint32 | [23]uint32 | [24]uint32 | [25]uint32 | [26]uint32 | [27]uint32 | [28]uint32 | [29]uint32 |
		[30]uint32 | [31]uint32 | [32]uint32 | [33]uint32 | [34]uint32 | [35]uint32 | [36]uint32 | [37]uint32 | [38]uint32 | [39]uint32 |
		[40]uint32 | [41]uint32 | [42]uint32 | [43]uint32 | [44]uint32 | [45]uint32 | [46]uint32 | [47]uint32 | [48]uint32 | [49]uint32 |
		[50]uint32 | [51]uint32 | [52]uint32 | [53]uint32 | [54]uint32 | [55]uint32 | [56]uint32 | [57]uint32 | [58]uint32 | [59]uint32 |
		[60]uint32 | [61]uint32 | [62]uint32 | [63]uint32 | [64]uint32 | [65]uint32 | [66]uint32 | [67]uint32 | [68]uint32 | [69]uint32 |
		[70]uint32 | [71]uint32 | [72]uint32 | [73]uint32 | [74]uint32 | [75]uint32 | [76]uint32 | [77]uint32 | [78]uint32 | [79]uint32 |
		[80]uint32 | [81]uint32 | [82]uint32 | [83]uint32 | [84]uint32 | [85]uint32 | [86]uint32 | [87]uint32 | [88]uint32 | [89]uint32 |
		[90]uint32 | [91]uint32 | [92]uint32 | [93]uint32 | [94]uint32 | [95]uint32 | [96]uint32 | [97]uint32 | [98]uint32 | [99]uint32
}

// Rows returns t's storage as rows of Stride words. It is valid until the table grows.
func Rows[R Row](t *Table) []R {
	return unsafe.Slice((*R)(unsafe.Pointer(unsafe.SliceData(t.words))), t.capacity)
}

// View is Rows for a row of any width, checked at run time: on a 64-bit machine,
// a type that holds a pointer is aligned more strictly than a word.
func View[R comparable](t *Table) []R {
	var row R
	if unsafe.Alignof(row) != 4 || unsafe.Sizeof(row) != 4*uintptr(t.Stride) {
		panic("table: a row is viewed as something other than its words")
	}
	return unsafe.Slice((*R)(unsafe.Pointer(unsafe.SliceData(t.words))), t.capacity)
}
