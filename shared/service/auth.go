package service

import (
	"context"
	"crypto/subtle"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/store"
)

// Auth says who is behind a bearer token, and keeps the API tokens.
type Auth struct {
	*base

	discovery sync.Mutex
	verifier  *oidc.IDTokenVerifier
	endpoint  oauth2.Endpoint
}

// tokenRecord is stored under the token's id.
type tokenRecord struct {
	access.Token
	Digest string `json:"digest"`
}

func (a *Auth) tokens() store.Shelf[tokenRecord] {
	return store.Shelf[tokenRecord]{Records: a.records, Partition: "tokens"}
}

func same(a, b string) bool { return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1 }

// Authenticate returns who has a bearer token. Nothing about API tokens is cached, so a revoked one stops working at once.
func (a *Auth) Authenticate(ctx context.Context, bearer string) (access.Principal, error) {
	digest := access.Digest(bearer)
	switch {
	case bearer == "":
		return access.Principal{}, refuse(Unauthenticated, "this needs a token: send it as `Authorization: Bearer TOKEN`")
	case a.AdminToken != "" && same(digest, access.Digest(a.AdminToken)):
		return access.Principal{Name: "admin", Role: access.Admin}, nil
	case a.OIDC.Issuer != "" && strings.Count(bearer, ".") == 2:
		return a.authenticateOIDC(ctx, bearer)
	}
	found, err := a.tokens().Get(ctx, digest[:access.TokenIDSize])
	switch {
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return access.Principal{}, err
	case !same(found.Value.Digest, digest):
		return access.Principal{}, refuse(Unauthenticated, "the token is unknown, or has been revoked")
	case found.Value.Expired(a.Engine.Clock()):
		return access.Principal{}, refuse(Unauthenticated, "the token has expired")
	}
	return access.Principal{Name: found.Value.Name, Role: found.Value.Role}, nil
}

// NewToken makes an API token, and returns its secret for the only time. Any other writes are in the same commit.
func (a *Auth) NewToken(ctx context.Context, name string, role access.Role, expires time.Time, others ...store.Write) (access.Token, string, error) {
	now, secret := a.Engine.Clock().UTC(), access.NewSecret()
	digest := access.Digest(secret)
	token := access.Token{ID: digest[:access.TokenIDSize], Name: name, Role: role, Created: now, CreatedBy: Who(ctx).Name, Expires: expires}
	problems := fromAccess(slices.Concat(access.CheckName(name), access.CheckRole(role)))
	if token.Expired(now) {
		problems = append(problems, problemf("expires", "that time has passed")...)
	}
	if err := invalid(problems); err != nil {
		return token, "", err
	}
	logged, err := a.logging(ctx, "created", token)
	if err != nil {
		return token, "", err
	}
	return token, secret, a.tokens().Put(ctx, token.ID, 0, tokenRecord{token, digest}, append(logged, others...)...)
}

func (a *Auth) logging(ctx context.Context, action string, token access.Token) ([]store.Write, error) {
	return store.Changes{Records: a.records}.Logging(ctx, store.Change{
		At: a.Engine.Clock().UTC(), By: Who(ctx).Name, Action: action, Kind: "token", Key: token.ID, Note: token.Name + ", " + string(token.Role),
	})
}

// Tokens returns up to limit tokens, in the order of their ids.
func (a *Auth) Tokens(ctx context.Context, after string, limit int) ([]access.Token, error) {
	page, err := a.tokens().Page(ctx, store.Query{After: after, Limit: limit})
	tokens := make([]access.Token, len(page))
	for i := range page {
		tokens[i] = page[i].Value.Token
	}
	return tokens, err
}

// Revoke removes the token with an id.
func (a *Auth) Revoke(ctx context.Context, id string) error {
	return store.RetryConflicts(ctx, func() error {
		found, err := a.tokens().Get(ctx, id)
		if errors.Is(err, store.ErrNotFound) {
			return refuse(NotFound, "there is no token %.80q", id)
		} else if err != nil {
			return err
		}
		logged, err := a.logging(ctx, "revoked", found.Value.Token)
		if err != nil {
			return err
		}
		return a.records.Commit(ctx, append(logged, a.tokens().Removing(id, found.Version))...)
	})
}

// How long a sign-in code can be used, and how long the token lasts that it gives.
const (
	CodeLife   = time.Hour
	SignInLife = 12 * time.Hour
)

// signInCode is the one code that can be used.
type signInCode struct {
	Digest  string    `json:"digest"`
	Expires time.Time `json:"expires"`
}

const codeKey = "code"

func (a *Auth) codes() store.Shelf[signInCode] {
	return store.Shelf[signInCode]{Records: a.records, Partition: "sign-in"}
}

// NewCode returns a code that signs in an admin once, in place of any earlier one.
func (a *Auth) NewCode(ctx context.Context) (string, error) {
	code := strings.TrimPrefix(access.NewSecret(), "assay_")
	return code, a.codes().Put(ctx, codeKey, store.AnyVersion, signInCode{access.Digest(code), a.Engine.Clock().Add(CodeLife)})
}

// SignIn uses up a code, and returns an admin's token with its secret.
func (a *Auth) SignIn(ctx context.Context, code string) (access.Token, string, error) {
	refusal := refuse(Unauthenticated, "the sign-in link has been used, or has expired: make a token with `assay tokens new`")
	found, err := a.codes().Get(ctx, codeKey)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return access.Token{}, "", err
	} else if !same(found.Value.Digest, access.Digest(code)) || a.Engine.Clock().After(found.Value.Expires) {
		return access.Token{}, "", refusal
	}
	token, secret, err := a.NewToken(As(ctx, access.Principal{Name: "sign-in link"}), "admin", access.Admin,
		a.Engine.Clock().Add(SignInLife).UTC(), a.codes().Removing(codeKey, found.Version))
	if errors.Is(err, store.ErrConflict) {
		return access.Token{}, "", refusal
	}
	return token, secret, err
}
