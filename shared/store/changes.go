package store

import (
	"context"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/run"
)

// Change is one entry of the change log.
type Change struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	By string    `json:"by"`
	// Action is a verb, such as created, and Kind and Key say of what.
	Action string `json:"action"`
	Kind   string `json:"kind"`
	Key    string `json:"key"`
	// Fields lists the keys whose values an edit changed. The values may be secrets, and are not logged.
	Fields []string `json:"fields,omitempty"`
	Note   string   `json:"note,omitempty"`
	// Redefined is set for an edit of an entity's field contracts. Only the entity's own log has it, and List leaves it out.
	Redefined *Redefinition `json:"redefined,omitempty" hidden:"true"`
}

// Redefinition is an entity's definition on either side of a change.
type Redefinition struct {
	Before entity.Definition `json:"before"`
	After  entity.Definition `json:"after"`
}

// Changes is the log of who changed what. Entries are only ever added, in the commit of the change itself.
type Changes struct{ Records Records }

// shelf returns the log of one thing, or of everything if kind is "".
func (c Changes) shelf(kind, key string) Shelf[Change] {
	return Shelf[Change]{c.Records, "changes/" + keyPart(kind) + "/" + keyPart(key)}
}

// Logging returns the writes that add an entry, to which it gives an id.
func (c Changes) Logging(ctx context.Context, change Change) ([]Write, error) {
	change.ID = run.NewID(change.At)
	own, err := c.shelf(change.Kind, change.Key).Storing(ctx, change.ID, 0, change)
	if err != nil {
		return nil, err
	}
	change.Redefined = nil
	general, err := c.shelf("", "").Storing(ctx, change.ID, 0, change)
	return []Write{general, own}, err
}

// List returns the entries before an id, newest first: those about one thing, or all if kind and key are "".
func (c Changes) List(ctx context.Context, kind, key, before string, limit int) ([]Change, error) {
	page, err := c.shelf(kind, key).Page(ctx, Query{Descending: true, After: before, Limit: limit})
	changes := make([]Change, len(page))
	for i := range page {
		changes[i] = page[i].Value
		changes[i].Redefined = nil
	}
	return changes, err
}

// Redefinitions returns the entries about one thing that have Redefined set, newest first.
func (c Changes) Redefinitions(ctx context.Context, kind, key string) (changes []Change, _ error) {
	all, err := c.shelf(kind, key).All(ctx)
	for _, entry := range slices.Backward(all) {
		if entry.Value.Redefined != nil {
			changes = append(changes, entry.Value)
		}
	}
	return changes, err
}
