package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/report"
)

const aLoad = "one load's id, or a pipeline's name"

func (a *app) loadsCommand() *cobra.Command {
	name, limit := "", 50
	cmd := &cobra.Command{Use: "loads [PATH]", Short: "List loads, the newest first, and export their rows", Args: pathOrCommand}
	format := addFormat(cmd)
	cmd.Flags().StringVar(&name, "pipeline", "", "list only the loads of the pipeline with this `name`")
	completeFlag(cmd, "pipeline", a.completePipeline())
	addLimit(cmd, "list at most this `many`", &limit)
	cmd.AddCommand(a.loadsShowCommand(), a.loadsReportCommand(), a.loadsExportCommand())
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, _ []string) error {
		loads, err := c.Loads(ctx, name, limit)
		if err != nil {
			return err
		}
		return format.print(map[string]any{"loads": loads}, func(w io.Writer, f report.Format, style report.Style) error {
			return report.Loads(w, f, style, loads, time.Now())
		})
	})
}

func (a *app) loadsShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show LOAD", Short: "Show a load's summary", Long: "Show a load's summary. LOAD is its id, or a pipeline's name for its newest load.",
		Args: takes(aLoad), ValidArgsFunction: a.completeLoad(),
	}
	format := addFormat(cmd)
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		found, err := c.Load(ctx, args[0])
		if err != nil {
			return err
		}
		result, err := a.describeLoad(ctx, c, found, format.Format)
		if err != nil {
			return err
		}
		return result.Write(os.Stdout, format.Format, styleOf(os.Stdout))
	})
}

func (a *app) loadsReportCommand() *cobra.Command {
	only, limit := load.AllChecks, 10
	cmd := &cobra.Command{
		Use: "report LOAD", Short: "Show a load's checks by stage, with each corrected value beside its original",
		Long:    "Show a load's checks by stage, with each corrected value beside its original. LOAD is its id, or a pipeline's name for its newest load.",
		Example: `  assay loads report customer_sync --only failed`,
		Args:    takes(aLoad), ValidArgsFunction: a.completeLoad(),
	}
	format := addFormat(cmd)
	addOneOf(cmd, "only", "the `checks` to show: all, failed or passed (default all)", []string{load.AllChecks, load.FailedChecks, load.PassedChecks}, &only)
	addLimit(cmd, "show at most this `many` corrected values of each check, up to 100", &limit)
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		made, err := c.LoadReport(ctx, args[0], only, limit)
		if err != nil {
			return err
		}
		return format.print(made, report.Validation{Load: made.Load, Pipeline: made.Pipeline, Stages: made.Stages, Command: a.line}.Write)
	})
}

type exportFlags struct {
	staged, refused, corrected, written bool
	entity, format, output              string
}

func (a *app) loadsExportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export LOAD --staged | --refused | --corrected | --written",
		Short: "Write a load's staged, refused, corrected or written records",
		Long:  "Write a load's staged, refused, corrected or written records. LOAD is its id, or a pipeline's name for its newest load.",
		Example: `  assay loads export customer_sync --refused
  assay loads export customer_sync --staged --entity addresses --output staged.xlsx`,
		Args: takes(aLoad), ValidArgsFunction: a.completeLoad(),
	}
	cmd.Flags().BoolVar(&flags.staged, "staged", false, "the records as the steps left them, of a load that was not committed")
	cmd.Flags().BoolVar(&flags.refused, "refused", false, "the records that a clean step refused, with the reasons")
	cmd.Flags().BoolVar(&flags.corrected, "corrected", false, "the failed values that corrections matched, each beside what became of it")
	cmd.Flags().BoolVar(&flags.written, "written", false, "the CSV export of the records that it added or changed")
	cmd.Flags().StringVar(&flags.entity, "entity", "", "the `name` of one of the load's tables (default: its main one)")
	cmd.Flags().StringVarP(&flags.format, "format", "f", "", "the format's `name`: csv, jsonl, parquet or xlsx (default: by the output's extension, or csv)")
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write to this `file`, and not to standard output")
	completeChoices(cmd, "format", rowFormats...)
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		if err := flags.settle(); err != nil {
			return err
		}
		return writeOutput(flags.output, func(to io.Writer) error {
			switch {
			case flags.written:
				return copyTo(to)(c.ExportLoad(ctx, args[0], flags.entity))
			case flags.corrected:
				return copyTo(to)(c.ExportRows(ctx, args[0], flags.entity, pipeline.Corrected, flags.format))
			case flags.staged:
				return copyTo(to)(c.ExportRows(ctx, args[0], flags.entity, pipeline.Staged, flags.format))
			}
			return copyTo(to)(c.ExportRows(ctx, args[0], flags.entity, pipeline.Refused, flags.format))
		})
	})
}

// settle chooses the format, and refuses flags that do not go together.
func (f *exportFlags) settle() error {
	if given := slices.DeleteFunc([]bool{f.staged, f.refused, f.corrected, f.written}, func(set bool) bool { return !set }); len(given) != 1 {
		return errors.New("`assay loads export` needs one of --staged, --refused, --corrected and --written")
	}
	f.format = formatFor(f.format, f.output)
	format, err := details.ParseFormat(f.format)
	if err != nil {
		return err
	} else if f.written && f.format != "csv" {
		return fmt.Errorf("what a load has written is kept as CSV, and not as %s: the Delta table has it with its types", f.format)
	}
	return checkReadable(format, f.output)
}
