package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-rod/rod/lib/proto"

	"github.com/seqtest/seqtest/internal/browser/cdp"
)

// A Worker is a dedicated, shared or service worker.
type Worker struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	URL  string `json:"url"`
}

// Workers returns the page's running workers.
func (p *Page) Workers() []Worker {
	workers := []Worker{}
	for _, s := range p.Sessions() {
		if !s.HasDocument() && s != p.main {
			workers = append(workers, Worker{s.Target.ID, s.Target.Type, s.Target.URL})
		}
	}
	return workers
}

// FindWorker returns the one worker that has this id, or this text in its URL.
func (p *Page) FindWorker(idOrURL string) (Worker, error) {
	var matches []Worker
	var urls []string
	for _, w := range p.Workers() {
		if w.ID == idOrURL {
			return w, nil
		}
		if urls = append(urls, w.URL); strings.Contains(w.URL, idOrURL) {
			matches = append(matches, w)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	return Worker{}, fmt.Errorf("%d workers match %q; the page has %s", len(matches), idOrURL, cmp.Or(strings.Join(urls, ", "), "none"))
}

// Evaluate runs a script in the page's global scope, or in the worker that target names.
func (p *Page) Evaluate(ctx context.Context, script, target string, awaitPromise bool) (cdp.Result, error) {
	if err := p.instance.WriteSeed(ctx); err != nil {
		return cdp.Result{}, err
	}
	s := p.main
	if target != "" {
		worker, err := p.FindWorker(target)
		if err != nil {
			return cdp.Result{}, err
		}
		for _, child := range p.Sessions() {
			if child.Target.ID == worker.ID {
				s = child
			}
		}
	}
	running, cancel := p.WhileRunning(ctx)
	defer cancel()
	if target == "" || !p.Paused() { // a worker runs on while its page is paused
		ctx = running
	}
	o, err := s.Evaluate(ctx, proto.RuntimeEvaluate{Expression: script, AwaitPromise: awaitPromise})
	if err != nil {
		return cdp.Result{}, err
	}
	return s.ResultOf(ctx, o)
}

// errPromise says that an expression which had to be synchronous was not.
var errPromise = errors.New("the expression gives a Promise, which would count as true whatever it holds")

var errUncalled = errors.New("the expression is a function, which would count as true without being called; give only its body")

// Truthy evaluates a synchronous expression, and also returns its value as text.
func (p *Page) Truthy(ctx context.Context, expression string) (holds bool, value string, err error) {
	if err := p.instance.WriteSeed(ctx); err != nil {
		return false, "", err
	}
	ctx, cancel := p.WhileRunning(ctx)
	defer cancel()
	o, err := p.main.Evaluate(ctx, proto.RuntimeEvaluate{Expression: expression})
	if err != nil {
		return false, "", err
	}
	defer p.main.Release(o)
	if p.main.IsThenable(ctx, o) {
		return false, "", errPromise
	}
	if o.Type == "function" && strings.Contains(expression, o.Description) { // one of the page's may be waited for
		return false, "", errUncalled
	}
	return o.Truthy(), cmp.Or(string(o.Value), o.String()), nil
}
