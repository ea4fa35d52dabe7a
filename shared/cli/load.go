package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/report"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/service"
)

type loadFlags struct {
	verdictFlags
	load.Options
	now    string
	notify bool
}

const aPipeline = "one pipeline's name"

func (a *app) loadCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "load PIPELINE",
		Short: "Run a pipeline, and commit its records only if they pass",
		Long: `Run a pipeline as the project's files give it: stage its records, clean and check them, and commit all or none.
With --server or --stack, run the pipeline that is deployed there.

Exit status: 0 if it passed or only warned, 1 for a critical failure, 2 if it could not be finished.`,
		Example: `  assay load customer_sync --dry-run
  assay load customer_sync
  assay load customer_sync --skip-check freshness --reason "the shop was closed"`,
		Args: takes(aPipeline), ValidArgsFunction: a.completePipeline(),
	}
	flags := &loadFlags{}
	flags.add(cmd)
	addNow(cmd, &flags.now)
	cmd.Flags().BoolVar(&flags.DryRun, "dry-run", false, "stop after the checks, and write nothing")
	cmd.Flags().BoolVar(&flags.Reprocess, "reprocess", false, "also read the files that earlier loads have committed")
	cmd.Flags().StringArrayVar(&flags.Skip, "skip-check", nil, "let this load past the check with this `name`, which is logged (repeatable)")
	cmd.Flags().StringVar(&flags.Reason, "reason", "", "the `text` that says why a check is skipped")
	cmd.Flags().BoolVar(&flags.notify, "notify", false, "tell the pipeline's recipients of a failure or a recovery, as a server always does")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		shown := false
		err := a.runLoad(cmd.Context(), args[0], flags, func(result report.Load) error {
			shown = true
			a.judge(&flags.verdictFlags, result.Status)
			return result.Write(os.Stdout, flags.format.Format, styleOf(os.Stdout))
		})
		if err != nil && !shown {
			return errors.Join(err, report.LoadFailure(os.Stdout, flags.format.Format, err))
		}
		return err
	}
	return cmd
}

func (a *app) runLoad(ctx context.Context, name string, flags *loadFlags, show func(report.Load) error) (err error) {
	if flags.Now, err = parseNow(flags.now); err != nil {
		return err
	} else if (len(flags.Skip) > 0) != (flags.Reason != "") {
		return errors.New("--skip-check and --reason go together: say which check this load may pass without, and why")
	}
	progress := newProgress()
	defer progress.Close()
	// Once a load has been started there must be an answer, or there would be no telling what to abort.
	steady := context.WithoutCancel(ctx)
	follow := func(c *client.Client, started load.Load) error {
		ended, err := awaitLoad(ctx, c, started.ID, progress)
		if progress.Close(); err != nil {
			return fmt.Errorf("%w\nThe load may still be going: see `%s`", err, a.line("loads", "show", started.ID))
		}
		result, err := a.describeLoad(steady, c, ended, flags.format.Format)
		if err != nil {
			return err
		}
		return show(result)
	}
	if a.isLocal() {
		return a.loadFiles(ctx, name, flags, progress, follow)
	}
	return a.withClient(ctx, needProject, func(c *client.Client) error {
		started, err := c.StartLoad(steady, name, api.LoadRequest{Options: flags.Options})
		if err != nil {
			return err
		}
		return follow(c, started)
	})
}

// loadFiles runs a pipeline as the files give it. It applies them to the state folder only if someone is to be told.
func (a *app) loadFiles(ctx context.Context, name string, flags *loadFlags, progress *report.Progress, follow func(*client.Client, load.Load) error) error {
	p, err := a.load(nil)
	if err != nil {
		return err
	}
	n := needState
	if a.loading, a.ranRules = !flags.DryRun, flags.notify; flags.notify {
		n = needProject
	}
	return a.withHome(ctx, func(h home) error {
		*h.progress = func(entity string, done, total int) { progress.Update("preparing and checking "+entity, done, total) }
		return a.withService(ctx, h, p, n, func(s *service.Service) error {
			for _, warning := range a.applied.Warnings {
				remark("warning: %s", warning)
			}
			started, err := s.Loads.StartFrom(service.As(ctx, operator()), p, name, flags.Options, flags.notify)
			if err != nil {
				return err
			}
			return follow(a.inProcess(s).Eager(), started)
		})
	})
}

var stageLabels = map[load.Stage]string{
	load.Extract: "extracting", load.Prepare: "preparing", load.Validate: "checking", load.Commit: "committing", load.Destinations: "writing destinations",
}

// awaitLoad returns a load once it has ended. An interruption aborts it, unless it is writing: then it is seen through.
func awaitLoad(ctx context.Context, c *client.Client, id string, progress *report.Progress) (load.Load, error) {
	var last string
	watch := func(l load.Load) {
		label := stageLabels[l.Stage]
		if l.WaitingFor != "" {
			label = "waiting for " + l.WaitingFor + ", which holds a table"
		}
		// Between two changes, a load in this process tells of its batches.
		if label != last {
			last = label
			progress.Update(label, 0, 0)
		}
	}
	ended, err := c.WaitLoad(ctx, id, watch)
	if err == nil || ctx.Err() == nil {
		return ended, err
	}
	ctx = context.WithoutCancel(ctx)
	// To abort one that is unfinished would be to give it up.
	if ended, err = c.Load(ctx, id); err == nil && !ended.Unfinished {
		_, err = c.AbortLoad(ctx, id)
	}
	if err != nil && !client.Is(err, http.StatusConflict) {
		return ended, err
	}
	return c.WaitLoad(ctx, id, watch)
}

// describeLoad gathers what the report of a load shows.
func (a *app) describeLoad(ctx context.Context, c *client.Client, l load.Load, format report.Format) (report.Load, error) {
	result := report.Load{Load: l, Runs: map[string]run.Run{}, Samples: map[string]report.Sample{}, Exports: map[string]string{}, Command: a.line}
	var ids []string
	for i, t := range l.Tables {
		ids = append(ids, each(t.Checks, func(c load.Check) string { return c.Run })...)
		ids = append(ids, each(t.Cleaned, func(c load.Cleaning) string { return c.Run })...)
		if a.isLocal() {
			result.Exports[t.Entity] = filepath.Join(local.DetailsDir(a.stateDir()), pipeline.ExportKey(l.ID, i))
		}
	}
	if format != report.JSON && slices.ContainsFunc(l.Tables, load.Report.Amended) {
		validation, err := c.LoadReport(ctx, l.ID, load.AllChecks, sampleRows)
		if result.Stages = validation.Stages; err != nil {
			return result, fmt.Errorf("%s has ended as %s, but its report cannot be had: %w", l.ID, l.Status, err)
		}
	}
	for _, id := range ids {
		if id == "" {
			continue
		}
		found, err := c.Run(ctx, id)
		if result.Runs[id] = runOf(found).Run; err == nil && isSampled(format, result.Runs[id]) {
			result.Samples[id], err = fetchSample(ctx, c, result.Runs[id])
		}
		if err != nil {
			return result, fmt.Errorf("%s has ended as %s, but its report cannot be had: %w", l.ID, l.Status, err)
		}
	}
	return result, nil
}
