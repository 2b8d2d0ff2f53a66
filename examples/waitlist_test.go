package waitlist_test

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/seqtest/seqtest"
	waitlist "github.com/seqtest/seqtest/examples"
)

func TestWaitlist(t *testing.T) {
	seqtest.Run(t, seqtest.Options{
		Setup: ownDatabase,
		Steps: map[string]seqtest.StepFunc{"lastEmail": lastEmail},
	})
}

// ownDatabase lets every sequence use the same address, at the same time.
func ownDatabase(t *testing.T, env *seqtest.Env) {
	db, err := waitlist.Open(filepath.Join(t.TempDir(), "waitlist.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	env.Handler, env.State = waitlist.New(db), db
	env.Vars["email"] = "ada@example.com"
}

// lastEmail reads what the app sent, which no page shows.
func lastEmail(ctx context.Context, params map[string]any) (any, error) {
	db := seqtest.EnvOf(ctx).State.(*sql.DB)
	var link string
	err := db.QueryRowContext(ctx, `SELECT link FROM outbox WHERE recipient = ? ORDER BY id DESC`, params["to"]).Scan(&link)
	if err != nil {
		return nil, fmt.Errorf("the last email to %v: %w", params["to"], err)
	}
	return map[string]string{"link": link}, nil
}
