package table_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/joingen/joingen/internal/testing/tabletest"
	"github.com/joingen/joingen/runtime/internal/table"
)

// open starts a scope, and returns the function that undoes it in the table and in the model.
func (p *pair) open() (rollback func()) {
	p.publish()
	rows, index, outer := slices.Clone(p.rows), maps.Clone(p.index), p.table.Open()
	return func() {
		p.table.Rollback(outer)
		for _, added := range p.rows[len(rows):] {
			added.state = table.Dead
			rows = append(rows, added)
		}
		p.rows, p.index, p.visible = rows, index, uint32(len(rows))
	}
}

// compactInScope requires that the rows before the scope keep their numbers.
func (p *pair) compactInScope() {
	p.table.Compact(new(table.Ranks), p.pool)
	floor := int(p.table.Floor())
	p.rows = append(p.rows[:floor], slices.DeleteFunc(p.rows[floor:], func(r row) bool { return r.state == table.Dead })...)
	for r, row := range p.rows {
		if row.state != table.Dead {
			p.index[row.key] = uint32(r)
		}
	}
	if p.publish(); p.table.WantsCompaction() {
		p.Fatal("the table wants a compaction that can drop nothing")
	}
}

func TestRollbackRestoresRowsStatesAndKeys(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 3))
		hash := []tabletest.Hash{tabletest.Mixed, tabletest.Crowded}[seed%2]
		p := newPair(t, tabletest.New(1+int(seed/2%2), 2, hash), random, []uint32{8, 40, 1000}[seed%3])
		var open []func()
		for range 60 {
			switch random.IntN(8) {
			case 0, 1:
				open = append(open, p.open())
			case 2, 3:
				if last := len(open) - 1; last >= 0 {
					open[last]()
					open = open[:last]
				}
			case 4:
				p.compactInScope()
			case 5:
				p.change(random.Float64())
			default:
				for range []int{3, 30, 600}[random.IntN(3)] {
					p.add()
				}
			}
			p.check()
		}
	}
}

func TestUsesFindTheRowsThatARollbackBroughtBack(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	var uses table.Uses
	pairs := tablesWithIDs(t, random)[:1]
	p := pairs[0]
	grow := func(rows int) {
		uses.Watch(p.table)
		for range rows {
			p.add()
		}
	}
	grow(3000)
	for range 40 {
		uses.Keep = true
		rollback := p.open()
		grow(random.IntN(50))
		// So many passes get the rows listed while some of them are dead.
		for range 40 {
			rebuild(t, &uses, pairs, 2, nil)
		}
		rollback()
		uses.Keep = false
		rebuild(t, &uses, pairs, 1, nil)
	}
}
