package runner

import (
	"context"

	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/journal"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/share"
	"github.com/seqtest/seqtest/result"
)

// A signIn is what one run of an auth sequence left. It does not change once it is shared.
type signIn struct {
	outcome   *result.Sequence
	cause     error  // of its failure
	user      string // the unique name of the run for which it ran
	journal   *journal.Journal
	excused   []excused
	baseURL   string
	storage   *storage.SignIn
	jar       *storage.ReplayJar
	variables jsonv.Value
	origins   map[string]string // where each variable was set
	secrets   *secret.Masker
	attempt   int  // of its first user
	private   bool // it failed for a reason of its first user's, which says nothing about the others
}

// A signIns holds what each auth sequence left, for the runs of one suite or of one app.
type signIns = share.Results[signIn]

// sharedSignIn returns the sign-in under key, calling run if there is none.
// One that failed is tried again for the first user that is itself being retried.
func (r *run) sharedSignIn(ctx context.Context, key string, run func() *signIn) (in *signIn, err error) {
	err = r.options.signIns.Update(ctx, key, func(left *signIn) *signIn {
		in = left
		if left == nil || left.outcome.Verdict != result.Pass && r.options.attempt > left.attempt {
			in = run()
		}
		if in.private {
			return left
		}
		return in
	})
	return in, err
}
