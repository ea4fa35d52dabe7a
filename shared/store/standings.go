package store

import (
	"context"
	"fmt"
	"strings"

	"github.com/assaydata/assay/shared/run"
)

// The standings are one partition, so the latest status of every rule is one query however long the history is.
// A run enters under its rule's id and its own, and as it ends it clears away the rule's older entries. So runs that start
// together never contend for a record, and a rule's greatest key is always its newest run.
const standingsPartition = "standings"

func standingsPrefix(ruleID string) string { return keyPart(ruleID) + "/" }

func (h Runs) standings() Shelf[run.Standing] {
	return Shelf[run.Standing]{h.Records, standingsPartition}
}

// Standings returns, by rule id, the newest run that is neither a trial nor a load's.
func (h Runs) Standings(ctx context.Context) (map[string]run.Standing, error) {
	entries, err := h.standings().All(ctx)
	newest := make(map[string]run.Standing, len(entries))
	for _, entry := range entries {
		newest[entry.Value.RuleID] = entry.Value
	}
	return newest, err
}

// Standing returns that of one rule, or ErrNotFound.
func (h Runs) Standing(ctx context.Context, ruleID string) (run.Standing, error) {
	prefix := standingsPrefix(ruleID)
	entries, err := h.standings().Page(ctx, Query{Descending: true, After: prefix + "\U0010FFFF", Limit: 1})
	if err != nil {
		return run.Standing{}, err
	} else if len(entries) == 0 || !strings.HasPrefix(entries[0].Key, prefix) {
		return run.Standing{}, fmt.Errorf("a run of the rule %q: %w", ruleID, ErrNotFound)
	}
	return entries[0].Value, nil
}

func (h Runs) enterStandings(ctx context.Context, r run.Run) ([]Write, error) {
	if !r.Stands() {
		return nil, nil
	}
	write, err := h.standings().Storing(ctx, standingsPrefix(r.Rule.ID)+r.ID, AnyVersion, r.Standing())
	return []Write{write}, err
}

func (h Runs) settleStandings(ctx context.Context, r run.Run) ([]Write, error) {
	const mostCleared = 20
	writes, err := h.enterStandings(ctx, r)
	if err != nil || len(writes) == 0 {
		return nil, err
	}
	prefix, own := standingsPrefix(r.Rule.ID), writes[0].Sort
	entries, err := h.Records.Query(ctx, Query{Partition: standingsPartition, After: prefix, Limit: mostCleared})
	for _, entry := range entries {
		if entry.Sort < own {
			writes = append(writes, h.standings().Removing(entry.Sort, AnyVersion))
		} else if entry.Sort > own && strings.HasPrefix(entry.Sort, prefix) {
			writes[0] = h.standings().Removing(own, AnyVersion)
		}
	}
	return writes, err
}
