package cdp

import (
	"context"
	"strings"
	"sync"

	"github.com/go-rod/rod/lib/proto"
)

// A Script is one that a document has requested.
type Script struct {
	URL      string `json:"url"`
	Answered bool   `json:"answered"` // its body may still be arriving
}

// A ScriptLog finds the scripts that documents are loading. It reads the resource tree,
// which lists a request from its start and needs no network events. The zero value is ready.
type ScriptLog struct {
	mu   sync.Mutex
	seen map[string]seenScripts // by frame id
}

type seenScripts struct {
	loaderID string // which of the frame's documents
	urls     map[string]bool
}

type resourceTree struct {
	Frame       struct{ ID, LoaderID string }
	ChildFrames []resourceTree
	Resources   []struct {
		URL, Type, MimeType string
		Failed, Canceled    bool
	}
}

func (t *resourceTree) find(frameID string) *resourceTree {
	if t.Frame.ID == frameID {
		return t
	}
	for i := range t.ChildFrames {
		if found := t.ChildFrames[i].find(frameID); found != nil {
			return found
		}
	}
	return nil
}

// Unfinished returns the scripts of a frame that may be loading: those that have no answer, and those that it has not returned before.
func (log *ScriptLog) Unfinished(ctx context.Context, s *Session, frameID string) ([]Script, error) {
	var reply struct{ FrameTree resourceTree }
	if err := s.Call(ctx, proto.PageGetResourceTree{}, &reply); err != nil {
		return nil, s.staleIfReplaced(err)
	}
	tree := reply.FrameTree.find(frameID)
	if tree == nil {
		return nil, nil
	}

	log.mu.Lock()
	defer log.mu.Unlock()
	if log.seen == nil {
		log.seen = map[string]seenScripts{}
	}
	seen := log.seen[frameID]
	if seen.urls == nil || seen.loaderID != tree.Frame.LoaderID {
		seen = seenScripts{tree.Frame.LoaderID, map[string]bool{}}
		log.seen[frameID] = seen
	}
	var scripts []Script
	for _, r := range tree.Resources {
		if r.Type != "Script" || r.Failed || r.Canceled || !strings.HasPrefix(r.URL, "http") {
			continue
		}
		if answered := r.MimeType != ""; !answered || !seen.urls[r.URL] {
			scripts = append(scripts, Script{r.URL, answered})
		}
		seen.urls[r.URL] = true
	}
	return scripts, nil
}
