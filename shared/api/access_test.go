package api_test

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/assaydata/assay/shared/local"
	"github.com/assaydata/assay/shared/scenario"
	"github.com/assaydata/assay/shared/service"
)

var parameter = regexp.MustCompile(`\{\w+\}`)

// routes returns each operation of the OpenAPI document, by its method and its path under /api.
func routes(c scenario.Caller) map[string]object {
	found := map[string]object{}
	for path, item := range c.Get("/openapi.json").Has("openapi", "3.1.0").At("paths").(object) {
		for method, operation := range item.(object) {
			found[strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api")] = operation.(object)
		}
	}
	return found
}

// leastRole says, apart from the server's own table, who may use a route.
func leastRole(route string) int {
	method, path, _ := strings.Cut(route, " ")
	under := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
	}
	switch {
	case path == "/downloads":
		return 1
	case path == "/openapi.json" || path == "/health" || under("/auth/"):
		return 0
	case method == "POST" && under("/tables/{table}/quality", "/quality"):
		return 3
	case method == "POST" && under("/pipelines/{name}/"):
		return 2
	case under("/tokens", "/changes", "/apply"), method != "GET" && under("/pipelines", "/entities", "/runtimes", "/pools", "/channels", "/users", "/groups"):
		return 3
	case method != "GET", under("/runtimes", "/channels", "/users", "/groups", "/outbox", "/rules/{id}/issues"):
		return 2
	}
	return 1
}

func TestEveryRouteWithNoTokenAWrongOneAndEachRole(t *testing.T) {
	s := newShop(t)
	with := func(token string) scenario.Caller { return scenario.Caller{T: t, URL: s.URL, Token: token} }
	all := routes(with(""))
	if len(all) < 75 {
		t.Fatalf("the document has only %d routes", len(all))
	}
	roles := []scenario.Caller{s.As("viewer"), s.As("analyst"), s.As("admin")}
	for route, operation := range all {
		request, least := parameter.ReplaceAllString(route, "1"), leastRole(route)
		if secured := operation["security"] != nil; secured != (least > 0) {
			t.Errorf("%s: the document says that it needs a token: %t", route, secured)
		}
		for _, stranger := range []scenario.Caller{with(""), with("assay_WRONG"), with(s.Token + "x"), with("a.b.c")} {
			if got := stranger.Do(request, object{}); (got.Status == 401) != (least > 0) {
				t.Errorf("%s with the token %q: %d", route, stranger.Token, got.Status)
			} else if least > 0 && (got.Header.Get("WWW-Authenticate") != "Bearer" || got.Header.Get("Content-Type") != "application/problem+json") {
				t.Errorf("%s: the headers are %v", route, got.Header)
			}
		}
		for i, caller := range roles {
			if got := caller.Do(request, object{}); (got.Status == 403) != (i+1 < least) || got.Status == 401 || got.Status >= 500 {
				t.Errorf("%s with role %d: %d %s", route, i+1, got.Status, got.Body)
			}
		}
	}
}

func TestTokensAreStoredHashedAndCanBeRevokedOrExpire(t *testing.T) {
	s := newShop(t)
	made := s.Want(201, "POST /tokens", object{"name": "ci", "role": "analyst", "expires": time.Now().Add(time.Hour)})
	ci, lasting := scenario.Caller{T: t, URL: s.URL, Token: made.Text("token")}, s.As("viewer")
	ci.Get("/me").Has("name", "ci", "role", "analyst")
	if strings.Contains(stateFolder(t, s), ci.Token) || strings.Contains(string(s.Get("/tokens").Has("items.#", "2").Body), ci.Token) {
		t.Error("the secret can be read back")
	}
	s.ahead.Store(int64(2 * time.Hour))
	ci.Want(401, "GET /me", nil).Has("detail", "the token has expired")
	lasting.Get("/me")
	for _, id := range s.Get("/tokens").At("items.*.id").([]any) {
		s.Want(204, "DELETE /tokens/"+id.(string), nil)
	}
	lasting.Want(401, "GET /me", nil)
	s.Get("/changes?kind=token&key="+made.Text("id")).Has("items.*.action", "[revoked created]")
}

func TestASignInCodeWorksOnceAndNotForLong(t *testing.T) {
	s := newShop(t)
	anyone := scenario.Caller{T: t, URL: s.URL}
	anyone.Want(401, "GET /auth/sign-in?code=guess", nil)
	code, _ := s.Auth.NewCode(t.Context())
	anyone.Want(401, "GET /auth/sign-in?code=guess", nil)
	scenario.Caller{T: t, URL: s.URL, Token: anyone.Get("/auth/sign-in?code=" + code).Text("token")}.Get("/me").Has("role", "admin")
	anyone.Want(401, "GET /auth/sign-in?code="+code, nil)
	code, _ = s.Auth.NewCode(t.Context())
	s.ahead.Store(int64(service.CodeLife + time.Minute))
	anyone.Want(401, "GET /auth/sign-in?code="+code, nil)
}

func TestOIDC(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	otherKey, _ := rsa.GenerateKey(rand.Reader, 2048)
	provider := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "1", Algorithm: oidc.RS256}}}
	issuer := httptest.NewServer(provider)
	defer issuer.Close()
	provider.SetIssuer(issuer.URL)
	s := newShop(t, func(settings *local.Settings) { settings.OIDC = service.OIDC{Issuer: issuer.URL, ClientID: "assay"} })
	s.Want(201, "POST /users", object{"name": "owner", "email": "owner@example.com", "role": "analyst"})
	s.Get("/auth/config").Has("issuer", issuer.URL)
	admins := []string{"assay-viewer", "assay-admin"}
	for name, c := range map[string]struct {
		claims object
		key    *rsa.PrivateKey
		status int
		role   string
	}{
		"a user":                    {object{"email": "Owner@example.com", "email_verified": true, "groups": admins}, key, 200, "analyst"},
		"an unverified address":     {object{"email": "owner@example.com", "email_verified": false}, key, 403, ""},
		"the greatest group":        {object{"groups": admins}, key, 200, "admin"},
		"another's group":           {object{"groups": []string{"admin"}}, key, 403, ""},
		"a Cognito access token":    {object{"aud": nil, "token_use": "access", "client_id": "assay", "cognito:groups": admins[:1]}, key, 200, "viewer"},
		"that of another client":    {object{"aud": nil, "token_use": "access", "client_id": "other", "cognito:groups": admins}, key, 401, ""},
		"another audience":          {object{"aud": "other", "groups": admins}, key, 401, ""},
		"another issuer":            {object{"iss": issuer.URL + "/other", "groups": admins}, key, 401, ""},
		"an expired token":          {object{"exp": time.Now().Add(-time.Minute).Unix(), "groups": admins}, key, 401, ""},
		"a signature of a stranger": {object{"groups": admins}, otherKey, 401, ""},
	} {
		claims := object{"iss": issuer.URL, "aud": "assay", "sub": "someone", "exp": time.Now().Add(time.Hour).Unix()}
		for claim, value := range c.claims {
			if claims[claim] = value; value == nil {
				delete(claims, claim)
			}
		}
		data, _ := json.Marshal(claims)
		got := scenario.Caller{T: t, URL: s.URL, Token: oidctest.SignIDToken(c.key, "1", oidc.RS256, string(data))}.Do("GET /me", nil)
		if got.Status != c.status || c.role != "" && got.Text("role") != c.role {
			t.Errorf("%s: %d %s", name, got.Status, got.Body)
		}
	}
}
