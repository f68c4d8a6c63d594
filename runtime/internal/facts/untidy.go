package facts

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// loadUntidy loads a file that egglog would refuse, in the form that its first limit bytes show.
func (l *Load) loadUntidy(f *File, start, limit int64) error {
	text, err := findEncoding(f, start, limit)
	if err != nil {
		return err
	}
	l.Warnings = text.warnings
	if err := l.loadClean(text.open(), f); !errors.Is(err, errUntidy) {
		return err
	}
	r, err := l.findDialect(text, limit)
	if err != nil {
		return err
	}
	defer func() {
		l.Warnings = slices.Concat(text.warnings, r.warnings)
		r.release()
	}()
	if l.Early { // the trial has kept no rows
		r = l.newReading(text, r.dialect, r.firstLine)
		err = r.read(wholeFile, func() error {
			if r.consumed <= l.sample {
				return nil
			}
			if _, doubt := r.decimals.verdict(); doubt != nil && limit != wholeFile {
				return doubt
			}
			return l.deliver(&r.parsed)
		})
		if err != nil {
			return err
		}
		if r.fault != nil {
			return r.fault
		}
	}
	return l.finish(&r.parsed)
}

// findDialect tries each dialect on about limit bytes, and accepts them if those that fit agree.
func (l *Load) findDialect(text *encoded, limit int64) (*reading, error) {
	dialects, firstLine, err := l.candidates(text, limit)
	if err != nil {
		return nil, err
	}
	var accepted, furthest *reading
	for _, d := range dialects {
		r := l.newReading(text, d, firstLine)
		err := r.read(limit, func() error {
			if l.Early {
				r.discard()
			}
			return nil
		})
		switch {
		case err != nil:
			return nil, err
		case r.fault != nil:
			if r.release(); furthest == nil || r.progress > furthest.progress {
				furthest = r
			}
		case d.separator == '\t':
			return r, nil
		case accepted == nil:
			accepted = r
		case r.end() != accepted.end():
			return nil, &Note{firstLine, fmt.Sprintf("the fields could be separated by %s or by %s; separate them by tabs", accepted.name, r.name)}
		}
	}
	if accepted == nil {
		return nil, furthest.fault
	}
	return accepted, nil
}

// candidates returns the dialects worth trying, and the line on which the records start.
func (l *Load) candidates(text *encoded, limit int64) (dialects []dialect, firstLine int, err error) {
	var present [256]bool
	in := bufio.NewReaderSize(io.LimitReader(text.open(), limit), text.file.bufferSize(1))
	for first := true; err == nil; first = false {
		var block []byte
		block, err = in.Peek(in.Size())
		if line, _, _ := bytes.Cut(block, []byte{'\n'}); first && len(line) == len("sep=;") && bytes.HasPrefix(line, []byte("sep=")) {
			return []dialect{{line[4], line[4] != '"' && line[4] != 0, fmt.Sprintf("%q", line[4])}}, 2, nil
		}
		for _, c := range []byte(`",;| `) {
			present[c] = present[c] || bytes.IndexByte(block, c) >= 0
		}
		_, _ = in.Discard(len(block)) // they are buffered
	}
	if !errors.Is(err, io.EOF) {
		return nil, 0, err
	}
	dialects = []dialect{{'\t', false, "tabs"}}
	if present['"'] {
		dialects = append(dialects, dialect{'\t', true, "tabs"})
	}
	for _, d := range []dialect{{',', true, "commas"}, {';', true, "semicolons"}, {'|', true, "vertical bars"}, {' ', false, "spaces"}} {
		if present[d.separator] && (d.separator != ' ' || !slices.Contains(l.Columns, Text)) {
			dialects = append(dialects, d)
		}
	}
	return dialects, 1, nil
}
