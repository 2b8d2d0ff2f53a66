package artifact

import (
	"errors"

	"golang.org/x/sys/windows"
)

// A presence is a file that is open until it is withdrawn or its process ends, however that happens.
// Unlike a locked file it can be deleted meanwhile, as a test's temporary folder must be.
type presence struct{ handle windows.Handle }

func announce(path string) *presence {
	handle, _ := open(path, windows.FILE_SHARE_DELETE, windows.OPEN_ALWAYS, windows.FILE_FLAG_DELETE_ON_CLOSE)
	return &presence{handle}
}

func (p *presence) withdraw() {
	if p.handle != windows.InvalidHandle {
		_ = windows.CloseHandle(p.handle)
	}
}

func isPresent(path string) bool {
	handle, err := open(path, 0, windows.OPEN_EXISTING, windows.FILE_ATTRIBUTE_NORMAL)
	if err == nil {
		_ = windows.CloseHandle(handle)
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}

func open(path string, share, disposition, flags uint32) (windows.Handle, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return windows.InvalidHandle, err
	}
	return windows.CreateFile(name, windows.GENERIC_READ, share, nil, disposition, flags, 0)
}
