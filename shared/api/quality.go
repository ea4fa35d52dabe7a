package api

import (
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/service"
	"github.com/assaydata/assay/shared/store"
)

// EntityPath names the entity whose table is meant.
type EntityPath struct {
	Table string `path:"table" doc:"An entity's name."`
}

// TaskPath names a recalculation or an impact preview.
type TaskPath struct {
	ID string `path:"id"`
}

// RecordCheck is records to hold against a table's field contracts.
type RecordCheck struct {
	Records []Record `json:"records"`
}

// CheckedRecords holds what the contracts make of each, in their order.
type CheckedRecords struct {
	Items []quality.Checked `json:"items"`
}

// Dependencies is all that depends on some fields.
type Dependencies struct {
	Items []quality.Dependency `json:"items"`
}

type tableWith[T any] struct {
	EntityPath
	Body T
}

type tablePage struct {
	EntityPath
	Paging
}

const qualityTag, qualityPath = "Quality", " /tables/{table}/quality"

func (s *server) quality() {
	const tag, viewer = qualityTag, access.Viewer
	handle(s, tag, route{pattern: "POST /tables/{table}/records/check", id: "checkRecords", role: access.Analyst,
		summary: "Give the state and findings of typed records. It saves nothing, and applies no policy"},
		func(ctx context.Context, in *tableWith[RecordCheck]) (*body[CheckedRecords], error) {
			checked, err := s.Quality.Check(ctx, in.Table, convert(in.Body.Records, func(r Record) map[string]json.RawMessage { return r }))
			return answer(CheckedRecords{checked}, err)
		})
	handle(s, tag, route{pattern: "GET /quality", id: "listQuality", role: viewer, summary: "List each table's newest picture and recalculation"},
		func(ctx context.Context, in *Paging) (*body[Page[service.QualitySummary]], error) {
			return paged(*in, func(after string, limit int) ([]service.QualitySummary, error) {
				return s.Quality.List(ctx, after, limit)
			}, func(q service.QualitySummary) string { return store.FoldKey(q.Entity) }, listedQuality)
		})
	handle(s, tag, route{pattern: "GET" + qualityPath, id: "getQuality", role: viewer, summary: "Get a table's contracts, staleness, coverage and scores by field"},
		func(ctx context.Context, in *EntityPath) (*body[service.TableQuality], error) {
			return answer(s.Quality.Get(ctx, in.Table))
		})
	s.findings()
	s.qualityTasks()
	s.pictures()
	s.definitions()
}

// listedQuality leaves out the fields, which would make a page too large.
func listedQuality(q service.QualitySummary) service.QualitySummary {
	if q.Picture != nil {
		q.Picture.Contracts, q.Picture.Fields = nil, []quality.FieldScore{}
	}
	if q.Recalculation != nil {
		q.Recalculation.Message = brief(q.Recalculation.Message)
	}
	return q
}

func (s *server) findings() {
	handle(s, qualityTag, route{pattern: "GET" + qualityPath + "/findings", id: "getFindings", role: access.Viewer,
		summary: "Page, filter and sort the stored records that have findings"},
		func(ctx context.Context, in *struct {
			EntityPath
			RowQuery
		}) (*body[Details], error) {
			table, err := s.Quality.Findings(ctx, in.Table)
			if err != nil {
				return nil, err
			}
			return in.page(ctx, table)
		})
	handle(s, qualityTag, route{pattern: "GET" + qualityPath + "/findings/export", id: "exportFindings", role: access.Viewer,
		media: slices.Collect(maps.Values(mediaTypes)), summary: "Get all of them"},
		func(ctx context.Context, in *struct {
			EntityPath
			ExportFormat
		}) (*huma.StreamResponse, error) {
			table, err := s.Quality.Findings(ctx, in.Table)
			if err != nil {
				return nil, err
			}
			return in.export(ctx, table)
		})
}

func (s *server) qualityTasks() {
	const tag, admin = qualityTag, access.Admin
	handle(s, tag, route{pattern: "POST" + qualityPath + "/recalculations", id: "recalculate", role: admin, status: http.StatusAccepted,
		summary: "Start to calculate the records that are not, unless that is under way"},
		func(ctx context.Context, in *EntityPath) (*body[quality.Task], error) {
			return answer(s.Quality.Recalculate(ctx, in.Table))
		})
	handle(s, tag, route{pattern: "POST" + qualityPath + "/impact", id: "previewImpact", role: admin, status: http.StatusAccepted,
		summary: "Start to count the stored records that proposed contracts would give another state"},
		func(ctx context.Context, in *tableWith[service.Proposal]) (*body[quality.Task], error) {
			return answer(s.Quality.Preview(ctx, in.Table, in.Body))
		})
	handle(s, tag, route{pattern: "GET /quality/tasks/{id}", id: "getQualityTask", role: access.Viewer, summary: "Get a recalculation or an impact preview"},
		func(ctx context.Context, in *TaskPath) (*body[quality.Task], error) {
			return answer(s.Quality.Task(ctx, in.ID))
		})
	handle(s, tag, route{pattern: "POST /quality/tasks/{id}/abort", id: "abortQualityTask", role: admin, summary: "End one. What it has calculated is kept"},
		func(ctx context.Context, in *TaskPath) (*body[quality.Task], error) {
			return answer(s.Quality.Abort(ctx, in.ID))
		})
}

