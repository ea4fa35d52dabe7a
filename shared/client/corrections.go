package client

import (
	"context"
	"encoding/json"
	"io"
	"net/http"

	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/pipeline"
)

func correctionPath(id string) string { return "/corrections" + segment(id) }

// Corrections lists those of a pipeline, or all for "", the oldest first.
func (c *Client) Corrections(ctx context.Context, pipelineName string, limit int) ([]api.Correction, error) {
	return list[api.Correction](ctx, c, "/corrections", params("pipeline", pipelineName), limit)
}

// Correction returns the one with an id.
func (c *Client) Correction(ctx context.Context, id string) (api.Correction, error) {
	return get[api.Correction](ctx, c, correctionPath(id), nil)
}

// AddCorrection saves one.
func (c *Client) AddCorrection(ctx context.Context, definition api.CorrectionDefinition) (api.Correction, error) {
	return post[api.Correction](ctx, c, "/corrections", definition)
}

// UpdateCorrection replaces one with its Definition, if it is still at its Version.
func (c *Client) UpdateCorrection(ctx context.Context, edited api.Correction) (api.Correction, error) {
	return call[api.Correction](ctx, c, http.MethodPut, correctionPath(edited.ID), atVersion(edited.Version), edited.Definition)
}

// SwitchCorrection does what a verb says: disable or enable.
func (c *Client) SwitchCorrection(ctx context.Context, id, verb string) (api.Correction, error) {
	return post[api.Correction](ctx, c, correctionPath(id)+segment(verb), nil)
}

// RemoveCorrection takes one out of the library.
func (c *Client) RemoveCorrection(ctx context.Context, id string) error {
	return c.delete(ctx, correctionPath(id))
}

// PreviewCorrection tries one on the failed rows of the last load, in place of the one with an id unless that is "".
func (c *Client) PreviewCorrection(ctx context.Context, replacing string, definition api.CorrectionDefinition) (pipeline.Preview, error) {
	return call[pipeline.Preview](ctx, c, http.MethodPost, "/correction-preview", params("replacing", replacing), definition)
}

// CorrectionLog lists what has been done to the corrections of a pipeline or to one, or to all for "", the newest first.
func (c *Client) CorrectionLog(ctx context.Context, pipelineName, id string, limit int) ([]api.CorrectionLogEntry, error) {
	return list[api.CorrectionLogEntry](ctx, c, "/correction-log", params("pipeline", pipelineName, "correction", id), limit)
}

// ExportCorrections streams those of a pipeline, or all for "".
func (c *Client) ExportCorrections(ctx context.Context, pipelineName string) (io.ReadCloser, error) {
	return c.download(ctx, "/correction-library", params("pipeline", pipelineName))
}

// ImportCorrections adds all of some definitions, or none. It is for the server to judge them.
func (c *Client) ImportCorrections(ctx context.Context, definitions []json.RawMessage) (api.Imported, error) {
	return post[api.Imported](ctx, c, "/correction-library", map[string]any{"corrections": definitions})
}
