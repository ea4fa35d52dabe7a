package api

import (
	"encoding/json"
	"reflect"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/assaydata/assay/shared/check"
	"github.com/assaydata/assay/shared/details"
	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/pipeline"
	"github.com/assaydata/assay/shared/quality"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/run"
	"github.com/assaydata/assay/shared/schedule"
	"github.com/assaydata/assay/shared/service"
)

func init() { huma.NewError, huma.DefaultArrayNullable = fromHuma, false }

func config(version string) huma.Config {
	c := huma.DefaultConfig("Assay", version)
	// The page of docs would load scripts from another host, and the document is an operation like any other.
	c.OpenAPIPath, c.DocsPath, c.SchemasPath, c.CreateHooks = "", "", "", nil
	// A misspelled filter must not pass for no filter.
	c.RejectUnknownQueryParameters = true
	c.Info.Description = "Rules, their runs, and the rows that break them."
	c.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"bearer": {Type: "http", Scheme: "bearer", Description: "An API token, or an OIDC token."},
	}
	c.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		if t.Kind() == reflect.Pointer {
			t = t.Elem()
		}
		if name, renamed := names[t]; renamed {
			return name
		}
		return strings.TrimSuffix(huma.DefaultSchemaNamer(t, hint), "JSON")
	})
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[schedule.Schedule](), reflect.TypeFor[scheduleSchema]())
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[run.Status](), reflect.TypeFor[statusSchema]())
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[rule.Kind](), reflect.TypeFor[kindSchema]())
	c.Components.Schemas.RegisterTypeAlias(reflect.TypeFor[check.State](), reflect.TypeFor[stateSchema]())
	// The script of a pipeline's step has no tables, and need not come from a file.
	script := c.Components.Schemas.Schema(reflect.TypeFor[rule.Script](), false, "")
	script.Required = []string{"language", "text"}
	script.PrecomputeMessages()
	return c
}

// names holds the types whose Go names say too little outside their packages.
var names = map[reflect.Type]string{
	reflect.TypeFor[rule.Rule]():        "DeclaredRule",
	reflect.TypeFor[rule.Script]():      "DeclaredScript",
	reflect.TypeFor[details.Column]():   "DetailsColumn",
	reflect.TypeFor[service.Counts]():   "RuleCounts",
	reflect.TypeFor[service.Declared](): "Project",
	reflect.TypeFor[load.Table]():       "PipelineTable",
	reflect.TypeFor[load.From]():        "PipelineSource",
	reflect.TypeFor[load.Paging]():      "SourcePaging",
	reflect.TypeFor[load.Report]():      "LoadTable",
	reflect.TypeFor[load.Check]():       "LoadCheck",
	reflect.TypeFor[pipeline.Use]():     "CorrectionUse",
	reflect.TypeFor[pipeline.Preview](): "CorrectionPreview",

	reflect.TypeFor[entity.Definition](): "QualityDefinition",
	reflect.TypeFor[quality.Task]():      "QualityTask",
	reflect.TypeFor[quality.Checked]():   "CheckedRecord",
	reflect.TypeFor[quality.States]():    "QualityStates",
}

type (
	scheduleSchema struct{}
	statusSchema   struct{}
	kindSchema     struct{}
	stateSchema    struct{}
)

func (scheduleSchema) Schema(r huma.Registry) *huma.Schema {
	type Schedule struct {
		Cron     string    `json:"cron" doc:"Five-field Unix cron, Quartz, or a name such as @daily."`
		Timezone string    `json:"timezone,omitempty" doc:"UTC by default."`
		Start    time.Time `json:"start,omitzero"`
	}
	return &huma.Schema{
		Description: "A cron text, or {cron, timezone, start}. Answers have the latter.",
		OneOf:       []*huma.Schema{{Type: huma.TypeString}, r.Schema(reflect.TypeFor[Schedule](), true, "")},
	}
}

func (statusSchema) Schema(huma.Registry) *huma.Schema { return enum(run.Statuses) }

func (stateSchema) Schema(huma.Registry) *huma.Schema { return enum(check.States) }

// The runs of a load's steps, and those that measure quality, have kinds that no rule can.
func (kindSchema) Schema(huma.Registry) *huma.Schema {
	return enum(append(rule.Kinds(), check.Rewriting, check.Breaching, check.Auditing, check.Grading, check.Previewing))
}

func enum[T ~string](values []T) *huma.Schema {
	s := &huma.Schema{Type: huma.TypeString}
	for _, value := range values {
		s.Enum = append(s.Enum, string(value))
	}
	return s
}

// Scalar is text that a request may also write as a number or a boolean. It keeps its spelling, so no digit is lost.
type Scalar string

// UnmarshalJSON implements json.Unmarshaler.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	if strings.HasPrefix(string(data), `"`) || string(data) == "null" {
		return json.Unmarshal(data, (*string)(s))
	}
	*s = Scalar(data)
	return nil
}

// Schema implements huma.SchemaProvider.
func (Scalar) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{AnyOf: []*huma.Schema{{Type: huma.TypeString}, {Type: huma.TypeNumber}, {Type: huma.TypeBoolean}}}
}

// Args is a rule's arguments.
type Args map[string]Scalar

func (a Args) plain() rule.Args {
	if len(a) == 0 {
		return nil
	}
	args := make(rule.Args, len(a))
	for key, text := range a {
		args[key] = string(text)
	}
	return args
}
