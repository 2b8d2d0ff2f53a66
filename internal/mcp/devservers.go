package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/step/builtin"
	"github.com/seqtest/seqtest/internal/sys/devserver"
	"github.com/seqtest/seqtest/internal/wording"
)

func (s *Server) serverTool() tool {
	servers := s.engine.Servers()
	return newActionTool("server", "Runs dev servers, which stop when seqtest does. Starting one needs --allow-commands.",
		newAction("start", "Runs a command and waits for its port.", func(ctx context.Context, p builtin.ServerStart) (reply, error) {
			if !s.engine.Options().Settings.AllowCommands {
				return reply{}, fault.Coded("COMMANDS_NOT_ALLOWED", "a server is a program, so it needs seqtest mcp --allow-commands")
			}
			return describeServer(servers.Start(ctx, p.Spec()))
		}),
		newAction("stop", "Ends one.", func(_ context.Context, p builtin.ServerID) (reply, error) {
			return describeServer(servers.Stop(p.ServerID))
		}),
		newAction("restart", "Stops and starts one.", func(ctx context.Context, p builtin.ServerID) (reply, error) {
			return describeServer(servers.Restart(ctx, p.ServerID))
		}),
		newAction("logs", "Gives its last 100 lines.", func(_ context.Context, p builtin.ServerID) (reply, error) {
			logs, err := servers.Logs(p.ServerID)
			if err != nil {
				return reply{}, err
			}
			s.session.Secrets().Scrub(&logs.Lines)
			return reply{text: strings.Join(append(logs.Lines, "Logs: "+logs.StdoutPath+", "+logs.StderrPath), "\n"), data: logs}, nil
		}),
		newAction("list", "Lists them.", func(context.Context, none) (reply, error) { return describeServers(servers.List()), nil }),
		newAction("stopAll", "Ends them all.", func(context.Context, none) (reply, error) { return describeServers(servers.StopAll()), nil }),
	)
}

func describeServer(status devserver.Status, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{text: serverLine(status), data: status}, nil
}

func describeServers(all []devserver.Status) reply {
	lines := []string{wording.Count(len(all), "server")}
	for _, status := range all {
		lines = append(lines, serverLine(status))
	}
	return reply{text: strings.Join(lines, "\n"), data: struct {
		Servers []devserver.Status `json:"servers"`
	}{all}}
}

func serverLine(s devserver.Status) string {
	switch {
	case s.Ready:
		return fmt.Sprintf("%s: ready on port %d (pid %d)", s.ID, s.Port, s.PID)
	case s.Running:
		return fmt.Sprintf("%s: running, but not accepting connections (pid %d)", s.ID, s.PID)
	}
	return s.ID + ": " + s.Exit
}
