package view

import (
	"context"
	"encoding/binary"
	"math"
	"reflect"
	"slices"

	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/extract"
	"github.com/joingen/joingen/runtime/terms"
	"github.com/joingen/joingen/runtime/typed"
)

// Parse returns the term that a text describes. It interns the term's values in scratch, an empty
// graph, so that the term structs can be made as those of an extracted term are.
func Parse[T terms.Term](ops *Ops, scratch *typed.Graph, text string, constructor Constructor) (term T, err error) {
	p := parser{source: source(text), Ops: ops, db: scratch.DB(), parsed: map[typedForm]uint32{}, distinct: map[string]uint32{}}
	p.db.Values.ZeroUnseen = true // so the text decides the sign of zero
	root, err := p.read()
	if err != nil {
		return term, err
	}
	op, err := p.constructor(root)
	if err != nil {
		return term, err
	}
	sort := p.program.Tables[op].Output
	if err := p.parse(typedForm{root, sort}); err != nil {
		return term, err
	}
	b := &terms.Builder{Graph: scratch, Found: &extract.Term{Nodes: p.nodes, DB: p.db, Context: context.Background()}}
	built, _, _ := b.Build(constructor(b)) // only its context could stop it
	term, ok := built.(T)
	if !ok {
		return term, p.errorAt(root.offset, "want a %s, found a term of sort %s", reflect.TypeFor[T](), p.program.Sorts[sort].Name)
	}
	return term, nil
}

// parser gives forms their sorts, and turns them into nodes.
type parser struct {
	source
	*Ops
	db       *engine.DB
	nodes    []Node
	parsed   map[typedForm]uint32
	distinct map[string]uint32 // the nodes, by their contents
}

// typedForm is a form where a sort is wanted. One that a let names may stand in places of several sorts.
type typedForm struct {
	*form
	sort engine.SortID
}

// draft is a node whose arguments are being parsed.
type draft struct {
	from typedForm
	Node
	args []typedForm
}

// parse adds the node of a form, after those of its arguments. It does not recurse, since a term may be very deep.
func (p *parser) parse(root typedForm) error {
	first, err := p.start(root)
	for path := []draft{first}; len(path) > 0 && err == nil; {
		top := &path[len(path)-1]
		if len(top.Args) == len(top.args) {
			p.parsed[top.from], err = p.finish(top)
			path = path[:len(path)-1]
			continue
		}
		arg := top.args[len(top.Args)]
		if node, done := p.parsed[arg]; done {
			top.Args = append(top.Args, node)
			continue
		}
		var next draft
		next, err = p.start(arg)
		path = append(path, next)
	}
	return err
}

func (p *parser) start(f typedForm) (d draft, err error) {
	d = draft{from: f, Node: Node{Sort: f.sort, Table: extract.NoTable}}
	switch kind := p.program.Sorts[f.sort].Kind; {
	case kind < engine.Eq:
		d.Value, err = p.literal(f)
	case kind == engine.Eq:
		err = p.startCall(&d)
	case kind == engine.MultiSet:
		err = p.startMultiSet(&d)
	case kind == engine.Fn:
		err = p.startFunction(&d)
	default:
		err = p.startContainer(&d)
	}
	return d, err
}

func (p *parser) mismatch(f typedForm) error {
	return p.errorAt(f.offset, "want a value of sort %s, found %s", p.program.Sorts[f.sort].Name, f.form)
}

func (p *parser) constructor(f *form) (engine.TableID, error) {
	op, known := p.Named(f.head())
	switch {
	case known:
		return op, nil
	case f.head() == "":
		return op, p.errorAt(f.offset, "want a call of a constructor, found %s", f)
	}
	return op, p.errorAt(f.offset, "there is no constructor %.60q", f.head())
}

// add appends arguments, whose sorts go round in a cycle.
func (d *draft) add(forms []*form, sorts []engine.SortID) {
	for i, f := range forms {
		d.args = append(d.args, typedForm{f, sorts[i%len(sorts)]})
	}
}

func (p *parser) startCall(d *draft) (err error) {
	if d.Table, err = p.constructor(d.from.form); err != nil {
		return err
	}
	def, args := &p.program.Tables[d.Table], d.from.items[1:]
	switch {
	case def.Output != d.Sort:
		return p.mismatch(d.from)
	case len(args) != len(def.Inputs):
		return p.errorAt(d.from.offset, "%s has %d arguments, want %d", def.Name, len(args), len(def.Inputs))
	}
	d.add(args, def.Inputs)
	return nil
}

