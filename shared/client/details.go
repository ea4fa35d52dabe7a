package client

import (
	"context"
	"io"
	"strconv"

	"github.com/assaydata/assay/shared/api"
)

// RowQuery picks rows of a run's details, in the words of the API.
type RowQuery struct {
	Table, Search, Sort, Order string
	Filters                    []string
	Limit                      int
}

// Details calls f with each page of the rows that a query picks, and at least once.
func (c *Client) Details(ctx context.Context, run string, q RowQuery, f func(api.Details) error) error {
	return c.pages(ctx, runPath(run)+"/details", q, f)
}

func (c *Client) pages(ctx context.Context, path string, q RowQuery, f func(api.Details) error) error {
	const largestPage = 1000
	query := params("table", q.Table, "search", q.Search, "sort", q.Sort, "order", q.Order)
	query["filter"] = q.Filters
	for left := q.Limit; ; {
		query.Set("limit", strconv.Itoa(min(left, largestPage)))
		page, err := get[api.Details](ctx, c, path, query)
		if err != nil {
			return err
		} else if err := f(page); err != nil {
			return err
		}
		if left -= len(page.Items); left <= 0 || page.Next == nil {
			return nil
		}
		query.Set("cursor", *page.Next)
	}
}

// Export streams all the rows of a table. If the stream breaks off, a read fails.
func (c *Client) Export(ctx context.Context, run, table, format string) (io.ReadCloser, error) {
	return c.download(ctx, runPath(run)+"/export", params("table", table, "format", format))
}

// Notebook returns a notebook that loads a table into pandas.
func (c *Client) Notebook(ctx context.Context, run, table string) (io.ReadCloser, error) {
	return c.download(ctx, runPath(run)+"/notebook", params("table", table))
}

// Snippet returns the notebook's lines of Python.
func (c *Client) Snippet(ctx context.Context, run, table string) (string, error) {
	snippet, err := get[api.Snippet](ctx, c, runPath(run)+"/snippet", params("table", table))
	return snippet.Python, err
}
