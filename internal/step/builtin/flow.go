package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/seqtest/seqtest/internal/browser"
	"github.com/seqtest/seqtest/internal/browser/describe"
	"github.com/seqtest/seqtest/internal/browser/storage"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/condition"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/wording"
)

func flowSteps() []step.Def {
	return []step.Def{
		step.OnPage("conditional", "", "Runs steps if a condition holds, and others or none if it does not.", runConditional).
			As(step.Flow).SelfTimed().
			Summarized(func(params jsonv.Value) string {
				return "if " + params.Get("if").Text() + " then " + describeBody(params.Get("then"))
			}),
		step.Define("forEach", "", "Runs steps for each item of a list or each matching element.", runForEach).
			As(step.Flow).SelfTimed().
			NeedingBy(func(params jsonv.Value) step.Needs {
				_, selects := condition.SelectorAll(params.Get("in").Str())
				return step.Needs{Page: params.IsZero() || selects || !params.Get("where").IsZero()}
			}).
			Summarized(func(params jsonv.Value) string {
				return "forEach " + params.Get("as").Text() + " do " + describeBody(params.Get("do"))
			}),
		step.Define("retry", "", "Runs steps again until they all pass. Input and requests that write are refused in it.", runRetry).
			As(step.Flow).SelfTimed().With(step.Repeats).
			Summarized(func(params jsonv.Value) string { return "retry " + describeBody(params.Get("do")) }),
		step.Define("replay", "run", "Runs another sequence, with its startUrl and declarations, as part of this run.", runReplay).
			As(step.Flow).SelfTimed().With(step.Replays).
			NeedingBy(func(params jsonv.Value) step.Needs { return step.Needs{Sockets: params.Get("requireSockets").Bool()} }).
			Refusing(func(params jsonv.Value) error {
				if wait := params.Get("wait"); wait.Kind() == jsonv.Bool && !wait.Bool() {
					return errors.New(`"wait": false is refused, since nothing would look at the result`)
				}
				return nil
			}),
	}
}

// describeBody names what a parameter runs: a sequence, or a list of steps.
func describeBody(body jsonv.Value) string {
	if body.Kind() == jsonv.Array {
		return wording.Count(body.Len(), "step")
	}
	return step.Quote(body.Text())
}

// nested asks for what the parameter of this name and value runs.
func nested(name string, body jsonv.Value) step.Nested {
	if body.Kind() == jsonv.Array {
		return step.Nested{Inline: name}
	}
	return step.Nested{Name: body.Str()}
}

// Retry is the parameters of retry.
type Retry struct {
	Do        jsonv.Value `json:"do" role:"sequence" type:"string,array" required:"true" doc:"A list of steps, or a sequence's name."`
	TimeoutMs step.Millis `json:"timeoutMs" role:"patience" default:"5000" min:"0" doc:"How long to go on trying."`
}

func runRetry(ctx context.Context, h step.Host, p Retry) (any, error) {
	return nil, h.Repeat(ctx, p.TimeoutMs.Duration(), nested("do", p.Do))
}

// Conditional is the parameters of conditional.
type Conditional struct {
	If   string      `json:"if" required:"true" doc:"{{TYPE:VALUE}} or {{!TYPE:VALUE}}; the types are selector, url, cookie, localStorage and indexedDB."`
	Then jsonv.Value `json:"then" role:"sequence" type:"string,array" required:"true" doc:"A list of steps, or a sequence's name."`
	Else jsonv.Value `json:"else" role:"sequence" type:"string,array" doc:"Likewise, for when it does not hold."`
}

// Validate leaves a condition with tokens, and the limit on a regex, for the run.
func (p Conditional) Validate() error {
	if step.HasToken(p.If) {
		return nil
	}
	_, err := condition.Parse(p.If, 0)
	return err
}

func runConditional(ctx context.Context, h step.Host, page *browser.Page, p Conditional) (any, error) {
	c, err := condition.Parse(p.If, h.Settings().MaxRegexLength)
	if err != nil {
		return nil, err
	}
	holds, err := testCondition(ctx, h, page, c)
	if err != nil {
		return nil, fmt.Errorf("the condition cannot be evaluated: %w", err)
	}
	output := struct {
		Holds bool `json:"holds"`
	}{holds != c.Negated}
	switch {
	case output.Holds:
		return output, h.Run(ctx, nested("then", p.Then))
	case p.Else.IsZero():
		h.Note("the condition is false, so %s", skipped(p.Then))
		return output, nil
	}
	h.Note(`the condition is false, so "else" ran`)
	otherwise := nested("else", p.Else)
	otherwise.Label = "else"
	return output, h.Run(ctx, otherwise)
}

