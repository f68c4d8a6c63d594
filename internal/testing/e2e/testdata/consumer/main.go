package main

import (
	"context"
	"fmt"
	"log"

	"example.com/calc/arith"
)

func main() {
	g := arith.New()
	e := arith.Sample(g)
	if _, err := g.Run(context.Background(), arith.Saturate(arith.SimplifyRules), arith.Limits{}); err != nil {
		log.Fatal(err)
	}
	best, _, err := g.ExtractExpr(e)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(best)
}
