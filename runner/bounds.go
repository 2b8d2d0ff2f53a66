package runner

import (
	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/reach"
)

// This file tells the app's [harness.Bounds], if it has any, what the run reaches.

func (r *run) mayLeaveApp() {
	if bounds := r.options.app.Bounds; bounds != nil {
		bounds.MayLeave()
	}
}

func (r *run) reaches(url string) {
	if bounds := r.options.app.Bounds; bounds != nil {
		bounds.Reaches(url)
	}
}

func (r *run) reads(path string) {
	if bounds := r.options.app.Bounds; bounds != nil {
		bounds.Reads(path)
	}
}

// watchReach is called with the run locked.
func (r *run) watchReach(page *browser.Page) {
	if bounds := r.options.app.Bounds; bounds != nil {
		r.cleanups = append(r.cleanups, reach.Watch(page.Instance(), bounds))
	}
}