func skipped(body jsonv.Value) string {
	if body.Kind() == jsonv.Array {
		return "its steps were skipped"
	}
	return fmt.Sprintf("%q was skipped", body.Str())
}

func testCondition(ctx context.Context, h step.Host, page *browser.Page, c condition.Condition) (bool, error) {
	ctx, cancel := h.Bound(ctx)
	defer cancel()
	if _, err := page.Settle(ctx, browser.Mark{}, h.Settings().SettleTimeout); err != nil {
		return false, err
	}
	if err := cmp.Or(page.Err(), page.ErrorPage(), checkOpened(h, page)); err != nil {
		return false, err
	}
	switch c.Kind {
	case condition.Selector:
		sel, err := browser.ParseSelector(c.Value)
		if err != nil {
			return false, err
		}
		count, err := page.Count(ctx, sel)
		return count > 0, err
	case condition.URL:
		at, err := page.Location(ctx)
		if err != nil {
			return false, err
		}
		return c.MatchURL(at.URL)
	case condition.Cookie:
		return storage.HasCookie(ctx, page, c.Value)
	case condition.LocalStorage:
		return storage.HasLocalStorage(ctx, page, c.Value)
	}
	return storage.HasRecord(ctx, page, c.DB, c.Store, c.Key)
}

// checkOpened refuses to decide anything by what a tab lacks, when it has had no page.
func checkOpened(h step.Host, page *browser.Page) error {
	if h.Rules().NegativesWait && page.Unopened() {
		return fault.From(browser.ErrUnopened).With("hint", `give the file a "startUrl", or navigate first`)
	}
	return nil
}

type forEachParams struct {
	In         jsonv.Value   `json:"in" large:"true" required:"true" doc:"An array, usually {{var:PATH}}, or {{selectorAll:CSS}}."`
	As         step.Variable `json:"as" required:"true" doc:"The variable for the item; with Index added, for its position."`
	Do         jsonv.Value   `json:"do" role:"sequence" type:"string,array" required:"true" doc:"A list of steps, or a sequence's name."`
	Where      *string       `json:"where" doc:"JavaScript over item and index, evaluated in the page; falsy skips the item."`
	MaxItems   *int          `json:"maxItems" min:"1" doc:"Stop after this many bodies. Without it, more than 100 fail (in rule set 1, stop)."`
	AllowEmpty bool          `json:"allowEmpty" doc:"Pass if there are no items, as rule set 1 always does."`
}

const defaultMaxItems = 100

type loopCounts struct {
	Found   int `json:"found"`
	Run     int `json:"run"`
	Skipped int `json:"skipped"`
	Left    int `json:"left"`
}

func runForEach(ctx context.Context, h step.Host, p forEachParams) (any, error) {
	items, err := p.items(ctx, h)
	if err != nil {
		return nil, err
	}
	if items.Len() == 0 && !p.AllowEmpty {
		empty := fault.New(`there are no items, so %s never ran; if that is fine, set "allowEmpty": true`, describeBody(p.Do))
		if err := h.Enforce(h.Rules().WholeLoops, empty.OfKind(fault.Assertion).With("from", h.Origin("in"))); err != nil {
			return nil, err
		}
	}
	counts := loopCounts{Found: items.Len()}
	defer func() {
		h.Note("%d found, %d run, %d skipped by where, %d left by maxItems", counts.Found, counts.Run, counts.Skipped, counts.Left)
	}()
	for i, item := range items.EachItem() {
		if counts.Run == *cmp.Or(p.MaxItems, new(defaultMaxItems)) {
			counts.Left = items.Len() - i
			return counts, p.checkRest(ctx, h, items, i)
		}
		label := fmt.Sprintf("item %d/%d", i+1, items.Len())
		if err := errors.Join(h.Save(string(p.As), item, label), h.Save(string(p.As)+"Index", jsonv.NewInt(i), label)); err != nil {
			return nil, err
		}
		wanted, err := p.wants(ctx, h, item, i)
		if err != nil {
			return counts, fmt.Errorf(`%s: "where" cannot be evaluated: %w`, label, err)
		}
		if !wanted {
			counts.Skipped++
			continue
		}
		counts.Run++
		pass := nested("do", p.Do)
		pass.Label = label
		if err := h.Run(ctx, pass); err != nil {
			return counts, err
		}
	}
	return counts, nil
}

