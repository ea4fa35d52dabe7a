package api_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/assaydata/assay/shared/assistant"
	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/scenario"
	"github.com/assaydata/assay/shared/service"
)

func TestADownloadsPathWorksOnceAndOnlyAsItsMakerCould(t *testing.T) {
	s := newShop(t)
	s.Run("positive", nil)
	anyone, viewer := scenario.Caller{T: t, URL: s.URL}, s.As("viewer")
	prepare := func(path string) string {
		return "GET " + strings.TrimPrefix(viewer.Want(200, "POST /downloads", object{"path": path}).Text("path"), "/api")
	}
	export := prepare("/api/runs/positive/export?format=csv")
	if got := anyone.Want(200, export, nil); !strings.Contains(string(got.Body), ",-5,") || !strings.HasPrefix(got.Header.Get("Content-Disposition"), "attachment") {
		t.Errorf("the download is %v %s", got.Header, got.Body)
	}
	anyone.Want(401, export, nil)
	anyone.Want(403, prepare("/api/tokens"), nil)
	viewer.Want(422, "POST /downloads", object{"path": "/metrics"})
	late := prepare("/api/me")
	s.ahead.Store(int64(2 * service.PassLife))
	anyone.Want(401, late, nil)
}

func TestEveryOtherAddressIsTheAppWithANonceOfItsOwn(t *testing.T) {
	s := newShop(t)
	get := func(path string) (*http.Response, string) {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+path, nil)
		request.Header.Set("Accept", "text/html")
		answer, err := http.DefaultTransport.RoundTrip(request)
		if err != nil {
			t.Fatal(err)
		}
		defer answer.Body.Close()
		body, _ := io.ReadAll(answer.Body)
		return answer, string(body)
	}
	nonces := map[string]bool{}
	for _, path := range []string{"/", "/runs/a%2Fb"} {
		answer, page := get(path)
		nonce := regexp.MustCompile(`'nonce-(\w+)'`).FindStringSubmatch(answer.Header.Get("Content-Security-Policy"))[1]
		if nonces[nonce] || !strings.Contains(page, `nonce="`+nonce+`"`) {
			t.Errorf("%s has the nonce %s, and is %s", path, nonce, page)
		}
		nonces[nonce] = true
	}
	for path, want := range map[string]int{"/assets/": 404, "/assets/gone.js": 404, "/api/nothing": 404, "/api": 404, "/api/rules": 401} {
		if answer, _ := get(path); answer.StatusCode != want || answer.Header.Get("Cache-Control") != "" && answer.Header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s: %d %v", path, answer.StatusCode, answer.Header)
		}
	}
	code, _ := s.Auth.NewCode(t.Context())
	if answer, _ := get("/api/auth/sign-in?code=" + code); answer.Header.Get("Location") != "/#code="+code {
		t.Errorf("a browser is sent to %q", answer.Header.Get("Location"))
	}
	scenario.Caller{T: t, URL: s.URL}.Get("/auth/sign-in?code="+code).Has("role", "admin")
}

func TestARuleIsJudgedAndTriedWithoutBeingSaved(t *testing.T) {
	s := newShop(t)
	rule := object{"entity": "orders", "kind": "range", "field": "amount"}
	s.Want(200, "POST /rule-check", rule).Has("name", "", "problems.#", "1")
	rule["max"] = 7
	s.Want(200, "POST /rule-check", rule).Has("name", "amount at most 7 in orders", "problems.#", "0")
	rule["name"] = "Positive"
	s.Want(200, "POST /rule-check", rule).Has("problems.*.field", "[name]")
	s.Want(200, "POST /rule-check?replacing=positive", rule).Has("problems.#", "0")
	s.Ended("/runs/"+s.Want(202, "POST /rule-preview", rule).Text("id")).Has("status", "FAILED_CRITICAL", "failed", "1", "trial", "true")
	s.Get("/rules").Has("items.*.status", "[AWAITING_RUN]", "items.0.version", "1")
	s.Get("/entities/orders/fields").Has("items.*.name", "[id customer_id amount]")
}

func TestEveryTemplateThatFitsMakesADraftThatRuns(t *testing.T) {
	s := newShop(t)
	for _, template := range []string{"blank", "tutorial"} {
		id := s.Want(201, "POST /drafts", object{"template": template, "language": "python", "entity": "orders"}).Has("rule.state", "draft").Text("rule.id")
		s.Run(id, nil).Has("checked", "3")
	}
	s.Want(422, "POST /drafts", object{"template": "tutorial", "language": "javascript", "entity": "orders"}).Has("errors.0.field", "language")
	s.Want(422, "POST /drafts", object{"template": "timeliness", "language": "python", "entity": "orders"}).Has("errors.0.field", "entity")
}

func TestADeploymentCanLeaveOutWhatItsDraftHas(t *testing.T) {
	s := newShop(t)
	script := object{"language": "javascript", "text": "function map() {}"}
	id := s.Want(201, "POST /rules", object{"name": "A", "entity": "orders", "kind": "custom", "script": script, "description": "x", "notify": []string{"team"}}).Text("id")
	s.Want(200, "POST /rules/"+id+"/deploy", nil).Has("description", "x", "notify", "[team]")
	s.Want(200, "POST /rules/"+id+"/deploy", object{"name": "B", "exactly": true}).Has("description", "", "notify", "[]")
}

