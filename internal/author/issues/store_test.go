package issues

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/suite"
)

const login = `{"name":"login","startUrl":"http://localhost:4173/","_note":1,"commands":[{"tool":"wait","params":{"selector":"h1"}}]}`

func noon() time.Time { return time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC) }

func newStore(t *testing.T) *Store {
	s := NewStore(filepath.Join(t.TempDir(), "issues"))
	s.now = noon
	return s
}

// must returns a function that unwraps a call's results.
func must(t *testing.T) func(Issue, error) Issue {
	return func(issue Issue, err error) Issue {
		t.Helper()
		require.NoError(t, err)
		return issue
	}
}

func requireCode(t *testing.T, err error, code string) {
	t.Helper()
	require.Equal(t, code, fault.CodeOf(err), err)
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func loadSuite(t *testing.T) *suite.Suite {
	t.Helper()
	sequences, err := suite.Load(fstest.MapFS{"login.json": {Data: []byte(login)}, "broken.json": {Data: []byte("{")}}, nil)
	require.NoError(t, err)
	return sequences
}

func ids(issues []Issue) (list []int) {
	for _, issue := range issues {
		list = append(list, issue.ID)
	}
	return list
}

func TestISS1_ISS2_CreateWritesTheIssueAndItsRepro(t *testing.T) {
	s, ok := newStore(t), must(t)
	repro, err := CopyOf(loadSuite(t), "login")
	require.NoError(t, err)
	ok(s.Create(t.Context(), Draft{Type: Bug, Title: "Login: ../fails", Body: "Every time.", Labels: []string{"ui", " UI", "404"}, Repro: repro}))
	issue := ok(s.Comment(t.Context(), 1, "Me too."))

	assert.Equal(t, filepath.Join(s.dir, "items", "bug-001-login-fails.md"), issue.Path)
	assert.Equal(t, `---
id: 1
type: bug
status: acknowledged
title: 'Login: ../fails'
labels: [ui, "404"]
startUrl: http://localhost:4173/
reportedAt: 2026-03-01T12:00:00Z
sequenceFile: bug-001-login-fails.json
---

Every time.

<!-- comment: 2026-03-01T12:00:00Z -->
Me too.
`, readFile(t, issue.Path))
	assert.JSONEq(t, login, readFile(t, filepath.Join(s.dir, "sequences", issue.SequenceFile)))
	assert.Equal(t, issue, ok(s.Get(1)))

	require.NoError(t, os.Remove(issue.Path))
	next := ok(s.Create(t.Context(), Draft{Type: Feature, Title: "???", Repro: repro, NoRepro: true}))
	assert.Equal(t, "feature-002-issue.md", filepath.Base(next.Path), "the repro still holds id 1")
	assert.Empty(t, next.SequenceFile)
}

func TestISS2_RefusalsChangeNothing(t *testing.T) {
	s := newStore(t)
	for code, draft := range map[string]Draft{
		"ISSUES_MISSING_TYPE":      {Title: "x"},
		"INVALID_PARAMETER":        {Type: "chore", Title: "x"},
		"ISSUES_MISSING_TITLE":     {Type: Bug, Title: " \n"},
		"ISSUES_MISSING_START_URL": {Type: Bug, Title: "x"},
	} {
		_, err := s.Create(t.Context(), draft)
		requireCode(t, err, code)
	}
	_, err := s.Comment(t.Context(), 0, "x")
	requireCode(t, err, "ISSUES_MISSING_ID")
	_, err = s.Comment(t.Context(), 1, " ")
	requireCode(t, err, "ISSUES_MISSING_TEXT")
	_, err = s.Start(t.Context(), 1)
	requireCode(t, err, "ISSUES_NOT_FOUND")
	_, err = s.List(Filter{Status: "done"})
	requireCode(t, err, "INVALID_PARAMETER")
	for _, name := range []string{"logout", "broken"} {
		_, err = CopyOf(loadSuite(t), name)
		requireCode(t, err, "ISSUES_SEQUENCE_NOT_FOUND")
	}
	assert.NoDirExists(t, s.dir)
}

func TestISS3_ListAndAcknowledge(t *testing.T) {
	s, ok := newStore(t), must(t)
	for _, draft := range []Draft{
		{Type: Bug, Title: "Cart is empty", Labels: []string{"shop"}},
		{Type: Feature, Title: "Dark mode", Body: "For the CART too.", Labels: []string{"theme"}, Pending: true},
		{Type: Bug, Title: "Typo", Pending: true},
		{Type: Bug, Title: "Old cart bug", Labels: []string{"shop"}},
	} {
		draft.NoRepro = true
		ok(s.Create(t.Context(), draft))
	}
	ok(s.Comment(t.Context(), 3, "In the footer"))
	ok(s.Resolve(t.Context(), 4, true, ""))

	for _, c := range []struct {
		filter Filter
		want   []int
	}{
		{Filter{}, []int{1, 2, 3}},
		{Filter{IncludeCompleted: true}, []int{1, 2, 3, 4}},
		{Filter{Status: Fixed}, []int{4}},
		{Filter{Type: Bug, Status: Pending}, []int{3}},
		{Filter{Labels: []string{"Shop", "theme"}}, []int{1, 2}},
		{Filter{Search: "cart"}, []int{1, 2}},
		{Filter{Search: "FOOTER"}, []int{3}},
		{Filter{Search: "#2"}, []int{2}},
		{Filter{Search: "nothing"}, nil},
	} {
		listing, err := s.List(c.filter)
		require.NoError(t, err)
		assert.Equal(t, c.want, ids(listing.Issues), "%+v", c.filter)
	}

	for _, want := range [][]int{{2, 3}, nil} {
		moved, err := s.Acknowledge(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, ids(moved))
	}
	assert.Equal(t, Acknowledged, ok(s.Get(2)).Status)
}

func TestISS4_ISS5_StatusChanges(t *testing.T) {
	for kind, closed := range map[Type]Status{Bug: Fixed, Feature: Implemented} {
		s, ok := newStore(t), must(t)
		ok(s.Create(t.Context(), Draft{Type: kind, Title: "x", StartURL: "http://localhost:4173/"}))
		assert.Equal(t, InProgress, ok(s.Start(t.Context(), 1)).Status)

		issue := ok(s.Resolve(t.Context(), 1, false, "Still there."))
		assert.Equal(t, InProgress, issue.Status)
		assert.Equal(t, []Comment{{noon(), "Still there."}}, issue.Comments)

		s.now = func() time.Time { return noon().Add(time.Hour) }
		issue = ok(s.Resolve(t.Context(), 1, true, ""))
		assert.Equal(t, closed, issue.Status)
		assert.Equal(t, s.now(), issue.ResolvedAt)
		assert.Len(t, issue.Comments, 1)

		issue = ok(s.Resolve(t.Context(), 1, false, ""))
		assert.Equal(t, InProgress, issue.Status)
		assert.Equal(t, noon(), issue.StartedAt)
		assert.Zero(t, issue.ResolvedAt)
	}
}

func TestREC2_SaveRepro(t *testing.T) {
	s, ok := newStore(t), must(t)
	issue := ok(s.Create(t.Context(), Draft{Type: Bug, Title: "x", NoRepro: true}))
	assert.Equal(t, "bug-1-repro", issue.ReproName())
	none, err := s.Repro(issue)
	require.NoError(t, err)
	assert.True(t, none.IsZero())

	recorded, err := jsonv.Parse(login)
	require.NoError(t, err)
	issue = ok(s.SaveRepro(t.Context(), 1, recorded))
	saved, err := s.Repro(issue)
	require.NoError(t, err)
	assert.True(t, jsonv.Equal(recorded, saved))

	require.NoError(t, os.Remove(filepath.Join(s.ReproDir(), "bug-001-x.json")))
	_, err = s.Repro(issue)
	requireCode(t, err, "ISSUES_SEQUENCE_NOT_FOUND")
}

func TestProcessesShareAStore(t *testing.T) {
	const processes, rounds = 3, 4
	if dir := os.Getenv("ISSUES_SHARED_STORE"); dir != "" {
		var wg sync.WaitGroup
		for range rounds {
			wg.Go(func() {
				_, err := NewStore(dir).Create(t.Context(), Draft{Type: Bug, Title: "same", NoRepro: true})
				assert.NoError(t, err)
				_, err = NewStore(dir).Comment(t.Context(), 1, "again")
				assert.NoError(t, err)
			})
		}
		wg.Wait()
		return
	}

	s := newStore(t)
	var wg sync.WaitGroup
	for range processes {
		wg.Go(func() {
			cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
			cmd.Env = append(os.Environ(), "ISSUES_SHARED_STORE="+s.dir)
			out, err := cmd.CombinedOutput()
			assert.NoError(t, err, "%s", out)
		})
	}
	wg.Wait()
	listing, err := s.List(Filter{})
	require.NoError(t, err)
	require.Len(t, listing.Issues, processes*rounds)
	assert.Len(t, listing.Issues[0].Comments, processes*rounds)
}

func TestWaitingForTheLockCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStore(t)
		unlock, err := s.lock(t.Context())
		require.NoError(t, err)
		defer unlock()
		ctx, cancel := context.WithTimeout(t.Context(), 2*lockPoll)
		defer cancel()
		_, err = s.Create(ctx, Draft{Type: Bug, Title: "x", NoRepro: true})
		requireCode(t, err, "ISSUES_WRITE_FAILED")
		assert.ErrorIs(t, err, context.DeadlineExceeded)
	})
}
