// Command server serves PocketBase for the benchmark, with an admin and an empty collection, posts.
//
// It prints its URL, and serves until it is interrupted or its standard input closes.
// POST /bench/writes answers with the number of posts created since it was last asked.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"

	"github.com/pocketbase/pocketbase/apis"
	"github.com/pocketbase/pocketbase/core"
	_ "github.com/pocketbase/pocketbase/migrations"
)

const (
	adminEmail    = "admin@example.org"
	adminPassword = "correct-horse-battery"
)

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		stop()
	}()

	dir, err := os.MkdirTemp("", "pocketbase")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	app := core.NewBaseApp(core.BaseAppConfig{DataDir: dir})
	if err := app.Bootstrap(); err != nil {
		return err
	}
	if err := seed(app); err != nil {
		return err
	}
	countWrites(app)
	emptyPostsAtSignIn(app)
	return serve(ctx, app)
}

func seed(app core.App) error {
	if err := app.RunAllMigrations(); err != nil {
		return err
	}
	app.Settings().Logs.MaxDays = 0 // the request log would grow from round to round
	superusers, err := app.FindCollectionByNameOrId(core.CollectionNameSuperusers)
	if err != nil {
		return err
	}
	superusers.AuthAlert.Enabled = false // it sends mail
	admin := core.NewRecord(superusers)
	admin.SetEmail(adminEmail)
	admin.SetPassword(adminPassword)

	posts := core.NewBaseCollection("posts")
	posts.Fields.Add(
		&core.TextField{Name: "title", Required: true, Presentable: true},
		&core.BoolField{Name: "published"},
	)
	return errors.Join(app.Save(app.Settings()), app.Save(superusers), app.Save(admin), app.Save(posts))
}

func countWrites(app core.App) {
	var writes atomic.Int64
	app.OnRecordAfterCreateSuccess("posts").BindFunc(func(e *core.RecordEvent) error {
		writes.Add(1)
		return e.Next()
	})
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.Router.POST("/bench/writes", func(e *core.RequestEvent) error {
			return e.JSON(http.StatusOK, writes.Swap(0))
		})
		return e.Next()
	})
}

// emptyPostsAtSignIn gives every run the same database, since a run signs in once, before its tests.
func emptyPostsAtSignIn(app core.App) {
	app.OnRecordAuthWithPasswordRequest().BindFunc(func(e *core.RecordAuthWithPasswordRequestEvent) error {
		if _, err := e.App.NonconcurrentDB().Delete("posts", nil).Execute(); err != nil {
			return err
		}
		return e.Next()
	})
}

// serve runs PocketBase's own server, with its compression and caching headers, until ctx ends.
func serve(ctx context.Context, app core.App) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	app.OnServe().BindFunc(func(e *core.ServeEvent) error {
		e.Listener = listener
		context.AfterFunc(ctx, func() { _ = e.Server.Close() })
		fmt.Printf("http://%s\n", listener.Addr())
		return e.Next()
	})
	err = apis.Serve(app, apis.ServeConfig{HttpAddr: listener.Addr().String()})
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, app.ResetBootstrapState())
}
