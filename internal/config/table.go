package config

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/param"
)

// An Option is one row of the table. A name is empty if that source cannot set it.
type Option struct {
	param.Param        // Name is the option's key
	Flag        string // without dashes
	Value       string // the word for the flag's value; empty for a switch
	Variable    string
	Field       string // of the root package's Options
	GoDoc       string // what the comment of that field adds to Doc
	Type        reflect.Type
	InFile      bool
	Group       string

	path bool
}

// Table returns every option.
func Table() []Option { return slices.Clone(options()) }

var (
	params  = sync.OnceValue(param.Of[Config])
	options = sync.OnceValue(readTable)
)

func readTable() []Option {
	table := make([]Option, len(params()))
	for i, p := range params() {
		field := reflect.TypeFor[Config]().Field(i)
		not := strings.Split(field.Tag.Get("not"), ",")
		o := Option{Param: p, InFile: !slices.Contains(not, "file"), Group: field.Tag.Get("group"), path: field.Tag.Get("path") != ""}
		o.GoDoc, o.Type = field.Tag.Get("go"), field.Type
		o.Flag, o.Value, _ = strings.Cut(field.Tag.Get("flag"), " ")
		if o.Flag != "" && !slices.Contains(not, "variable") {
			o.Variable = "SEQTEST_" + strings.ToUpper(strings.ReplaceAll(o.Flag, "-", "_"))
		}
		if !slices.Contains(not, "field") {
			o.Field = field.Name
		}
		table[i] = o
	}
	return table
}

// FileParams describes the keys of seqtest.json, for its schema.
func FileParams() []param.Param {
	var params []param.Param
	for _, o := range Table() {
		if o.InFile {
			params = append(params, o.Param)
		}
	}
	return params
}

// Repeats reports whether the option's flag may be given several times.
func (o *Option) Repeats() bool { return o.Element != nil }

// parse reads the texts of a flag, or the one of a variable. What it cannot
// read stays a string, for check to refuse.
func (o *Option) parse(texts []string) (jsonv.Value, error) {
	last := texts[len(texts)-1]
	switch o.Kinds[0] {
	case jsonv.Bool:
		if b, err := strconv.ParseBool(last); err == nil {
			return jsonv.NewBool(b), nil
		}
		return jsonv.Value{}, fmt.Errorf("%q is neither true nor false", last)
	case jsonv.Number:
		if n, err := strconv.Atoi(last); err == nil {
			return jsonv.NewInt(n), nil
		}
	case jsonv.Array:
		return parseList(texts), nil
	case jsonv.Object:
		return parsePairs(texts)
	default:
	}
	return jsonv.NewString(last), nil
}

// parseList splits at commas, except those within the braces of a glob.
func parseList(texts []string) jsonv.Value {
	var items []jsonv.Value
	for _, text := range texts {
		start, depth := 0, 0
		for i, char := range text {
			switch {
			case char == '{':
				depth++
			case char == '}':
				depth--
			case char == ',' && depth <= 0:
				items, start = append(items, jsonv.NewString(strings.TrimSpace(text[start:i]))), i+1
			}
		}
		if text != "" {
			items = append(items, jsonv.NewString(strings.TrimSpace(text[start:])))
		}
	}
	return jsonv.NewArray(items...)
}

// parsePairs reads texts that are each KEY=VALUE or a JSON object. Its errors quote no value, which may be a secret.
func parsePairs(texts []string) (jsonv.Value, error) {
	pairs := jsonv.NewObject()
	for _, text := range texts {
		if strings.HasPrefix(text, "{") {
			object, err := jsonv.Parse(text)
			if err != nil {
				return pairs, fmt.Errorf("not a JSON object: %w", err)
			}
			for _, m := range object.Members() {
				pairs = pairs.With(m.Key, jsonv.NewString(m.Value.Text()))
			}
			continue
		}
		key, value, ok := strings.Cut(text, "=")
		if !ok || key == "" {
			return pairs, errors.New("write KEY=VALUE or a JSON object")
		}
		pairs = pairs.With(key, jsonv.NewString(value))
	}
	return pairs, nil
}

// Help returns the option's doc with its choices, any more sentences, and its default.
func (o *Option) Help(more ...string) string {
	sentences := []string{o.Doc}
	if o.Enum != nil {
		sentences = append(sentences, "One of "+strings.Join(o.Enum, ", ")+".")
	}
	sentences = append(sentences, more...)
	if !o.Default.IsZero() {
		sentences = append(sentences, "The default is "+o.Default.Text()+".")
	}
	return strings.Join(sentences, " ")
}
