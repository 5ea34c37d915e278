package word2vec

import (
	"context"
	"slices"

	"sentbench/internal/parallel"
)

// finalRate is the share of the initial rate that is left at the end.
const finalRate = 1e-4

// trainBlock trains on the number-th of total blocks. How the work is dealt to
// the cores does not change its arithmetic.
func (t *trainer) trainBlock(ctx context.Context, b *block, number, total int) error {
	orders := slices.Collect(slices.Chunk(b.order, t.shape.batchGroups*t.shape.groupRuns))
	for first := 0; first < len(orders) && ctx.Err() == nil; first += len(t.batches) {
		batches := t.batches[:min(len(t.batches), len(orders)-first)]
		parallel.Phases(ctx, len(t.workers), []int{len(batches)}, func(worker, _, i int) {
			done := (float64(number) + float64(first+i)/float64(len(orders))) / float64(total)
			batches[i].block = b
			batches[i].rate = float32(t.cfg.Rate * max(finalRate, 1-done))
			batches[i].plan(orders[first+i], t.shape, t.centreSide, &t.workers[worker].counter)
		})
		if len(t.workers) == laneCount && t.tryByLanes(ctx, batches) {
			continue
		}
		t.trainByGroups(ctx, batches)
	}
	return ctx.Err()
}

// tryByLanes gives each lane a core, so that only scores pass between them and no
// rows. It does nothing, and returns false, if the second core is in use.
func (t *trainer) tryByLanes(ctx context.Context, batches []batch) bool {
	links := newLinks(max(len(t.workers[0].parts[0].all), t.shape.batchRows()/manyOccurrences))
	return parallel.Pair(ctx, func(lane int) {
		for i := range batches {
			t.workers[lane].trainLane(&batches[i], t.lanes[lane], links[lane])
		}
	})
}

// trainByGroups gives each batch a phase for its groups, and one for its shared gradients.
func (t *trainer) trainByGroups(ctx context.Context, batches []batch) {
	var lengths []int
	for i := range batches {
		// Each worker gets one task, since a task's first group cannot be prefetched.
		tasks := min(batches[i].groups, len(t.workers))
		lengths = append(lengths, tasks, tasks)
	}
	parallel.Phases(ctx, len(t.workers), lengths, func(worker, phase, task int) {
		b, tasks := &batches[phase/2], lengths[phase]
		if phase%2 == 0 {
			t.workers[worker].trainGroups(b, task*b.groups/tasks, (task+1)*b.groups/tasks)
			return
		}
		t.workers[worker].applyShared(b.shared.part(task, tasks), b.rate)
	})
}
