package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/seqtest/seqtest/internal/batch"
	"github.com/seqtest/seqtest/internal/secret"
	"github.com/seqtest/seqtest/result"
)

type batchCommand struct {
	connect, target string
	timeoutMs       int
}

func newBatchCommand() *cobra.Command {
	var b batchCommand
	cmd := &cobra.Command{
		Use:   "batch FILE --connect CDP_URL",
		Short: "Run a few strict steps on a page that is already open",
		Long: `Run up to 100 steps on a page that is already open, and print one JSON receipt.
FILE holds {"steps": [...]}; with -, they are read from standard input. The
actions are click, fill, select, check, press, wait, read and checkpoint.

` + batch.Advice + `

Exit codes: 0 completed; 1 failed; 2 invalid input; 3 no such browser or page.`,
		Example: `  seqtest batch edits.json --connect http://127.0.0.1:9222 --target /orders`,
		Args:    needsArgs("one file of steps, or - for standard input", 1, 1),
		RunE:    func(cmd *cobra.Command, args []string) error { return b.run(cmd, args[0]) },
	}
	cmd.Flags().StringVar(&b.connect, "connect", "", "The browser's debugging `URL`, http:// or ws://.")
	cmd.Flags().StringVar(&b.target, "target", "", "The `PAGE`: its id, the start of its id or a part of its URL. Needed if several are open.")
	cmd.Flags().IntVar(&b.timeoutMs, "timeout-ms", batch.DefaultTimeoutMs, fmt.Sprintf("The deadline of the whole batch, `N` from 1 to %d.", batch.MaxTimeoutMs))
	return cmd
}

func (b batchCommand) run(cmd *cobra.Command, file string) error {
	if b.connect == "" {
		return errors.New("batch needs --connect, the debugging address of the browser that has the page open")
	}
	if err := batch.CheckAddress(b.connect); err != nil {
		return fmt.Errorf("--connect: %w", err)
	}
	timeout, err := batch.Timeout(b.timeoutMs)
	if err != nil {
		return fmt.Errorf("--timeout-ms: %w", err)
	}
	var steps batch.Batch
	if file == "-" {
		steps, err = batch.Read("standard input", cmd.InOrStdin())
	} else {
		steps, err = batch.ReadFile(file)
	}
	if err != nil {
		return err
	}
	receipt, err := steps.RunAt(cmd.Context(), b.connect, b.target, timeout, projectSecrets())
	if err != nil {
		return exitWith(result.ExitInfrastructure, err)
	}
	if _, err := fmt.Fprintln(cmd.OutOrStdout(), receipt.JSON()); err != nil || receipt.Failure != nil {
		return exitWith(result.ExitFail, err)
	}
	return nil
}

// projectSecrets returns those that the sequences here name. A batch needs no project, so a broken one has none.
func projectSecrets() *secret.Masker {
	_, engine, err := new(optionSet).openToRead()
	if err != nil {
		return nil
	}
	defer engine.Close()
	_, _ = engine.Load()
	return engine.NewSession(false).Secrets()
}
