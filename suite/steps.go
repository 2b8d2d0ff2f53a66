package suite

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/param"
)

// The steps that the file format itself knows.
const (
	toolScript    = "script"
	toolInclude   = "include"
	toolLLMAction = "llm-action"
)

// A stepReader turns each shape of file into the same Steps.
type stepReader struct {
	validator Validator
	llmNames  map[string]string
}

// shapes returns which of the keys that hold a sequence's steps the file has.
func shapes(file object) []string {
	return slices.DeleteFunc([]string{"commands", "steps", toolScript}, func(key string) bool { return !file.has(key) })
}

func readSteps(file object, v Validator) {
	r, seq := stepReader{v, map[string]string{}}, file.seq
	found := shapes(file)
	switch {
	case len(found) == 0:
		file.errorf(file.value, `the file has no steps: it needs "commands", "steps" or "script"`)
	case len(found) > 1:
		file.errorf(file.value.Get(found[1]), "the file has both %q and %q; keep one", found[0], found[1])
	case file.value.Get(found[0]).Kind() == jsonv.Array && len(file.value.Get(found[0]).Items()) == 0:
		file.errorf(file.value.Get(found[0]), "the file has no steps: %q is empty", found[0])
	}
	file.each("commands", "step", func(o object) { seq.Steps = append(seq.Steps, r.command(o)) })
	file.each("steps", "step", func(o object) { seq.Steps = append(seq.Steps, r.entry(o)) })
	if file.filled(toolScript) != "" {
		script := file.value.Get(toolScript)
		step := Step{Tool: toolScript, Params: jsonv.NewObject(jsonv.Member{Key: toolScript, Value: script})}
		seq.Steps = append(seq.Steps, r.finish(object{seq, script, "step 1", file.declared("steps").Element.Fields}, step))
	}
	file.each("teardown", "teardown step", func(o object) { seq.Teardown = append(seq.Teardown, r.command(o)) })
}

// command reads {tool, params}.
func (r stepReader) command(o object) Step {
	o.unknownKeys(o.warnf)
	return r.finish(o, toolCall(o, "params"))
}

// entry reads {type, name, ...}.
func (r stepReader) entry(o object) Step {
	step := Step{Tool: o.required("type"), Params: o.value}
	if !o.oneOf("type", step.Tool) {
		step.Tool = ""
	}
	if step.Tool == format.ToolCall {
		o.unknownKeys(o.warnf)
		step = toolCall(o, "input")
	} else {
		step.Params = inlineParams(o.value, step.Tool == toolLLMAction)
	}
	if step.Tool != toolLLMAction {
		step.Name = o.text("name")
	}
	return r.finish(o, step)
}

// toolCall leaves Tool empty if the step is too malformed to be checked.
func toolCall(o object, paramsKey string) Step {
	step := Step{Tool: o.required("tool"), Params: o.get(paramsKey)}
	if step.Params.IsZero() {
		step.Params = jsonv.NewObject()
		if o.has(paramsKey) {
			step.Tool = ""
		}
	}
	return step
}

func inlineParams(entry jsonv.Value, keepName bool) jsonv.Value {
	shared := param.Of[format.Shared]()
	return jsonv.NewObject(slices.DeleteFunc(slices.Clone(entry.Members()), func(m jsonv.Member) bool {
		return m.Key == "type" || param.Find(shared, m.Key) != nil ||
			m.Key == "name" && !keepName || isAnnotation(m.Key)
	})...)
}

// finish reads what all shapes share, and checks the step.
func (r stepReader) finish(o object, step Step) Step {
	step.Line = o.value.Line()
	step.Comment = o.text("comment")
	delay := o.get("delay")
	if ms := delay.Num(); ms < 0 || ms > math.MaxInt32 {
		o.errorf(delay, `"delay" must be from 0 to %d ms, not %s`, math.MaxInt32, delay)
	} else {
		step.Delay = time.Duration(ms * float64(time.Millisecond))
	}
	if step.Tool == toolLLMAction {
		named := object{o.seq, o.value.With("name", step.Params.Get("name")), o.place, param.Of[format.Entry]()}
		step.Name = named.required("name")
		claim(r.llmNames, named, "name", step.Name)
	}
	if reader, ok := r.validator.(paramReader); ok {
		step.Params = reader.Spelled(step.Tool, step.Params)
		for _, key := range reader.InlineParams(step.Tool, step.Params) {
			r.inline(o, step.Params, key)
		}
	}
	if step.Tool != "" {
		r.check(o, step)
	}
	return step
}

// A paramReader is a [Validator] that knows what a step's parameters are.
type paramReader interface {
	Spelled(tool string, params jsonv.Value) jsonv.Value
	InlineParams(tool string, params jsonv.Value) []string
}

// inline checks the list of steps that a parameter holds, and records the sequences that they run.
func (r stepReader) inline(o object, params jsonv.Value, key string) {
	list := *param.Find(fileKeys(), "commands")
	list.Name = key
	if len(params.Get(key).Items()) == 0 {
		o.errorf(params.Get(key), "%q has no steps", key)
	}
	holder := object{seq: o.seq, value: params, keys: []param.Param{list}}
	holder.each(key, o.place+" > "+key+" step", func(inner object) { r.command(inner) })
}

// check asks the validator about the step, and records the sequences that it runs.
func (r stepReader) check(o object, step Step) {
	var targets []string
	if r.validator != nil {
		var err error
		if targets, err = r.validator.CheckStep(step.Tool, step.Params); err != nil {
			o.errorf(o.value, "%v", err)
			return
		}
	}
	kind, special := specialCall(step)
	if special != "" && !strings.Contains(special, "{{") {
		o.seq.calls = append(o.seq.calls, call{kind, special, o.place, step.Line})
	}
	for _, target := range targets {
		if target != special {
			o.seq.calls = append(o.seq.calls, call{callByName, target, o.place, step.Line})
		}
	}
}

// specialCall returns the target that is more than a name to look up: an
// include, which may not form a cycle, or an id.
func specialCall(step Step) (callKind, string) {
	switch {
	case step.Tool == toolInclude:
		return callInclude, step.Params.Get("scenario").Str()
	case step.Tool == "replay" && step.Params.Get("action").Str() == "run" && step.Params.Get("name").Str() == "":
		return callByID, step.Params.Get("sequenceId").Str()
	}
	return callByName, ""
}
