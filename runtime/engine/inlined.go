package engine

// inlined is never called. Go inlines a method into generated code only if that code imports
// a package which declares the method or has itself inlined it, and generated code cannot
// import the internal packages. Without this, each of these would be a call for every row.
func inlined(w *Worker, t *Table, p *Probes, m *Matches, slot Slot, marks IDSet) {
	p.MissUnlessZero(0, 0, t.DeadBit(t.Len())+slot.Hash()+slot.Row()+uint32(marks.Bit(0))+BoolWord(t.IsDead(0)))
	m.Keep(0)
	m.Yield(0, w.Values.IntWord(w.Values.Int(0)+int64(w.Values.Float(0))))
}

var _ = inlined
