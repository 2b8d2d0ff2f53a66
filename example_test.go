package seqtest_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/seqtest/seqtest"
)

// Each file under sequences/ becomes a subtest.
func ExampleRun() {
	_ = func(t *testing.T) { // func TestApp(t *testing.T)
		seqtest.Run(t, seqtest.Options{Handler: http.FileServer(http.Dir("site"))})
	}
}

// Setup gives each sequence an app of its own, and a step written in Go looks inside it:
//
//	{"tool": "lastEmail", "params": {"to": "{{var:user}}", "saveAs": "email"}}
func ExampleRun_setupAndSteps() {
	_ = func(t *testing.T) { // func TestApp(t *testing.T)
		seqtest.Run(t, seqtest.Options{
			Setup: func(_ *testing.T, env *seqtest.Env) {
				app := &shop{}
				env.Handler, env.State = app, app
				env.Vars["user"] = "ada@example.com"
			},
			Steps: map[string]seqtest.StepFunc{
				"lastEmail": func(ctx context.Context, params map[string]any) (any, error) {
					to, _ := params["to"].(string)
					return seqtest.EnvOf(ctx).State.(*shop).lastEmail(to)
				},
			},
		})
	}
}

type shop struct{ http.ServeMux }

func (*shop) lastEmail(to string) (string, error) {
	return "", errors.New("no email was sent to " + to)
}
