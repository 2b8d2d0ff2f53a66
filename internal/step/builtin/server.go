package builtin

import (
	"context"
	"errors"
	"fmt"

	"github.com/seqtest/seqtest/internal/config"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/devserver"
)

// serverSteps use the engine's servers, which outlive the sequence that starts them.
func serverSteps(settings *config.Config) []step.Def {
	defs := []step.Def{
		step.Define("server", "start", "Starts a dev server and waits for its port. It stays for later sequences.",
			func(ctx context.Context, h step.Host, p ServerStart) (any, error) {
				return whenReady(h)(h.State().Servers.Start(ctx, p.Spec()))
			}).Refusing(refuseTokenInCommand),
		step.Define("server", "stop", "Stops a server that was started here, and all that it started.",
			func(_ context.Context, h step.Host, p ServerID) (any, error) {
				return h.State().Servers.Stop(p.ServerID)
			}),
		step.Define("server", "restart", "Stops such a server and starts it again.",
			func(ctx context.Context, h step.Host, p ServerID) (any, error) {
				return whenReady(h)(h.State().Servers.Restart(ctx, p.ServerID))
			}),
		step.Define("server", "stopAll", "Stops every such server.", func(_ context.Context, h step.Host, _ none) (any, error) {
			return struct {
				Servers []devserver.Status `json:"servers"`
			}{h.State().Servers.StopAll()}, nil
		}),
	}
	for i, def := range defs {
		defs[i] = def.As(step.Flow).SelfTimed().Needing(step.Needs{Command: true})
		if !settings.AllowCommands {
			defs[i].Refuse = func(jsonv.Value) error {
				return errors.New("it is refused without --allow-commands or Options.AllowCommands, since it starts or stops a program")
			}
		}
	}
	return defs
}

// ServerStart is the parameters of server start. The manager reports those that are missing.
type ServerStart struct {
	ID      string            `json:"id" doc:"A name for the server."`
	Command string            `json:"command" literal:"true" doc:"A line for the shell."`
	Cwd     string            `json:"cwd" default:"." doc:"Its working directory."`
	Env     map[string]string `json:"env" doc:"More environment variables."`
	Port    int               `json:"port" min:"1" max:"65535" doc:"The port to wait for; by default that of a URL that it prints."`
}

// Spec converts p.
func (p ServerStart) Spec() devserver.Spec {
	return devserver.Spec{ID: p.ID, Command: p.Command, Dir: p.Cwd, Env: p.Env, Port: p.Port}
}

// ServerID is the parameter of the actions on one server.
type ServerID struct {
	ServerID string `json:"serverId" doc:"The id that it was started with."`
}

func refuseTokenInCommand(params jsonv.Value) error {
	if step.HasToken(params.Get("command").Str()) {
		return errors.New(`"command" goes to the shell, so it may hold no token; pass values in "env"`)
	}
	return nil
}

// whenReady fails a server that never opened its port. One with no known port may be a worker.
func whenReady(h step.Host) func(devserver.Status, error) (any, error) {
	return func(status devserver.Status, err error) (any, error) {
		switch {
		case err != nil:
			return nil, err
		case !status.Ready && status.Port != 0:
			return status, fmt.Errorf("server %q is running, but does not accept connections on port %d", status.ID, status.Port)
		case !status.Ready:
			h.Warn(`server %q printed no local URL, so it may not be ready; give its "port"`, status.ID)
		}
		return status, nil
	}
}
