package cli

import (
	"errors"
	"math"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sentbench/harness"
	"sentbench/internal/inputerr"
)

// bindEngineFlags adds the flags that say how a plan is run.
func bindEngineFlags(cmd *cobra.Command, o *harness.Options) {
	cmd.Flags().Func("shard", "compute only share `I/N` of the steps, into a shared cache; a run without it then writes the results", func(text string) error {
		shard, err := harness.ParseShard(text)
		o.Shard.Index, o.Shard.Count = shard.Index, shard.Count
		return err
	})
	cmd.Flags().Func("stage", "compute only one `STAGE` into the cache: train (what other steps build on) or score", func(text string) error {
		if stages := []string{string(harness.Train), string(harness.Score)}; !slices.Contains(stages, text) {
			return inputerr.Unknown("stage", text, stages)
		}
		o.Shard.Stage = harness.Stage(text)
		return nil
	})
	cmd.Flags().Func("memory", "the `SIZE`, such as 8GB, that steps running side by side may need together (default by cores and machine)", func(text string) error {
		bytes, err := humanize.ParseBytes(text)
		if err != nil || bytes < 1e6 || bytes > math.MaxInt64 {
			return errors.New("want a size of at least 1MB with its unit, such as 8GB")
		}
		o.Memory = int64(bytes)
		return nil
	})
}
