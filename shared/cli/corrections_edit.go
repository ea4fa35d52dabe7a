package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/report"
)

// correctionFlags are the parts of a correction.
type correctionFlags struct {
	cmd *cobra.Command
	api.CorrectionDefinition
	match, value      string
	preview, anyValue bool
	format            *formatFlag
}

func addCorrectionFlags(cmd *cobra.Command) *correctionFlags {
	f, flags := &correctionFlags{cmd: cmd, format: addFormat(cmd)}, cmd.Flags()
	flags.StringVar(&f.Rule, "rule", "", "the `name` or the id of a rule in one of its validate steps, or not_null for the gate's own check")
	flags.StringVar(&f.Field, "field", "", "the `name` of the field to amend")
	flags.StringVar(&f.match, "match", "", "amend only this failed `value`, or a missing one for '' (default: any)")
	flags.StringArrayVar(&f.When, "when", nil, "amend only the rows for which this `SQL` is true (repeatable)")
	flags.StringVar(&f.value, "value", "", "the new value as `text`, or '' for none")
	flags.StringVar(&f.Formula, "formula", "", "the `SQL` that works out the new value from the row")
	flags.StringVar(&f.Note, "note", "", "the `text` that says why, for the log")
	flags.StringVar(&f.Entity, "entity", "", "the `name` of the table, if not_null judges the field in more than one")
	flags.BoolVar(&f.preview, "preview", false, "try it on the failed rows of the last load, and save nothing")
	return f
}

// over returns a definition with the parts that the flags give.
func (f *correctionFlags) over(d api.CorrectionDefinition) (api.CorrectionDefinition, error) {
	given := f.cmd.Flags().Changed
	if given("value") && given("formula") {
		return d, errors.New("a correction gives either a --value or a --formula")
	}
	for flag, set := range map[string]func(){
		"pipeline": func() { d.Pipeline = f.Pipeline },
		"rule":     func() { d.Rule, d.Entity = f.Rule, f.Entity },
		"entity":   func() { d.Entity = f.Entity },
		"field":    func() { d.Field = f.Field },
		"note":     func() { d.Note = f.Note },
		"match":    func() { d.Match = new(api.Scalar(f.match)) },
		"value":    func() { d.Value, d.Formula = new(api.Scalar(f.value)), "" },
		"formula":  func() { d.Value, d.Formula = nil, f.Formula },
		"when":     func() { d.When = f.When },
	} {
		if given(flag) {
			set()
		}
	}
	if f.anyValue {
		d.Match = nil
	}
	return d, nil
}

func (f *correctionFlags) showSaved(saved api.Correction, err error) error {
	if err != nil {
		return err
	}
	return f.format.print(saved, func(io.Writer, report.Format, report.Style) error {
		say("Saved the correction %s: %s", saved.ID, describeCorrection(saved.Definition))
		remark("No data has changed. Loads of %s apply it from the next one on.", saved.Definition.Pipeline)
		return nil
	})
}

func (f *correctionFlags) showPreview(ctx context.Context, c *client.Client, replacing string, d api.CorrectionDefinition) error {
	preview, err := c.PreviewCorrection(ctx, replacing, d)
	if err != nil {
		return err
	}
	return f.format.print(preview, func(w io.Writer, format report.Format, style report.Style) error {
		sample, summary := report.Amendments(preview.Amendments), "it would match "+plural(int(preview.Matched), "row")
		if summary += ", and change " + plural(int(preview.Changed), "row"); preview.Corrected != nil {
			summary += ", after which " + plural(int(*preview.Corrected), "row") + " would pass"
		}
		remark("Among the %sfailed rows of %s, %s. Nothing was saved.", map[bool]string{true: "first "}[preview.Partial], preview.Load, summary)
		return report.List{Titles: sample.Columns, Rows: sample.Rows, Empty: "No rows would change."}.Write(w, format, style)
	})
}

func (a *app) correctionsAddCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "add --pipeline P --rule R --field F [--match TEXT] [--when SQL]... (--value TEXT | --formula SQL)",
		Short: "Save a correction for later loads",
		Example: `  assay corrections add --pipeline customer_sync --rule 'Postcodes have five digits' --field zip \
    --when "country = 'DE'" --formula "lpad(zip, 5, '0')" --preview
  assay corrections add --pipeline customer_sync --rule not_null --field country --value DE`,
		Args: cobra.NoArgs,
	}
	flags := addCorrectionFlags(cmd)
	a.addPipelineFlag(cmd, "the `name` of the pipeline", &flags.Pipeline)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		var lacking []string
		for _, flag := range []string{"pipeline", "rule", "field"} {
			if !cmd.Flags().Changed(flag) {
				lacking = append(lacking, "--"+flag)
			}
		}
		if !cmd.Flags().Changed("value") && !cmd.Flags().Changed("formula") {
			lacking = append(lacking, "--value or --formula")
		}
		if len(lacking) > 0 {
			return errors.New("`assay corrections add` needs " + strings.Join(lacking, ", ") + ": see `assay corrections add --help`")
		}
		return nil
	}
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, _ []string) error {
		d, err := flags.over(api.CorrectionDefinition{})
		if err != nil {
			return err
		} else if flags.preview {
			return flags.showPreview(ctx, c, "", d)
		}
		return flags.showSaved(c.AddCorrection(ctx, d))
	})
}

func (a *app) correctionsEditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "edit ID", Short: "Change the parts of a correction that flags give",
		Long:    "Change the parts of a correction that flags give. --when replaces all its conditions, and --when '' removes them.",
		Example: `  assay corrections edit c1 --when "country IN ('DE', 'FR')" --preview`,
		Args:    takes(aCorrection), ValidArgsFunction: a.completeCorrection(),
	}
	flags := addCorrectionFlags(cmd)
	cmd.Flags().BoolVar(&flags.anyValue, "match-any", false, "amend any failed value")
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		if len(flags.When) == 1 && flags.When[0] == "" {
			flags.When = nil
		}
		found, err := c.Correction(ctx, args[0])
		if err == nil {
			found.Definition, err = flags.over(found.Definition)
		}
		if err != nil {
			return err
		} else if flags.preview {
			return flags.showPreview(ctx, c, found.ID, found.Definition)
		}
		return flags.showSaved(c.UpdateCorrection(ctx, found))
	})
}
