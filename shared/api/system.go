package api

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/store"
)

// Liveness says that the service can reach its store.
type Liveness struct {
	Status  string `json:"status" enum:"ok"`
	Version string `json:"version"`
}

func (s *server) system() {
	const tag = "System"
	document := sync.OnceValues(func() (json.RawMessage, error) { return json.Marshal(s.api.OpenAPI()) })
	handle(s, tag, route{pattern: "GET /openapi.json", id: "getOpenAPI", role: anyone, summary: "Get this document"},
		func(context.Context, *none) (*body[json.RawMessage], error) { return answer(document()) })
	handle(s, tag, route{pattern: "GET /health", id: "getHealth", role: anyone, summary: "Say whether the service can reach its store"},
		func(ctx context.Context, _ *none) (*body[Liveness], error) {
			return answer(Liveness{"ok", s.Version}, s.Ping(ctx))
		})
	handle(s, tag, route{pattern: "GET /changes", id: "listChanges", role: access.Admin, summary: "List who changed what, the newest first"}, s.changes)
}

func (s *server) changes(ctx context.Context, in *struct {
	Kind string `query:"kind" enum:"rule,draft,pipeline,correction,entity,runtime,pool,channel,user,group,token" doc:"With key, lists only the changes to one thing."`
	Key  string `query:"key" doc:"Its id, or else its name."`
	Paging
}) (*body[Page[store.Change]], error) {
	if (in.Kind == "") != (in.Key == "") {
		return nil, badField("key", "kind and key go together: give both, or neither")
	}
	return paged(in.Paging, func(after string, limit int) ([]store.Change, error) {
		return s.Changes.List(ctx, in.Kind, store.FoldKey(in.Key), after, limit)
	}, func(c store.Change) string { return c.ID }, same)
}
