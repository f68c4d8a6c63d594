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
	r, left := reader{g, def.Name, encode}, &arguments{children, values}
	key := make([]uint32, 0, 8)
	for _, sort := range def.Inputs {
		key = append(key, r.word(sort, left))
	}
	if len(left.children)+len(left.values) > 0 {
		panic(typed.Misuse("%s was given %d children and %d values, want %d and %d",
			def.Name, len(children), len(values), len(children)-len(left.children), len(values)-len(left.values)))
	}
	return typed.Root{Sort: def.Output, Value: g.Construct(op, key...)}
}

// reader puts flattened arguments together again.
type reader struct {
	g      *typed.Graph
	op     string
	encode Encoder
}

// arguments is what is left to read. Apart from the reader, whose fields escape, it can stay on the caller's stack.
type arguments struct {
	children []typed.Root
	values   []any
}

func (r *reader) word(sort engine.SortID, left *arguments) uint32 {
	db := r.g.DB()
	def := &db.Program.Sorts[sort]
	switch {
	case def.Kind == engine.Eq:
		return r.child(sort, left)
	case isValue(def.Kind):
		value := r.value(left)
		word, ok := r.encode(sort, value)
		if !ok {
			panic(typed.Misuse("%s was given a value of type %T, want one of sort %s", r.op, value, def.Name))
		}
		return word
	}
	entries := 1
	if def.Kind != engine.Pair {
		entries = count[int](r, left, "length", def.Name)
	}
	var words []uint32
	for range entries {
		for _, part := range def.Args {
			word := r.word(part, left)
			if def.Kind != engine.MultiSet {
				words = append(words, word)
			} else if n := count[int64](r, left, "count", def.Name); n > 0 {
				words = append(words, word, uint32(n), uint32(n>>32)) // as package container has it, which not every program needs
			}
		}
	}
	return db.Containers.Intern(int32(sort), db.Containers.Normalize(int32(sort), words))
}

func (r *reader) child(sort engine.SortID, left *arguments) uint32 {
	if len(left.children) == 0 {
		panic(typed.Misuse("%s was given too few children", r.op))
	}
	child, sorts := left.children[0], r.g.DB().Program.Sorts
	if left.children = left.children[1:]; child.Sort != sort {
		panic(typed.Misuse("%s was given a child of sort %s, want %s", r.op, sorts[child.Sort].Name, sorts[sort].Name))
	}
	return r.g.ValueWord(child.Value)
}

func (r *reader) value(left *arguments) any {
	if len(left.values) == 0 {
		panic(typed.Misuse("%s was given too few values", r.op))
	}
	value := left.values[0]
	left.values = left.values[1:]
	return value
}

func count[N int | int64](r *reader, left *arguments, what, sort string) N {
	value := r.value(left)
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
