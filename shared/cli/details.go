package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/client"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/run"
)

// The formats that hold code to load the rows, and not the rows.
const (
	notebookFormat = "ipynb"
	snippetFormat  = "python"
)

type detailsFlags struct {
	client.RowQuery
	format, output string
}

var (
	rowFormats     = []string{"csv", "jsonl", "parquet", "xlsx"}
	detailsFormats = append(slices.Clone(rowFormats), notebookFormat, snippetFormat)
)

func (a *app) detailsCommand() *cobra.Command {
	var flags detailsFlags
	cmd := &cobra.Command{
		Use:   "details RUN",
		Short: "Write all the failed rows of a run",
		Long:  "Write all the failed rows of a run. RUN is a run's id, or a rule's name for its newest run.",
		Example: `  assay details "Amounts are plausible"
  assay details "Amounts are plausible" --filter amount:gt:1000 --sort amount --order desc --limit 20
  assay details 0mgx41k2a7f3qg --table rows --output orphans.xlsx`,
		Args: takes(aRun), ValidArgsFunction: a.completeRun(),
	}
	cmd.Flags().StringVar(&flags.Table, "table", run.Result, "the table's `name`: a foreign key rule also has rows")
	cmd.Flags().StringVarP(&flags.format, "format", "f", "",
		"the format's `name`: csv, jsonl, parquet or xlsx; with --server also ipynb or python (default: by the output's extension, or csv)")
	flags.addRowFlags(cmd)
	completeChoices(cmd, "format", detailsFormats...)
	completeChoices(cmd, "table", run.Result, run.Rows)
	return a.calling(cmd, needHistory, func(ctx context.Context, c *client.Client, args []string) error {
		if err := flags.settle(a.remote() != ""); err != nil {
			return err
		}
		// A rule's newest run can change between two requests.
		found, err := c.Run(ctx, args[0])
		if err != nil {
			return err
		}
		table, err := details.Find(runOf(found).Run, flags.Table)
		if err != nil {
			return err
		}
		return writeOutput(flags.output, func(to io.Writer) error { return flags.write(ctx, c, found.ID, table, to) })
	})
}

// addRowFlags adds those that say which rows are written, and where.
func (f *detailsFlags) addRowFlags(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&f.output, "output", "o", "", "write to this `file`, and not to standard output")
	cmd.Flags().StringArrayVar(&f.Filters, "filter", nil,
		"keep the rows where `COLUMN:OP:VALUE` holds; OP is eq, ne, lt, le, gt, ge or contains, or empty or notEmpty without a value (repeatable)")
	cmd.Flags().StringVar(&f.Search, "search", "", "keep the rows that have this `text` in any column")
	cmd.Flags().StringVar(&f.Sort, "sort", "", "sort by this `column` (default: the order of the source)")
	addOneOf(cmd, "order", "the `direction`: asc or desc", []string{"asc", "desc"}, &f.Order)
	addLimit(cmd, "write at most this `many` rows", &f.Limit)
}

func (f *detailsFlags) query() client.RowQuery {
	query := f.RowQuery
	query.Limit = cmp.Or(query.Limit, client.All)
	return query
}

func (f *detailsFlags) picksRows() bool {
	return len(f.Filters) > 0 || f.Search+f.Sort+f.Order != "" || f.Limit > 0
}

// settle chooses the format, and refuses flags that do not go together.
func (f *detailsFlags) settle(remote bool) error {
	if f.format = formatFor(f.format, f.output); f.format == "py" {
		f.format = snippetFormat
	}
	format, notRows := details.ParseFormat(f.format)
	switch {
	case !slices.Contains(detailsFormats, f.format):
		return fmt.Errorf("unknown format %q: use one of %s", f.format, strings.Join(detailsFormats, ", "))
	case notRows != nil && !remote:
		return fmt.Errorf("%s needs --server, from which its code fetches the rows: without one, load --format parquet into pandas", f.format)
	case notRows != nil && f.picksRows():
		return fmt.Errorf("%s loads the whole table: filter and sort it in pandas", f.format)
	}
	return checkReadable(format, f.output)
}

// formatFor returns the format that was asked for, or else that of the output's extension, or else CSV.
func formatFor(asked, output string) string {
	return strings.ToLower(cmp.Or(asked, strings.TrimPrefix(filepath.Ext(output), "."), "csv"))
}

func checkReadable(format details.Format, output string) error {
	if format.Binary && output == "" && isTerminal(os.Stdout) {
		return fmt.Errorf("%s is not text: add --output FILE.%[1]s", format.Name)
	}
	return nil
}

func (f *detailsFlags) write(ctx context.Context, c *client.Client, id string, table run.Table, to io.Writer) error {
	switch f.format {
	case notebookFormat:
		return copyTo(to)(c.Notebook(ctx, id, table.Name))
	case snippetFormat:
		code, err := c.Snippet(ctx, id, table.Name)
		return copyTo(to)(io.NopCloser(strings.NewReader(code)), err)
	}
	if f.picksRows() {
		return convert(ctx, id, f.format, to, func(w workshop) (run.Table, error) {
			return w.pick(ctx, f.Table, func(page func(api.Details) error) error { return c.Details(ctx, id, f.query(), page) })
		})
	}
	err := copyTo(to)(c.Export(ctx, id, table.Name, f.format))
	if client.Is(err, http.StatusUnprocessableEntity, "format") { // The table is more than that home converts.
		return convert(ctx, id, f.format, to, func(w workshop) (run.Table, error) { return table, w.fetch(ctx, c, table) })
	}
	return err
}

// copyTo returns what takes the results of a download.
func copyTo(to io.Writer) func(io.ReadCloser, error) error {
	return func(content io.ReadCloser, err error) error {
		if err != nil {
			return err
		}
		defer content.Close()
		if _, err = io.Copy(to, content); errors.Is(err, io.ErrUnexpectedEOF) {
			return errors.New("the download broke off: try again")
		}
		return err
	}
}

// writeOutput writes to a file or, without a path, to standard output. A failure leaves no part of a file to pass for the whole.
func writeOutput(path string, write func(io.Writer) error) error {
	if path == "" && isTerminal(os.Stdout) {
		return write(&cleanLines{to: os.Stdout})
	} else if path == "" {
		return write(os.Stdout)
	}
	file := &lateFile{path: path}
	err := write(file)
	if err == nil {
		_, err = file.Write(nil)
	}
	if file.made == nil {
		return err
	} else if err = errors.Join(err, file.made.Close()); err == nil {
		return nil
	}
	if info, failed := os.Lstat(path); failed == nil && info.Mode().IsRegular() {
		_ = os.Remove(path)
	}
	return err
}

// lateFile is made by the first write, so that a request that is refused destroys no earlier file.
type lateFile struct {
	path string
	made *os.File
}

func (f *lateFile) Write(p []byte) (_ int, err error) {
	if f.made == nil {
		if f.made, err = os.Create(f.path); err != nil {
			return 0, err
		}
	}
	return f.made.Write(p)
}
