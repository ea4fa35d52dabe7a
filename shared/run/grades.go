package run

// Grades is what a run has counted of records under their entity's field contracts.
type Grades struct {
	// Reasons counts the failed rows by their reason.
	Reasons map[string]int64 `json:"reasons"`
	// Fields has an entry for each judged field of the entity, and then for each of a proposed one.
	Fields []FieldGrades `json:"fields"`
}

// FieldGrades counts records by what they hold in one field. All are 0 for a field that the data gives no way to judge.
type FieldGrades struct {
	Valid   int64 `json:"valid"`
	Empty   int64 `json:"empty" doc:"Records with no value, where none is needed."`
	Missing int64 `json:"missing" doc:"Records with no value, where the contract wants one."`
	Invalid int64 `json:"invalid"`
}

// Add takes in the counts of other records.
func (g *FieldGrades) Add(other FieldGrades) {
	g.Valid, g.Empty, g.Missing, g.Invalid = g.Valid+other.Valid, g.Empty+other.Empty, g.Missing+other.Missing, g.Invalid+other.Invalid
}

// Findings counts the records that break the field's contract.
func (g FieldGrades) Findings() int64 { return g.Missing + g.Invalid }
