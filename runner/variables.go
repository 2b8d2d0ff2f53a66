package runner

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/wording"
	"github.com/seqtest/seqtest/suite"
)

// A RecordedText is the text of a top-level type step, which a variable of this key replaces.
type RecordedText struct {
	Key  string `json:"key"`
	Text string `json:"text"`
}

var (
	textKeyPrefix = regexp.MustCompile(`^var_\d+_`)
	notKeyChar    = regexp.MustCompile(`[^A-Za-z0-9]`)
)

// normalizeKey counts characters as JavaScript does, since keys recorded there must fit.
func normalizeKey(key string) string {
	return notKeyChar.ReplaceAllStringFunc(key, func(char string) string { return strings.Repeat("_", 1+len(char)/4) })
}

// textKey returns the key of the step at a zero-based index, or "" if it types nothing.
func textKey(index int, s suite.Step) string {
	if s.Tool != "input" || s.Params.Get("action").Str() != "type" {
		return ""
	}
	return normalizeKey(fmt.Sprintf("var_%d_%s", index, s.Params.Get("selector").Str()))
}

// RecordedTexts returns the typed texts of seq. One that looks like a password is masked.
func RecordedTexts(seq *suite.Sequence) []RecordedText {
	var texts []RecordedText
	for i, s := range seq.Steps {
		if key := textKey(i, s); key != "" {
			text := s.Params.Get("text").Text()
			if looksSecret.MatchString(key) && !interp.WholeToken(text) {
				text = "***"
			}
			texts = append(texts, RecordedText{key, text})
		}
	}
	return texts
}

var looksSecret = regexp.MustCompile(`(?i)passw|pwd|passphrase|secret`)

// CheckVariables refuses a variable or argument that none of the selected sequences uses.
func (e *Engine) CheckVariables(tree *suite.Suite, selected []*suite.Sequence, o RunOptions) error {
	if len(o.Variables)+len(o.ArgTexts) == 0 {
		return nil
	}
	keys, args, scripted := map[string]bool{}, map[string]bool{}, false
	for _, seq := range selected {
		for _, text := range RecordedTexts(seq) {
			keys[text.Key] = true
		}
		for _, param := range seq.Params {
			args[param.Name] = true
		}
		for _, reached := range tree.Reach(seq) {
			for _, s := range e.Plan(tree, reached) {
				scripted = scripted || s.Tool == "script" || s.Tool == "llm-action" // which may read any
				for _, token := range s.tokens() {
					if token.Kind == interp.Var {
						keys[token.Name] = true
					}
				}
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(o.Variables)) {
		if isText := textKeyPrefix.MatchString(key); isText && !keys[normalizeKey(key)] || !isText && !keys[key] && !scripted {
			return unusedKey("variable", key, keys)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(o.ArgTexts)) {
		if !args[key] {
			return unusedKey("argument", key, args)
		}
	}
	return nil
}

func unusedKey(what, key string, known map[string]bool) error {
	return fmt.Errorf("no selected sequence uses the %s %q; %s", what, key, wording.Choices("those in use are", slices.Sorted(maps.Keys(known))))
}

// applyVariables presets the frame's variables, and keeps the replacements of recorded text.
func (f *frame) applyVariables(variables map[string]string) {
	f.texts = map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(variables)) {
		if textKeyPrefix.MatchString(key) {
			f.texts[normalizeKey(key)] = variables[key]
		} else {
			f.vars.Set(key, jsonv.NewString(variables[key]))
		}
	}
}

// ResolveArgs checks the values given for seq's params, and adds their defaults.
// Texts are read as each param's type.
func ResolveArgs(seq *suite.Sequence, given jsonv.Value, texts map[string]string) (jsonv.Value, error) {
	var known []string
	args := jsonv.NewObject()
	for _, param := range seq.Params {
		known = append(known, param.Name)
		value := given.Get(param.Name)
		if text, ok := texts[param.Name]; ok {
			var err error
			if value, err = jsonv.Parse(text); err != nil || param.Type == "" || param.Type == "string" {
				value = jsonv.NewString(text)
			}
		}
		if value.IsZero() {
			value = param.Default
		}
		switch {
		case value.IsZero() && param.Required:
			return args, fmt.Errorf("%s needs the argument %q", seq.Name, param.Name)
		case value.IsZero():
		case param.Type != "" && value.Kind().String() != param.Type:
			return args, fmt.Errorf("the argument %q of %s must be of type %s, not %s", param.Name, seq.Name, param.Type, value.Describe())
		default:
			args = args.With(param.Name, value)
		}
	}
	for _, m := range given.Members() {
		if !slices.Contains(known, m.Key) {
			return args, fmt.Errorf("%s has no param %q; %s", seq.Name, m.Key, wording.Choices("it has", known))
		}
	}
	return args, nil
}
