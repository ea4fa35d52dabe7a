package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/report"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/service"
)

const anEntity = "one entity's name"

func (a *app) qualityCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "quality [PATH]", Short: "Score stored records by their field contracts", Args: pathOrCommand,
		Example: `  assay quality recalculate customers
  assay quality measure customers
  assay quality impact customers --set email.validation=STRICT`,
	}
	format := addFormat(cmd)
	for _, sub := range []*cobra.Command{
		a.qualityShowCommand(), a.recalculateCommand(), a.findingsCommand(), a.measureCommand(), a.picturesCommand(), a.compareCommand(),
		a.qualityCheckCommand(), a.dependenciesCommand(), a.impactCommand(), a.definitionsCommand(), a.restoreCommand(),
	} {
		if sub.ValidArgsFunction == nil {
			sub.ValidArgsFunction = a.completeEntity()
		}
		cmd.AddCommand(sub)
	}
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, _ []string) error {
		all, err := c.Qualities(ctx)
		if err != nil {
			return err
		}
		return format.print(map[string]any{"tables": all}, listQualities(all).Write)
	})
}

func (a *app) completeEntity() cobra.CompletionFunc {
	return first(a.completeDeclared(service.EntityNames, settingNames("entities")))
}

// entityAnd accepts an entity's name, and up to so many more arguments.
func entityAnd(most int, description string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 || len(args) > 1+most || slices.Contains(args, "") {
			return takes(anEntity, description)(cmd, nil)
		}
		return nil
	}
}

func listQualities(all []service.QualitySummary) report.List {
	list := report.List{
		Titles: []string{"entity", "contracts", "last picture", "coverage", "score", "recalculation"},
		Empty:  "No entities found. Describe your files with `assay init FILE...`.",
	}
	for _, q := range all {
		taken, coverage, score, recalculation := "never", "", "", "never"
		if p := q.Picture; p != nil {
			if taken, coverage, score = report.Moment(p.At), report.Percent(p.Coverage), report.Percent(p.Score); p.Stale {
				taken = "stale, " + taken
			}
		}
		if t := q.Recalculation; t != nil {
			if recalculation = report.DescribeTask(*t, time.Now()); t.Definition != q.DefinitionID {
				recalculation = "stale, " + recalculation
			}
		}
		list.Add(q.Entity, strconv.Itoa(q.Contracts), taken, coverage, score, recalculation)
	}
	return list
}

func (a *app) qualityShowCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "show ENTITY", Short: "Show a table's scores by field, and whether they are stale", Args: takes(anEntity)}
	format := addFormat(cmd)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		return a.showQuality(ctx, c, args[0], format)
	})
}

func (a *app) showQuality(ctx context.Context, c *client.Client, name string, format *formatFlag) error {
	q, err := c.Quality(ctx, name)
	if err != nil {
		return err
	} else if q.Current == nil {
		return errors.New(q.Problem)
	}
	shown := report.Measured{Title: "Quality of " + q.Entity, Measurement: *q.Current, Contracts: q.Definition}
	if q.Recalculation != nil {
		shown.Facts = append(shown.Facts, [2]string{"recalculation", report.DescribeTask(*q.Recalculation, time.Now())})
	}
	if q.Stale {
		shown.Title += " (stale)"
	}
	shown.Remarks = a.nextSteps(q.Entity, *q.Current)
	return format.print(q, shown.Write)
}

func (a *app) nextSteps(name string, m quality.Measurement) []string {
	if !m.Complete {
		return []string{fmt.Sprintf("Not all records are calculated under this definition. To do that and wait for it: %s", a.line("quality", "recalculate", name))}
	} else if m.States.Valid < m.Calculated {
		return []string{"The records with findings: " + a.line("quality", "findings", name)}
	}
	return nil
}

func (a *app) recalculateCommand() *cobra.Command {
	var abort bool
	cmd := &cobra.Command{
		Use: "recalculate ENTITY", Short: "Calculate the records that are stale, and wait for it", Args: takes(anEntity),
		Long: `Calculate the records that are stale, and wait for it. Files that are calculated under the present contracts are not read again,
so one that was interrupted goes on where it was. From then on, a server or a stack does this by itself.`,
	}
	format := addFormat(cmd)
	cmd.Flags().BoolVar(&abort, "abort", false, "end the recalculation that is under way, and keep what it has done")
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		if abort {
			return abortRecalculation(ctx, c, args[0])
		}
		task, err := c.Recalculate(context.WithoutCancel(ctx), args[0])
		if err == nil {
			task, err = a.awaitTask(ctx, c, task, "recalculating")
		}
		if err != nil {
			return err
		}
		if task.FilesKept > 0 {
			remark("Read %s, and kept the results of %d.", plural(task.FilesRead, "file"), task.FilesKept)
		}
		// It may have joined a task that began before a file arrived.
		if q, err := c.Quality(ctx, args[0]); err == nil && q.Stale {
			complain(os.Stderr, fmt.Errorf("%s changed while it was being calculated: recalculate it again", q.Entity))
			a.status = exitError
		}
		return a.showQuality(ctx, c, args[0], format)
	})
}

