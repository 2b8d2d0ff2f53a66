package artifact

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"
)

// A Store hands out the folders under one root, which other processes may be using too.
// A run gets the folder that it asks for, emptied, unless that is another's: then it gets
// an extra one, with a number. A folder is another's if the run that wrote it was under way at
// any time since this one began, or if its process is still there to report or show it.
//
// A store touches the disk only once a folder is claimed.
type Store struct {
	Root  string
	Owner *Owner
	// Package is the one under go test, or "". Packages run at any time, so none takes another's folder.
	Package string
	// Keep says that the owner's later runs replace none of its folders, since they share its reports.
	Keep bool
	// Rerun says that the reports of a fuller run stay, so that only the folders of other reruns are replaced.
	Rerun bool
}

// An Owner is who has claimed folders under one root, for as long as it lasts. The zero value is ready.
type Owner struct {
	mu       sync.Mutex
	id       string
	presence *presence
	held     map[string]*Lease   // by folder; nil for one that is held for good
	extras   map[string][]string // the extra folders that are known, by the folder that each stands in for
}

// Close leaves the folders to later runs. So does the end of the process.
func (o *Owner) Close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.presence != nil {
		o.presence.withdraw()
		o.presence = nil
	}
}

// A Lease holds the folders of one run of a suite, or of a single sequence.
type Lease struct {
	store Store
	began time.Time

	// These are guarded by the owner's lock.
	ended   time.Time
	folders []string
}

// Lease begins a run.
func (s Store) Lease() *Lease { return &Lease{store: s, began: time.Now()} }

// Claim returns the path of an empty folder: the one with this name, or else an extra one.
// It has no error, since writing there reports any trouble.
func (l *Lease) Claim(name string) string {
	return l.claim(name, l, func(book book) string {
		folder := name
		for n := 2; l.store.Owner.held[folder] != l && !l.mayReplace(book, folder); n++ {
			folder = fmt.Sprint(name, "-", n)
		}
		return folder
	})
}

// ClaimExtra is [Lease.Claim] for a folder with a unique suffix, which stays for as long as the owner does.
func (l *Lease) ClaimExtra(name, unique string) string {
	return l.claim(name, nil, func(book) string { return name + "-" + unique })
}

func (l *Lease) claim(name string, holder *Lease, choose func(book) string) string {
	o := l.store.Owner
	o.mu.Lock()
	defer o.mu.Unlock()
	book := book{l.store.Root}
	defer book.lock()()
	o.appear(book)

	folder := choose(book)
	var kept []string
	for _, extra := range o.extras[name] {
		switch {
		case extra == folder:
		case l.mayReplace(book, extra):
			book.discard(extra)
			delete(o.held, extra)
		default:
			kept = append(kept, extra)
		}
	}
	entry := entry{Folder: folder, Owner: o.id, Package: l.store.Package, Rerun: l.store.Rerun, Claimed: time.Now()}
	if folder != name {
		entry.Replaces = name
		kept = append(kept, folder)
	}
	o.extras[name] = kept
	o.held[folder] = holder
	l.folders = append(l.folders, folder)
	book.discard(folder)
	book.write(entry)
	return filepath.Join(l.store.Root, folder)
}

// appear lets other processes see that the owner is there, anew if somebody has emptied the root.
func (o *Owner) appear(book book) {
	if o.id == "" {
		o.id = rand.Text()
		o.held = map[string]*Lease{}
	}
	if o.presence != nil {
		if _, err := os.Stat(book.presenceOf(o.id)); err == nil {
			return
		}
		o.presence.withdraw()
	}
	o.presence = announce(book.presenceOf(o.id))
	o.extras = book.sweep()
}

func (l *Lease) mayReplace(book book, folder string) bool {
	o := l.store.Owner
	entry, known := book.read(book.entryOf(folder))
	if holder, held := o.held[folder]; held && (!known || entry.Owner == o.id) {
		return holder != nil && !l.store.Keep && !holder.ended.IsZero() && !holder.ended.After(l.began)
	}
	if !known {
		return true
	}
	if l.store.Rerun && !entry.Rerun {
		return false
	}
	otherPackage := entry.Package != "" && l.store.Package != "" && entry.Package != l.store.Package
	return !otherPackage && !entry.used.After(l.began) && !isPresent(book.presenceOf(entry.Owner))
}

// End ends the run. One that began before now leaves its folders alone.
func (l *Lease) End() {
	o := l.store.Owner
	o.mu.Lock()
	defer o.mu.Unlock()
	l.ended = time.Now()
	for _, folder := range l.folders {
		book{l.store.Root}.touch(folder)
	}
}
