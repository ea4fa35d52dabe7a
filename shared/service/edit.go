package service

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/assaydata/assay/shared/store"
)

// MaxEntries is the most that the catalog holds of each kind. Every process keeps it in memory, so past MaxCatalog bytes it grows no more.
const (
	MaxEntries = 10_000
	MaxCatalog = 64 << 20
)

// editor gathers the edits of one change, worked out from one version of the catalog.
type editor struct {
	*store.Defined
	by    string
	at    time.Time
	edits []store.Edit
	// resumed says that an earlier try has made some of the change, so that it must now be seen through.
	resumed bool
}

// edit makes a change, and returns the catalog as it has left it. If another comes first, change is called again on the new state.
func (b *base) edit(ctx context.Context, change func(*editor) error) (*store.Defined, error) {
	changed, err := b.commit(ctx, change)
	if errors.Is(err, store.ErrConflict) {
		return nil, refuse(Conflict, "too many others are making changes: try again")
	} else if err != nil {
		return nil, err
	}
	if changed {
		// The change stands whatever happens here, because the next sweep does the same.
		if err := errors.Join(b.align(ctx), Quality{b}.startDue(ctx, false)); err != nil {
			slog.WarnContext(ctx, "schedules, subscriptions or recalculations lag behind a change", "error", err)
		}
	}
	return b.catalog.Read(ctx)
}

func (b *base) commit(ctx context.Context, change func(*editor) error) (changed bool, _ error) {
	b.editing.Lock()
	defer b.editing.Unlock()
	err := store.RetryConflicts(ctx, func() error {
		e, err := b.editor(ctx)
		if err != nil {
			return err
		}
		e.resumed = changed
		if err := change(e); err != nil {
			return err
		} else if e.Bytes > MaxCatalog && slices.ContainsFunc(e.edits, grows) {
			return refuse(Conflict, "the rules, drafts and entities take over %d MiB, which is the limit: delete some", MaxCatalog>>20)
		}
		// A caller who hangs up must not leave a large change half made.
		made, err := b.catalog.Commit(context.WithoutCancel(ctx), e.Version, e.edits)
		changed = changed || made > 0
		return err
	})
	return changed, err
}

func grows(edit store.Edit) bool { return edit.Action != "deleted" && edit.Action != "disabled" }

func (b *base) editor(ctx context.Context) (*editor, error) {
	defined, err := b.catalog.Read(ctx)
	return &editor{Defined: defined, by: Who(ctx).Name, at: b.Engine.Clock().UTC()}, err
}

// align brings what the home keeps outside the store into line with the catalog.
func (b *base) align(ctx context.Context) error {
	return errors.Join(b.alignSchedules(ctx), b.alignSubscriptions(ctx))
}

func (e *editor) change(action, kind, key, note string) store.Change {
	return store.Change{At: e.at, By: e.by, Action: action, Kind: kind, Key: key, Note: note}
}

// save stores an entry, which is one of a kind's with new contents, or else new.
func save[T any](e *editor, among store.Entries[T], entry store.Entry[T], action, note string) {
	change := e.change(action, among.Kind, entry.Key, note)
	old, exists := among.Find(entry.Key)
	if change.Redefined = redefinition(old.Value, entry.Value); exists {
		change.Fields = changedKeys(old.Value, entry.Value)
	} else {
		entry.Created, entry.CreatedBy = e.at, e.by
	}
	entry.Updated, entry.UpdatedBy, entry.Deleted = e.at, e.by, false
	entry.Differs = entry.Seed != "" && entry.Seed != store.Digest(entry.Value)
	e.edits = append(e.edits, store.Edit{Change: change, Entry: entry})
}

// remove deletes an entry. Of one from the project's files a trace stays, so that it is not read back from them.
func remove[T any](e *editor, among store.Entries[T], entry store.Entry[T]) {
	edit := store.Edit{Change: e.change("deleted", among.Kind, entry.Key, "")}
	if entry.Seed != "" {
		edit.Entry = store.Entry[T]{Seed: entry.Seed, File: entry.File, Deleted: true}
	}
	e.edits = append(e.edits, edit)
}

// current refuses an edit that was made from an older copy of an entry.
func current[T any](entry store.Entry[T], version int64, name string) error {
	if version == entry.Version {
		return nil
	}
	return refuseField(Conflict, "version", "%s was changed by %s at %s, after your copy was read: read it again, and repeat your edit",
		name, entry.UpdatedBy, entry.Updated.Format(time.RFC3339))
}

func hasRoom[T any](among store.Entries[T], more int) error {
	if len(among.Live)+more > MaxEntries {
		return refuse(Conflict, "a service holds at most %d of each kind of thing, and has no room for another %s: delete some", MaxEntries, among.Kind)
	}
	return nil
}

// changedKeys lists the keys of their JSON in which two values differ.
func changedKeys(old, now any) []string {
	var before, after map[string]json.RawMessage
	for to, value := range map[*map[string]json.RawMessage]any{&before: old, &after: now} {
		data, _ := json.Marshal(value)
		_ = json.Unmarshal(data, to)
	}
	keys := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool { return bytes.Equal(before[key], after[key]) })
}
