package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"sentbench/datasets"
	"sentbench/harness"
	"sentbench/internal/display"
	"sentbench/internal/inputerr"
)

const mostDays = 36_500

func newCacheCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "List or prune the cache of finished steps and downloads",
		Long:  "List or prune the cache of finished steps and downloads. SENTBENCH_CACHE moves it.",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return inputerr.Unknown("cache command", args[0], []string{"list", "prune"})
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(newCacheListCommand(), newCachePruneCommand())
	return cmd
}

func newCacheListCommand() *cobra.Command {
	var each bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "Show what the cache holds",
		Example: "  sentbench cache list\n  sentbench cache list --steps",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return withStepCache(func(cache *harness.Cache) error {
				stored, err := cache.List()
				if err != nil {
					return err
				}
				downloads, err := downloadsIn(cmd.Context(), cache.Dir(), false)
				if err != nil {
					return err
				}
				return printStored(cmd.OutOrStdout(), cache.Dir(), append(stored, downloads...), each)
			})
		},
	}
	cmd.Flags().BoolVar(&each, "steps", false, "list each step and download, not their sums by kind")
	return cmd
}

func newCachePruneCommand() *cobra.Command {
	var (
		days           int
		all, downloads bool
	)
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove steps that have not been used lately",
		Long: `Remove steps that have not been used lately. Only the cache's own files are
removed, and nothing while a run is using the cache.`,
		Example: "  sentbench cache prune --days 7\n  sentbench cache prune --all --downloads",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := inputerr.Range("--days", days, 1, mostDays); err != nil {
				return err
			}
			if all {
				days = 0
			}
			return withStepCache(func(cache *harness.Cache) error {
				removed, err := cache.Prune(time.Duration(days) * 24 * time.Hour)
				if err == nil && downloads {
					var files []harness.Stored
					files, err = downloadsIn(cmd.Context(), cache.Dir(), true)
					for _, file := range files {
						err = errors.Join(err, os.Remove(file.Label))
					}
					removed = append(removed, files...)
				}
				if err == nil {
					fmt.Fprintf(cmd.OutOrStdout(), "removed %s from %s\n", sumOfStored(removed), cache.Dir())
				}
				return err
			})
		},
	}
	cmd.Flags().IntVar(&days, "days", 30, "remove the steps not used for this many days")
	cmd.Flags().BoolVar(&all, "all", false, "remove every step")
	cmd.Flags().BoolVar(&downloads, "downloads", false, "remove every download too")
	cmd.MarkFlagsMutuallyExclusive("days", "all")
	return cmd
}

// downloadsIn labels each download with its path. Where the mirror lies in the
// downloads' own place, its files are not the cache's.
func downloadsIn(ctx context.Context, dir string, compareBytes bool) (downloads []harness.Stored, err error) {
	mirror, _ := os.Stat(mirrorDir())
	if data, _ := os.Stat(filepath.Join(dir, "data")); os.SameFile(mirror, data) {
		return nil, nil
	}
	paths, err := datasets.Store{Cache: dir}.Downloads(ctx, compareBytes)
	for _, path := range paths {
		if info, err := os.Lstat(path); err == nil {
			downloads = append(downloads, harness.Stored{Kind: "download", Label: path, Bytes: info.Size(), LastUsed: info.ModTime()})
		}
	}
	return downloads, err
}

func printStored(w io.Writer, dir string, stored []harness.Stored, each bool) error {
	byKind := map[string][]harness.Stored{}
	for _, s := range stored {
		byKind[s.Kind] = append(byKind[s.Kind], s)
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		group := byKind[kind]
		slices.SortFunc(group, func(a, b harness.Stored) int { return b.LastUsed.Compare(a.LastUsed) })
		if !each {
			fmt.Fprintf(table, "%s\t%s\tused %s\n", kind, sumOfStored(group), humanize.Time(group[0].LastUsed))
			continue
		}
		for _, s := range group {
			fmt.Fprintf(table, "%s\t%s\t%s\tused %s\t%s\n", kind, s.Key, display.Size(s.Bytes), humanize.Time(s.LastUsed), s.Label)
		}
	}
	fmt.Fprintf(table, "%s in %s\n", sumOfStored(stored), dir)
	return table.Flush()
}

func sumOfStored(stored []harness.Stored) string {
	var bytes int64
	for _, s := range stored {
		bytes += s.Bytes
	}
	return fmt.Sprintf("%s (%s)", english.Plural(len(stored), "entry", "entries"), display.Size(bytes))
}
