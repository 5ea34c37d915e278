package fasttext

import (
	"context"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/wordvec"
)

// groupWords is how many words one goroutine adds rows to at a time.
const groupWords = 1 << 12

// group is a run of words, with the rows that they use sorted by block.
type group struct {
	uses   []use
	starts []int // of each block's uses, and then their end
}

// use adds a row of a block to a word of a group.
type use struct{ word, row uint16 }

func (g *group) in(block int) []use { return g.uses[g.starts[block]:g.starts[block+1]] }

// meanRows returns for each of some words the mean of the rows that appendRows
// lists, or zero if it lists none. It reads the section once, a block at a time.
func meanRows(ctx context.Context, s section, words int, appendRows func(rows []int32, word int) []int32) (*wordvec.Matrix, error) {
	blockRows := s.blockRows()
	blocks := (s.rows + blockRows - 1) / blockRows
	groups := make([]group, (words+groupWords-1)/groupWords)
	shares := make([]float32, words) // of each row in its word's mean
	err := parallel.Chunks(ctx, words, groupWords, func(lo, hi int) error {
		var rows []int32
		ends := make([]int, hi-lo)
		for word := lo; word < hi; word++ {
			before := len(rows)
			rows = appendRows(rows, word)
			ends[word-lo] = len(rows)
			shares[word] = 1 / float32(max(1, len(rows)-before))
		}
		groups[lo/groupWords] = newGroup(rows, ends, uint32(blockRows), blocks)
		return nil
	})
	if err != nil {
		return nil, err
	}

	means := wordvec.NewMatrix(words, s.dim)
	current, next := make([]float32, blockRows*s.dim), make([]float32, blockRows*s.dim)
	for block := -1; block < blocks && err == nil; block++ {
		// The first task reads the next block while the others add this one.
		err = parallel.For(ctx, 1+len(groups), func(task int) error {
			if task == 0 && block+1 < blocks {
				return s.readBlock(next, block+1, groups)
			}
			if task > 0 && block >= 0 {
				for _, u := range groups[task-1].in(block) {
					word := (task-1)*groupWords + int(u.word)
					kernel.Axpy(means.Row(word), shares[word], current[int(u.row)*s.dim:][:s.dim])
				}
			}
			return nil
		})
		current, next = next, current
		progress.Report(ctx, int64(block+1), int64(blocks))
	}
	return means, err
}

// newGroup sorts rows by counting. ends says where each word's rows end.
func newGroup(rows []int32, ends []int, blockRows uint32, blocks int) group {
	// While the uses are placed, next[block+1] moves from the block's start to its end.
	next := make([]int, blocks+2)
	for _, row := range rows {
		next[uint32(row)/blockRows+2]++
	}
	for block := range blocks {
		next[block+2] += next[block+1]
	}
	uses := make([]use, len(rows))
	start := 0
	for word, end := range ends {
		for _, row := range rows[start:end] {
			block := uint32(row) / blockRows
			uses[next[block+1]] = use{uint16(word), uint16(uint32(row) % blockRows)}
			next[block+1]++
		}
		start = end
	}
	return group{uses, next[:blocks+1]}
}

// readBlock fills dst with at least the rows of a block that the groups use.
func (s section) readBlock(dst []float32, block int, groups []group) error {
	// A system call costs about as much as copying this many bytes.
	const callBytes = 8 << 10
	first := block * s.blockRows()
	rows := min(s.blockRows(), s.rows-first)
	uses := 0
	for i := range groups {
		uses += len(groups[i].in(block))
	}
	if s.file.plain == nil || uses*(callBytes+4*s.dim) > rows*4*s.dim {
		return s.read(dst, first, rows)
	}
	for i := range groups {
		for _, u := range groups[i].in(block) {
			if err := s.read(dst[int(u.row)*s.dim:], first+int(u.row), 1); err != nil {
				return err
			}
		}
	}
	return nil
}
