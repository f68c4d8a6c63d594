package lang_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/joingen/joingen/lang"
	"github.com/joingen/joingen/lang/internal/syntax"
)

// seeds returns the programs in testdata and in the language reference.
func seeds(f *testing.F) []string {
	programs := referenceExamples(f)
	paths, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			f.Fatal(err)
		}
		programs = append(programs, string(archive.Files[0].Data))
	}
	return append(programs, extensionPrograms(f)...)
}

// loadAnything demands positioned errors or a valid program, and the same each time.
func loadAnything(t *testing.T, text string) {
	p, err := load(text)
	again, errAgain := load(text)
	if err != nil {
		for _, d := range refusal(t, p, err) {
			if d.Pos.Line < 1 || d.Pos.Col < 1 || d.Message == "" {
				t.Fatalf("no position or message: %v", d)
			}
		}
		if errAgain == nil || err.Error() != errAgain.Error() {
			t.Fatalf("first %v\nthen %v", err, errAgain)
		}
		return
	}
	validate(t, p)
	if errAgain != nil || dump(p) != dump(again) || lang.Vet(p).Error() != lang.Vet(again).Error() {
		t.Fatalf("a second load differs: %v", errAgain)
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	f.Fuzz(loadAnything)
}

// FuzzEdits moves whole subtrees about in a seed, which gets far more programs
// past the parser than changing bytes does.
func FuzzEdits(f *testing.F) {
	programs := seeds(f)
	for i := range programs {
		f.Add(uint8(i), []byte{0, 0, byte(7 * i), 0, byte(11 * i)})
	}
	f.Fuzz(func(t *testing.T, seed uint8, edits []byte) {
		forms, _ := syntax.NewParser().Parse(&syntax.File{Text: programs[int(seed)%len(programs)]})
		root := &syntax.Node{Items: forms}
		const mostEdits = 6
		for i := 0; i < mostEdits && len(edits) >= 5; i, edits = i+1, edits[5:] {
			edit(root, edits[0], int(edits[1])<<8|int(edits[2]), int(edits[3])<<8|int(edits[4]))
		}
		var text strings.Builder
		for _, form := range root.Items {
			text.WriteString(form.String() + "\n")
		}
		loadAnything(t, text.String())
	})
}

type place struct {
	list  *syntax.Node
	index int
}

func places(list *syntax.Node, all []place) []place {
	for i, item := range list.Items {
		all = places(item, append(all, place{list, i}))
	}
	return all
}

func clone(n *syntax.Node) *syntax.Node {
	c := &syntax.Node{Kind: n.Kind, Text: n.Text}
	for _, item := range n.Items {
		c.Items = append(c.Items, clone(item))
	}
	return c
}

// edit replaces, extends, guards or removes the node at one place, using the node at another.
func edit(root *syntax.Node, kind byte, at, from int) {
	all := places(root, nil)
	if len(all) == 0 {
		return
	}
	target, source := all[at%len(all)], all[from%len(all)]
	items, other := target.list.Items, clone(source.list.Items[source.index])
	switch kind % 4 {
	case 0:
		items[target.index] = other
	case 1:
		target.list.Items = append(items, other)
	case 2:
		items[target.index] = &syntax.Node{Items: []*syntax.Node{{Kind: syntax.Symbol, Text: "fail"}, items[target.index]}}
	default:
		target.list.Items = append(items[:target.index], items[target.index+1:]...)
	}
}
