package client

import (
	"context"
	"io"
	"net/http"
	"net/url"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/service"
)

func qualityPath(table string) string { return "/tables" + segment(table) + "/quality" }
func taskPath(id string) string       { return "/quality/tasks" + segment(id) }

// CheckRecords holds typed records against a table's field contracts.
func (c *Client) CheckRecords(ctx context.Context, table string, records []api.Record) ([]quality.Checked, error) {
	checked, err := post[api.CheckedRecords](ctx, c, "/tables"+segment(table)+"/records/check", api.RecordCheck{Records: records})
	return checked.Items, err
}

// Qualities lists each table's newest picture and recalculation.
func (c *Client) Qualities(ctx context.Context) ([]service.QualitySummary, error) {
	return list[service.QualitySummary](ctx, c, "/quality", params(), All)
}

// Quality returns a table's as it stands.
func (c *Client) Quality(ctx context.Context, table string) (service.TableQuality, error) {
	return get[service.TableQuality](ctx, c, qualityPath(table), nil)
}

// Findings is Details for a table's stored records that have findings.
func (c *Client) Findings(ctx context.Context, table string, q RowQuery, f func(api.Details) error) error {
	return c.pages(ctx, qualityPath(table)+"/findings", q, f)
}

// ExportFindings streams all of them.
func (c *Client) ExportFindings(ctx context.Context, table, format string) (io.ReadCloser, error) {
	return c.download(ctx, qualityPath(table)+"/findings/export", params("format", format))
}

// Recalculate starts to calculate the records of a table that are not, and returns at once.
func (c *Client) Recalculate(ctx context.Context, table string) (quality.Task, error) {
	return post[quality.Task](ctx, c, qualityPath(table)+"/recalculations", nil)
}

// PreviewImpact starts to count the records that a proposal would give another state, and returns at once.
func (c *Client) PreviewImpact(ctx context.Context, table string, proposal service.Proposal) (quality.Task, error) {
	return post[quality.Task](ctx, c, qualityPath(table)+"/impact", proposal)
}

// WaitTask is Wait for a recalculation or an impact preview.
func (c *Client) WaitTask(ctx context.Context, id string, progress func(quality.Task)) (quality.Task, error) {
	return poll(ctx, c, taskPath(id), func(t quality.Task) bool { return t.Status == quality.Running }, progress)
}

// AbortTask ends one for good.
func (c *Client) AbortTask(ctx context.Context, id string) (quality.Task, error) {
	return post[quality.Task](ctx, c, taskPath(id)+"/abort", nil)
}

// Measure saves a picture of a table.
func (c *Client) Measure(ctx context.Context, table string) (quality.Picture, error) {
	return post[quality.Picture](ctx, c, qualityPath(table)+"/pictures", nil)
}

// Pictures lists a table's, the newest first.
func (c *Client) Pictures(ctx context.Context, table string, limit int) ([]quality.Picture, error) {
	return list[quality.Picture](ctx, c, qualityPath(table)+"/pictures", params(), limit)
}

// Picture returns one of a table's.
func (c *Client) Picture(ctx context.Context, table, id string) (quality.Picture, error) {
	return get[quality.Picture](ctx, c, qualityPath(table)+"/pictures"+segment(id), nil)
}

// ComparePictures sets two side by side. For "", to is the newest, and from the one before to.
func (c *Client) ComparePictures(ctx context.Context, table, from, to string) (quality.Comparison, error) {
	return get[quality.Comparison](ctx, c, qualityPath(table)+"/comparison", params("from", from, "to", to))
}

// Dependencies lists what depends on some of a table's fields, or on any for none.
func (c *Client) Dependencies(ctx context.Context, table string, fields []string) ([]quality.Dependency, error) {
	found, err := get[api.Dependencies](ctx, c, qualityPath(table)+"/dependencies", url.Values{"field": fields})
	return found.Items, err
}

// Revisions lists the definitions that a table has had, the newest first.
func (c *Client) Revisions(ctx context.Context, table string, limit int) ([]service.Revision, error) {
	return list[service.Revision](ctx, c, qualityPath(table)+"/definitions", params(), limit)
}

// Restore gives an entity an earlier definition again, if it is still at a version.
func (c *Client) Restore(ctx context.Context, table, id string, version int64) (api.Setting[entity.Entity], error) {
	return call[api.Setting[entity.Entity]](ctx, c, http.MethodPost, qualityPath(table)+"/definitions"+segment(id)+"/restore", atVersion(version), nil)
}
