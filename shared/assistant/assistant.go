// Package assistant asks a language model at an OpenAI-compatible endpoint for the code of a custom rule.
package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/assaydata/assay/shared/entity"
	"github.com/assaydata/assay/shared/rule"
	"github.com/assaydata/assay/shared/script/javascript"
	"github.com/assaydata/assay/shared/script/python"
)

// KeyName names the setting or the secret with the endpoint's key, if it wants one.
const KeyName = "ASSAY_ASSISTANT_KEY"

// Patience is how long an answer may take.
const Patience = 2 * time.Minute

// Endpoint is where the model is. Both parts are "" for none.
type Endpoint struct{ URL, Model string }

// ReadEndpoint returns the one that a home's settings name.
func ReadEndpoint(setting func(name string) string) (Endpoint, error) {
	e := Endpoint{strings.TrimSuffix(strings.TrimRight(setting("ASSAY_ASSISTANT_URL"), "/"), "/chat/completions"), setting("ASSAY_ASSISTANT_MODEL")}
	if (e.URL == "") != (e.Model == "") {
		return e, errors.New("ASSAY_ASSISTANT_URL and ASSAY_ASSISTANT_MODEL go together: set both, or neither")
	} else if u, err := url.Parse(e.URL); e.URL != "" && (err != nil || u.Host == "" || u.User != nil || u.Scheme != "http" && u.Scheme != "https") {
		return e, errors.New("ASSAY_ASSISTANT_URL is not an address such as https://models.example.com/v1: a key goes in " + KeyName)
	}
	return e, nil
}

// Table is all that the model learns of an entity. It has no place for a record, a source or a filter.
type Table struct {
	Name        string             `json:"name"`
	Description string             `json:"description,omitempty"`
	Key         []string           `json:"key,omitempty"`
	Updated     string             `json:"updated,omitempty"`
	Fields      []Field            `json:"fields"`
	References  []entity.Reference `json:"references,omitempty"`
}

// Field is one of a Table.
type Field struct {
	Name        string      `json:"name"`
	Type        entity.Type `json:"type,omitempty"`
	Description string      `json:"description,omitempty"`
}

// Question asks for new code. The first of the Tables is the rule's own.
type Question struct {
	Wish   string
	Script rule.Script
	Args   rule.Args
	Tables []Table
}

// Suggestion is the whole of the new code, and what the model has said beside it.
type Suggestion struct {
	Code   string `json:"code"`
	Remark string `json:"remark"`
}

const brief = `You write data validation rules for Assay, in %s. A rule is one file with two functions.
map(objs, run) is called for each batch of records, and returns an object whose key "details" lists the rows that fail, or nothing.
A row of details may have only the declared columns of the table named result.
summarize(run) is called once afterwards, and returns an object whose key "status" is PASSED, FAILED_MODERATE or FAILED_CRITICAL.
A missing value is null. The argument "include" says which fields the records have. The code can reach no file and no network.
Answer with the whole file in one fenced code block, and at most two sentences outside it, which name any change that the arguments or
the declared columns need. These are the types of all that the code is given:

%s`

func (q Question) messages() ([]openai.ChatCompletionMessage, error) {
	stub := javascript.Stub
	if q.Script.Language == rule.Python {
		stub = python.Stub
	}
	setting, err := json.Marshal(map[string]any{"entities": q.Tables, "arguments": q.Args, "resultTables": q.Script.Tables})
	return []openai.ChatCompletionMessage{
		{Role: openai.ChatMessageRoleSystem, Content: fmt.Sprintf(brief, q.Script.Language, stub)},
		{Role: openai.ChatMessageRoleUser, Content: fmt.Sprintf(
			"The rule is on the first of these entities:\n%s\n\nIts code so far:\n```\n%s\n```\n\nWhat it should do:\n%s", setting, q.Script.Text, q.Wish)},
	}, err
}

var fenced = regexp.MustCompile("(?ms)^```[^\n]*\n(.*?)^```[ \t\r]*$")

// Ask returns the model's suggestion. Its errors leave out what the endpoint has said, which may quote the key.
func (e Endpoint) Ask(ctx context.Context, key string, q Question) (Suggestion, error) {
	messages, err := q.messages()
	if err != nil {
		return Suggestion{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	config := openai.DefaultConfig(key)
	config.BaseURL = e.URL
	answer, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctx, openai.ChatCompletionRequest{Model: e.Model, Messages: messages})
	refusal, _ := errors.AsType[*openai.APIError](err)
	other, _ := errors.AsType[*openai.RequestError](err)
	switch status := cmp.Or(cmp.Or(refusal, &openai.APIError{}).HTTPStatusCode, cmp.Or(other, &openai.RequestError{}).HTTPStatusCode); {
	case status != 0:
		return Suggestion{}, fmt.Errorf("the assistant's endpoint answered %d: try again, or ask an admin to check its address, model and key", status)
	case ctx.Err() != nil:
		return Suggestion{}, errors.New("the assistant took too long: try again, or ask for less")
	case err != nil || len(answer.Choices) == 0:
		return Suggestion{}, errors.New("the assistant's endpoint cannot be reached, or does not answer as an OpenAI-compatible one does")
	case answer.Choices[0].FinishReason == openai.FinishReasonLength:
		return Suggestion{}, errors.New("the assistant's answer was cut short: ask for less")
	}
	text := answer.Choices[0].Message.Content
	var at []int // Of several blocks, the others are examples.
	if blocks := fenced.FindAllStringSubmatchIndex(text, -1); blocks != nil {
		at = slices.MaxFunc(blocks, func(a, b []int) int { return cmp.Compare(a[3]-a[2], b[3]-b[2]) })
	}
	if at == nil || at[3]-at[2] > rule.MaxCodeSize {
		return Suggestion{}, fmt.Errorf("the assistant gave no code, and said: %.500s", strings.TrimSpace(text))
	}
	return Suggestion{text[at[2]:at[3]], fmt.Sprintf("%.2000s", strings.TrimSpace(text[:at[0]]+text[at[1]:]))}, nil
}
