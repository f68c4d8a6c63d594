package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/examples/authz/access"
)

// reachable returns a name and all that some links lead to from it.
func reachable[Link any](name string, links []Link, ends func(Link) (from, to string)) []string {
	found := []string{name}
	for i := 0; i < len(found); i++ {
		for _, link := range links {
			if from, to := ends(link); from == found[i] && !slices.Contains(found, to) {
				found = append(found, to)
			}
		}
	}
	return found
}

// allows decides from the facts alone.
func (f facts) allows(subject, action, resource string) bool {
	groups := reachable(subject, f.Members, func(m access.MemberRow) (string, string) { return m.Subject, m.Group })
	folders := reachable(resource, f.Parents, func(p access.ParentRow) (string, string) { return p.Resource, p.Folder })
	applies := func(subject, resource string) bool {
		return slices.Contains(groups, subject) && slices.Contains(folders, resource)
	}
	return slices.ContainsFunc(f.Grants, func(g access.GrantRow) bool {
		return applies(g.Subject, g.Resource) && slices.Contains(f.Roles, access.RoleRow{Role: g.Role, Action: action})
	}) && !slices.ContainsFunc(f.Denials, func(d access.DenialRow) bool { return d.Action == action && applies(d.Subject, d.Resource) })
}

// rotate adds a row to a table of the model, and takes away the oldest if that makes too many.
func rotate[Row comparable](model, add, remove *[]Row, most int, row Row) {
	if !slices.Contains(*model, row) {
		*model, *add = append(*model, row), []Row{row}
	}
	if len(*model) > most {
		*model, *remove = (*model)[1:], (*model)[:1]
	}
}

func TestAnswersFollowRandomChanges(t *testing.T) {
	const names = 8
	random, s, model, allowed := rand.New(rand.NewPCG(1, 2)), newStore(), facts{}, 0
	name := func(n int) string { return fmt.Sprint(random.IntN(n)) }
	for step := range 300 {
		var c change
		switch random.IntN(5) {
		case 0:
			rotate(&model.Members, &c.Add.Members, &c.Remove.Members, 9, access.MemberRow{Subject: name(names), Group: name(names)})
		case 1:
			rotate(&model.Parents, &c.Add.Parents, &c.Remove.Parents, 7, access.ParentRow{Resource: name(names), Folder: name(names)})
		case 2:
			rotate(&model.Roles, &c.Add.Roles, &c.Remove.Roles, 3, access.RoleRow{Role: name(2), Action: name(2)})
		case 3:
			rotate(&model.Grants, &c.Add.Grants, &c.Remove.Grants, 5, access.GrantRow{Subject: name(names), Role: name(2), Resource: name(names)})
		default:
			rotate(&model.Denials, &c.Add.Denials, &c.Remove.Denials, 2, access.DenialRow{Subject: name(names), Action: name(2), Resource: name(names)})
		}
		if err := s.apply(c); err != nil {
			t.Fatal(err)
		}
		for i := range names * names {
			subject, action, resource := fmt.Sprint(i/names), name(2), fmt.Sprint(i%names)
			want := model.allows(subject, action, resource)
			got := [...]bool{
				s.graph.Allowed(subject, action, resource),
				slices.Contains(sorted(s.graph.Subjects(action, resource)), subject),
				slices.Contains(sorted(s.graph.Resources(subject, action)), resource),
			}
			if got != [...]bool{want, want, want} {
				t.Fatalf("step %d: %s, %s and %s give %v, want %t, with %+v", step, subject, action, resource, got, want, model)
			}
			if want {
				allowed++
			}
		}
	}
	if allowed < 1000 {
		t.Errorf("only %d checks were allowed", allowed)
	}
}

const users = 100_000

// company has trees of groups and of folders, five wide, with a grant for every group and a denial for every tenth.
func company(b *testing.B) *store {
	f := facts{Roles: []access.RoleRow{{Role: "viewer", Action: "read"}}}
	const groups = users / 20
	for i := range users {
		f.Members = append(f.Members, access.MemberRow{Subject: fmt.Sprint("user", i), Group: fmt.Sprint("group", i%groups)})
		f.Parents = append(f.Parents, access.ParentRow{Resource: fmt.Sprint("file", i), Folder: fmt.Sprint("folder", i%groups)})
	}
	for i := 1; i < groups; i++ {
		group, folder := fmt.Sprint("group", i), fmt.Sprint("folder", i)
		f.Members = append(f.Members, access.MemberRow{Subject: group, Group: fmt.Sprint("group", i/5)})
		f.Parents = append(f.Parents, access.ParentRow{Resource: folder, Folder: fmt.Sprint("folder", i/5)})
		if f.Grants = append(f.Grants, access.GrantRow{Subject: group, Role: "viewer", Resource: folder}); i%10 == 0 {
			f.Denials = append(f.Denials, access.DenialRow{Subject: group, Action: "read", Resource: folder})
		}
	}
	s := newStore()
	if err := s.apply(change{Add: f}); err != nil {
		b.Fatal(err)
	}
	return s
}

// BenchmarkCheck has as many readers as -cpu says.
func BenchmarkCheck(b *testing.B) {
	s, subjects, resources := company(b), make([]string, users), make([]string, users)
	for i := range users {
		subjects[i], resources[i] = fmt.Sprint("user", i), fmt.Sprint("file", i)
	}
	s.graph.Allowed(subjects[1], "read", resources[1]) // which builds the indexes
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for pb.Next() {
			read(s, func(g *access.Graph) bool {
				return g.Allowed(subjects[rand.IntN(users)], "read", resources[rand.IntN(users)])
			})
		}
	})
}

// BenchmarkChange takes a group of twenty out of its own, or puts it back, and checks a member.
func BenchmarkChange(b *testing.B) {
	s, link := company(b), facts{Members: []access.MemberRow{{Subject: "group4999", Group: "group999"}}}
	for i := 0; b.Loop(); i++ {
		if err := s.apply([]change{{Remove: link}, {Add: link}}[i%2]); err != nil || s.graph.Allowed("user4999", "read", "file999") != (i%2 == 1) {
			b.Fatal("wrong answer, or ", err)
		}
	}
}
