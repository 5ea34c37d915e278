package sentvec

import "sync"

// Recycling returns the same texts, but encoding a part of them reuses the memory of
// the part two before it. So the vectors of only two parts are valid at a time.
func Recycling(texts Batches) Batches {
	return batchesFunc(func(visit func(*Bags) error) error {
		present, previous := new(arena), new(arena)
		return texts.Each(func(b *Bags) error {
			present, previous = previous, present
			present.used = 0
			return visit(&Bags{Texts: b.Texts, vectors: b.vectors, arena: present})
		})
	})
}

// arena holds the matrices that encoding one part took. Fresh memory for each part
// would cost as much in page faults as the sums themselves.
type arena struct {
	mu       sync.Mutex
	matrices []*Matrix
	used     int
}

// matrix returns a matrix whose every row the caller must set. A nil arena allocates it.
func (a *arena) matrix(rows, cols int) *Matrix {
	if a == nil {
		return newMatrix(rows, cols)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.used == len(a.matrices) {
		a.matrices = append(a.matrices, newMatrix(rows, cols))
	} else if old := a.matrices[a.used]; old.Cols != cols || old.Rows < rows {
		a.matrices[a.used] = newMatrix(rows, cols)
	}
	a.used++
	return a.matrices[a.used-1].Slice(0, rows)
}
