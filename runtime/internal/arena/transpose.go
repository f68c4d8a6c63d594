package arena

import "unsafe"

// Matches are stored row by row and worked on column by column. The usual widths have
// loops of their own, which take a third of the instructions.

// Interleave writes columns of equal length into rows, which has room for them.
func Interleave(rows []uint32, columns [][]uint32) {
	a := columns[0]
	switch n := len(a); len(columns) {
	case 1:
		copy(rows, a)
	case 2:
		to, b := shaped[[2]uint32](rows[:2*n])[:n], columns[1][:n]
		for i := range a {
			to[i][0], to[i][1] = a[i], b[i]
		}
	case 3:
		to, b, c := shaped[[3]uint32](rows[:3*n])[:n], columns[1][:n], columns[2][:n]
		for i := range a {
			to[i][0], to[i][1], to[i][2] = a[i], b[i], c[i]
		}
	default:
		for c, values := range columns {
			for i, value := range values {
				rows[i*len(columns)+c] = value
			}
		}
	}
}

// Deinterleave fills columns of equal length from the first rows.
func Deinterleave(columns [][]uint32, rows []uint32) {
	a := columns[0]
	switch n := len(a); len(columns) {
	case 1:
		copy(a, rows)
	case 2:
		from, b := shaped[[2]uint32](rows[:2*n])[:n], columns[1][:n]
		for i := range a {
			a[i], b[i] = from[i][0], from[i][1]
		}
	case 3:
		from, b, c := shaped[[3]uint32](rows[:3*n])[:n], columns[1][:n], columns[2][:n]
		for i := range a {
			a[i], b[i], c[i] = from[i][0], from[i][1], from[i][2]
		}
	default:
		for c, values := range columns {
			for i := range values {
				values[i] = rows[i*len(columns)+c]
			}
		}
	}
}

func shaped[Row [2]uint32 | [3]uint32](words []uint32) []Row {
	var row Row
	return unsafe.Slice((*Row)(unsafe.Pointer(unsafe.SliceData(words))), len(words)/len(row))
}
