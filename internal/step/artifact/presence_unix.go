//go:build unix

package artifact

import (
	"os"

	"github.com/gofrs/flock"
)

// A presence is a file that is locked until it is withdrawn or its process ends, however that happens.
type presence struct{ lock *flock.Flock }

func announce(path string) *presence {
	lock := flock.New(path, flock.SetPermissions(0o666))
	_, _ = lock.TryLock() // without locks, only the times of entries keep runs apart
	return &presence{lock}
}

func (p *presence) withdraw() {
	_ = os.Remove(p.lock.Path())
	_ = p.lock.Close()
}

func isPresent(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
