package builtin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/sys/proc"
)

func commandStep() step.Def {
	return step.Define("command", "", "Runs a program. It needs --allow-commands or Options.AllowCommands.", runCommand).
		As(step.Flow).Saving().Needing(step.Needs{Command: true}).Refusing(refuseValuesAsCode).
		Summarized(func(params jsonv.Value) string {
			program := params.Get("command").Str()
			if argv := params.Get("argv").Items(); len(argv) > 0 {
				program = argv[0].Text()
			}
			return "command " + step.Quote(program)
		})
}

type commandParams struct {
	Argv         []jsonv.Value          `json:"argv" type:"string,number,boolean" doc:"The program and its arguments, with no shell."`
	Command      string                 `json:"command" literal:"true" doc:"Or a line for the shell. It takes no tokens; pass values in env."`
	Cwd          string                 `json:"cwd" doc:"Relative to the sequence's file; by default the working directory."`
	Env          map[string]jsonv.Value `json:"env" type:"string,number,boolean" doc:"More environment variables."`
	AssignTo     step.Variable          `json:"assignTo" doc:"Stores {stdout, stderr, exitCode}."`
	AllowFailure bool                   `json:"allowFailure" doc:"Pass whatever the exit code."`
}

func (p commandParams) Validate() error {
	if (len(p.Argv) == 0) == (strings.TrimSpace(p.Command) == "") {
		return errors.New(`it needs one of "argv" and "command"`)
	}
	for name := range p.Env {
		if name == "" || strings.Contains(name, "=") {
			return fmt.Errorf(`"env" has %q, which cannot be a variable's name`, name)
		}
	}
	return nil
}

// refuseValuesAsCode keeps tokens out of whatever chooses the program or is read by a shell.
func refuseValuesAsCode(params jsonv.Value) error {
	var argv []string
	for _, item := range params.Get("argv").Items() {
		argv = append(argv, item.Text())
	}
	switch {
	case step.HasToken(params.Get("command").Str()):
		return errors.New(`"command" is read by a shell, so it cannot hold a token; pass the value in "env", or use "argv"`)
	case step.HasToken(params.Get("argv").Str()) || len(argv) > 0 && step.HasToken(argv[0]):
		return errors.New(`"argv" cannot name its program by a token`)
	}
	for i := range argv {
		if slices.ContainsFunc(shellCode(argv[i], argv[i+1:]), step.HasToken) {
			return fmt.Errorf(`%s would read a token's value as shell syntax; pass the value in "env"`, argv[i])
		}
	}
	return nil
}

// shellCode returns the arguments that program reads as code, if it is a well-known shell.
func shellCode(program string, args []string) []string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/"))), ".exe")
	switch {
	case name == "cmd" || name == "powershell" || name == "pwsh" || isBatchFile(name):
		return args
	case !slices.Contains([]string{"sh", "ash", "bash", "dash", "ksh", "zsh", "fish"}, name):
		return nil
	}
	command := false
	for i, arg := range args {
		switch {
		case strings.HasPrefix(arg, "-") || strings.HasPrefix(arg, "+"):
			command = command || !strings.HasPrefix(arg, "--") && strings.Contains(arg, "c")
		case command && !strings.HasSuffix(args[i-1], "o"): // -o takes an option's name
			return args[:i+1]
		}
	}
	return nil
}

func isBatchFile(name string) bool {
	return slices.Contains([]string{".bat", ".cmd"}, strings.ToLower(path.Ext(name)))
}

func (p commandParams) build(h step.Host) (*exec.Cmd, error) {
	cmd := proc.Shell(p.Command)
	if len(p.Argv) > 0 {
		var argv []string
		for _, item := range p.Argv {
			argv = append(argv, item.Text())
		}
		cmd = exec.Command(argv[0], argv[1:]...)
		// Windows hands a batch file, such as npm.cmd, to its shell.
		if runtime.GOOS == "windows" && isBatchFile(cmd.Path) && strings.ContainsAny(strings.Join(argv[1:], ""), "\"%!^&|<>()\r\n") {
			return nil, fmt.Errorf(`%s is a batch file, which would read an argument as shell syntax; pass the value in "env"`, cmd.Path)
		}
	}
	if p.Cwd != "" {
		cmd.Dir = h.Path(p.Cwd)
	}
	cmd.Env = cmd.Environ()
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		cmd.Env = append(cmd.Env, name+"="+p.Env[name].Text())
	}
	return cmd, nil
}

func runCommand(ctx context.Context, h step.Host, p commandParams) (any, error) {
	if !h.Settings().AllowCommands { // a token can hide its file from the check before step 1
		return nil, errors.New("it starts a program, which needs --allow-commands or Options.AllowCommands")
	}
	cmd, err := p.build(h)
	if err != nil {
		return nil, err
	}
	var stdout, stderr commandStream
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	group, err := proc.StartTied(cmd)
	if err != nil {
		return nil, fault.New("cannot start it: %w", err).With("cwd", cmd.Dir)
	}
	select {
	case <-group.Done():
	case <-ctx.Done():
	}
	group.Kill()
	<-group.Done()
	if stdout.cut || stderr.cut {
		h.Note("only the first MiB of each stream is kept")
	}
	code := cmd.ProcessState.ExitCode()
	output := jsonv.NewObject().With("stdout", jsonv.NewString(stdout.String())).With("stderr", jsonv.NewString(stderr.String())).With("exitCode", jsonv.NewInt(code))
	err = h.Save(string(p.AssignTo), output, fmt.Sprintf("command, exit code %d", code))
	if ctx.Err() != nil {
		err = fmt.Errorf("it was killed: %w", context.Cause(ctx))
	} else if code != 0 && !p.AllowFailure {
		err = cmp.Or(err, fmt.Errorf("it failed: %v", cmd.ProcessState))
	}
	if err != nil {
		return output, fault.From(err).With("stderr", stderr.tail(h)).With("stdout", stdout.tail(h))
	}
	return output, nil
}

// A commandStream keeps the first MiB that is written to it.
type commandStream struct {
	data []byte
	cut  bool
}

func (s *commandStream) Write(p []byte) (int, error) {
	room := min(len(p), 1<<20-len(s.data))
	s.data, s.cut = append(s.data, p[:room]...), s.cut || room < len(p)
	return len(p), nil
}

func (s *commandStream) String() string { return strings.ToValidUTF8(string(s.data), "\uFFFD") }

// tail returns the end, where a program says why it failed. It is masked before it is cut.
func (s *commandStream) tail(h step.Host) string {
	const limit = 1500
	text := s.String()
	if s.cut {
		text += "…" // by which the start of a secret is still masked
	}
	text = strings.TrimSpace(h.Secrets().Mask(text))
	if len(text) > limit {
		return "…" + strings.ToValidUTF8(text[len(text)-limit:], "")
	}
	return text
}
