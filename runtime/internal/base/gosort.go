package base

// What the runtime asks of a sort that is a Go type. Package gosort implements it.
type (
	// GoSort is the type.
	GoSort interface {
		NewValues() GoValues
		Copy(to, from *Values, word uint32) uint32
		Detach(values *Values, word uint32) GoValue
		Parse(atoms []string) (GoValue, error) // of its text, without the sort's name and without quotes
		Unmarshal(data []byte) (GoValue, error)
	}
	// GoValue is one value, apart from any graph.
	GoValue interface {
		Word(values *Values) uint32
		Any() any
		AppendText(text []byte) []byte
		AppendBinary(data []byte) ([]byte, error)
	}
	// GoValues is one graph's values.
	GoValues interface {
		MarkStored()
		Reset()
		Clone() GoValues
		Bytes() int64
	}
)
