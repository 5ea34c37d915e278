package cli

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"sentbench/harness"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/shell"
)

// A job asks for more than its estimates, which are rough, and for enough to start at all.
const (
	timeMargin   = 4
	leastMinutes = 30
	memoryMargin = 1.5
	leastMemory  = 1 << 30
)

const submitScript = `# Submits the jobs, passing its arguments to each sbatch.
set -euo pipefail
cd "$(dirname "$0")"
after=
for stage in train score report; do
	job=$(sbatch --parsable ${after:+"--dependency=afterok:$after"} --kill-on-invalid-dep=yes "$@" "$stage.sbatch")
	after=${job%%;*}
	echo "$stage: job $after"
done
`

func newSlurmCommand() *cobra.Command {
	var (
		flags studyFlags
		jobs  slurmJobs
		dir   string
	)
	cmd := &cobra.Command{
		Use:   "slurm [STUDY...]",
		Short: "Write studies as Slurm job arrays: train, then score, then report",
		Long: `Write studies as Slurm job arrays: train, then score, then report.

It checks the studies as run does, and submits nothing. The jobs use this binary,
this folder and this cache, so every node must see them at the same paths.`,
		Example: `  sentbench slurm --profile paper --out results/paper --shards 16 --cores 8
  slurm/submit.sh --partition=long`,
		RunE: func(cmd *cobra.Command, studies []string) error {
			if err := errors.Join(inputerr.Range("--shards", jobs.shards, 1, harness.MostShards), inputerr.Range("--cores", jobs.cores, 1, mostJobs)); err != nil {
				return err
			}
			return withStepCache(func(cache *harness.Cache) error {
				plan, err := flags.plan(cmd.Context(), cache, harness.Options{}, studies)
				if err != nil {
					return err
				}
				out := flags.folder(plan, studies)
				if err := plan.CheckFolder(out); err != nil {
					return err
				}
				announce(cmd.ErrOrStderr(), plan)
				jobs.plan = plan.Steps
				if jobs.start, err = startOfJob(cache.Dir(), append(flags.command(plan, studies)[1:], "--out", out)); err != nil {
					return err
				}
				return jobs.write(cmd.OutOrStdout(), dir)
			})
		},
	}
	flags.bind(cmd)
	cmd.Flags().StringVar(&dir, "dir", "slurm", "the `DIR` for the scripts and the jobs' logs")
	cmd.Flags().IntVar(&jobs.shards, "shards", 8, "the most tasks in an array")
	cmd.Flags().IntVar(&jobs.cores, "cores", 4, "cores for each task")
	return cmd
}

// startOfJob returns shell that runs this binary with args, as it would run here.
// Users' text goes nowhere else in a script: #SBATCH lines have no safe quoting.
func startOfJob(cacheDir string, args []string) (string, error) {
	executable, err := os.Executable()
	if err != nil {
		return "", err
	}
	folder, err := os.Getwd()
	if err != nil {
		return "", err
	}
	lines := [][]string{{"cd", folder}, {"export", "SENTBENCH_CACHE=" + cacheDir}}
	for _, name := range []string{"SENTBENCH_MIRROR", "SENTBENCH_CATALOGUE", "SENTBENCH_OFFLINE", "SENTBENCH_CONTACT"} {
		lines = append(lines, []string{"export", name + "=" + os.Getenv(name)})
	}
	script := "set -e"
	for _, words := range append(lines, slices.Concat([]string{"exec", executable}, args)) {
		script += "\n" + shell.Join(words...)
	}
	return script, nil
}

type slurmJobs struct {
	plan          *harness.Plan
	shards, cores int
	start         string
}

func (j slurmJobs) write(summary io.Writer, dir string) error {
	scripts := map[string]string{
		"train.sbatch":  j.array(summary, harness.Train),
		"score.sbatch":  j.array(summary, harness.Score),
		"report.sbatch": j.script("report", "--output=report-%j.log", harness.Estimate{}, ""),
		"submit.sh":     submitScript,
	}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if err := checkReplaceable(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for name, body := range scripts {
		err := atomicfile.WriteFile(filepath.Join(dir, name), func(f *os.File) error {
			_, err := f.WriteString(withHead(body))
			return errors.Join(err, f.Chmod(0o755))
		})
		if err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(summary, "submit with: bash %s [SBATCH OPTIONS]\n", filepath.Join(dir, "submit.sh"))
	return err
}

// withHead puts two lines before a script's body. The checksum in the second
// shows later whether a user has edited the script.
func withHead(body string) string {
	return fmt.Sprintf("#!/usr/bin/env bash\n# Written by sentbench slurm, with checksum %08x.\n%s", crc32.ChecksumIEEE([]byte(body)), body)
}

// checkReplaceable refuses any file but a script that is as sentbench wrote it.
func checkReplaceable(path string) error {
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	body := old[min(len(old), len(withHead(""))):]
	if withHead(string(body)) != string(old) {
		return inputerr.At(path, 0, "sentbench did not write this file, or it has been edited since; move it away, or choose another --dir")
	}
	return nil
}

func (j slurmJobs) array(summary io.Writer, stage harness.Stage) string {
	whole := j.plan.Estimate(harness.Shard{Stage: stage})
	tasks := max(1, min(j.shards, whole.Steps))
	fmt.Fprintf(summary, "%s: %s in %s\n", stage, english.Plural(whole.Steps, "step", ""), english.Plural(tasks, "task", ""))
	// The first shard has the longest step, and no other has over twice its work.
	task := j.plan.Estimate(harness.Shard{Index: 1, Count: tasks, Stage: stage})
	task.Memory = whole.Memory
	return j.script(string(stage), fmt.Sprintf("--array=1-%d --output=%s-%%A_%%a.log", tasks, stage), task,
		fmt.Sprintf(` --stage %s --shard "$SLURM_ARRAY_TASK_ID/%d"`, stage, tasks))
}

// script takes the time to be that on one core, since some steps use no more.
func (j slurmJobs) script(name, options string, e harness.Estimate, args string) string {
	budget := max(leastMemory, e.Memory, min(harness.DefaultMemory(j.cores), int64(j.cores)*e.Memory))
	return fmt.Sprintf(`#SBATCH --job-name=sentbench-%s %s
#SBATCH --ntasks=1 --cpus-per-task=%d --mem=%dM --time=%d
%s --jobs "$SLURM_CPUS_PER_TASK" --memory %dMiB%s
`, name, options, j.cores, int64(memoryMargin*float64(budget))>>20, leastMinutes+int64(timeMargin*e.Seconds/60), j.start, budget>>20, args)
}
