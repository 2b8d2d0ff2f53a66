package sandbox

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// stopGrace is how long a worker has to say where its script was, before it is killed.
const stopGrace = 3 * time.Second

// A worker is the process that runs one script. It exits when its input closes,
// so it cannot outlive this one.
type worker struct {
	cmd    *exec.Cmd
	out    *bufio.Scanner
	stderr head

	mu sync.Mutex
	in io.Writer
}

func startWorker() (*worker, error) {
	const running = "/proc/self/exe" // still this program if its file has been rebuilt
	path, err := os.Executable()
	if _, missing := os.Lstat(running); runtime.GOOS == "linux" && missing == nil {
		path, err = running, nil
	}
	if err != nil {
		return nil, err
	}
	w := &worker{cmd: exec.Command(path, workerFlag)}
	w.cmd.Args[0], w.cmd.Stderr, w.cmd.WaitDelay = os.Args[0], &w.stderr, time.Second
	if w.in, err = w.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := w.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	w.out = bufio.NewScanner(out)
	w.out.Buffer(nil, 4*maxData)
	return w, w.cmd.Start()
}

func (w *worker) send(r request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_ = json.NewEncoder(w.in).Encode(r) // if the worker has died, receive says why
}

func (w *worker) receive() (m report, err error) {
	for w.out.Scan() {
		if _, line, ours := bytes.Cut(w.out.Bytes(), []byte(mark)); ours {
			return m, json.Unmarshal(line, &m)
		}
	}
	w.close()
	said := w.stderr.text.String()
	switch {
	case errors.Is(w.out.Err(), bufio.ErrTooLong):
		return m, fmt.Errorf("the script passed on more than %d MiB at once", maxData>>20)
	case strings.Contains(said, "stack exceeds"):
		return m, errors.New(tooDeep)
	case strings.Contains(said, "out of memory"), strings.Contains(said, "cannot allocate memory"):
		return m, errors.New(tooBig)
	}
	return m, fmt.Errorf("the script's process ended early (%v)\n%s", w.cmd.ProcessState, strings.TrimSpace(said))
}

func (w *worker) stop() {
	time.AfterFunc(stopGrace, w.kill)
	w.send(request{Stop: true})
}

func (w *worker) kill() { _ = w.cmd.Process.Kill() } // fails only if it is gone already

func (w *worker) close() {
	w.kill()
	_ = w.cmd.Wait() // reports the kill
}

// A head keeps the start of what is written to it.
type head struct{ text strings.Builder }

func (h *head) Write(p []byte) (int, error) {
	h.text.Write(p[:min(len(p), 4096-h.text.Len())])
	return len(p), nil
}
