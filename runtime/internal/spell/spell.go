// Package spell turns the words of a graph, and the clauses of its program, into the terms and text of package why.
package spell

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/bignum"
	"github.com/joingen/joingen/runtime/internal/contents"
	"github.com/joingen/joingen/runtime/internal/govalue"
	"github.com/joingen/joingen/runtime/why"
)

// Terms makes terms, of which equal ones are the same pointer.
type Terms struct {
	db      *engine.DB
	byKey   map[string]*why.Term
	serials map[*why.Term]int
	values  map[contents.Value]*why.Term
	key     []byte
}

// New returns a maker of terms for one answer.
func New(db *engine.DB) *Terms {
	return &Terms{db: db, byKey: map[string]*why.Term{}, serials: map[*why.Term]int{}, values: map[contents.Value]*why.Term{}}
}

func (s *Terms) intern(t why.Term) *why.Term {
	s.key = append(append(append(append(s.key[:0], t.Sort...), ' '), t.Name...), byte(engine.BoolWord(t.Atom)))
	for _, arg := range t.Args {
		s.key = binary.AppendUvarint(s.key, uint64(s.serials[arg]))
	}
	for _, count := range t.Counts {
		s.key = binary.AppendUvarint(s.key, count)
	}
	if known := s.byKey[string(s.key)]; known != nil {
		return known
	}
	s.byKey[string(s.key)] = s.add(t)
	return s.byKey[string(s.key)]
}

func (s *Terms) add(t why.Term) *why.Term {
	s.serials[&t] = len(s.serials)
	return &t
}

// Text returns a term that is text alone.
func (s *Terms) Text(text string) *why.Term { return s.intern(why.Term{Name: text, Atom: true}) }

// Call returns a name applied to arguments.
func (s *Terms) Call(name string, sort engine.SortID, args []*why.Term) *why.Term {
	return s.intern(why.Term{Name: name, Sort: s.db.Program.Sorts[sort].Name, Args: args})
}

// Row returns a table applied to a key.
func (s *Terms) Row(table engine.TableID, key []*why.Term) *why.Term {
	def := &s.db.Program.Tables[table]
	return s.intern(why.Term{Name: def.Name, Sort: s.db.Program.Sorts[def.Output].Name, Args: key, Atom: def.Global})
}

// Literal returns a value that is no container. A class gets its number for a name.
func (s *Terms) Literal(sort engine.SortID, word uint32) *why.Term {
	v := contents.Value{Sort: sort, Word: word}
	if s.values[v] == nil {
		// Two values of a Go sort may print alike, so literals are told apart by their words.
		name, value := s.literal(&s.db.Program.Sorts[sort], word)
		s.values[v] = s.add(why.Term{Name: name, Sort: s.db.Program.Sorts[sort].Name, Value: value, Atom: true})
	}
	return s.values[v]
}

func (s *Terms) literal(sort *engine.Sort, word uint32) (text string, value any) {
	switch values := s.db.Values; sort.Kind {
	case engine.Unit:
		return "()", struct{}{}
	case engine.Bool:
		return strconv.FormatBool(word != 0), word != 0
	case engine.I64:
		return strconv.FormatInt(values.Int(word), 10), values.Int(word)
	case engine.F64:
		return string(base.AppendFloat(nil, values.Float(word))), values.Float(word)
	case engine.String:
		return string(base.AppendString(nil, values.String(word))), values.String(word)
	case engine.BigInt:
		n := new(big.Int).Set(bignum.Of(values).BigInt(word))
		return fmt.Sprintf(`(from-string "%d")`, n), n
	case engine.BigRat:
		q := new(big.Rat).Set(bignum.Of(values).BigRat(word))
		if sort != &s.db.Program.Sorts[engine.BigRat] {
			return fmt.Sprintf("(rational %d %d)", q.Num(), q.Denom()), q
		}
		return fmt.Sprintf(`(bigrat (from-string "%d") (from-string "%d"))`, q.Num(), q.Denom()), q
	case engine.Go:
		v := govalue.Of(sort).Detach(values, word)
		return string(v.AppendText(nil)), v.Any()
	}
	return fmt.Sprintf("%s#%d", sort.Name, word), nil
}

// Container returns the container that has these terms for the elements of view.
func (s *Terms) Container(sort engine.SortID, view contents.View, elements []*why.Term) *why.Term {
	def := &s.db.Program.Sorts[sort]
	t := why.Term{Sort: def.Name, Args: elements}
	switch def.Kind {
	case engine.Vec:
		t.Name = "vec-of"
	case engine.Pair:
		t.Name = "pair"
	case engine.Fn:
		target := s.intern(why.Term{Name: string(base.AppendString(nil, view.Target().Name)), Value: view.Target().Name, Atom: true})
		t.Name, t.Args = "unstable-fn", append([]*why.Term{target}, elements...)
	case engine.Set:
		t.Name, t.Args = "set-of", slices.SortedFunc(slices.Values(elements), s.compare)
	case engine.Map:
		entries := slices.SortedFunc(slices.Chunk(elements, 2), func(a, b []*why.Term) int { return s.compare(a[0], b[0]) })
		t.Name, t.Args = "map-of", slices.Concat(entries...)
	case engine.MultiSet:
		counts := map[*why.Term]uint64{}
		for i, element := range elements {
			counts[element] = view.Count(i)
		}
		t.Name, t.Args = "multiset-of", slices.SortedFunc(slices.Values(elements), s.compare)
		for _, element := range t.Args {
			t.Counts = append(t.Counts, counts[element])
		}
	}
	return s.intern(t)
}

// compare orders the elements of a container by what they say, so that its term does not depend on their words.
func (s *Terms) compare(a, b *why.Term) int {
	if a == b {
		return 0
	}
	if x, isInt := a.Value.(int64); isInt {
		y, _ := b.Value.(int64)
		return cmp.Compare(x, y)
	}
	if a.Name != b.Name {
		return cmp.Compare(a.Name, b.Name)
	}
	return cmp.Or(slices.CompareFunc(a.Args, b.Args, s.compare), s.serials[a]-s.serials[b])
}