func (s *server) pictures() {
	const tag, viewer, path = qualityTag, access.Viewer, qualityPath + "/pictures"
	handle(s, tag, route{pattern: "POST" + path, id: "measure", role: access.Admin, status: http.StatusCreated,
		summary: "Measure now: save a picture of what is calculated"},
		func(ctx context.Context, in *EntityPath) (*body[quality.Picture], error) {
			return answer(s.Quality.Measure(ctx, in.Table))
		})
	handle(s, tag, route{pattern: "GET" + path, id: "listPictures", role: viewer, summary: "List a table's pictures, the newest first"},
		func(ctx context.Context, in *tablePage) (*body[Page[quality.Picture]], error) {
			return paged(in.Paging, func(after string, limit int) ([]quality.Picture, error) {
				return s.Quality.Pictures(ctx, in.Table, after, limit)
			}, func(p quality.Picture) string { return p.ID }, func(p quality.Picture) quality.Picture {
				p.Contracts = nil
				return p
			})
		})
	handle(s, tag, route{pattern: "GET" + path + "/{id}", id: "getPicture", role: viewer, summary: "Get a picture"},
		func(ctx context.Context, in *struct {
			EntityPath
			ID string `path:"id"`
		}) (*body[quality.Picture], error) {
			return answer(s.Quality.Picture(ctx, in.Table, in.ID))
		})
	handle(s, tag, route{pattern: "GET" + qualityPath + "/comparison", id: "comparePictures", role: viewer, summary: "Compare two pictures"},
		func(ctx context.Context, in *struct {
			EntityPath
			From string `query:"from" doc:"By default the picture before the other."`
			To   string `query:"to" doc:"By default the newest."`
		}) (*body[quality.Comparison], error) {
			return answer(s.Quality.Compare(ctx, in.Table, in.From, in.To))
		})
}

func (s *server) definitions() {
	const tag, viewer, path = qualityTag, access.Viewer, qualityPath + "/definitions"
	handle(s, tag, route{pattern: "GET" + qualityPath + "/dependencies", id: "listDependencies", role: viewer, summary: "List what depends on fields' contracts"},
		func(ctx context.Context, in *struct {
			EntityPath
			Field []string `query:"field,explode" maxItems:"1000" doc:"By default every field that the entity names."`
		}) (*body[Dependencies], error) {
			found, err := s.Quality.Dependencies(ctx, in.Table, in.Field)
			return answer(Dependencies{found}, err)
		})
	handle(s, tag, route{pattern: "GET" + path, id: "listDefinitions", role: viewer, summary: "List the definitions that a table has had, the newest first"},
		func(ctx context.Context, in *tablePage) (*body[Page[service.Revision]], error) {
			return paged(in.Paging, func(after string, _ int) ([]service.Revision, error) {
				revisions, err := s.Quality.Revisions(ctx, in.Table)
				before, unplaced := strconv.Atoi(after)
				if after != "" && unplaced != nil {
					return nil, badCursor()
				}
				return slices.DeleteFunc(revisions, func(r service.Revision) bool { return after != "" && r.Number >= before }), err
			}, func(r service.Revision) string { return strconv.Itoa(r.Number) }, same)
		})
	handle(s, tag, route{pattern: "POST" + path + "/{id}/restore", id: "restoreDefinition", role: access.Admin,
		summary: "Give the entity an earlier definition again. Values that a load has cleared do not come back"},
		func(ctx context.Context, in *struct {
			EntityPath
			ID      string `path:"id" doc:"A definitionId."`
			Version int64  `query:"version" doc:"The entity's version that the choice was made from. If there is a newer one, the answer is 409."`
		}) (*body[Setting[entity.Entity]], error) {
			e, err := s.Quality.Restore(ctx, in.Table, in.ID, in.Version)
			return answer(Setting[entity.Entity]{e.Value.Name, e.Value, originOf(e)}, err)
		})
}
