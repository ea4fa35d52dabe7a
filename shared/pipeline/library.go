package pipeline

import (
	"context"
	"fmt"
	"iter"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/assaydata/assay/shared/load"
	"github.com/assaydata/assay/shared/store"
)

// Library keeps corrections. All that it stores is their log, one record for each change however large, and what stands now follows
// from that. So a change is made whole or not at all, none escapes the log, and a reader sees the corrections of one moment.
type Library struct {
	Records store.Records

	mu   sync.Mutex
	last Shelved
}

// What can be done to a correction.
const (
	Made     = "made"
	Imported = "imported"
	Edited   = "edited"
	Disabled = "disabled"
	Enabled  = "enabled"
	Removed  = "removed"
)

// Change is one record of the log. It has each correction as it was afterwards or, if it was removed, before.
type Change struct {
	At          time.Time         `json:"at"`
	By          string            `json:"by"`
	Action      string            `json:"action"`
	Corrections []load.Correction `json:"corrections"`
}

// Logged is what a change has done to one correction.
type Logged struct {
	At     time.Time
	By     string
	Action string
	load.Correction
}

// Saved is a correction that stands.
type Saved struct {
	load.Correction
	// Version counts the changes to it, the first of which is Created and the last Updated.
	Version          int64
	Created, Updated Logged
}

// Shelved is the library at one moment. It is shared, and must not be changed.
type Shelved struct {
	// Log has the oldest first.
	Log []Logged
	// live holds them by the number in their ids, of which made is the last.
	live          map[int]*Saved
	changes, made int
}

const idPrefix = "c"

// number returns the place of a correction among all that have been made, counted from 1, or 0 for what is no id.
func number(id string) int {
	digits, isID := strings.CutPrefix(strings.ToLower(id), idPrefix)
	if n, err := strconv.Atoi(digits); err == nil && isID {
		return n
	}
	return 0
}

// NewID returns the id for the nth correction, from 0, that the next change makes.
func (s Shelved) NewID(n int) string { return idPrefix + strconv.Itoa(s.made+n+1) }

// Len counts those that stand.
func (s Shelved) Len() int { return len(s.live) }

// Find returns one that stands, or nil.
func (s Shelved) Find(id string) *Saved { return s.live[number(id)] }

// After yields those that were made after the one with an id, or all for "", from the oldest to the newest.
func (s Shelved) After(id string) iter.Seq[*Saved] {
	return func(yield func(*Saved) bool) {
		for n := max(number(id), 0); n < s.made; n++ {
			if saved := s.live[n+1]; saved != nil && !yield(saved) {
				return
			}
		}
	}
}

// With returns the library as it would be with some corrections made or edited.
func (s Shelved) With(corrections []load.Correction) Shelved {
	s.Log = nil
	s.detach()
	s.take(Change{Corrections: corrections})
	return s
}

func (s *Shelved) detach() {
	live := make(map[int]*Saved, len(s.live))
	maps.Copy(live, s.live)
	s.live = live
}

// Enabled returns those that a load of a pipeline applies, from the oldest to the newest.
func (s Shelved) Enabled(pipeline string) (corrections []load.Correction) {
	for saved := range s.After("") {
		if !saved.Disabled && strings.EqualFold(saved.Pipeline, pipeline) {
			corrections = append(corrections, saved.Correction)
		}
	}
	return corrections
}

func (s *Shelved) take(change Change) {
	s.changes++
	for _, c := range change.Corrections {
		logged, n := Logged{change.At, change.By, change.Action, c}, number(c.ID)
		saved := &Saved{c, 1, logged, logged}
		if old := s.live[n]; old != nil {
			saved.Version, saved.Created = old.Version+1, old.Created
		}
		if s.Log, s.live[n], s.made = append(s.Log, logged), saved, max(s.made, n); change.Action == Removed {
			delete(s.live, n)
		}
	}
}

func (l *Library) shelf() store.Shelf[Change] {
	return store.Shelf[Change]{Records: l.Records, Partition: "corrections"}
}

func changeKey(n int) string { return fmt.Sprintf("%012d", n) }

// Read returns the library as it is now. It reads only the changes that it has not seen.
func (l *Library) Read(ctx context.Context) (Shelved, error) {
	const atATime = 1000
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		page, err := l.shelf().Page(ctx, store.Query{After: changeKey(l.last.changes), Limit: atATime})
		if err != nil || len(page) == 0 {
			return l.last, err
		}
		l.last.detach()
		for _, change := range page {
			if change.Key != changeKey(l.last.changes+1) {
				return l.last, fmt.Errorf("the log of corrections is damaged: its entry %d is gone", l.last.changes+1)
			}
			l.last.take(change.Value)
		}
		if len(page) < atATime {
			return l.last, nil
		}
	}
}

// Append adds a change that was worked out from the library at some moment, or returns store.ErrConflict if another has come since.
func (l *Library) Append(ctx context.Context, to Shelved, change Change, others ...store.Write) error {
	return l.shelf().Put(ctx, changeKey(to.changes+1), 0, change, others...)
}