func abortRecalculation(ctx context.Context, c *client.Client, name string) error {
	q, err := c.Quality(ctx, name)
	if err != nil {
		return err
	} else if q.Recalculation == nil {
		return fmt.Errorf("%s has never been recalculated", q.Entity)
	} else if _, err := c.AbortTask(ctx, q.Recalculation.ID); err != nil {
		return err
	}
	say("Aborted the recalculation of %s", q.Entity)
	return nil
}

// awaitTask returns a task once it is DONE. An interruption aborts a preview, whose result nobody would see.
func (a *app) awaitTask(ctx context.Context, c *client.Client, started quality.Task, verb string) (quality.Task, error) {
	progress := newProgress()
	defer progress.Close()
	if a.isLocal() {
		c = c.Eager()
	}
	task, err := c.WaitTask(ctx, started.ID, func(t quality.Task) { progress.Update(verb+" "+t.Entity, int(100*t.Progress), 100) })
	switch {
	case ctx.Err() != nil && started.Kind == quality.Preview:
		_, _ = c.AbortTask(context.WithoutCancel(ctx), started.ID) // Otherwise it only runs to its end.
		return task, errors.New("interrupted")
	case ctx.Err() != nil:
		return task, fmt.Errorf("interrupted: what is calculated is kept, and `%s` shows how far it has come", a.line("quality", "show", started.Entity))
	case err == nil && task.Status != quality.Done:
		err = fmt.Errorf("%s %s has ended as %s: %s", verb, task.Entity, task.Status, task.Message)
	}
	return task, err
}

func (a *app) findingsCommand() *cobra.Command {
	var flags detailsFlags
	cmd := &cobra.Command{
		Use: "findings ENTITY", Short: "Write the stored records that break a contract", Args: takes(anEntity),
		Example: `  assay quality findings customers --filter qualityState:eq:INVALID --search email --limit 20
  assay quality findings customers --output findings.xlsx`,
	}
	cmd.Flags().StringVarP(&flags.format, "format", "f", "", "the format's `name`: csv, jsonl, parquet or xlsx (default: by the output's extension, or csv)")
	flags.addRowFlags(cmd)
	completeChoices(cmd, "format", rowFormats...)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		flags.format = formatFor(flags.format, flags.output)
		if format, err := details.ParseFormat(flags.format); err != nil {
			return err
		} else if err := checkReadable(format, flags.output); err != nil {
			return err
		}
		return writeOutput(flags.output, func(to io.Writer) error {
			if !flags.picksRows() {
				return copyTo(to)(c.ExportFindings(ctx, args[0], flags.format))
			}
			return convert(ctx, "quality", flags.format, to, func(w workshop) (run.Table, error) {
				return w.pick(ctx, "findings", func(f func(api.Details) error) error { return c.Findings(ctx, args[0], flags.query(), f) })
			})
		})
	})
}

func (a *app) qualityCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "check ENTITY [FILE]", Short: "Hold typed records against a table's contracts, and save nothing",
		Long: `Give the state and the findings of typed records. Nothing is saved, and no policy is applied.
The records are JSON objects, alone or in a list, in FILE or else on standard input.

Exit status: 0 if all are VALID, 1 if any has a finding, 2 if they could not be checked.`,
		Example: `  echo '{"id": 1, "email": "ana@"}' | assay quality check customers`,
		Args:    entityAnd(1, "a file or none"), ValidArgsFunction: thenFile(a.completeEntity(), "json", "jsonl"),
	}
	format := addFormat(cmd)
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		records, err := readRecords(ctx, append(args, "-")[1])
		if err != nil {
			return err
		}
		checked, err := c.CheckRecords(ctx, args[0], records)
		switch {
		case err != nil:
			return err
		case checked[0].State == check.Unchecked:
			return fmt.Errorf("%s has no field contracts, so nothing was checked: give a field a `token`, a `type` or `empty: false`", args[0])
		case slices.ContainsFunc(checked, func(r quality.Checked) bool { return r.State != check.Valid }):
			a.status = exitFailed
		}
		return format.print(api.CheckedRecords{Items: checked}, func(w io.Writer, f report.Format, style report.Style) error {
			return report.Checked(w, f, style, checked)
		})
	})
}
