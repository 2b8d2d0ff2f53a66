package waitlist

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/webauthn"
)

// A keyring holds the admin's passkeys, and the challenges that are open. It is the admin to package webauthn.
type keyring struct {
	mu         sync.Mutex
	passkeys   []webauthn.Credential
	challenges map[string]webauthn.SessionData // by the cookie of the browser that was given each
}

func (*keyring) WebAuthnID() []byte          { return []byte("admin") }
func (*keyring) WebAuthnName() string        { return "admin" }
func (*keyring) WebAuthnDisplayName() string { return "Admin" }

func (k *keyring) WebAuthnCredentials() []webauthn.Credential {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.Clone(k.passkeys)
}

func (k *keyring) add(passkey webauthn.Credential) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.passkeys = append(k.passkeys, passkey)
}

func (k *keyring) keepChallenge(w http.ResponseWriter, challenge webauthn.SessionData) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.challenges == nil {
		k.challenges = map[string]webauthn.SessionData{}
	}
	id := rand.Text()
	k.challenges[id] = challenge
	http.SetCookie(w, &http.Cookie{Name: "challenge", Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
}

// takeChallenge gives each only once. Nothing answers the zero value.
func (k *keyring) takeChallenge(r *http.Request) webauthn.SessionData {
	cookie, err := r.Cookie("challenge")
	if err != nil {
		return webauthn.SessionData{}
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	defer delete(k.challenges, cookie.Value)
	return k.challenges[cookie.Value]
}

func (a *App) addPasskeys(mux *http.ServeMux) {
	mux.Handle("GET /admin/passkey", a.logged(a.forAdmin(a.asSite(a.offerPasskey))))
	mux.Handle("POST /admin/passkey", a.logged(a.forAdmin(a.asSite(a.keepPasskey))))
	mux.Handle("GET /sign-in/passkey", a.logged(a.asSite(a.askForPasskey)))
	mux.Handle("POST /sign-in/passkey", a.logged(a.asSite(a.signInByPasskey)))
}

// asSite gives next the site that passkeys belong to, which must have a host name.
func (a *App) asSite(next func(*webauthn.WebAuthn, http.ResponseWriter, *http.Request) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		own, err := url.Parse(a.URL)
		if err != nil {
			return err
		}
		site, err := webauthn.New(&webauthn.Config{RPID: own.Hostname(), RPDisplayName: "Waiting list", RPOrigins: []string{a.URL}})
		if err != nil {
			return err
		}
		return next(site, w, r)
	}
}

func (a *App) offerPasskey(site *webauthn.WebAuthn, w http.ResponseWriter, _ *http.Request) error {
	options, challenge, err := site.BeginRegistration(&a.keyring, webauthn.WithResidentKeyRequirement(protocol.ResidentKeyRequirementRequired))
	if err != nil {
		return err
	}
	a.keyring.keepChallenge(w, *challenge)
	return sendJSON(w, http.StatusOK, options.Response)
}

func (a *App) keepPasskey(site *webauthn.WebAuthn, w http.ResponseWriter, r *http.Request) error {
	passkey, err := site.FinishRegistration(&a.keyring, a.keyring.takeChallenge(r), r)
	if err != nil {
		return a.refusePasskey(w, err)
	}
	a.keyring.add(*passkey)
	return nil
}

func (a *App) askForPasskey(site *webauthn.WebAuthn, w http.ResponseWriter, _ *http.Request) error {
	options, challenge, err := site.BeginDiscoverableLogin(webauthn.WithUserVerification(protocol.VerificationRequired))
	if err != nil {
		return err
	}
	a.keyring.keepChallenge(w, *challenge)
	return sendJSON(w, http.StatusOK, options.Response)
}

func (a *App) signInByPasskey(site *webauthn.WebAuthn, w http.ResponseWriter, r *http.Request) error {
	admin := func(_, _ []byte) (webauthn.User, error) { return &a.keyring, nil }
	if _, err := site.FinishDiscoverableLogin(admin, a.keyring.takeChallenge(r), r); err != nil {
		return a.refusePasskey(w, err)
	}
	return a.startSession(w, r)
}

func (a *App) refusePasskey(w http.ResponseWriter, why error) error {
	a.Log.Warn("refused a passkey", "err", why)
	return sendJSON(w, http.StatusUnauthorized, "That passkey is not valid.")
}