var listNames = map[engine.Kind]string{engine.Vec: "vec", engine.Set: "set", engine.Map: "map"}

func (p *parser) startContainer(d *draft) error {
	def, head, args := &p.program.Sorts[d.Sort], d.from.head(), len(d.from.items)-1
	fits := head == "pair" && args == 2
	if name, isList := listNames[def.Kind]; isList {
		fits = head == name+"-of" && args%len(def.Args) == 0 || head == name+"-empty" && args == 0
	}
	if !fits {
		return p.mismatch(d.from)
	}
	d.add(d.from.items[1:], def.Args)
	return nil
}

// startMultiSet reads a list of elements or, as large counts print, a sum of counted elements that nests to the left.
func (p *parser) startMultiSet(d *draft) error {
	var parts []*form
	f, sorts := d.from.form, p.program.Sorts[d.Sort].Args
	for ; f.head() == "multiset-sum" && len(f.items) == 3; f = f.items[1] {
		parts = append(parts, f.items[2])
	}
	for _, part := range slices.Backward(append(parts, f)) {
		switch {
		case part.head() == "multiset-of":
			d.add(part.items[1:], sorts)
			d.Counts = append(d.Counts, slices.Repeat([]uint64{1}, len(part.items)-1)...)
		case part.head() == "multiset-single" && len(part.items) == 3:
			count, ok := integer(part.items[2])
			if !ok || count <= 0 {
				return p.errorAt(part.items[2].offset, "want a positive count, found %s", part.items[2])
			}
			d.add(part.items[1:2], sorts)
			d.Counts = append(d.Counts, uint64(count))
		default:
			return p.mismatch(typedForm{part, d.Sort})
		}
	}
	return nil
}

func (p *parser) startFunction(d *draft) error {
	f := d.from
	if f.head() != "unstable-fn" || len(f.items) < 2 || f.items[1].kind != quoted {
		return p.mismatch(f)
	}
	name, captured := f.items[1].text, f.items[2:]
	target := slices.IndexFunc(p.program.Targets, func(t engine.Target) bool {
		return t.Name == name && t.Sort == f.sort && len(t.Captured) == len(captured)
	})
	if target < 0 {
		return p.errorAt(f.offset, "the program makes no %s of %.60q with %d arguments", p.program.Sorts[f.sort].Name, name, len(captured))
	}
	d.add(captured, p.program.Targets[target].Captured)
	// A term takes nothing but the target from the value itself.
	d.Value = p.db.Containers.Intern(int32(f.sort), append([]uint32{uint32(target)}, make([]uint32, len(captured))...))
	return nil
}

// finish returns the node of a draft, which is an earlier one if that is equal.
func (p *parser) finish(d *draft) (uint32, error) {
	if !d.addUpCounts() {
		return 0, p.errorAt(d.from.offset, "a count of this multiset does not fit an i64")
	}
	key := make([]byte, 0, 64)
	for _, word := range append([]uint32{uint32(d.Sort), uint32(d.Table), d.Value, uint32(len(d.Args))}, d.Args...) {
		key = binary.AppendUvarint(key, uint64(word))
	}
	for _, count := range d.Counts {
		key = binary.AppendUvarint(key, count)
	}
	node, seen := p.distinct[string(key)]
	if !seen {
		node = uint32(len(p.nodes))
		p.distinct[string(key)], p.nodes = node, append(p.nodes, d.Node)
	}
	return node, nil
}

// addUpCounts leaves each element of a multiset once. It reports false if a count overflows.
func (d *draft) addUpCounts() bool {
	if d.Counts == nil {
		return true
	}
	args, counts, places := d.Args, d.Counts, map[uint32]int{}
	d.Args, d.Counts = nil, nil
	for i, arg := range args {
		place, seen := places[arg]
		if !seen {
			place = len(d.Args)
			places[arg], d.Args, d.Counts = place, append(d.Args, arg), append(d.Counts, 0)
		}
		if d.Counts[place] += counts[i]; d.Counts[place] > math.MaxInt64 {
			return false
		}
	}
	return true
}