func TestTrendsHaveOnlyTheRunsThatSetAStatus(t *testing.T) {
	s := newShop(t)
	s.Want(201, "POST /rules", object{"id": "known", "entity": "orders", "kind": "foreign_key"})
	s.Get("/references").Has("items.*.state", "[unchecked]")
	s.Run("positive", nil)
	s.Run("known", nil)
	s.Get("/references?entity=orders").Has("items.0.state", "broken", "items.0.values", "1", "items.0.entity", "customers")
	s.Put(t, "orders.csv", "id,customer_id,amount\n1,1,10\n")
	s.Run("positive", object{"now": time.Now()})
	s.Run("known", nil)
	s.Get("/references").Has("items.*.state", "[sound]")
	s.Get("/entities/orders/trend").Has("items.*.failing", "[1 2 1]", "items.0.rules", "2", "items.2.status", "FAILED_CRITICAL")
	s.Get("/rule-results?rule=known&rule=positive&rule=gone").Has("items.*.results.#", "[2 1 0]", "items.0.results.*.status", "[FAILED_CRITICAL PASSED]")
}

func TestAPassDoesNotOutlastAnEditOfWhatIsChecked(t *testing.T) {
	s := newShop(t)
	low := object{"id": "low", "entity": "customers", "kind": "range", "field": "id", "max": "1000"}
	s.Want(201, "POST /rules", low)
	s.Run("low", nil)
	low["description"] = "Ids are short."
	s.Want(200, "PUT /rules/low?version=1", low).Has("status", "PASSED", "edited", "false")
	low["max"] = "0"
	s.Want(200, "PUT /rules/low?version=2", low).Has("status", "AWAITING_RUN", "edited", "true", "lastRun.status", "PASSED")
	s.Get("/rules?status=PASSED").Has("items.#", "0")
	s.Get("/entity-health").Has("items.0.status", "AWAITING_RUN")
	s.Run("low", nil)
	low["max"] = "1000"
	s.Want(200, "PUT /rules/low?version=3", low).Has("status", "FAILED_CRITICAL", "edited", "true")
}

func TestAReferenceIsSoundOnlyIfAllOfItWasChecked(t *testing.T) {
	s := newShop(t)
	s.Want(201, "POST /rules", object{"id": "some", "entity": "orders", "kind": "foreign_key", "args": object{"filter": "customer_id = 1"}})
	s.Want(201, "POST /rules", object{"id": "all", "name": "All", "entity": "orders", "kind": "foreign_key"})
	for _, step := range [][3]string{{"1", "some", "unchecked"}, {"", "all", "unchecked"}, {"1", "all", "sound"}} {
		s.Put(t, "orders.csv", "id,customer_id,amount\n1,"+step[0]+",10\n")
		s.Run(step[1], nil)
		s.Get("/references").Has("items.0.state", step[2])
	}
	s.Want(200, "PUT /entities/customers?version=1", object{"name": "customers", "source": "orders.csv", "key": []string{"id"}})
	s.Get("/references").Has("items.0.state", "unchecked")
}

func TestTheAssistantGetsTheSchemaAndNoRecord(t *testing.T) {
	var asked, key string
	status, said := 200, "Here:\n```js\nconst fence = '```';\n```\nAdd a column."
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		asked, key = string(body), r.Header.Get("Authorization")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(object{"choices": []object{{"message": object{"content": said}}}, "error": object{"message": key}})
	}))
	defer model.Close()
	t.Setenv(assistant.KeyName, "the-key")
	wish := object{"wish": "no refunds", "rule": object{"entity": "orders", "kind": "custom", "script": object{"language": "javascript", "text": "// mine"}}}
	newShop(t).Want(409, "POST /assistant", wish)
	s := newShop(t, func(settings *local.Settings) { settings.Assistant = assistant.Endpoint{URL: model.URL, Model: "m"} })
	s.Put(t, "orders.csv", "id,customer_id,amount,undeclared\n1,1,10,private\n")
	s.Want(200, "POST /assistant", wish).Has("code", "const fence = '```';\n", "remark", "Here:\n\nAdd a column.")
	for text, want := range map[string]bool{"undeclared": true, "customers": true, "// mine": true, "no refunds": true, "private": false, "orders.csv": false} {
		if strings.Contains(asked, text) != want || key != "Bearer the-key" {
			t.Errorf("the request has %q: %t, with %q", text, !want, key)
		}
	}
	s.Put(t, "orders.csv", "7,ann@example.com,10\n8,bo@example.com,20\n")
	said = "```\nx\n```\nor:\n```js\nlonger\n```"
	s.Want(200, "POST /assistant", wish).Has("code", "longer\n")
	if strings.Contains(asked, "ann@") || !strings.Contains(asked, "customer_id") {
		t.Errorf("of a file without a header, the request is %s", asked)
	}
	said = "I cannot."
	s.Want(502, "POST /assistant", wish).Has("detail", "the assistant gave no code, and said: I cannot.")
	status = 401
	if got := s.Want(502, "POST /assistant", wish).Text("detail"); !strings.Contains(got, "answered 401") || strings.Contains(got, "the-key") {
		t.Errorf("the refusal is %q", got)
	}
}
