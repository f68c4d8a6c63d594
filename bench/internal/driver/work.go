package driver

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
)

// work is what a program's output shows of the work that it did. It stays
// small, though the output may be a gigabyte of terms.
type work struct {
	sizes   []figure // from each (print-size), in order
	numbers []figure // lines that are one number: a table's size, or an extracted i64
	terms   figure   // other extracted terms, and printed rows
}

const bareNumber = "a printed number"

type figure struct {
	name  string
	value int64
}

func readWork(output io.Reader) (work, error) {
	sizeLine := regexp.MustCompile(`^[( ]\((\S+) (\d+)\)\)?$`)
	w := work{terms: figure{name: "the number of terms"}}
	reader := bufio.NewReaderSize(output, 1<<16)
	for continued := false; ; {
		line, more, err := reader.ReadLine()
		if errors.Is(err, io.EOF) {
			return w, nil
		} else if err != nil {
			return w, err
		}
		if !continued {
			w.add(line, sizeLine)
		}
		continued = more
	}
}

func (w *work) add(line []byte, sizeLine *regexp.Regexp) {
	if match := sizeLine.FindSubmatch(line); match != nil {
		size, _ := strconv.ParseInt(string(match[2]), 10, 64) // digits; too many give the maximum
		w.sizes = append(w.sizes, figure{"the size of " + string(match[1]), size})
		return
	}
	line = bytes.TrimPrefix(line, []byte("   "))
	if len(line) > 2 && (line[0] == '(' || line[0] == '"') {
		w.terms.value++
	} else if number, err := strconv.ParseInt(string(line), 10, 64); err == nil {
		w.numbers = append(w.numbers, figure{bareNumber, number})
	}
}

// compare returns an error unless w is the same as want. Where the order of
// matches matters, a figure may be off by 3 or by 5%, and is then only near.
func (w work) compare(want work, orderMatters bool) (near bool, err error) {
	for _, pair := range [][2][]figure{{w.sizes, want.sizes}, {w.numbers, want.numbers}, {{w.terms}, {want.terms}}} {
		got, want := pair[0], pair[1]
		if len(got) != len(want) {
			return false, fmt.Errorf("printed %d figures, want %d", len(got), len(want))
		}
		for i, g := range got {
			off := max(g.value-want[i].value, want[i].value-g.value)
			switch {
			case g.name != want[i].name:
				return false, fmt.Errorf("printed %s, want %s", g.name, want[i].name)
			case off == 0:
			case orderMatters && off <= max(3, want[i].value/20):
				near = true
			default:
				return false, fmt.Errorf("%s is %d, want %d", g.name, g.value, want[i].value)
			}
		}
	}
	return near, nil
}
