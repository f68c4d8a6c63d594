package emit

import (
	"github.com/dave/jennifer/jen"

	"github.com/joingen/joingen/internal/ir"
)

// describeCosts adds the field that gives a constructor its dynamic costs, if it has any.
func (e *Emitter) describeCosts(f *fields, t *ir.Table) {
	var tables []jen.Code
	for _, price := range e.plan.Prices {
		if price.Constructor == t {
			tables = append(tables, number(price.Costs.Index))
		}
	}
	if len(tables) > 0 {
		f.add("RowCost", jen.Qual(Runtime+"/prices", "In").Call(tables...))
	}
}
