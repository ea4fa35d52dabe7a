package service

import (
	"context"
	"errors"
	"net/http"
	"time"

	"golang.org/x/oauth2"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/store"
)

// SignInAddress returns where a browser signs in at the OIDC provider. It comes back to another address with the state and a code,
// which is of use only with the verifier.
func (a *Auth) SignInAddress(ctx context.Context, back string) (address, state, verifier string, _ error) {
	client, err := a.oauthClient(ctx, back)
	state, verifier = oauth2.GenerateVerifier(), oauth2.GenerateVerifier()
	return client.AuthCodeURL(state, oauth2.S256ChallengeOption(verifier)), state, verifier, err
}

// Exchange gives the provider that code, and returns the token. The browser then has no need to reach another host from a page.
func (a *Auth) Exchange(ctx context.Context, back, code, verifier string) (string, error) {
	client, err := a.oauthClient(ctx, back)
	if err != nil {
		return "", err
	}
	answer, err := client.Exchange(context.WithValue(ctx, oauth2.HTTPClient, providerClient), code, oauth2.VerifierOption(verifier))
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused && refusal.Response.StatusCode < http.StatusInternalServerError {
		return "", refuse(Unauthenticated, "the provider has refused the sign-in (%.80s): sign in again", refusal.ErrorCode)
	} else if err != nil {
		return "", providerUnavailable(err)
	}
	token, _ := answer.Extra("id_token").(string)
	if _, err := a.authenticateOIDC(ctx, token); err != nil {
		return "", err
	}
	return token, nil
}

func (a *Auth) oauthClient(ctx context.Context, back string) (*oauth2.Config, error) {
	client := &oauth2.Config{ClientID: a.OIDC.ClientID, RedirectURL: back, Scopes: []string{"openid", "email"}}
	if a.OIDC.Issuer == "" {
		return client, refuse(Conflict, "no OIDC provider has been set up: sign in with a token")
	} else if _, err := a.oidcVerifier(ctx); err != nil {
		return client, err
	}
	client.Endpoint = a.endpoint
	client.Endpoint.AuthStyle = oauth2.AuthStyleInParams
	return client, nil
}

// PassLife is how long a pass can be used.
const PassLife = time.Minute

// pass lets whoever has its secret make one request as someone. A browser cannot send a token with a download, and a file can be
// larger than its memory.
type pass struct {
	Who     access.Principal `json:"who"`
	Path    string           `json:"path"`
	Expires time.Time        `json:"expires"`
}

func (a *Auth) passes() store.Shelf[pass] {
	return store.Shelf[pass]{Records: a.records, Partition: "passes"}
}

// NewPass returns the secret of a pass for the caller to get a path. It clears away some that were never used.
func (a *Auth) NewPass(ctx context.Context, path string) (string, error) {
	const mostCleared = 20
	others, err := a.passes().Page(ctx, store.Query{Limit: mostCleared})
	if err != nil {
		return "", err
	}
	secret, now := access.NewSecret(), a.Engine.Clock()
	var cleared []store.Write
	for _, other := range others {
		if now.After(other.Value.Expires) {
			cleared = append(cleared, a.passes().Removing(other.Key, store.AnyVersion))
		}
	}
	return secret, a.passes().Put(ctx, access.Digest(secret), 0, pass{Who(ctx), path, now.Add(PassLife)}, cleared...)
}

// UsePass uses one up, and returns whose it was and for which path.
func (a *Auth) UsePass(ctx context.Context, secret string) (access.Principal, string, error) {
	found, err := a.passes().Get(ctx, access.Digest(secret))
	if err == nil {
		err = a.records.Commit(ctx, a.passes().Removing(found.Key, found.Version))
	}
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, store.ErrConflict) || err == nil && a.Engine.Clock().After(found.Value.Expires) {
		return access.Principal{}, "", refuse(Unauthenticated, "the download's address has been used, or has expired: start the download again")
	}
	return found.Value.Who, found.Value.Path, err
}
