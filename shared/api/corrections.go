package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/service"
)

// CorrectionDefinition is what a correction does.
type CorrectionDefinition struct {
	Pipeline string   `json:"pipeline"`
	Entity   string   `json:"entity,omitempty" doc:"Needed only if not_null judges the field in more than one of the pipeline's tables."`
	Rule     string   `json:"rule" doc:"The id or the name of a rule in one of its validate steps, or not_null for the gate's own check."`
	Field    string   `json:"field"`
	Match    *Scalar  `json:"match,omitempty" doc:"The failed value, or empty text for a missing one. By default any."`
	When     []string `json:"when,omitempty" doc:"Conditions in SQL, which must all be true."`
	Value    *Scalar  `json:"value,omitempty" doc:"The new value, or empty text for none. Give this or a formula."`
	Formula  string   `json:"formula,omitempty" doc:"SQL that works out the new value from the row."`
	Note     string   `json:"note,omitempty"`
	Disabled bool     `json:"disabled,omitempty" doc:"An edit leaves this as it is."`
}

// Plain returns the definition as the service takes it.
func (d CorrectionDefinition) Plain() load.Correction {
	return load.Correction{
		Pipeline: d.Pipeline, Entity: d.Entity, Rule: d.Rule, Field: d.Field, Match: (*string)(d.Match), When: d.When,
		Value: (*string)(d.Value), Formula: d.Formula, Note: d.Note, Disabled: d.Disabled,
	}
}

func definitionOf(c load.Correction) CorrectionDefinition {
	return CorrectionDefinition{c.Pipeline, c.Entity, c.Rule, c.Field, (*Scalar)(c.Match), c.When, (*Scalar)(c.Value), c.Formula, c.Note, c.Disabled}
}

// Correction is one that stands.
type Correction struct {
	ID          string               `json:"id"`
	Definition  CorrectionDefinition `json:"definition" doc:"What an edit sends back."`
	RuleName    string               `json:"ruleName"`
	Idle        string               `json:"idle,omitempty" doc:"Why no load would apply it, if its pipeline or its rule has changed."`
	LastChanged *pipeline.Use        `json:"lastChanged,omitempty" doc:"The last load in which it changed rows, dry runs apart."`
	Version     int64                `json:"version"`
	Created     time.Time            `json:"created"`
	CreatedBy   string               `json:"createdBy"`
	Updated     time.Time            `json:"updated"`
	UpdatedBy   string               `json:"updatedBy"`
}

func correctionOf(c service.Correction) Correction {
	return Correction{c.ID, definitionOf(c.Correction), c.RuleName, c.Idle, c.LastChanged, c.Version, c.Created.At, c.Created.By, c.Updated.At, c.Updated.By}
}

func oneCorrection(c service.Correction, err error) (*body[Correction], error) {
	if err != nil {
		return nil, err
	}
	return answer(correctionOf(c), nil)
}

// CorrectionLogEntry is something that was done to a correction.
type CorrectionLogEntry struct {
	Number      int                  `json:"number"`
	At          time.Time            `json:"at"`
	By          string               `json:"by"`
	Action      string               `json:"action" enum:"made,imported,edited,disabled,enabled,removed"`
	Correction  string               `json:"correction"`
	Definition  CorrectionDefinition `json:"definition" doc:"As it then was."`
	LastChanged *pipeline.Use        `json:"lastChanged,omitempty"`
}

// CorrectionLibrary is corrections as they are exported and imported, from the oldest to the newest.
type CorrectionLibrary struct {
	Corrections []CorrectionDefinition `json:"corrections"`
}

// Imported counts the corrections that an import has added, and those that the library had already.
type Imported struct {
	Imported int `json:"imported"`
	Known    int `json:"known"`
}

// CorrectionPath names a correction.
type CorrectionPath struct {
	ID string `path:"id"`
}

// CorrectionFilter narrows a list.
type CorrectionFilter struct {
	Pipeline string `query:"pipeline"`
	Rule     string `query:"rule" doc:"A rule's id or name, or not_null."`
	Paging
}

const correctionsTag = "Corrections"

