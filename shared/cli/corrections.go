package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/duck"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/report"
)

const aCorrection = "one correction's id, such as c1"

func (a *app) correctionsCommand() *cobra.Command {
	cmd := a.listingCorrections(&cobra.Command{
		Use: "corrections", Short: "Amend failed values once, for every later load",
		Long: `A correction amends the values of one field in the rows that fail one rule of a pipeline.
Saving one changes no data: loads apply it from the next one on, and report each original beside its correction.`,
	})
	cmd.AddCommand(
		a.correctionsAddCommand(), a.listingCorrections(&cobra.Command{Use: "list", Short: "List corrections, the oldest first"}),
		a.correctionsLogCommand(), a.correctionsEditCommand(),
		a.correctionsSwitchCommand("disable", "Keep later loads from applying a correction"),
		a.correctionsSwitchCommand("enable", "Let later loads apply a correction again"),
		a.correctionsRemoveCommand(), a.correctionsExportCommand(), a.correctionsImportCommand())
	return cmd
}

func (a *app) addPipelineFlag(cmd *cobra.Command, usage string, to *string) {
	cmd.Flags().StringVar(to, "pipeline", "", usage)
	completeFlag(cmd, "pipeline", a.completePipeline())
}

func (a *app) completeCorrection() cobra.CompletionFunc {
	return first(a.completeFromService(func(ctx context.Context, c *client.Client) ([]cobra.Completion, error) {
		const most = 200
		list, err := c.Corrections(ctx, "", most)
		return each(list, func(found api.Correction) string { return described(found.ID, describeCorrection(found.Definition)) }), err
	}))
}

// describeCorrection says in one line what a correction does.
func describeCorrection(d api.CorrectionDefinition) string {
	literal := func(text *api.Scalar) string {
		if *text == "" {
			return "NULL"
		}
		return duck.Text(string(*text))
	}
	text, conditions := d.Field+" = "+d.Formula, d.When
	if d.Value != nil {
		text = d.Field + " = " + literal(d.Value)
	}
	if d.Match != nil {
		conditions = append([]string{"it is " + literal(d.Match)}, conditions...)
	}
	if len(conditions) > 0 {
		text += " when " + strings.Join(conditions, ", and ")
	}
	return text
}

func describeUse(use *pipeline.Use) string {
	if use == nil {
		return "none yet"
	}
	return plural(int(use.Rows), "row") + ", " + report.Moment(use.At)
}

func (a *app) listingCorrections(cmd *cobra.Command) *cobra.Command {
	name, limit := "", client.All
	cmd.Args = cobra.NoArgs
	format := addFormat(cmd)
	a.addPipelineFlag(cmd, "list only those of the pipeline with this `name`", &name)
	addLimit(cmd, "list at most this `many` (default: all)", &limit)
	cmd.Flags().Lookup("limit").DefValue = "0"
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, _ []string) error {
		found, err := c.Corrections(ctx, name, limit)
		if err != nil {
			return err
		}
		list := report.List{Titles: []string{"id", "state", "pipeline", "rule", "sets", "last changed"}, Empty: "No corrections found. Make one with `assay corrections add`."}
		for _, correction := range found {
			state := "enabled"
			if correction.Definition.Disabled {
				state = "disabled"
			} else if correction.Idle != "" {
				state = "idle: " + correction.Idle
			}
			list.Add(correction.ID, state, correction.Definition.Pipeline, correction.RuleName, describeCorrection(correction.Definition), describeUse(correction.LastChanged))
		}
		return format.print(map[string]any{"corrections": found}, list.Write)
	})
}

