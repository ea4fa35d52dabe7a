package service

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"github.com/assaydata/assay/shared/access"
	"github.com/assaydata/assay/shared/store"
)

// OIDC names the provider whose tokens are accepted, and the client for which they must have been issued. Both are "" for none.
type OIDC struct {
	Issuer   string `json:"issuer,omitempty"`
	ClientID string `json:"clientId,omitempty"`
}

// ReadOIDC returns the provider that a home's settings name.
func ReadOIDC(setting func(name string) string) (OIDC, error) {
	o := OIDC{setting("ASSAY_OIDC_ISSUER"), setting("ASSAY_OIDC_CLIENT_ID")}
	if (o.Issuer == "") != (o.ClientID == "") {
		return o, refuse(Invalid, "ASSAY_OIDC_ISSUER and ASSAY_OIDC_CLIENT_ID go together: set both, or neither")
	}
	return o, nil
}

// roleGroupPrefix starts the names of the provider's groups that give roles. A bare "admin" may mean anything in a company's directory.
const roleGroupPrefix = "assay-"

type claims struct {
	Email string `json:"email"`
	// EmailVerified is a boolean, or at some providers the text of one.
	EmailVerified any      `json:"email_verified"`
	Groups        []string `json:"groups"`

	CognitoGroups []string `json:"cognito:groups"`
	CognitoName   string   `json:"cognito:username"`
	// A Cognito access token has no audience. It names its client, and its user, in these.
	TokenUse string `json:"token_use"`
	ClientID string `json:"client_id"`
	Username string `json:"username"`
}

var providerClient = &http.Client{Timeout: 10 * time.Second}

func providerUnavailable(cause error) error {
	return fmt.Errorf("the OIDC provider is %w: %w", store.ErrUnavailable, cause)
}

func (a *Auth) oidcVerifier(ctx context.Context) (*oidc.IDTokenVerifier, error) {
	a.discovery.Lock()
	defer a.discovery.Unlock()
	if a.verifier == nil {
		provider, err := oidc.NewProvider(oidc.ClientContext(ctx, providerClient), a.OIDC.Issuer)
		if err != nil {
			return nil, providerUnavailable(err)
		}
		// authenticateOIDC checks the client.
		a.verifier, a.endpoint = provider.Verifier(&oidc.Config{SkipClientIDCheck: true, Now: a.Engine.Clock}), provider.Endpoint()
	}
	return a.verifier, nil
}

func (a *Auth) authenticateOIDC(ctx context.Context, bearer string) (who access.Principal, _ error) {
	verifier, err := a.oidcVerifier(ctx)
	if err != nil {
		return who, err
	}
	var c claims
	token, err := verifier.Verify(ctx, bearer)
	if err == nil {
		err = token.Claims(&c)
	}
	switch {
	case err != nil && strings.Contains(err.Error(), "fetching keys"): // The library gives only its text.
		return who, providerUnavailable(err)
	case err != nil:
		return who, refuse(Unauthenticated, "the token is not valid: %.200v", err)
	case !slices.Contains(token.Audience, a.OIDC.ClientID) && (c.TokenUse != "access" || c.ClientID != a.OIDC.ClientID):
		return who, refuse(Unauthenticated, "the token was issued for another client")
	}
	d, err := a.catalog.Read(ctx)
	if err != nil {
		return who, err
	}
	if c.EmailVerified != true && c.EmailVerified != "true" {
		c.Email = ""
	}
	for _, user := range d.Users.Live {
		if strings.EqualFold(user.Value.Email, c.Email) {
			return access.Principal{Name: user.Value.Name, Role: user.Value.Role}, nil
		}
	}
	who.Name = cmp.Or(c.Email, c.CognitoName, c.Username, token.Subject)
	for _, role := range access.Roles {
		if slices.Contains(slices.Concat(c.Groups, c.CognitoGroups), roleGroupPrefix+string(role)) {
			who.Role = role
		}
	}
	if who.Role == "" {
		return who, refuse(Forbidden, "%s has no role: ask an admin to add you as a user, or to the group %sviewer", who.Name, roleGroupPrefix)
	}
	return who, nil
}
