package view

import (
	"fmt"
	"testing"

	"github.com/joingen/joingen/internal/testing/expect"
	"github.com/joingen/joingen/runtime/engine"
)

func TestARationalHasItsOwnText(t *testing.T) {
	const rational = engine.SortID(engine.BigRat) + 1
	for text, want := range map[string]string{
		"(rational 2 -4)":                    "-1/2",
		"(rational 1 0)":                     "<nil>",
		"(rational -9223372036854775808 -1)": "<nil>",
		"(bigrat (bigint 1) (bigint 2))":     "<nil>",
	} {
		f, err := source(text).read()
		expect.NoError(t, err)
		expect.Equal(t, text, fmt.Sprint(fraction(typedForm{f, rational})), want)
	}
}
