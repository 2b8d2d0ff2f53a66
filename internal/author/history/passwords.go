package history

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/lang/selector"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/internal/step"
)

// AddPassword says that text was typed into a password field with this label or
// purpose, and returns the environment variable that stands for it from now on.
func (h *History) AddPassword(text, field string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	variable := secret.Prefix + cmp.Or(secret.UpperSnake(field), "PASSWORD")
	return h.vault.name(Secret{Variable: variable, Text: text, finder: secret.NewFinder(text)})
}

// NamePassword makes variable stand for text from now on. One that stood for it before still holds it.
func (h *History) NamePassword(text, variable string) error {
	if err := secret.CheckVariable(variable); err != nil {
		return fault.Coded(fault.InvalidParameter, `"secretName": %w`, err)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if known, taken := h.vault.byVariable(variable); taken && known.Text != text {
		return fault.Coded(fault.InvalidParameter, `"secretName": %s already stands for another secret; give another name`, known.Variable)
	}
	h.vault.all = slices.DeleteFunc(h.vault.all, func(s Secret) bool { return s.Variable == variable })
	h.vault.add(Secret{Variable: variable, Text: text, finder: secret.NewFinder(text)})
	return nil
}

// Passwords returns the secrets that were used in this session, by the variables that stand for them.
func (h *History) Passwords() map[string]string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.nameSpellings()
	byVariable := map[string]string{}
	for _, s := range h.vault.all {
		byVariable[s.Variable] = s.Text
	}
	return byVariable
}

// Password returns the secret that a variable stands for, or "".
func (h *History) Password(variable string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.nameSpellings()
	s, _ := h.vault.first(func(s Secret) bool { return s.Variable == variable })
	return s.Text
}

// nameSpellings looks through the calls once for each new password, since one may hold a spelling of a password that was typed after it.
func (h *History) nameSpellings() {
	if !h.vault.unsought {
		return
	}
	for _, e := range h.entries {
		h.shown(e)
	}
	h.vault.unsought = false
}

// DoubtfulToken stands for the text of a doubtful entry.
const DoubtfulToken = "{{env:SEQTEST_SECRET_TEXT}}"

// Reached says that text has reached a field, which ends any doubt of it.
// If that was a password field, [History.AddPassword] must come first.
func (h *History) Reached(text string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i := range h.entries {
		if e := &h.entries[i]; e.Params.Get("text").Str() == text {
			e.Doubtful = false
		}
	}
}

// Hide returns text with tokens in place of the secrets, for prose that is about to be saved.
func (h *History) Hide(text string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.vault.hideInProse(text)
}

// Unmade returns a call that was never made as the history would show it, and records only its secrets.
func (h *History) Unmade(tool string, params jsonv.Value) Entry {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.shown(Entry{Index: h.next, Tool: tool, Params: params, OK: true})
}

// IsData reports whether a call's parameter may hold the app's data, and not only a name of something.
func IsData(call *step.Resolved, key string) bool {
	names := slices.Concat(
		call.Keys(param.Connection), call.Keys(param.NewName), call.Keys(param.Popup),
		[]string{"action", step.ConnectionParam, "profile", "saveAs", "operator", "condition", "then", "else", "do", "as"},
	)
	return !slices.Contains(names, key)
}

// hideIn returns a call's parameters with tokens in place of the secrets and, if they would then not replay, why.
func (h *History) hideIn(tool string, params jsonv.Value) (hidden jsonv.Value, unfit string) {
	v := &h.vault
	call := h.table.ResolveCall(tool, params)
	if place := v.maskedCredential(params); place != "" && (call.Is(step.Requests) || call.Is(step.Loads)) {
		unfit = fmt.Sprintf("%s holds %s, which is the mask of a secret and not the secret; give the real value, or {{env:NAME}}", place, mask)
	}
	if call.Is(step.Requests) {
		params = v.asFields(params)
		if headers := params.Get("headers"); headers.Kind() == jsonv.Object {
			params = params.With("headers", v.hideHeaders(headers))
		}
	}
	if address := params.Get("url"); address.Kind() == jsonv.String {
		params = params.With("url", jsonv.NewString(v.hideUserinfo(address.Str())))
	}
	v.learnBearerTokens(params)
	if len(v.all) == 0 {
		return params, unfit
	}
	for _, m := range params.Members() {
		if !IsData(call, m.Key) {
			continue
		}
		hide := v.hide
		if slices.Contains(selector.Params, m.Key) {
			hide = v.hideInSelector
		}
		value, _ := m.Value.MapStrings(func(s jsonv.Value) (jsonv.Value, error) { // it returns no error
			return jsonv.NewString(hide(s.Str())), nil
		})
		if isLiteral(call, m.Key) && !jsonv.Equal(value, m.Value) {
			unfit = fmt.Sprintf("%q holds a secret, and no token is replaced there; pass it in another parameter, as {{env:NAME}}", m.Key)
		}
		params = params.With(m.Key, value)
	}
	return params, unfit
}

func isLiteral(call *step.Resolved, key string) bool {
	if call.Def == nil {
		return false
	}
	p := param.Find(call.Def.Params, key)
	return p != nil && p.Literal
}

// readBy returns the secrets whose tokens are in params.
func (v *vault) readBy(params jsonv.Value) (secrets []Secret) {
	if len(v.all) == 0 {
		return nil
	}
	params.EachString(func(text string) {
		for _, token := range interp.Tokens(text) {
			if s, ok := v.byVariable(token.Name); ok && token.Kind == interp.Env && !slices.Contains(secrets, s) {
				secrets = append(secrets, s)
			}
		}
	})
	return secrets
}
