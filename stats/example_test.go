package stats_test

import (
	"context"
	"fmt"
	"log"

	"sentbench/stats"
)

func ExampleWilcoxon() {
	// Two methods' scores on seven tasks.
	weighted := []float64{0.61, 0.72, 0.55, 0.80, 0.66, 0.49, 0.75}
	plain := []float64{0.58, 0.65, 0.56, 0.71, 0.61, 0.45, 0.69}
	test, err := stats.Wilcoxon(weighted, plain)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("W+ = %g, one-sided p = %.4f, rank-biserial r = %.2f\n", test.WPlus, test.PGreater, test.RankBiserial)
	// Output: W+ = 27, one-sided p = 0.0156, rank-biserial r = 0.93
}

func ExampleBootstrap() {
	outcomes := stats.Outcomes{Gold: []float64{0, 1, 1, 0}, Predicted: [][]float64{{0, 1, 0, 0}}}
	interval, err := stats.Bootstrap(context.Background(), stats.MetricAccuracy, []stats.Outcomes{outcomes}, 1)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.2f [%.2f, %.2f]: %s\n", interval.Estimate, interval.Low, interval.High, interval.Warning)
	// Output: 0.75 [0.25, 1.00]: only 4 items; with under 30, an interval is unreliable and decides nothing
}
