package facts

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/par"
)

// columnsOf reads one letter a column: i64, f64, String or Unit.
func columnsOf(letters string) []Column {
	var columns []Column
	for _, letter := range letters {
		columns = append(columns, Column(strings.IndexRune("ifsu", letter)))
	}
	return columns
}

// content is the content of a file.
type content struct {
	Words    []uint32
	Count    int
	Warnings []Note
}

func fileOf(data []byte, block int) *File {
	return &File{ctx: context.Background(), content: bytes.NewReader(data), size: int64(len(data)), block: block}
}

// collect makes l add its rows to rows.
func collect(l *Load, rows *content) *Load {
	l.Insert = func(words []uint32, n int) error {
		rows.Words, rows.Count = append(rows.Words, words...), rows.Count+n
		return nil
	}
	return l
}

func readFile(f *File, l *Load) (rows content, fault *Note) {
	if err := collect(l, &rows).Run(f); err != nil && !errors.As(err, &fault) {
		fault = &Note{0, err.Error()}
	}
	rows.Warnings = l.Warnings
	return rows, fault
}

func read(data []byte, columns []Column, values *base.Values, pool *par.Pool) (content, *Note) {
	return readFile(fileOf(data, blockBytes), &Load{Columns: columns, Values: values, Pool: pool})
}

// show spells rows with a space between fields and a bar between rows.
func show(rows content, columns []Column, values *base.Values) string {
	var text []byte
	for i, word := range rows.Words {
		if i%len(columns) > 0 {
			text = append(text, ' ')
		} else if i > 0 {
			text = append(text, '|')
		}
		switch columns[i%len(columns)] {
		case Int:
			text = strconv.AppendInt(text, values.Int(word), 10)
		case Float:
			text = strconv.AppendFloat(text, values.Float(word), 'g', -1, 64)
		case Text:
			text = fmt.Appendf(text, "<%s>", values.String(word))
		case Ignored:
			text = fmt.Appendf(text, "u%d", word)
		}
	}
	return string(text)
}

