package batch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/secret"
)

// CheckAddress refuses what cannot be a browser's debugging address.
func CheckAddress(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return errors.New("the browser's debugging address must start with http:// or ws://, as in http://127.0.0.1:9222")
	}
	return nil
}

// RunAt is [Batch.Run] on a page of the browser at a debugging address, which it
// lets go of afterwards. The target is a page's id, the start of one, or a part
// of its URL, and may be empty if only one is open. An error means that no step ran.
func (b Batch) RunAt(ctx context.Context, address, target string, timeout time.Duration, secrets *secret.Masker) (Receipt, error) {
	// Connecting is not counted against a deadline that is too short for it.
	limit := max(timeout, minConnectTimeout)
	connecting, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the page did not answer within %v; a dialog may be open in it", limit))
	defer cancel()
	page, err := browser.Attach(connecting, address, browser.InstanceOptions{}, func(tabs []browser.Tab) (browser.Tab, error) {
		return choose(tabs, target, secrets)
	})
	if err != nil {
		return Receipt{}, err
	}
	defer page.Instance().Close()
	return b.Run(ctx, page, timeout, secrets), nil
}

const minConnectTimeout = 10 * time.Second

func choose(tabs []browser.Tab, target string, secrets *secret.Masker) (browser.Tab, error) {
	if len(tabs) == 0 {
		return browser.Tab{}, errors.New("the browser has no open page")
	}
	var matches []browser.Tab
	for _, tab := range tabs {
		if tab.ID == target {
			return tab, nil
		}
		if strings.HasPrefix(tab.ID, target) || strings.Contains(tab.URL, target) {
			matches = append(matches, tab)
		}
	}
	switch {
	case len(matches) == 1:
		return matches[0], nil
	case target == "":
		return browser.Tab{}, fmt.Errorf("%d pages are open, so name the target: %s", len(tabs), list(tabs, secrets))
	case len(matches) == 0:
		return browser.Tab{}, fmt.Errorf("no page fits the target %s; the pages are %s", quote(secrets.Mask(target)), list(tabs, secrets))
	}
	return browser.Tab{}, fmt.Errorf("%d pages fit the target %s: %s", len(matches), quote(secrets.Mask(target)), list(matches, secrets))
}

func list(tabs []browser.Tab, secrets *secret.Masker) string {
	const most = 20
	var items []string
	for _, tab := range tabs[:min(most, len(tabs))] {
		items = append(items, validHead(tab.ID, 8)+" "+quote(secrets.Mask(tab.URL)))
	}
	if len(tabs) > most {
		items = append(items, fmt.Sprintf("and %d more", len(tabs)-most))
	}
	return strings.Join(items, ", ")
}