func (a *app) correctionsLogCommand() *cobra.Command {
	name, limit := "", 50
	cmd := &cobra.Command{
		Use: "log [ID]", Short: "List who did what to corrections, the newest first", Args: cobra.MaximumNArgs(1), ValidArgsFunction: a.completeCorrection(),
	}
	format := addFormat(cmd)
	a.addPipelineFlag(cmd, "list only those of the pipeline with this `name`", &name)
	addLimit(cmd, "list at most this `many`", &limit)
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		entries, err := c.CorrectionLog(ctx, name, append(args, "")[0], limit)
		if err != nil {
			return err
		}
		list := report.List{Titles: []string{"when", "who", "did", "id", "pipeline", "rule", "sets", "last changed", "note"}, Empty: "The log has no such entries."}
		for _, e := range entries {
			d := e.Definition
			list.Add(report.Moment(e.At), e.By, e.Action, e.Correction, d.Pipeline, d.Rule, describeCorrection(d), describeUse(e.LastChanged), d.Note)
		}
		return format.print(map[string]any{"log": entries}, list.Write)
	})
}

func (a *app) correctionsSwitchCommand(verb, short string) *cobra.Command {
	cmd := &cobra.Command{Use: verb + " ID", Short: short, Args: takes(aCorrection), ValidArgsFunction: a.completeCorrection()}
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		switched, err := c.SwitchCorrection(ctx, args[0], verb)
		if err == nil {
			say("The correction %s is %sd, from the next load on.", switched.ID, verb)
		}
		return err
	})
}

func (a *app) correctionsRemoveCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "remove ID", Short: "Remove a correction. The log keeps it", Args: takes(aCorrection), ValidArgsFunction: a.completeCorrection()}
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		err := c.RemoveCorrection(ctx, args[0])
		if err == nil {
			say("Removed the correction %s. Values that it has corrected stay as they were loaded.", args[0])
		}
		return err
	})
}

func (a *app) correctionsExportCommand() *cobra.Command {
	var name, output string
	cmd := &cobra.Command{Use: "export [FILE]", Short: "Write the corrections as JSON, for import elsewhere", Args: cobra.MaximumNArgs(1)}
	a.addPipelineFlag(cmd, "write only those of the pipeline with this `name`", &name)
	cmd.Flags().StringVarP(&output, "output", "o", "", "write to this `file`, as FILE does, and not to standard output")
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		return writeOutput(append(args, output)[0], func(to io.Writer) error { return copyTo(to)(c.ExportCorrections(ctx, name)) })
	})
}

func (a *app) correctionsImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Add all the corrections in an export, or none",
		Long: "Add all the corrections in an export, or none if one is wrong. Those that are here already are left out. FILE can be - for standard input.",
		Args: takes("one file, or - for standard input"),
	}
	return a.calling(cmd, needProject, func(ctx context.Context, c *client.Client, args []string) error {
		definitions, err := readLibrary(ctx, args[0])
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		done, err := c.ImportCorrections(ctx, definitions)
		if err != nil {
			return fmt.Errorf("nothing was imported from %s:\n%w", args[0], err)
		}
		known := ""
		if done.Known > 0 {
			known = " Left out " + plural(done.Known, "correction") + " that the library has already."
		}
		say("Imported %s.%s", plural(done.Imported, "correction"), known)
		return nil
	})
}

// readLibrary takes an export, or just the list in one.
func readLibrary(ctx context.Context, path string) ([]json.RawMessage, error) {
	const most = 4 * api.MaxLargeBody // What is sent has no indentation.
	file, err := openInput(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := readAll(ctx, io.LimitReader(transform.NewReader(file, unicode.BOMOverride(encoding.UTF8Validator)), most+1))
	if err != nil {
		return nil, err
	} else if len(data) > most {
		return nil, fmt.Errorf("an import takes up to %d MiB: split the file", api.MaxLargeBody>>20)
	}
	var library struct{ Corrections []json.RawMessage }
	var into any = &library
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("[")) {
		into = &library.Corrections
	}
	err = json.Unmarshal(data, into)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	} else if err != nil || library.Corrections == nil {
		return nil, errors.New(`it is not an export of corrections, which is JSON such as {"corrections": [{"pipeline": ...}]}`)
	}
	return library.Corrections, nil
}
