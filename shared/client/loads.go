package client

import (
	"context"
	"io"
	"strconv"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/service"
)

func loadPath(name string) string     { return "/loads" + segment(name) }
func pipelinePath(name string) string { return "/pipelines" + segment(name) }

// StartLoad starts a load of a deployed pipeline, and returns at once.
func (c *Client) StartLoad(ctx context.Context, pipeline string, request api.LoadRequest) (load.Load, error) {
	return post[load.Load](ctx, c, pipelinePath(pipeline)+"/loads", request)
}

// TestPipeline takes typed records through a pipeline's steps.
func (c *Client) TestPipeline(ctx context.Context, pipeline string, test api.PipelineTest) ([]api.TestedRecord, error) {
	tested, err := post[api.Tested](ctx, c, pipelinePath(pipeline)+"/test", test)
	return tested.Items, err
}

// Loads lists the loads of a pipeline, or all for "", the newest first and without their checks.
func (c *Client) Loads(ctx context.Context, pipeline string, limit int) ([]load.Load, error) {
	return list[load.Load](ctx, c, "/loads", params("pipeline", pipeline), limit)
}

// Load returns the load with an id, or else the newest load of the pipeline with that name.
func (c *Client) Load(ctx context.Context, name string) (load.Load, error) {
	return get[load.Load](ctx, c, loadPath(name), nil)
}

// AbortLoad ends a load for good.
func (c *Client) AbortLoad(ctx context.Context, id string) (load.Load, error) {
	return post[load.Load](ctx, c, loadPath(id)+"/abort", nil)
}

// WaitLoad is Wait for a load.
func (c *Client) WaitLoad(ctx context.Context, id string, progress func(load.Load)) (load.Load, error) {
	return poll(ctx, c, loadPath(id), func(l load.Load) bool { return l.Status == run.Running }, progress)
}

// LoadReport returns a load's validation report, with only some of its checks, and up to limit amendments of each.
func (c *Client) LoadReport(ctx context.Context, name, only string, limit int) (service.ValidationReport, error) {
	return get[service.ValidationReport](ctx, c, loadPath(name)+"/report", params("only", only, "limit", strconv.Itoa(limit)))
}

// ExportRows streams a load's staged, refused or corrected rows. Here and below, an entity of "" is the load's main one.
func (c *Client) ExportRows(ctx context.Context, name, entity, which, format string) (io.ReadCloser, error) {
	return c.download(ctx, loadPath(name)+segment(which)+"/export", params("entity", entity, "format", format))
}

// ExportLoad streams the CSV export of what a load has written.
func (c *Client) ExportLoad(ctx context.Context, name, entity string) (io.ReadCloser, error) {
	return c.download(ctx, loadPath(name)+"/export", params("entity", entity))
}
