package service

import (
	"context"

	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/run"
)

// ValidationReport is a load's checks by table and stage, with what corrections have done.
type ValidationReport struct {
	Load     string             `json:"load"`
	Pipeline string             `json:"pipeline"`
	Status   run.Status         `json:"status"`
	Stages   []load.StageReport `json:"stages"`
}

// Report returns that of the load that Get would return, with only some of its checks, and up to limit amendments of each.
func (s Loads) Report(ctx context.Context, name, only string, limit int) (ValidationReport, error) {
	found, err := s.Get(ctx, name)
	report := ValidationReport{found.ID, found.Pipeline, found.Status, []load.StageReport{}}
	for _, table := range found.Tables {
		report.Stages = append(report.Stages, table.ByStage(only)...)
	}
	for _, stage := range report.Stages {
		for i, c := range stage.Checks {
			if err == nil && c.Corrected+c.Uncorrected > 0 && found.Status != run.Running {
				stage.Checks[i].Amendments, err = s.amendments(ctx, found.ID, stage.Entity, c.Check, limit)
			}
		}
	}
	return report, err
}

func (s Loads) amendments(ctx context.Context, id, entityName string, c load.Check, limit int) ([]load.Amendment, error) {
	table, err := s.Rows(ctx, id, entityName, pipeline.Corrected)
	if err != nil {
		return nil, err
	}
	stage := details.Filter{Column: "stage", Op: "eq", Value: c.Stage}
	if c.Stage == "" {
		stage.Op = "empty"
	}
	page, err := table.Page(ctx, details.Query{Filters: []details.Filter{stage, {Column: "check", Op: "eq", Value: c.Label()}}, Limit: limit})
	return pipeline.Amendments(page), err
}
