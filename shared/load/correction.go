package load

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
)

// The limits of corrections. Those of SQL count what differs among the corrections of one rule, and leave out conditions such as id = 7.
const (
	MaxCorrections    = 100_000
	MaxCorrectedRules = 50
	MaxCorrectionSQL  = 100
	MaxConditions     = 20
	MaxCorrectionText = 4000
)

// NotNull names the gate's own check as the rule of a correction.
const NotNull = string(rule.NotNull)

// Correction amends the values of one field in the rows that fail one rule.
type Correction struct {
	// ID is given when it is saved.
	ID       string `json:"id,omitempty"`
	Pipeline string `json:"pipeline"`
	Entity   string `json:"entity,omitempty"`
	// Rule is the id of a rule in one of the pipeline's validate steps, or NotNull.
	Rule  string `json:"rule"`
	Field string `json:"field"`
	// Match is the failed value, "" for a missing one, or nil for any. When holds conditions in SQL, which must all be true.
	Match *string  `json:"match,omitempty"`
	When  []string `json:"when,omitempty"`
	// It has a Value, which is "" for none, or else a Formula in SQL.
	Value    *string `json:"value,omitempty"`
	Formula  string  `json:"formula,omitempty"`
	Note     string  `json:"note,omitempty"`
	Disabled bool    `json:"disabled,omitempty"`
}

// ByPrecedence takes corrections from the oldest to the newest, and returns them with the one that wins first.
func ByPrecedence(corrections []Correction) []Correction {
	weight := func(c Correction) int {
		if c.Match != nil {
			return 2*len(c.When) + 1
		}
		return 2 * len(c.When)
	}
	ranked := slices.Clone(corrections)
	slices.Reverse(ranked)
	slices.SortStableFunc(ranked, func(a, b Correction) int { return cmp.Compare(weight(b), weight(a)) })
	return ranked
}

// Problems returns what is wrong with a correction in any pipeline.
func (c Correction) Problems() (problems []rule.Problem) {
	add := func(key, format string, args ...any) {
		problems = append(problems, rule.Problem{Key: key, Message: fmt.Sprintf(format, args...)})
	}
	texts := [][2]string{{"field", c.Field}, {"match", *cmp.Or(c.Match, new(""))}, {"value", *cmp.Or(c.Value, new(""))}, {"formula", c.Formula}, {"note", c.Note}}
	for i, condition := range c.When {
		if texts = append(texts, [2]string{item("when", i), condition}); blank(condition) {
			add(item("when", i), "a condition is empty: write SQL such as country = 'DE', or remove it")
		}
	}
	for _, text := range texts {
		if len(text[1]) > MaxCorrectionText {
			add(text[0], "`%s` is longer than %d bytes", text[0], MaxCorrectionText)
		}
	}
	if blank(c.Field) {
		add("field", "a correction needs the field that it amends")
	}
	if len(c.When) > MaxConditions {
		add("when", "a correction has up to %d conditions", MaxConditions)
	}
	if (c.Value == nil) == blank(c.Formula) {
		add("value", "a correction gives either a value or a formula")
	}
	return problems
}

// Uncorrectable says why the rows that a rule fails cannot be corrected, or returns "".
func Uncorrectable(r rule.Rule, e entity.Entity) string {
	references, _ := e.SelectReferences(r.Fields)
	switch {
	case r.Kind.TableLevel():
		return "judges the table as a whole, so it has no failed values"
	case r.Kind == rule.SQL || r.Kind == rule.Custom:
		return "makes its own list of failures, which need not be rows of the table"
	case r.Args.Limit() > 0:
		return "has a limit, so which rows it judges depends on the others"
	case r.Kind == rule.ForeignKey && slices.ContainsFunc(references, func(to entity.Reference) bool { return to.Entity == e.Name }):
		return "refers to its own table"
	}
	return ""
}

// Narrowed returns the part of a rule under which a field's value fails, and false if the rule is known not to judge that field.
// A row may lack one field of a not_null rule, or break one reference, while the others are sound.
func Narrowed(r rule.Rule, e entity.Entity, field string) (rule.Rule, bool) {
	has := func(fields []string) bool { return entity.IndexName(fields, field) >= 0 }
	switch r.Kind {
	case rule.NotNull:
		judged := has(r.Fields)
		r.Fields = []string{strings.TrimSpace(field)}
		return r, judged
	case rule.ForeignKey:
		references, _ := e.SelectReferences(r.Fields)
		r.Fields = nil
		for _, reference := range references {
			if has(reference.Fields) {
				r.Fields = append(r.Fields, reference.Name)
			}
		}
		return r, r.Fields != nil
	case rule.Unique:
		return r, has(r.Fields) || len(r.Fields) == 0 && has(e.Key)
	case rule.Expression:
		return r, true
	}
	return r, entity.SameName(r.Field, field)
}