func wide(text string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestLoads(t *testing.T) {
	for _, c := range []struct{ name, columns, file, want, warning string }{
		{"clean", "ii", "1\t2\n30\t4000000\n12345678\t7\n", "1 2|30 4000000|12345678 7", ""},
		{"empty", "ii", "", "", ""},
		{"signs and extremes", "ii", "+5\t-0\n007\t-9223372036854775808\n2147483647\t2147483648", "5 0|7 -9223372036854775808|2147483647 2147483648", ""},
		{"floats", "f", "1.5\n.5\n5.\n-2E3\nInfinity\n-nan\n1e999\n", "1.5|0.5|5|-2000|+Inf|NaN|+Inf", ""},
		{"unit output", "iu", "1\twhatever\n2\t\n", "1 u0|2 u0", ""},
		{"fields are trimmed", "is", " 1 \t\u00a0a b \r\n", "1 <a b>", ""},
		{"egglog keeps quotes and commas", "s", "\"a\",b\n", `<"a",b>`, ""},
		{"egglog takes a blank line as a field", "s", "a\n\nb\n", "<a>|<>|<b>", ""},
		{"egglog takes a header of text as a fact", "ss", "from\tto\na\tb\n", "<from> <to>|<a> <b>", ""},
		{"no columns", "", "\n", "", ""},
		{"byte-order mark", "si", "\uFEFFa\t1\n", "<a> 1", ""},
		{"blank lines", "ii", "\n1\t2\n \n\t\n3\t4\n\n", "1 2|3 4", ""},
		{"trailing tabs", "is", "1\ta\t\t\n2\t\t\n", "1 <a>|2 <>", ""},
		{"carriage returns", "ii", "1\t2\r3\t4\r", "1 2|3 4", ""},
		{"Ctrl-Z", "i", "1\r\n\x1a", "1", ""},
		{"UTF-16LE", "si", wide("\uFEFFgröße😀\t1\r\n", binary.LittleEndian), "<größe😀> 1", ""},
		{"UTF-16BE", "si", wide("\uFEFFé\t1\n", binary.BigEndian), "<é> 1", ""},
		{"UTF-16 without a mark", "ii", wide("1\t2\n", binary.LittleEndian), "1 2", ""},
		{"UTF-32", "i", "\xFF\xFE\x00\x007\x00\x00\x00", "7", ""},
		{"Windows-1252", "si", "a\t1\ncaf\xe9 \x80\t2\n", "<a> 1|<café €> 2", "2: the text is not UTF-8"},
		{"commas", "is", "1,a\n2, \"b,\"\"c\"\"\nd\"\n", "1 <a>|2 <b,\"c\"\nd>", "1: reading the fields as separated by commas"},
		{"spaces around quotes", "sis", " \"a\nb\" ,1, \"c\"\" ,d\" \n", "<a\nb> 1 <c\" ,d>", "commas"},
		{"a quote inside a field", "sis", "5\" disk,1,\"a\nb\"\nc,2,say \"hi\"", "<5\" disk> 1 <a\nb>|<c> 2 <say \"hi\">", "commas"},
		{"commas among text", "ss", "a,b\n", "<a> <b>", "as a fact, not a header"},
		{"semicolons", "is", "1;a,b\n;\n2;c;\n", "1 <a,b>|2 <c>", "semicolons"},
		{"spaces", "if", "1   2.5\n 3 4\n", "1 2.5|3 4", "spaces"},
		{"sep line", "ii", "sep=;\n1;2\n", "1 2", "2: reading the fields"},
		{"quoted tabs", "is", "\"1\"\t\"a\"\n", "1 <a>", ""},
		{"header", "si", "name\tage\nann\t3\n", "<ann> 3", `1: skipping the header row that starts "name"`},
		{"title and header", "ii", "Edges, 2024;\n\nfrom;to\n1;2\n", "1 2", "3: skipping the header"},
		{"title alone", "ii", "All edges\n1\t2\n", "1 2", "1: skipping the title"},
		{"padded title set apart", "si", "Ages\t\n\t\nann\t3\n", "<ann> 3", "1: skipping the title"},
		{"padded title above a header", "si", "Ages\t\nname\tage\nann\t3\n", "<ann> 3", "2: skipping the header"},
		{"title above names", "si", "Ages of people\nann\t3\n", "<ann> 3", "1: skipping the title"},
		{"title with a number above a header", "si", "Census 2024\nname\tage\nann\t3\n", "<ann> 3", "1: skipping the title"},
		{"title with a number above numbers", "ii", "Edges 2024\n1\t2\n", "1 2", "1: skipping the title"},
		{"line break in the first cell", "si", "\"ann\nlee\"\t3\nbob\t4\n", "<ann\nlee> 3|<bob> 4", ""},
		{"line breaks in a cell below a header", "si", "name\tage\r\n\"a\r\n\r\nb\"\t3\r\n", "<a\n\nb> 3", "1: skipping the header"},
		{"tab and line break in the first cell", "si", "\"a\tb\nc\"\t3\n", "<a\tb\nc> 3", ""},
		{"line break below a title", "si", "Ages\n\"ann\nlee\"\t3\n", "<ann\nlee> 3", "1: skipping the title"},
		{"decimal commas", "if", "1;1,250\n2;-0,5\n", "1 1.25|2 -0.5", `1: reading the comma in "1,250"`},
		{"decimal commas in one column", "f", "1,5\n2\n", "1.5|2", "decimal point"},
		{"whole numbers with zeros", "ii", "1\t2.0\n\u22123.00\t4\n", "1 2|-3 4", `1: reading "2.0"`},
		{"quoted decimal commas", "ff", "\"1,5\",2\n", "1.5 2", "decimal point"},
	} {
		t.Run(c.name, func(t *testing.T) {
			values, columns := base.NewValues(nil, nil, nil), columnsOf(c.columns)
			rows, err := read([]byte(c.file), columns, values, nil)
			if err != nil {
				t.Fatal(*err)
			}
			if got := show(rows, columns, values); got != c.want || rows.Count*len(columns) != len(rows.Words) {
				t.Errorf("got %d rows %q, want %q", rows.Count, got, c.want)
			}
			sameInPieces(t, []byte(c.file), columns)
			var warnings string
			for _, w := range rows.Warnings {
				warnings += fmt.Sprintf("%d: %s\n", w.Line, w.Message)
			}
			if !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("got warnings %q, want %q", warnings, c.warning)
			}
		})
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct{ name, columns, file, want string }{
		{"missing field", "si", "a\t1\nb\n", "2: want 2 fields separated by tabs, found 1"},
		{"extra field", "ii", "1\t2\t3\n", "1: want 2 fields separated by tabs, found 3"},
		{"bad number", "si", "a\t1\n\nb\t2x\n", `3: field 2 is "2x", want an i64`},
		{"bad number among commas", "ii", "1,2\n3,x\n", `2: field 2 is "x"`},
		{"bad first line among commas", "ii", "1,2x\n3,4\n", `1: field 2 is "2x"`},
		{"empty number", "ii", "1\t\n", "1: field 2 is empty"},
		{"typo is no header", "ii", "1\tO\n3\t4\n", `1: field 2 is "O"`},
		{"short first row is no title", "ii", "1\n3\t4\n", "1: want 2 fields"},
		{"fact in another dialect is no title", "si", "a,1\nb\t2\n", "want 2 fields"},
		{"facts with spaces are no titles", "si", "alice 3\nbob 4\ncarol\t5\n", "1: want 2 fields separated by tabs, found 1; if this line is a title"},
		{"a fact with a colon is no title", "sf", "Ages\nalice: \u22123.5\ncarol\t5\n", "2: want 2 fields"},
		{"a fact with spaces among commas", "si", "alice 3\ncarol,5\n", "1: want 2 fields separated by commas"},
		{"a short fact with a typo is no title", "iii", "l\t2\n1\t2\t3\n", "1: want 3 fields"},
		{"a fact without its number is no title", "si", "ann\t\nbob\t4\n", "1: field 2 is empty"},
		{"infinity is no title", "fs", "inf a\n1\tb\n", "1: want 2 fields"},
		{"twelve facts with spaces", "si", strings.Repeat("alice 3\n", 12), "1: want 2 fields"},
		{"twelve titles", "si", "\n" + strings.Repeat("alice\n", 12) + "bob\t4\n", "2: want 2 fields"},
		{"a fault below a line break", "si", "\"a\nb\"\t1\nc\tx1\n", `3: field 2 is "x1"`},
		{"header alone", "ii", "from\tto\n", `1: field 1 is "from"`},
		{"two headers", "si", "ann\tunknown\nname\tage\nbob\t3\n", `2: field 2 is "age"`},
		{"header in the middle", "ii", "1\t2\nfrom\tto\n", "2: field 1"},
		{"title above text", "ss", "Edges\nfrom\tto\na\tb\n", "1: want 2 fields"},
		{"out of range", "i", "9223372036854775808\n", "out of range"},
		{"fraction for an i64", "i", "1.5\n", "want an i64"},
		{"zeros or thousands", "i", "1.000\n", "want an i64"},
		{"an extra zero field is no fraction", "i", "1,0\n", "want an i64"},
		{"an exponent may have lost digits", "i", "1.23457E+11\n", "want an i64"},
		{"a missing number is no header", "si", "ann\tN/A\nbob\t3\n", `1: field 2 is "N/A"`},
		{"a failed formula is no header", "si", "ann\t#DIV/0!\nbob\t3\n", `1: field 2 is "#DIV/0!"`},
		{"hexadecimal", "f", "0x1p3\n", "want an f64"},
		{"thousands or decimals", "if", "1;1,250\n", "1: the comma in \"1,250\" could mark decimals or thousands"},
		{"both marks", "if", "1;1.250\n2;2,5\n", "2: \"2,5\" has a comma, but \"1.250\" on line 1"},
		{"two separators", "ss", "a,b;c\n", "by commas or by semicolons"},
		{"open quote", "is", "1,a\n2,\"b\n3,c\n", "2: a quote is never closed"},
		{"text after a quote", "is", "1,\"a\nb\"\n2,\"b\"c\n3,\"d\"\n", "3: text follows a closing quote"},
		{"mixed encodings", "s", "é\n\xe9\n", "2: the text is not UTF-8"},
		{"broken UTF-16", "s", "\xFF\xFEa\x00\n\x00\x00\xD8", "2: the file starts as UTF-16"},
	} {
		t.Run(c.name, func(t *testing.T) {
			values, columns := base.NewValues(nil, nil, nil), columnsOf(c.columns)
			rows, err := read([]byte(c.file), columns, values, nil)
			if err == nil {
				t.Fatalf("loaded %q", show(rows, columns, values))
			}
			if got := fmt.Sprintf("%d: %s", err.Line, err.Message); !strings.Contains(got, c.want) || err.Line > 9 {
				t.Errorf("got %q, want %q", got, c.want)
			}
			sameInPieces(t, []byte(c.file), columns)
			if values.StringWord("first") != 0 {
				t.Error("a refused file interned a string")
			}
		})
	}
}

func TestNumbersOfEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var file, want []string
	for range 5000 {
		n := strconv.FormatInt(random.Int64()>>random.IntN(64), 10)
		file, want = append(file, strings.Repeat("0", random.IntN(2))+n+strings.Repeat("\r", random.IntN(2))), append(want, n)
	}
	values, columns := base.NewValues(nil, nil, nil), columnsOf("i")
	rows, err := read([]byte(strings.Join(file, "\n")), columns, values, nil)
	if err != nil || show(rows, columns, values) != strings.Join(want, "|") {
		t.Errorf("numbers were misread (error %v)", err)
	}
}

