// Package pocketbase_test tests an app that we did not write, PocketBase, served in-process with a database for each test.
package pocketbase_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations"
	"github.com/pocketbase/pocketbase/tools/hook"
	"github.com/pocketbase/pocketbase/tools/mailer"
	"github.com/pocketbase/pocketbase/tools/router"
	"github.com/pocketbase/pocketbase/ui"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest"
)

const (
	adminEmail    = "admin@example.org"
	adminPassword = "correct-horse-battery"
)

// A backend is one test's PocketBase.
type backend struct {
	core.App

	mu   sync.Mutex
	mail []*mailer.Message
}

func backendOf(s *seqtest.Session) *backend { return s.Env().State.(*backend) }

var (
	signedOut = seqtest.Options{Setup: serve}
	signedIn  = seqtest.Options{Setup: serveSignedIn}
)

// serve starts PocketBase on a copy of the seeded database.
func serve(t *testing.T, env *seqtest.Env) {
	files, err := seeded()
	require.NoError(t, err)
	dir := t.TempDir()
	for name, data := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: dir})
	require.NoError(t, app.Bootstrap())
	t.Cleanup(func() { require.NoError(t, stop(app)) })
	app.Settings().Meta.AppURL = env.URL

	b := &backend{App: app}
	app.OnMailerSend().BindFunc(func(e *core.MailerEvent) error {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.mail = append(b.mail, e.Message)
		return nil
	})
	routes, err := apis.NewRouter(app)
	require.NoError(t, err)
	routes.GET("/_/{path...}", apis.Static(ui.DistDirFS, false))
	routes.Bind(logErrors(env))
	env.Handler, err = routes.BuildMux()
	require.NoError(t, err)
	env.State = b
}

// logErrors stands beside PocketBase's own request log, which goes to its database.
func logErrors(env *seqtest.Env) *hook.Handler[*core.RequestEvent] {
	return &hook.Handler[*core.RequestEvent]{
		Priority: apis.DefaultActivityLoggerMiddlewarePriority,
		Func: func(e *core.RequestEvent) error {
			err := e.Next()
			if failure, ok := errors.AsType[*router.ApiError](err); ok && failure.Status >= http.StatusInternalServerError {
				env.Logger.Error("request failed", "err", failure.RawData())
			}
			return err
		},
	}
}

// serveSignedIn gives the admin UI its token in localStorage, and requests theirs in a header.
func serveSignedIn(t *testing.T, env *seqtest.Env) {
	serve(t, env)
	admin, err := env.State.(*backend).FindAuthRecordByEmail(core.CollectionNameSuperusers, adminEmail)
	require.NoError(t, err)
	token, err := admin.NewAuthToken()
	require.NoError(t, err)
	stored, err := json.Marshal(map[string]any{"token": token, "record": admin.IgnoreEmailVisibility(true)})
	require.NoError(t, err)
	env.LocalStorage["__pb_superuser_auth__"] = string(stored)
	env.Headers.Set("Authorization", token)
}

func stop(app core.App) error {
	return app.OnTerminate().Trigger(&core.TerminateEvent{App: app}, func(*core.TerminateEvent) error { return app.ResetBootstrapState() })
}

// seeded returns the files of a database with an admin and three posts. Migrating one takes far longer than copying it.
var seeded = sync.OnceValues(func() (map[string][]byte, error) {
	dir, err := os.MkdirTemp("", "pocketbase")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: dir})
	if err := app.Bootstrap(); err != nil {
		return nil, err
	}
	if err := errors.Join(seed(app), stop(app)); err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, name := range []string{"data.db", "auxiliary.db"} {
		if files[name], err = os.ReadFile(filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
})

func seed(app core.App) error {
	if err := app.RunAllMigrations(); err != nil {
		return err
	}
	app.Settings().Logs.MaxDays = 0
	superusers, err := app.FindCollectionByNameOrId(core.CollectionNameSuperusers)
	if err != nil {
		return err
	}
	superusers.AuthAlert.Enabled = false
	superusers.Fields.GetByName(core.FieldNamePassword).(*core.PasswordField).Cost = 4 // the default takes seconds under -race
	admin := core.NewRecord(superusers)
	admin.SetEmail(adminEmail)
	admin.SetPassword(adminPassword)

	posts := core.NewBaseCollection("posts")
	posts.Fields.Add(
		&core.TextField{Name: "title", Required: true, Presentable: true},
		&core.BoolField{Name: "published"},
		&core.FileField{Name: "attachment", MaxSelect: 1},
	)
	err = errors.Join(app.Save(app.Settings()), app.Save(superusers), app.Save(admin), app.Save(posts))
	for _, title := range []string{"Milk", "Tea", "Bread"} {
		post := core.NewRecord(posts)
		post.Set("title", title)
		err = errors.Join(err, app.Save(post))
	}
	return err
}
