package word2vec

import (
	"context"
	"slices"

	"sentbench/internal/kernel"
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
		if len(t.workers) != laneCount {
			t.trainByGroups(ctx, batches, len(t.workers))
		} else if !t.tryByLanes(ctx, batches) {
			t.trainByGroups(ctx, batches, 1)
		}
	}
	return ctx.Err()
}

// tryByLanes gives each lane a core, so that only scores pass between them and no
// rows. It does nothing, and returns false, if no second core is free.
func (t *trainer) tryByLanes(ctx context.Context, batches []batch) bool {
	mostValues := max(len(t.workers[0].parts[0].all), t.shape.batchRows()/manyOccurrences)
	buffers := [laneCount]*kernel.Matrix{kernel.NewMatrix(2, mostValues), kernel.NewMatrix(2, mostValues)}
	return parallel.Pair(ctx, func(lane int, own, other *parallel.Counter) {
		partner := &link{outgoing: buffers[lane], incoming: buffers[1-lane], sent: own, arrived: other}
		for i := range batches {
			t.workers[lane].trainLane(&batches[i], t.lanes[lane], partner)
		}
	})
}

// trainByGroups gives each batch a phase for its groups, and one for its shared gradients.
func (t *trainer) trainByGroups(ctx context.Context, batches []batch, workers int) {
	var lengths []int
	for i := range batches {
		// Each worker gets one task, since a task's first group cannot be prefetched.
		tasks := min(batches[i].groups, workers)
		lengths = append(lengths, tasks, tasks)
	}
	parallel.Phases(ctx, workers, lengths, func(worker, phase, task int) {
		b, tasks := &batches[phase/2], lengths[phase]
		if phase%2 == 0 {
			t.workers[worker].trainGroups(b, task*b.groups/tasks, (task+1)*b.groups/tasks)
			return
		}
		t.workers[worker].applyShared(b.shared.part(task, tasks), b.rate)
	})
}