func (s *server) corrections() {
	const tag, viewer, analyst = correctionsTag, access.Viewer, access.Analyst
	handle(s, tag, route{pattern: "GET /corrections", id: "listCorrections", role: viewer, summary: "List corrections, the oldest first"},
		func(ctx context.Context, in *CorrectionFilter) (*body[Page[Correction]], error) {
			return paged(in.Paging, func(after string, limit int) ([]service.Correction, error) {
				return s.Corrections.List(ctx, service.CorrectionQuery{Pipeline: in.Pipeline, Rule: in.Rule}, after, limit)
			}, func(c service.Correction) string { return c.ID }, correctionOf)
		})
	handle(s, tag, route{pattern: "POST /corrections", id: "createCorrection", role: analyst, status: http.StatusCreated, summary: "Save a correction for later loads"},
		func(ctx context.Context, in *body[CorrectionDefinition]) (*body[Correction], error) {
			return oneCorrection(s.Corrections.Add(ctx, in.Body.Plain()))
		})
	handle(s, tag, route{pattern: "GET /corrections/{id}", id: "getCorrection", role: viewer, summary: "Get a correction"},
		func(ctx context.Context, in *CorrectionPath) (*body[Correction], error) {
			return oneCorrection(s.Corrections.Get(ctx, in.ID))
		})
	handle(s, tag, route{pattern: "PUT /corrections/{id}", id: "updateCorrection", role: analyst, summary: "Replace a correction"},
		func(ctx context.Context, in *struct {
			CorrectionPath
			Versioned
			Body CorrectionDefinition
		}) (*body[Correction], error) {
			return oneCorrection(s.Corrections.Update(ctx, in.ID, in.Version, in.Body.Plain()))
		})
	for verb, summary := range map[string]string{"disable": "Keep later loads from applying it", "enable": "Let later loads apply it again"} {
		handle(s, tag, route{pattern: "POST /corrections/{id}/" + verb, id: verb + "Correction", role: analyst, summary: summary},
			func(ctx context.Context, in *CorrectionPath) (*body[Correction], error) {
				return oneCorrection(s.Corrections.SetDisabled(ctx, in.ID, verb == "disable"))
			})
	}
	handle(s, tag, route{pattern: "DELETE /corrections/{id}", id: "removeCorrection", role: analyst, summary: "Remove a correction. The log keeps it"},
		func(ctx context.Context, in *CorrectionPath) (*none, error) {
			return nil, s.Corrections.Remove(ctx, in.ID)
		})
	handle(s, tag, route{pattern: "POST /correction-preview", id: "previewCorrection", role: analyst,
		summary: "Try a correction on the failed rows of the last load, and save nothing"}, s.previewCorrection)
	handle(s, tag, route{pattern: "GET /correction-log", id: "getCorrectionLog", role: viewer,
		summary: "List who did what to corrections, the newest first"}, s.correctionLog)
	handle(s, tag, route{pattern: "GET /correction-library", id: "exportCorrections", role: viewer, media: []string{"application/json"},
		summary: "Get the corrections as a file, as a stream or by a redirect to a signed address"}, s.exportCorrections)
	handle(s, tag, route{pattern: "POST /correction-library", id: "importCorrections", role: analyst, limit: MaxLargeBody, summary: "Add all of some corrections, or none"},
		func(ctx context.Context, in *body[CorrectionLibrary]) (*body[Imported], error) {
			added, err := s.Corrections.Import(ctx, convert(in.Body.Corrections, CorrectionDefinition.Plain))
			return answer(Imported{added, len(in.Body.Corrections) - added}, err)
		})
}

func (s *server) previewCorrection(ctx context.Context, in *struct {
	Replacing string `query:"replacing" doc:"The id of the correction that this is an edit of."`
	Body      CorrectionDefinition
}) (*body[pipeline.Preview], error) {
	c := in.Body.Plain()
	c.ID = in.Replacing
	return answer(s.Corrections.Preview(ctx, c))
}

func (s *server) correctionLog(ctx context.Context, in *struct {
	CorrectionFilter
	Correction string `query:"correction" doc:"A correction's id."`
}) (*body[Page[CorrectionLogEntry]], error) {
	return paged(in.Paging, func(after string, limit int) ([]service.LogEntry, error) {
		before, err := strconv.Atoi(after)
		if err != nil && after != "" {
			return nil, badCursor()
		}
		return s.Corrections.Log(ctx, service.CorrectionQuery{Pipeline: in.Pipeline, Rule: in.Rule, ID: in.Correction}, before, limit)
	}, func(e service.LogEntry) string { return strconv.Itoa(e.Number) }, func(e service.LogEntry) CorrectionLogEntry {
		return CorrectionLogEntry{e.Number, e.At, e.By, e.Action, e.ID, definitionOf(e.Correction), e.LastChanged}
	})
}

func (s *server) exportCorrections(ctx context.Context, in *struct {
	Pipeline string `query:"pipeline" doc:"By default those of every pipeline."`
}) (*huma.StreamResponse, error) {
	const name = "corrections.json"
	list, err := s.Corrections.Export(ctx, in.Pipeline)
	if err != nil {
		return nil, err
	}
	write := func(to io.Writer) error { return writeLibrary(to, list) }
	if address, err := s.Offer(ctx, name, write); err != nil || address != "" {
		return redirect(address), err
	}
	return attachment(name, "application/json", write), nil
}

// writeLibrary gives each correction a line, so that a change to one is a change to one line.
func writeLibrary(to io.Writer, list []load.Correction) error {
	out := bufio.NewWriter(to)
	var line bytes.Buffer
	encoder, separator := json.NewEncoder(&line), ""
	encoder.SetEscapeHTML(false)
	fmt.Fprint(out, `{"corrections": [`) // Flush returns the error.
	for _, c := range list {
		line.Reset()
		if err := encoder.Encode(definitionOf(c)); err != nil {
			return err
		}
		fmt.Fprintf(out, "%s\n  %s", separator, bytes.TrimSpace(line.Bytes()))
		separator = ","
	}
	fmt.Fprint(out, "\n]}\n")
	return out.Flush()
}