func TestOneWrongByteAmongShortRows(t *testing.T) {
	clean := []byte(strings.Repeat("1\t22\t333\n12345678\t0\t7\r\n4\t5\t6\n", 20))
	columns := columnsOf("iii")
	for at := range 200 {
		for _, b := range []byte("\t\n\r -9\xB0") {
			data := slices.Clone(clean)
			data[at] = b
			values := base.NewValues(nil, nil, nil)
			var got content
			err := collect(&Load{Columns: columns, Values: values}, &got).loadClean(bytes.NewReader(data), fileOf(data, blockBytes))
			if want, ok := readPlainly(string(data), columns); ok != (err == nil) || show(got, columns, values) != want {
				t.Fatalf("%q at %d gives %q, %v", b, at, show(got, columns, values), err)
			}
		}
	}
}

func sameInParallel(t *testing.T, data []byte, columns []Column) {
	pool := par.New(3, true)
	defer pool.Stop()
	rows, err := read(data, columns, base.NewValues(nil, nil, nil), nil)
	parallel, parallelErr := read(data, columns, base.NewValues(nil, nil, nil), pool)
	if (err == nil) != (parallelErr == nil) || !slices.Equal(rows.Words, parallel.Words) {
		t.Fatalf("one thread gives %v, %v; three give %v, %v", rows, err, parallel, parallelErr)
	}
}

