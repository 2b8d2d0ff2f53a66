package artifact

import (
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// newStore stands for a process.
func newStore(t *testing.T, root string) Store {
	s := Store{Root: root, Owner: new(Owner)}
	t.Cleanup(s.Owner.Close)
	return s
}

// fill leaves evidence in a folder, which must be empty, and returns the folder's name.
func fill(t *testing.T, folder string) string {
	t.Helper()
	assert.NoDirExists(t, folder)
	assert.NoError(t, os.MkdirAll(folder, 0o777))
	assert.NoError(t, os.WriteFile(filepath.Join(folder, "page.png"), nil, 0o666))
	return filepath.Base(folder)
}

// run is a whole run of one failing sequence.
func run(t *testing.T, s Store, name string) string {
	t.Helper()
	lease := s.Lease()
	defer lease.End()
	return fill(t, lease.Claim(name))
}

// command is a process that makes one run.
func command(t *testing.T, root, pkg, name string) string {
	t.Helper()
	s := newStore(t, root)
	defer s.Owner.Close()
	s.Package = pkg
	return run(t, s, name)
}

func folders(t *testing.T, root string) (names []string) {
	t.Helper()
	entries, err := os.ReadDir(root)
	require.NoError(t, err)
	for _, entry := range entries {
		if entry.Name() != bookFolder {
			names = append(names, entry.Name())
		}
	}
	return names
}

func TestARunThatLeavesNothingWritesNothing(t *testing.T) {
	s := newStore(t, filepath.Join(t.TempDir(), "artifacts"))
	s.Lease().End()
	s.Owner.Close()
	assert.NoDirExists(t, s.Root)
}

func TestAnotherProcessKeepsItsFolderUntilItEnds(t *testing.T) {
	root := t.TempDir()
	first := newStore(t, root)
	assert.Equal(t, "a.run", run(t, first, "a.run"))
	assert.Equal(t, "a.run-2", command(t, root, "", "a.run"))
	assert.Equal(t, "a.run-2", command(t, root, "", "a.run"))
	assert.Equal(t, "b.run", command(t, root, "", "b.run"))
	assert.Equal(t, []string{"a.run", "a.run-2", "b.run"}, folders(t, root))

	first.Owner.Close()
	assert.Equal(t, "a.run", command(t, root, "", "a.run"))
	assert.Equal(t, []string{"a.run", "b.run"}, folders(t, root))
}

func TestARunSparesOneThatEndedAfterItBegan(t *testing.T) {
	root := t.TempDir()
	quick := newStore(t, root)
	lease := quick.Lease()
	fill(t, lease.Claim("a.run"))
	slow := newStore(t, root).Lease()
	require.Eventually(t, func() bool { return time.Now().After(slow.began) }, time.Minute, time.Millisecond, "a clock may be coarse")
	lease.End()
	quick.Owner.Close()
	assert.Equal(t, "a.run-2", fill(t, slow.Claim("a.run")))
}

func TestRunsAtOnceEachGetAFolder(t *testing.T) {
	root := t.TempDir()
	server := newStore(t, root)
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() { fill(t, server.Lease().Claim("a.run")) })
		all.Go(func() { fill(t, newStore(t, root).Lease().Claim("a.run")) })
	}
	all.Wait()
	assert.Len(t, folders(t, root), 16)
}

func TestAnOwnerReplacesItsEarlierRunUnlessItKeepsThem(t *testing.T) {
	s := newStore(t, t.TempDir())
	assert.Equal(t, "a.run", run(t, s, "a.run"))
	assert.Equal(t, "a.run", run(t, s, "a.run"))
	s.Keep = true
	assert.Equal(t, "a.run-2", run(t, s, "a.run"))
}

func TestPackagesKeepTheirOwnFolders(t *testing.T) {
	root := t.TempDir()
	for range 2 {
		assert.Equal(t, "a.run", command(t, root, "shop/cart", "a.run"))
		assert.Equal(t, "a.run-2", command(t, root, "shop/pay", "a.run"))
		assert.Equal(t, []string{"a.run", "a.run-2"}, folders(t, root))
	}
}

func TestExtraFoldersGoWithTheNextRunOrWithAge(t *testing.T) {
	root := t.TempDir()
	server := newStore(t, root)
	for _, unique := range []string{"x", "y"} {
		lease := server.Lease()
		fill(t, lease.ClaimExtra("a.run", unique))
		fill(t, lease.ClaimExtra("b.run", unique))
		lease.End()
	}
	command(t, root, "", "a.run")
	assert.Equal(t, []string{"a.run", "a.run-x", "a.run-y", "b.run-x", "b.run-y"}, folders(t, root))

	server.Owner.Close()
	command(t, root, "", "a.run")
	for _, folder := range []string{"a.run", "b.run-x"} {
		require.NoError(t, os.Chtimes(book{root}.entryOf(folder), time.Time{}, time.Now().Add(-extrasExpire-time.Hour)))
	}
	command(t, root, "", "c.run")
	assert.Equal(t, []string{"a.run", "b.run-y", "c.run"}, folders(t, root))
}

func TestAnOwnerIsSeenAfterTheRootWasEmptied(t *testing.T) {
	root := t.TempDir()
	watching := newStore(t, root)
	run(t, watching, "a.run")
	require.NoError(t, os.RemoveAll(root))
	run(t, watching, "a.run")
	assert.Equal(t, "a.run-2", command(t, root, "", "a.run"))

	require.NoError(t, os.RemoveAll(root))
	run(t, newStore(t, root), "a.run")
	assert.Equal(t, "a.run-2", run(t, watching, "a.run"))
}

func TestAnEntryRemovesNothingButEvidence(t *testing.T) {
	root := filepath.Join(t.TempDir(), "artifacts")
	command(t, root, "", "a.run")
	for _, folder := range []string{"../outside.run-2", "notes", "."} {
		require.NoError(t, os.MkdirAll(filepath.Join(root, folder), 0o777))
		book{root}.write(entry{Folder: folder, Replaces: "a.run"})
		command(t, root, "", "a.run")
		assert.DirExists(t, filepath.Join(root, folder))
	}
}
