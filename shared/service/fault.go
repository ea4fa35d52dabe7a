package service

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/rule"
)

// Code is the sort of a Fault.
type Code int

// The codes.
const (
	// Invalid is a request that is wrong in itself.
	Invalid Code = iota + 1
	NotFound
	// Conflict is a request that the present state does not allow.
	Conflict
	Unauthenticated
	Forbidden
	// Upstream is a failure of someone else's service, in words that the caller may see.
	Upstream
)

// Fault is an error that the caller can mend. Each way in translates it once. Any other error is Assay's own, or its home's.
type Fault struct {
	Code    Code
	Message string
	// Problems names the fields at fault.
	Problems []rule.Problem
}

func (f *Fault) Error() string { return f.Message }

// IsFault reports whether an error is a Fault with a code.
func IsFault(err error, code Code) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.Code == code
}

func refuse(code Code, format string, args ...any) error {
	return &Fault{Code: code, Message: fmt.Sprintf(format, args...)}
}

// refuseField is refuse with the field at fault.
func refuseField(code Code, key, format string, args ...any) error {
	message := fmt.Sprintf(format, args...)
	return &Fault{code, message, []rule.Problem{{Key: key, Message: message}}}
}

// invalid returns the Fault for some problems, or nil for none.
func invalid(problems []rule.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	lines := make([]string, len(problems))
	for i, problem := range problems {
		lines[i] = problem.Message
	}
	return &Fault{Invalid, strings.Join(lines, "\n"), problems}
}

func problemf(key, format string, args ...any) []rule.Problem {
	return []rule.Problem{{Key: key, Message: fmt.Sprintf(format, args...)}}
}

func fromAccess(problems []access.Problem) []rule.Problem {
	converted := make([]rule.Problem, len(problems))
	for i, problem := range problems {
		converted[i] = rule.Problem(problem)
	}
	return converted
}

// under places problems in a part of a larger request, which the label names for a reader.
func under(key, label string, problems []rule.Problem) []rule.Problem {
	for i, p := range problems {
		problems[i] = rule.Problem{Key: strings.TrimSuffix(key+"."+p.Key, "."), Message: cmp.Or(label, key) + ": " + p.Message}
	}
	return problems
}