func TestThreadsKeepTheOrderOfInterning(t *testing.T) {
	var data []byte
	for i := range 30 {
		data = fmt.Appendf(data, "%d\tname %d\t%d.5\n", -i*7%11, i*5%13, i%9)
		sameInParallel(t, data, columnsOf("isf"))
	}
}

// FuzzRead checks that threads change nothing, and that a clean file means what a plain reading says.
func FuzzRead(f *testing.F) {
	for _, seed := range []string{"1\t2\n3\t4\n", "a\t-1\r\nb\t-2\r\nc\t-1", "T\nx;y\n1;\"2,5\"\n", "\xFF\xFE1\x00\t\x002\x00", "sep=,\n1,2", "1 2\n", strings.Repeat("12345678\t9\r\n0\t42\n", 9)} {
		for shape := range uint8(32) {
			f.Add([]byte(seed), shape*8+shape%3)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, shape uint8) {
		columns := []Column{Column(shape >> 2 & 3), Column(shape >> 4 & 3), Column(shape >> 6)}[:shape&3%3+1]
		values := base.NewValues(nil, nil, nil)
		rows, err := read(data, columns, values, nil)
		if len(data)%16 == 0 { // starting threads for every input would slow the fuzzer tenfold
			sameInParallel(t, data, columns)
		}
		sameInPieces(t, data, columns)
		if err != nil && (err.Line < 1 || err.Line > len(data)+1 || err.Message == "") {
			t.Fatalf("bad error %v", *err)
		}
		if want, ok := readPlainly(string(data), columns); ok && (err != nil || show(rows, columns, values) != want || rows.Warnings != nil) {
			t.Fatalf("got %q, %v, %v; want %q", show(rows, columns, values), rows.Warnings, err, want)
		}
	})
}

// readPlainly is egglog's format with no regard for speed. It leaves floats to TestLoads.
func readPlainly(file string, columns []Column) (string, bool) {
	var rows []string
	for line := range strings.Lines(strings.TrimPrefix(file, byteOrderMark)) {
		fields := strings.Split(line, "\t")
		if len(fields) != len(columns) || strings.ToValidUTF8(line, "") != line {
			return "", false
		}
		for c, field := range fields {
			field = strings.TrimSpace(field)
			n, err := strconv.ParseInt(field, 10, 64)
			if columns[c] == Float || columns[c] == Int && err != nil {
				return "", false
			}
			fields[c] = []string{Int: strconv.FormatInt(n, 10), Text: "<" + field + ">", Ignored: "u0"}[columns[c]]
		}
		rows = append(rows, strings.Join(fields, " "))
	}
	return strings.Join(rows, "|"), true
}

func BenchmarkMillionRows(b *testing.B) {
	for _, format := range []struct{ name, row string }{{"clean", "%d\t%d\n"}, {"CRLF", "%d\t%d\r\n"}, {"commas", "%d,%d\n"}} {
		b.Run(format.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			var data []byte
			for range 1_000_000 {
				data = fmt.Appendf(data, format.row, random.IntN(500_000), random.IntN(500_000))
			}
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				load := Load{Columns: columnsOf("ii"), Values: base.NewValues(nil, nil, nil), Insert: func([]uint32, int) error { return nil }}
				if err := load.Run(fileOf(data, blockBytes)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
