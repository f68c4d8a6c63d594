// Package scope is push and pop, which only scripts have.
package scope

import (
	"github.com/joingen/joingen/runtime/engine"
	"github.com/joingen/joingen/runtime/internal/base"
	"github.com/joingen/joingen/runtime/internal/table"
	"github.com/joingen/joingen/runtime/internal/unionfind"
)

// Stack is the open scopes of one graph. The zero value has none.
type Stack []saved

// saved is what it takes to undo everything since a Push.
type saved struct {
	tables     []table.Scope
	declared   []bool
	ids        unionfind.Scope
	containers base.Containers
	rules      []engine.Progress
	unmerged   []engine.Unmerged
}

// Push starts a scope in the committed graph. Base values and statistics are not part of it.
// Rows and classes are not copied: each keeps a log of what changes.
func (stack *Stack) Push(db *engine.DB) {
	s := saved{ids: db.Forest().Open(), containers: db.Containers.Clone(db.Forest()), rules: db.CloneRules(), unmerged: db.Unmerged}
	for i := range db.Tables {
		s.tables, s.declared = append(s.tables, db.Tables[i].Open()), append(s.declared, db.Declared[i])
	}
	*stack = append(*stack, s)
	db.Entered()
}

// Pop undoes the last scope.
func (stack *Stack) Pop(db *engine.DB) {
	last := len(*stack) - 1
	s := (*stack)[last]
	(*stack)[last], *stack = saved{}, (*stack)[:last]
	db.Forest().Rollback(s.ids)
	db.Containers, db.Rules, db.Unmerged, db.Declared = s.containers, s.rules, s.unmerged, s.declared
	skipNewRows(db)
	for i := range db.Tables {
		db.Tables[i].Rollback(s.tables[i])
	}
	db.Left()
}

// skipNewRows spares the rules that had seen all rows before the scope a look at those that die with it.
func skipNewRows(db *engine.DB) {
	for id, rule := range db.Rules {
		if len(rule.Marks) == 0 || rule.Resume != nil {
			continue
		}
		for i, atom := range db.Program.Rules[id].Query.Atoms {
			if t := &db.Tables[atom.Table]; rule.Marks[i] == t.Floor() {
				rule.Marks[i] = t.Len()
			}
		}
	}
}
