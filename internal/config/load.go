package config

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/retarget"
	"github.com/seqtest/seqtest/internal/lang/rules"
	"github.com/seqtest/seqtest/internal/param"
)

// Inputs are the sources of options besides the files. Each may be nil.
type Inputs struct {
	Flags   map[string][]string // the texts given to each flag, by its name
	Getenv  func(string) string // an empty variable is not set
	Options any                 // a struct whose fields are named as in Config; a zero field is not set
	// NoFile keeps settings files from being read.
	NoFile bool
}

// A layer holds the checked values of one source, as an object.
type layer struct {
	source Source
	values jsonv.Value
}

// Load returns the options that hold. Its errors name the flag, variable, field or line at fault.
func Load(in Inputs) (*Config, error) {
	table := Table()
	layers, err := in.layers(table)
	if err != nil {
		return nil, err
	}
	c, err := merge(layers)
	if err != nil || in.NoFile {
		return c, err
	}
	file, err := findFile(c.File, c.Dir)
	if err != nil {
		return nil, err
	}
	own, err := readFile(file, table)
	if err != nil {
		return nil, err
	}
	dir := c.Dir
	if dir == "" {
		dir = defaultDir(file, own)
	}
	inherited, err := readDevharness(dir, table)
	if err != nil {
		return nil, err
	}
	if c, err = merge(append([]layer{{FromFile, inherited}, {FromFile, own}}, layers...)); err != nil {
		return nil, err
	}
	c.Dir, c.File = dir, file
	return c, nil
}

// layers returns the values given, weakest first.
func (in Inputs) layers(table []Option) ([]layer, error) {
	layers := []layer{{source: FromOptions}, {source: FromVariable}, {source: FromFlag}}
	var errs []error
	add := func(l *layer, o *Option, name string, v jsonv.Value, err error) {
		if err == nil {
			err = check(o.Name, v)
		}
		if err != nil {
			problem := err.Error()
			if e := fault.From(err); e.Path == o.Name { // the source's own name for it stands for the key
				problem = cmp.Or(e.Problem, problem)
			}
			errs = append(errs, fmt.Errorf("%s: %s", name, problem))
		}
		l.values = l.values.With(o.Name, v)
	}
	for i := range table {
		o := &table[i]
		if v, err := in.field(o.Field); !v.IsZero() || err != nil {
			add(&layers[0], o, "Options."+o.Field, v, err)
		}
		texts := in.Flags[o.Flag]
		if o.Variable != "" && in.Getenv != nil && in.Getenv(o.Variable) != "" {
			v, err := o.parse([]string{in.Getenv(o.Variable)})
			add(&layers[1], o, o.Variable, v, err)
		}
		if len(texts) > 0 {
			v, err := o.parse(texts)
			add(&layers[2], o, "--"+o.Flag, v, err)
		}
	}
	return layers, errors.Join(errs...)
}

func (in Inputs) field(name string) (jsonv.Value, error) {
	if in.Options == nil || name == "" {
		return jsonv.Value{}, nil
	}
	field := reflect.ValueOf(in.Options).FieldByName(name)
	if !field.IsValid() || field.IsZero() {
		return jsonv.Value{}, nil
	}
	if d, ok := field.Interface().(time.Duration); ok {
		return jsonv.NewString(d.String()), nil
	}
	return jsonv.Of(field.Interface())
}

// check refuses a value that the option with this key cannot take.
func check(key string, v jsonv.Value) error {
	if key == "rules" && v.Num() > rules.Latest && v.Decimal().IsWhole() {
		return rules.Check(int(min(v.Num(), math.MaxInt32)))
	}
	var c Config
	err := (&param.Decoder{Noun: "key"}).Object(params(), jsonv.NewObject().With(key, v), &c)
	switch {
	case err != nil:
		return err
	case slices.Contains(c.Folders, ""):
		return param.Invalid(key, errors.New("a folder's name is empty"))
	case c.Headers != nil:
		return checkHeaders(c.Headers)
	case c.WebServer != nil:
		if _, err := c.WebServer.Wait(); err != nil {
			return param.Invalid("webServer.timeout", err)
		}
		_, err = retarget.New("", []string{c.WebServer.URL})
		if err != nil || strings.TrimSpace(c.WebServer.Command) == "" || c.WebServer.URL == "" {
			return errors.New(`"webServer" needs a "command", and a "url" such as http://localhost:3000`)
		}
	}
	_, err = retarget.New(c.BaseURL, c.KeepOrigins)
	return err
}

// merge lets later layers win; the flags are last. Objects are merged key by key.
func merge(layers []layer) (*Config, error) {
	values, sources := jsonv.NewObject(), map[string]Source{}
	for _, l := range layers {
		for _, m := range l.values.Members() {
			v := m.Value
			if m.Key == "headers" {
				v = withCanonicalNames(v)
			}
			if under := values.Get(m.Key); under.Kind() == jsonv.Object && v.Kind() == jsonv.Object {
				for _, inner := range v.Members() {
					under = under.With(inner.Key, inner.Value)
				}
				v = under
			}
			values, sources[m.Key] = values.With(m.Key, v), l.source
		}
	}
	c, err := param.Decode[Config](values)
	if values.Get("clickValidation").Get("failOnConsoleErrors").Bool() { // asked for by name, whatever the rule set
		c.Click.ConsoleErrorsFailMode = cmp.Or(c.Click.ConsoleErrorsFailMode, "error")
	}
	c.sources, c.flags = sources, layers[len(layers)-1].values
	return &c, err
}
