package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/result"
)

// An outlineComparison is one run of the condition outline.
type outlineComparison struct {
	assertParams
	h        step.Host
	file     string // the baseline, relative to the sequence's file
	baseline string
	missing  bool
	actual   string // at the last look, with its secrets masked
}

var (
	notInFileName   = regexp.MustCompile(`[^\pL\pN]+`)
	spaceAtLineEnds = regexp.MustCompile(`[ \t\r]+\n`)

	errOutlineDiffers = errors.New("the outline differs from its baseline")
)

// baselineName is "name", or else the words of the selector. A secret is left out of those, unless
// a baseline has it in its name: which values are secrets depends on the other files and on the machine.
func (p assertParams) baselineName(h step.Host) string {
	nameOf := func(selector string) string {
		words := notInFileName.ReplaceAllString(wording.Clip(selector, 80), "-")
		return cmp.Or(strings.TrimSuffix(p.Name, ".txt"), strings.ToLower(strings.Trim(words, "-")), "outline")
	}
	whole := nameOf(p.Selector.Text)
	if _, err := os.Stat(h.Path(h.Baselines() + "/" + whole + ".txt")); err == nil {
		return whole
	}
	return nameOf(h.Secrets().Mask(p.Selector.Text))
}

func (p assertParams) assertOutline(ctx context.Context, h step.Host, page *browser.Page) error {
	if h.Baselines() == "" {
		return errNoBaselines
	}
	p.Name = p.baselineName(h)
	c := &outlineComparison{assertParams: p, h: h, file: h.Baselines() + "/" + p.Name + ".txt"}
	if err := c.readBaseline(); err != nil {
		return err
	}
	updates := h.Settings().UpdateSnapshots
	check := pageCheck{limit: p.TimeoutMs, interval: assertInterval, selector: p.Selector}
	// With no baseline to wait for, it waits for the work that is pending, as a check of what is absent does.
	check.negative = updates || c.missing
	check.alwaysWaits = true
	check.look = func(ctx context.Context, q browser.Question) (sighting, error) { return c.look(ctx, page, q) }
	switch err := check.poll(ctx, h, page); {
	case errors.Is(err, errOutlineDiffers):
		return c.explain(fault.From(err).With("baseline", h.Path(c.file))).
			WithHint("if the change is meant, run with --update-snapshots", "if the change is meant, run with SEQTEST_UPDATE_SNAPSHOTS=1")
	case err != nil:
		return err
	case updates:
		return c.update()
	case c.missing:
		return c.explain(fault.New("there is no baseline at %s", h.Path(c.file))).
			WithHint("run with --update-snapshots to write it", "run with SEQTEST_UPDATE_SNAPSHOTS=1 to write it")
	}
	return nil
}

func (c *outlineComparison) readBaseline() error {
	data, err := c.h.ReadFile(c.file)
	c.missing = errors.Is(err, fs.ErrNotExist)
	if err != nil && !c.missing {
		return err
	}
	text, err := textfile.Decode(data)
	if err != nil && !c.h.Settings().UpdateSnapshots {
		return fault.New("cannot read the baseline %s: %w", c.h.Path(c.file), err).
			WithHint("run with --update-snapshots to replace it", "run with SEQTEST_UPDATE_SNAPSHOTS=1 to replace it")
	}
	c.baseline = strings.TrimSpace(spaceAtLineEnds.ReplaceAllString(text, "\n"))
	return nil
}

func (c *outlineComparison) look(ctx context.Context, page *browser.Page, q browser.Question) (sighting, error) {
	q.Name = c.Condition
	probe, err := page.Probe(ctx, c.Selector, q)
	if err == nil {
		err = checkStrict(c.Strict != nil && *c.Strict, probe)
	}
	if err != nil {
		return sighting{}, err
	}
	seen := sighting{probe: probe, found: true}
	if c.Strict == nil && probe.Ambiguous {
		seen.rivals = c.Selector
	}
	c.actual = c.h.Secrets().Mask(probe.Value.Str())
	switch {
	case probe.Count == 0:
		seen.whyNot = fault.From(&browser.NoMatchError{Selector: c.Selector}).With("matches", "0")
	case probe.Loading:
		seen.whyNot = fault.From(errStillLoading)
	case probe.Why != "":
		seen.whyNot = fault.New("the element has no outline").With("why", probe.Why).With("target", probe.Preview)
	case c.actual == "":
		seen.whyNot = fault.New("the element shows a screen reader no role and no text").With("target", probe.Preview)
	case !q.Negative && c.actual != c.baseline && !c.h.Secrets().Shows(probe.Value.Str(), c.baseline):
		seen.whyNot = fault.From(errOutlineDiffers).OfKind(fault.Assertion).With("diff", lineDiff(c.baseline, c.actual))
	}
	return seen, nil
}

// lineDiff returns the hunks of a unified diff.
func lineDiff(want, got string) string {
	text := string(diff.Diff("baseline", []byte(want+"\n"), "page", []byte(got+"\n")))
	_, hunks, _ := strings.Cut(text, "+++ page\n")
	return "- baseline, + page\n" + strings.TrimSuffix(hunks, "\n")
}

// explain saves the outline that was seen, and names it in the failure.
func (c *outlineComparison) explain(failure *fault.Error) *fault.Error {
	saved, err := c.h.SaveArtifact(result.Text, c.Name+": actual", c.Name+"-actual.txt", []byte(c.actual+"\n"))
	if err != nil {
		saved = "not saved: " + err.Error()
	}
	return failure.With("actual", saved)
}

// update refuses to overwrite what an earlier step of the run needs, since no later run could then pass.
func (c *outlineComparison) update() error {
	path, place, state := c.h.Path(c.file), c.h.Place().Path, c.h.State()
	earlier, used := state.Baselines[path]
	if c.actual != c.baseline {
		if used && !slices.Equal(earlier, place) {
			return fmt.Errorf(`an earlier step has another outline in %s; give each a name of its own`, path)
		}
		if _, err := c.h.WriteFile(c.file, []byte(c.actual+"\n")); err != nil {
			return err
		}
		c.h.Warn("wrote the baseline %s; look at it before you commit it", path)
	}
	if state.Baselines == nil {
		state.Baselines = map[string][]int{}
	}
	state.Baselines[path] = slices.Clone(place)
	return nil
}
