package service

import (
	"context"
	"slices"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/store"
)

// Settings keeps one kind of the named things that admins declare, such as entities or users.
type Settings[T any] struct {
	*base
	kind kind[T]
}

// kind is what sets one kind of setting apart.
type kind[T any] struct {
	of   func(*store.Defined) store.Entries[T]
	name func(T) string
	// check returns what is wrong with a value, which would be one of all.
	check func(b *base, d *store.Defined, value T, all []T) []rule.Problem
	// user, if set, names something that could not do without the value, or returns "".
	user func(d *store.Defined, value T) string
	// mask, if set, returns a value with its secrets hidden, and unmask puts back those that an edit has left hidden.
	mask   func(T) T
	unmask func(edited, stored T) T
}

func (s Settings[T]) masked(entry store.Entry[T]) store.Entry[T] {
	if s.kind.mask != nil {
		entry.Value = s.kind.mask(entry.Value)
	}
	return entry
}

// Name returns a value's.
func (s Settings[T]) Name(value T) string { return s.kind.name(value) }

// List returns them all, in the order of their names. No secret is ever read back.
func (s Settings[T]) List(ctx context.Context) ([]store.Entry[T], error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return nil, err
	}
	entries := slices.Clone(s.kind.of(d).Live)
	for i := range entries {
		entries[i] = s.masked(entries[i])
	}
	return entries, nil
}

// Get returns the one with a name.
func (s Settings[T]) Get(ctx context.Context, name string) (store.Entry[T], error) {
	d, err := s.catalog.Read(ctx)
	if err != nil {
		return store.Entry[T]{}, err
	}
	entry, err := s.find(d, name)
	return s.masked(entry), err
}

func (s Settings[T]) find(d *store.Defined, name string) (store.Entry[T], error) {
	entry, found := s.kind.of(d).Find(name)
	if !found {
		return entry, refuse(NotFound, "there is no %s %.80q", s.kind.of(d).Kind, name)
	}
	return entry, nil
}

// Create adds one.
func (s Settings[T]) Create(ctx context.Context, value T) (store.Entry[T], error) {
	name := s.kind.name(value)
	return s.put(ctx, name, "created", "", func(e *editor) (store.Entry[T], error) {
		among := s.kind.of(e.Defined)
		entry := among.Stored(store.FoldKey(name))
		if _, taken := among.Find(name); taken {
			return entry, refuseField(Conflict, "name", "the %s %q exists already", among.Kind, s.kind.name(entry.Value))
		}
		entry.Value = value
		return entry, hasRoom(among, 1)
	})
}

// Update replaces the one with a name, if it is still at a version.
func (s Settings[T]) Update(ctx context.Context, name string, version int64, value T) (store.Entry[T], error) {
	return s.put(ctx, name, "changed", "", func(e *editor) (store.Entry[T], error) {
		entry, err := s.find(e.Defined, name)
		if err != nil {
			return entry, err
		}
		stored := entry.Value
		if s.kind.name(value) != s.kind.name(stored) {
			return entry, refuseField(Invalid, "name", "others refer to %q by its name, so that cannot change: add another, and delete this one", s.kind.name(stored))
		} else if entry.Value = value; s.kind.unmask != nil {
			entry.Value = s.kind.unmask(value, stored)
		}
		return entry, current(entry, version, s.kind.name(stored))
	})
}

func (s Settings[T]) put(ctx context.Context, name, action, note string, prepare func(*editor) (store.Entry[T], error)) (store.Entry[T], error) {
	d, err := s.edit(ctx, func(e *editor) error {
		entry, err := prepare(e)
		if err != nil {
			return err
		} else if problems := access.CheckName(s.kind.name(entry.Value)); len(problems) > 0 {
			return invalid(fromAccess(problems))
		}
		among := s.kind.of(e.Defined)
		others := slices.DeleteFunc(among.Values(), func(other T) bool { return store.FoldKey(s.kind.name(other)) == entry.Key })
		if err := invalid(s.kind.check(s.base, e.Defined, entry.Value, append(others, entry.Value))); err != nil {
			return err
		}
		save(e, among, entry, action, note)
		return nil
	})
	if err != nil {
		return store.Entry[T]{}, err
	}
	entry, err := s.find(d, name)
	return s.masked(entry), err
}

// Delete removes the one with a name, unless something needs it.
func (s Settings[T]) Delete(ctx context.Context, name string) error {
	_, err := s.edit(ctx, func(e *editor) error {
		entry, err := s.find(e.Defined, name)
		if err != nil {
			return err
		}
		if s.kind.user != nil {
			if user := s.kind.user(e.Defined, entry.Value); user != "" {
				return refuse(Conflict, "%s needs %q: change that first", user, s.kind.name(entry.Value))
			}
		}
		remove(e, s.kind.of(e.Defined), entry)
		return nil
	})
	return err
}
