package view

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/typed"
)

// Encoder returns the word of a value, or false if it does not have the sort's Go type.
type Encoder func(sort engine.SortID, value any) (uint32, bool)

// Add returns the class of a node, which it adds if need be. It follows Build.
func (o *Ops) Add(g *typed.Graph, op engine.TableID, children []typed.Root, values []any, encode Encoder) typed.Root {
	def := o.def(op)
	r := reader{g, def.Name, children, values}
	key := make([]uint32, 0, 8)
	for _, sort := range def.Inputs {
		key = append(key, r.word(sort, encode))
	}
	if len(r.children)+len(r.values) > 0 {
		panic(typed.Misuse("%s was given %d children and %d values, want %d and %d",
			def.Name, len(children), len(values), len(children)-len(r.children), len(values)-len(r.values)))
	}
	return typed.Root{Sort: def.Output, Value: g.Construct(op, key...)}
}

// reader puts flattened arguments together again.
type reader struct {
	g        *typed.Graph
	op       string
	children []typed.Root
	values   []any
}

func (r *reader) word(sort engine.SortID, encode Encoder) uint32 {
	db := r.g.DB()
	def := &db.Program.Sorts[sort]
	switch {
	case def.Kind == engine.Eq:
		return r.child(sort)
	case isValue(def.Kind):
		value := r.value()
		word, ok := encode(sort, value)
		if !ok {
			panic(typed.Misuse("%s was given a value of type %T, want one of sort %s", r.op, value, def.Name))
		}
		return word
	}
	entries := 1
	if def.Kind != engine.Pair {
		entries = count[int](r, "length", def.Name)
	}
	var words []uint32
	for range entries {
		for _, part := range def.Args {
			word := r.word(part, encode)
			if def.Kind != engine.MultiSet {
				words = append(words, word)
			} else if n := count[int64](r, "count", def.Name); n > 0 {
				words = append(words, word, uint32(n), uint32(n>>32)) // as package container has it, which not every program needs
			}
		}
	}
	return db.Containers.Intern(int32(sort), db.Containers.Normalize(int32(sort), words))
}

func (r *reader) child(sort engine.SortID) uint32 {
	if len(r.children) == 0 {
		panic(typed.Misuse("%s was given too few children", r.op))
	}
	child, sorts := r.children[0], r.g.DB().Program.Sorts
	if r.children = r.children[1:]; child.Sort != sort {
		panic(typed.Misuse("%s was given a child of sort %s, want %s", r.op, sorts[child.Sort].Name, sorts[sort].Name))
	}
	return r.g.ValueWord(child.Value)
}

func (r *reader) value() any {
	if len(r.values) == 0 {
		panic(typed.Misuse("%s was given too few values", r.op))
	}
	value := r.values[0]
	r.values = r.values[1:]
	return value
}

func count[N int | int64](r *reader, what, sort string) N {
	value := r.value()
	n, ok := value.(N)
	if !ok || n < 0 {
		panic(typed.Misuse("%s was given %T(%[2]v) as a %s in %s, want an %T that is not negative", r.op, value, what, sort, n))
	}
	return n
}

// As returns a class as the type that the user has asked for.
func As[C any](class any) C {
	c, ok := class.(C)
	if !ok {
		panic(typed.Misuse("the result of GraphAdd is a %T, not a %T", class, c))
	}
	return c
}
