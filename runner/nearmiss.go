package runner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
)

const (
	maxNearMisses   = 3
	nearMissTimeout = 5 * time.Second
)

// addNearMisses lists the elements that a selector which matched nothing may have meant.
func (h *host) addNearMisses(ctx context.Context, err error) error {
	missed, ok := errors.AsType[*browser.NoMatchError](err)
	if !ok || ctx.Err() != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, nearMissTimeout)
	defer cancel()
	found, lookErr := h.page.NearMisses(ctx, missed.Selector)
	if lookErr != nil {
		return err
	}
	if (found.Bare || found.Status >= http.StatusBadRequest) && h.run.journal.HasCauses() {
		found.Near = nil // the page never rendered, and they say why
	}
	h.run.learnCookies(ctx, h.page)
	// A selector may quote the start of a secret, which masking would miss.
	tells := func(m browser.NearMiss) bool { return h.run.secrets.Contains(m.Source) }
	inside, near := slices.DeleteFunc(found.Inside, tells), slices.DeleteFunc(found.Near, tells)

	var lines, previews []string
	for _, m := range slices.Concat(inside, near) {
		again := slices.Contains(previews[:min(len(previews), len(inside))], m.Preview)
		if len(lines) < maxNearMisses && !again {
			lines, previews = append(lines, m.Selector+"  "+m.Preview), append(previews, m.Preview)
		}
	}
	explained := fault.From(err).With("hidden", found.Hidden).With("near", strings.Join(lines, "\n"))
	switch {
	case len(inside) > 0:
		return explained.With("hint", "it matches inside an iframe or shadow root, which a selector enters with >>: "+inside[0].Selector)
	case found.Status >= http.StatusBadRequest:
		return explained.With("hint", fmt.Sprintf("the page was served with status %d", found.Status))
	}
	return explained
}
