package api

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"regexp"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assaydata/assay/shared/service"
	"github.com/assaydata/assay/shared/store"
)

// Problem is an error, in the form of RFC 9457.
type Problem struct {
	Type   string       `json:"type"`
	Title  string       `json:"title"`
	Status int          `json:"status"`
	Detail string       `json:"detail"`
	Errors []FieldError `json:"errors,omitempty"`
}

// FieldError names a part of the request that is at fault.
type FieldError struct {
	Field   string `json:"field" doc:"A key of the body, such as args.limit or notify[0], or else the name of a parameter."`
	Message string `json:"message"`
}

const (
	problemType   = "application/problem+json"
	internalError = "Assay itself has failed: the server's log has the cause"
)

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (p *Problem) ContentType(string) string { return problemType }

func newProblem(status int, detail string) *Problem {
	return &Problem{Type: "about:blank", Title: http.StatusText(status), Status: status, Detail: detail}
}

func badField(field, format string, args ...any) *Problem {
	p := newProblem(http.StatusUnprocessableEntity, fmt.Sprintf(format, args...))
	p.Errors = []FieldError{{field, p.Detail}}
	return p
}

func tooLarge(limit int64) *Problem {
	return newProblem(http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is larger than this route's limit of %d MiB", limit>>20))
}

func (p *Problem) encode(w io.Writer) { _ = json.NewEncoder(w).Encode(p) } // The caller may have gone.

func (p *Problem) answer(ctx huma.Context) {
	ctx.SetHeader("Content-Type", problemType)
	ctx.SetStatus(p.Status)
	p.encode(ctx.BodyWriter())
}

func (p *Problem) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", problemType)
	w.WriteHeader(p.Status)
	p.encode(w)
}

var statuses = map[service.Code]int{
	service.Invalid: http.StatusUnprocessableEntity, service.NotFound: http.StatusNotFound, service.Conflict: http.StatusConflict,
	service.Unauthenticated: http.StatusUnauthorized, service.Forbidden: http.StatusForbidden, service.Upstream: http.StatusBadGateway,
}

// problemOf translates an error. What the caller cannot mend goes to the log, and not to the caller.
func problemOf(ctx context.Context, err error) *Problem {
	if p, ok := errors.AsType[*Problem](err); ok {
		return p
	} else if fault, ok := errors.AsType[*service.Fault](err); ok {
		p := newProblem(statuses[fault.Code], fault.Message)
		for _, problem := range fault.Problems {
			if problem.Key != "" {
				p.Errors = append(p.Errors, FieldError{problem.Key, problem.Message})
			}
		}
		return p
	}
	switch {
	case ctx.Err() != nil:
		return newProblem(http.StatusRequestTimeout, "the request was cut short")
	case errors.Is(err, store.ErrInvalid):
		return newProblem(http.StatusUnprocessableEntity, err.Error())
	case errors.Is(err, store.ErrUnavailable), errors.Is(err, store.ErrConflict):
		slog.WarnContext(ctx, "unavailable", "error", err)
		return newProblem(http.StatusServiceUnavailable, "something that Assay needs is busy or out of reach: try again")
	}
	slog.ErrorContext(ctx, "internal error", "error", err)
	return newProblem(http.StatusInternalServerError, internalError)
}

var missingKey = regexp.MustCompile(`^expected required property (\S+) to be present$`)

// fromHuma makes a Problem of what huma finds wrong with a request. It leaves out the values, which may be secrets.
func fromHuma(status int, message string, errs ...error) huma.StatusError {
	const mostErrors = 50
	if message == "cannot read request body" { // A body that breaks off is the caller's doing.
		status = http.StatusBadRequest
	}
	p, lines := newProblem(status, message), []string{}
	for _, err := range errs[:min(len(errs), mostErrors)] {
		detail, ok := errors.AsType[*huma.ErrorDetail](err)
		if !ok {
			continue
		}
		_, field, _ := strings.Cut(detail.Location, ".")
		if missing := missingKey.FindStringSubmatch(detail.Message); missing != nil {
			field, detail.Message = strings.TrimPrefix(field+"."+missing[1], "."), "it is required"
		} else if field == "" {
			field = detail.Location
		}
		p.Errors, lines = append(p.Errors, FieldError{field, detail.Message}), append(lines, field+": "+detail.Message)
	}
	if len(lines) > 0 {
		p.Detail = strings.Join(lines, "\n")
	}
	return p
}
