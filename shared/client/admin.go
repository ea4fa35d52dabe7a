package client

import (
	"context"
	"io"
	"net/http"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/api"
	"github.com/assaydata/assay/shared/notify"
	"github.com/assaydata/assay/shared/store"
)

// Settings is one kind of the named things that admins declare.
type Settings[T any] struct {
	*Client
	// Plural is the kind as its route has it, such as entities.
	Plural string
}

// List returns them all, by name.
func (s Settings[T]) List(ctx context.Context) ([]api.Setting[T], error) {
	return list[api.Setting[T]](ctx, s.Client, "/"+s.Plural, params(), All)
}

// Get returns the one with a name.
func (s Settings[T]) Get(ctx context.Context, name string) (api.Setting[T], error) {
	return get[api.Setting[T]](ctx, s.Client, "/"+s.Plural+segment(name), nil)
}

// Create adds one.
func (s Settings[T]) Create(ctx context.Context, value T) (api.Setting[T], error) {
	return post[api.Setting[T]](ctx, s.Client, "/"+s.Plural, value)
}

// Update replaces the one with a name, if it is still at a version.
func (s Settings[T]) Update(ctx context.Context, name string, version int64, value T) (api.Setting[T], error) {
	return call[api.Setting[T]](ctx, s.Client, http.MethodPut, "/"+s.Plural+segment(name), atVersion(version), value)
}

// Delete removes the one with a name.
func (s Settings[T]) Delete(ctx context.Context, name string) error {
	return s.delete(ctx, "/"+s.Plural+segment(name))
}

// Me says whom the API takes the caller for.
func (c *Client) Me(ctx context.Context) (access.Principal, error) {
	return get[access.Principal](ctx, c, "/me", nil)
}

// Tokens lists the API tokens.
func (c *Client) Tokens(ctx context.Context) ([]access.Token, error) {
	return list[access.Token](ctx, c, "/tokens", params(), All)
}

// NewToken makes an API token.
func (c *Client) NewToken(ctx context.Context, request api.TokenRequest) (api.IssuedToken, error) {
	return post[api.IssuedToken](ctx, c, "/tokens", request)
}

// Revoke removes an API token.
func (c *Client) Revoke(ctx context.Context, id string) error {
	return c.delete(ctx, "/tokens"+segment(id))
}

// Changes lists who changed what, the newest first: of one thing, or of all if kind and key are empty.
func (c *Client) Changes(ctx context.Context, kind, key string, limit int) ([]store.Change, error) {
	return list[store.Change](ctx, c, "/changes", params("kind", kind, "key", key), limit)
}

// Outbox shows what keeps messages from arriving.
func (c *Client) Outbox(ctx context.Context) (api.Outbox, error) {
	return get[api.Outbox](ctx, c, "/outbox", nil)
}

// TestNotification sends a message to each address of a user, a group or a channel.
func (c *Client) TestNotification(ctx context.Context, name string) ([]notify.Attempt, error) {
	tried, err := post[api.Tried](ctx, c, "/test-notification", api.Trial{Name: name})
	return tried.Attempts, err
}

// OpenAPI streams the document that describes the API.
func (c *Client) OpenAPI(ctx context.Context) (io.ReadCloser, error) {
	return c.download(ctx, "/openapi.json", nil)
}
