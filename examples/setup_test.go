package waitlist_test

import (
	"net/http"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
	waitlist "github.com/seqtest/seqtest/examples"
)

var (
	asVisitor = seqtest.Options{Setup: newApp}
	asAdmin   = seqtest.Options{Setup: signedIn}
)

// A world is what one run of one test has to itself.
type world struct {
	store *waitlist.Store
	mail  sync.Map     // the last link that each address was sent
	ahead atomic.Int64 // how far the server's clock is, in nanoseconds
}

func worldOf(s *seqtest.Session) *world { return s.Env().State.(*world) }

func newApp(t *testing.T, env *seqtest.Env) {
	store, err := waitlist.Open(filepath.Join(t.TempDir(), "waitlist.db"))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })

	w := &world{store: store}
	store.Now = func() time.Time { return time.Now().Add(time.Duration(w.ahead.Load())) }
	app := &waitlist.App{
		Store:    store,
		URL:      env.URL,
		Password: "open sesame",
		Log:      env.Logger,
		Mail:     func(to, link string) { w.mail.Store(to, link) },
	}
	env.Handler = app.Handler()
	env.State = w
	env.Vars["password"] = app.Password
}

func signedIn(t *testing.T, env *seqtest.Env) {
	newApp(t, env)
	token, err := env.State.(*world).store.NewSession(t.Context())
	require.NoError(t, err)
	env.Cookies = []*http.Cookie{{Name: "session", Value: token}}
}

// seed puts people on the list without the UI.
func seed(s *seqtest.Session, emails ...string) {
	s.Helper()
	require.NoError(s, worldOf(s).store.Add(s.Context(), emails...))
}
