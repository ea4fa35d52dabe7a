package api

import (
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/service"
)

// LoadPath names a load.
type LoadPath struct {
	ID string `path:"id" doc:"A load's id, or a pipeline's name for its newest load."`
}

// LoadTablePath names one of a load's tables.
type LoadTablePath struct {
	LoadPath
	Entity string `query:"entity" doc:"By default the pipeline's main table."`
}

// LoadRequest says how a pipeline is to run.
type LoadRequest struct {
	load.Options
	Key string `json:"key,omitempty" maxLength:"200" doc:"Makes the request safe to repeat: those of one caller with one key are the same load, and must ask the same."`
}

// Record is a typed record. Its values keep their spelling, so no digit is lost.
type Record map[string]json.RawMessage

// Values returns the record as the gate takes it.
func (r Record) Values() map[string]any {
	values := make(map[string]any, len(r))
	for field, value := range r {
		values[field] = value
	}
	return values
}

// PipelineTest is records to take through a pipeline's steps.
type PipelineTest struct {
	Entity  string   `json:"entity,omitempty" doc:"By default the pipeline's main table."`
	Records []Record `json:"records"`
}

// TestedRecord is what a pipeline's steps made of a record.
type TestedRecord struct {
	load.Tried
	Input Record `json:"input"`
}

// Tested holds the records of a test, in their order.
type Tested struct {
	Items []TestedRecord `json:"items"`
}

type pipelineWith[T any] struct {
	NamePath
	Body T
}

const loadsTag = "Loads"

func (s *server) loads() {
	const tag, viewer, analyst = loadsTag, access.Viewer, access.Analyst
	handle(s, tag, route{pattern: "POST /pipelines/{name}/loads", id: "startLoad", role: analyst, status: http.StatusAccepted,
		summary: "Start a load. Skipping a check needs an admin"},
		func(ctx context.Context, in *pipelineWith[*LoadRequest]) (*body[load.Load], error) {
			return answer(s.Loads.Start(ctx, in.Name, given(in.Body).Options, given(in.Body).Key))
		})
	handle(s, tag, route{pattern: "POST /pipelines/{name}/test", id: "testPipeline", role: analyst,
		summary: "Take typed records through its steps, and write nothing"}, s.testPipeline)
	handle(s, tag, route{pattern: "GET /loads", id: "listLoads", role: viewer, summary: "List loads, the newest first"}, s.listLoads)
	handle(s, tag, route{pattern: "GET /loads/{id}", id: "getLoad", role: viewer, summary: "Get a load"},
		func(ctx context.Context, in *LoadPath) (*body[load.Load], error) {
			return answer(s.Loads.Get(ctx, in.ID))
		})
	handle(s, tag, route{pattern: "POST /loads/{id}/abort", id: "abortLoad", role: analyst, summary: "End a load for good, unless it is writing"},
		func(ctx context.Context, in *LoadPath) (*body[load.Load], error) {
			return answer(s.Loads.Abort(ctx, in.ID))
		})
	handle(s, tag, route{pattern: "GET /loads/{id}/export", id: "exportLoad", role: viewer, media: []string{mediaTypes["csv"]},
		summary: "Get the CSV export of what it wrote, as a stream or by a redirect to a signed address"}, s.exportLoad)
	handle(s, tag, route{pattern: "GET /loads/{id}/report", id: "getLoadReport", role: viewer, summary: "Get its checks by stage, with what corrections have done"},
		func(ctx context.Context, in *struct {
			LoadPath
			Only  string `query:"only" enum:"all,failed,passed" default:"all"`
			Limit int    `query:"limit" minimum:"1" maximum:"100" default:"10" doc:"The most amendments of each check. /corrected has them all."`
		}) (*body[service.ValidationReport], error) {
			return answer(s.Loads.Report(ctx, in.ID, in.Only, in.Limit))
		})
	s.loadRows(pipeline.Corrected, "Corrected")
	s.loadRows(pipeline.Staged, "Staged")
	s.loadRows(pipeline.Refused, "Refused")
}

func (s *server) loadRows(which, noun string) {
	path := "GET /loads/{id}/" + which
	handle(s, loadsTag, route{pattern: path, id: "get" + noun, role: access.Viewer, summary: "Page, filter and sort a load's " + which + " rows"},
		func(ctx context.Context, in *struct {
			LoadTablePath
			RowQuery
		}) (*body[Details], error) {
			table, err := s.Loads.Rows(ctx, in.ID, in.Entity, which)
			if err != nil {
				return nil, err
			}
			return in.page(ctx, table)
		})
	handle(s, loadsTag, route{pattern: path + "/export", id: "export" + noun, role: access.Viewer, media: slices.Collect(maps.Values(mediaTypes)),
		summary: "Get all the " + which + " rows"},
		func(ctx context.Context, in *struct {
			LoadTablePath
			ExportFormat
		}) (*huma.StreamResponse, error) {
			table, err := s.Loads.Rows(ctx, in.ID, in.Entity, which)
			if err != nil {
				return nil, err
			}
			return in.export(ctx, table)
		})
}

func (s *server) testPipeline(ctx context.Context, in *pipelineWith[PipelineTest]) (*body[Tested], error) {
	tried, err := s.Loads.Test(ctx, in.Name, in.Body.Entity, convert(in.Body.Records, Record.Values))
	items := make([]TestedRecord, len(tried))
	for i := range tried {
		items[i] = TestedRecord{tried[i], in.Body.Records[i]}
	}
	return answer(Tested{items}, err)
}

func (s *server) listLoads(ctx context.Context, in *struct {
	Pipeline string `query:"pipeline"`
	Paging
}) (*body[Page[load.Load]], error) {
	return paged(in.Paging, func(after string, limit int) ([]load.Load, error) {
		return s.Loads.List(ctx, in.Pipeline, after, limit)
	}, func(l load.Load) string { return l.ID }, listedLoad)
}

// listedLoad leaves out the checks, which would make a page too large.
func listedLoad(l load.Load) load.Load {
	l.Message = brief(l.Message)
	for i := range l.Tables {
		l.Tables[i].Checks, l.Tables[i].Cleaned = []load.Check{}, []load.Cleaning{}
	}
	return l
}

func (s *server) exportLoad(ctx context.Context, in *LoadTablePath) (*huma.StreamResponse, error) {
	export, err := s.Loads.Export(ctx, in.ID, in.Entity)
	if err != nil {
		return nil, err
	} else if address, err := export.Download(ctx); err != nil || address != "" {
		return redirect(address), err
	}
	return attachment(export.FileName, mediaTypes["csv"], func(to io.Writer) error { return export.Stream(ctx, to) }), nil
}
