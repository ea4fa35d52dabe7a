package rule

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Digest is equal for two rules that judge the same data alike, whatever their names, schedules and recipients.
func (r Rule) Digest() string {
	r.ID, r.Name, r.Description, r.Disabled = "", "", "", false
	r.Schedule, r.Notify, r.NotifyChangesOnly, r.NotifyModerate = nil, nil, false, false
	if r.Script != nil {
		script := *r.Script
		script.File, script.Interpreter, r.Script = "", "", &script
	}
	data, _ := json.Marshal(r) // Plain data always has JSON.
	return fmt.Sprintf("%.8x", sha256.Sum256(data))
}