// checkRest refuses to leave a wanted item, from an index on, to a limit that the step did not ask for.
func (p forEachParams) checkRest(ctx context.Context, h step.Host, items jsonv.Value, from int) error {
	for i := from; i < items.Len() && p.MaxItems == nil; i++ {
		if wanted, err := p.wants(ctx, h, items.Item(i), i); wanted || err != nil {
			return h.Enforce(h.Rules().WholeLoops, fmt.Errorf(
				`it stopped at item %d of %d, after the default limit of %d bodies; set "maxItems"`, from, items.Len(), defaultMaxItems))
		}
	}
	return nil
}

func (p forEachParams) items(ctx context.Context, h step.Host) (jsonv.Value, error) {
	if p.In.Kind() == jsonv.Array {
		return p.In, nil
	}
	text, ok := condition.SelectorAll(p.In.Str())
	if !ok {
		return jsonv.Value{}, fmt.Errorf(`"in" must be an array or {{selectorAll:CSS}}, not %s`, p.In.Describe())
	}
	sel, err := browser.ParseSelector(text)
	if err != nil {
		return jsonv.Value{}, err
	}
	ctx, cancel := h.Bound(ctx)
	defer cancel()
	page, err := h.Page(ctx)
	if err == nil {
		err = checkOpened(h, page)
	}
	if err != nil {
		return jsonv.Value{}, err
	}
	items, err := describe.Items(ctx, page, sel)
	return jsonv.NewArray(items...), err
}

func (p forEachParams) wants(ctx context.Context, h step.Host, item jsonv.Value, index int) (bool, error) {
	if p.Where == nil {
		return true, nil
	}
	ctx, cancel := h.Bound(ctx)
	defer cancel()
	page, err := h.Page(ctx)
	if err != nil {
		return false, err
	}
	holds, _, err := page.Truthy(ctx, fmt.Sprintf("((item, index) => (\n%s\n))(__seqtest.builtins().JSON.parse(%s), %d)", *p.Where, jsonv.NewString(item.String()), index))
	return holds, err
}

type replayParams struct {
	Name               string            `json:"name" role:"sequence" doc:"The sequence's name."`
	SequenceID         string            `json:"sequenceId" role:"sequenceId" doc:"Or its id."`
	StartURL           string            `json:"startUrl" role:"url" doc:"Replaces its own."`
	BaseURL            string            `json:"baseUrl" doc:"Retargets its URLs."`
	Variables          map[string]string `json:"variables" doc:"Replaces its recorded text, or presets variables."`
	Args               jsonv.Value       `json:"args" large:"true" type:"object" doc:"Values for its params."`
	Connections        map[string]string `json:"connections" doc:"Maps the connections that it names to live ones."`
	ConnectionReason   string            `json:"connectionReason" doc:"The connection of its steps that name none."`
	StepTimeout        step.Millis       `json:"stepTimeout" min:"1" doc:"Counts only if it is tighter than the run's."`
	TotalTimeout       step.Millis       `json:"totalTimeout" min:"1" doc:"Likewise."`
	TeardownTimeout    step.Millis       `json:"teardownTimeout" min:"1" doc:"Likewise."`
	RequireSockets     bool              `json:"requireSockets" doc:"Fail if any socket drops meanwhile."`
	Strict             string            `json:"strict" enum:"errors,warnings" doc:"Fail on console errors, or on warnings too."`
	Wait               bool              `json:"wait" default:"true" doc:"It always waits; false is refused."`
	KillChromeOnFinish bool              `json:"killChromeOnFinish" ignored:"browsers close with the run"`
	ShowReplayOverlay  bool              `json:"showReplayOverlay" ignored:""`
	Record             bool              `json:"record" ignored:""`
}

func (p replayParams) Validate() error {
	if p.Name == "" && p.SequenceID == "" {
		return errors.New(`it needs "name" or "sequenceId"`)
	}
	return nil
}

func runReplay(ctx context.Context, h step.Host, p replayParams) (any, error) {
	return nil, h.Run(ctx, step.Nested{
		Name: p.Name, ID: p.SequenceID, Args: p.Args, Whole: true, StartURL: p.StartURL, BaseURL: p.BaseURL,
		Variables: p.Variables, Connections: p.Connections, RequireSockets: p.RequireSockets, Strict: p.Strict,
		StepTimeout: p.StepTimeout.Duration(), TotalTimeout: p.TotalTimeout.Duration(), TeardownTimeout: p.TeardownTimeout.Duration(),
	})
}
