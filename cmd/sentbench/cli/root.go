// Package cli is the command line: a file for each command, which turns flags
// into calls on the other packages.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/parallel"
)

const (
	exitCheckFailed = 1
	exitError       = 2
	mostJobs        = 4096
	timeToStop      = 500 * time.Millisecond
)

// errCheckFailed ends a command that has already shown why its check failed.
var errCheckFailed = errors.New("check failed")

var errInterrupted = errors.New("interrupted")

// release is set by the linker in release archives.
var release string

// Main runs the command in os.Args and returns the exit code.
func Main() int {
	// Pages that are never touched cost nothing, and they keep the collector from
	// running over and over while the heap is small: a quarter of a short run.
	defer runtime.KeepAlive(make([]byte, 16<<20))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(ctx, func() {
		stop() // a second signal kills at once
		time.Sleep(timeToStop)
		abandon()
	})()

	err := newRoot().ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errCheckFailed):
		return exitCheckFailed
	case ctx.Err() != nil:
		err = errInterrupted
	}
	return fail(err)
}

// abandon ends a run that is slow to stop, as when it is writing gigabytes of weights.
func abandon() {
	atomicfile.Abandon()
	time.AfterFunc(timeToStop/5, func() { os.Exit(exitError) }) // stderr may be a full pipe
	os.Exit(fail(errInterrupted))
}

func fail(err error) int {
	fmt.Fprintln(os.Stderr, "sentbench:", err)
	return exitError
}

func newRoot() *cobra.Command {
	var jobs int
	root := &cobra.Command{
		Use:   "sentbench",
		Short: "Train word vectors, embed sentences, and score and compare the results",
		Example: `  sentbench run --profile demo
  sentbench eval --vectors glove.txt --tasks sts12,mine.csv --methods avg,sif`,
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			cmd.SetContext(parallel.WithJobs(cmd.Context(), jobs))
			return inputerr.Range("--jobs", jobs, 0, mostJobs)
		},
	}
	root.PersistentFlags().IntVarP(&jobs, "jobs", "j", 0, "cores to use (default all); results do not depend on it")
	root.AddCommand(
		newCacheCommand(), newCheck(), newCompare(), newData(), newEmbedCommand(), newErrors(),
		newEval(), newNearestCommand(), newReport(), newRun(), newSlurmCommand(), newTrain(),
	)
	return root
}

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// cacheDir is where downloads and finished steps are kept.
func cacheDir() (string, error) {
	if dir := os.Getenv("SENTBENCH_CACHE"); dir != "" {
		return dir, nil
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for the cache; set SENTBENCH_CACHE: %w", err)
	}
	return filepath.Join(dir, "sentbench"), nil
}

// mirrorDir is a read-only folder of data sets that is tried before the network, or "".
func mirrorDir() string { return os.Getenv("SENTBENCH_MIRROR") }
