package reporters

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/result"
)

// WriteResults streams a suite to w as the JSON of the results file.
func WriteResults(w io.Writer, suite *result.Suite) error {
	out := stream{w: w}
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	encode := func(v any, margin string) string {
		b.Reset()
		enc.SetIndent(margin, "  ")
		out.err = cmp.Or(out.err, enc.Encode(v))
		return strings.TrimSuffix(b.String(), "\n")
	}
	// The outer Sequences hides the suite's, which follow one at a time.
	front := encode(struct {
		Summary string `json:"summary"`
		*result.Suite
		Sequences []struct{} `json:"sequences"`
	}{Summary(suite), suite, []struct{}{}}, "")
	out.print(strings.TrimSuffix(front, "]\n}"))
	separator := "\n    "
	for _, seq := range suite.Sequences {
		if seq.Tags == nil {
			seq.Tags = []string{}
		}
		if seq.TeardownErrors == nil {
			seq.TeardownErrors = []string{}
		}
		out.print(separator)
		out.print(encode(&seq, "    "))
		separator = ",\n    "
	}
	out.print("\n  ]\n}\n")
	return out.err
}

// ReadResults reads a results file of any size. Its errors name the file.
func ReadResults(path string) (*result.Suite, error) {
	suite, err := readResults(path)
	err = textfile.WithoutPath(err)
	if err != nil {
		return nil, fmt.Errorf("results file %s: %w", path, err)
	}
	return suite, nil
}

func readResults(path string) (*result.Suite, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the file is empty")
	}
	var suite result.Suite
	if err := json.Unmarshal([]byte(text), &suite); err != nil {
		return nil, explainJSON(text, err)
	}
	return &suite, checkResults(&suite)
}

const notResults = "it is not a file that --results wrote"

// explainJSON gives a decoding error its place in text.
func explainJSON(text string, err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := 1 + strings.Count(text[:min(int(wrong.Offset), len(text))], "\n")
		return fmt.Errorf("line %d: %s cannot be a JSON %s; %s", line, cmp.Or(wrong.Field, "the whole file"), wrong.Value, notResults)
	}
	if _, syntax := jsonv.Parse(text); syntax != nil {
		return syntax
	}
	return err
}

func checkResults(suite *result.Suite) error {
	if suite.Sequences == nil {
		return errors.New(`there is no "sequences" list; ` + notResults)
	}
	if s := suite.Shard; s != nil && (s.Index < 1 || s.Index > s.Count) {
		return fmt.Errorf("there can be no shard %d/%d", s.Index, s.Count)
	}
	for i := range suite.Sequences {
		seq := &suite.Sequences[i]
		if pathOf(seq) == "" {
			return fmt.Errorf(`sequence %d has no "path"`, i+1)
		}
		switch seq.Verdict {
		case result.Pass, result.Fail, result.Error, result.Skip:
		default:
			return fmt.Errorf("sequence %q has the verdict %q; want pass, fail, error or skip", pathOf(seq), seq.Verdict)
		}
	}
	return nil
}
