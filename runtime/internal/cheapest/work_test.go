package cheapest

// RowsVisited counts the rows and index lookups that e and those that share its work have gone through.
func (e *Extractor) RowsVisited() int { return e.rows.visited }

// ExactWords counts the memory that holds huge costs.
func (e *Extractor) ExactWords() (words int) {
	for _, s := range e.bySort {
		if s == nil {
			continue
		}
		for _, value := range s.exact.values {
			words += cap(value.Bits())
		}
		for _, value := range s.exact.spare {
			words += cap(value.Bits())
		}
	}
	return words
}
