package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"

	"bench/board"
	"bench/notes"
)

// An app is a running server that counts the writes that it receives.
type app struct {
	url        string
	takeWrites func() (int, error) // since the last call
	stop       func()
}

func startNotes(context.Context, options, string) (*app, error) {
	var writes atomic.Int64
	return startHandler(notes.Handler(&writes), &writes), nil
}

// startBoard leaves the app's script in dir, for the Go test that serves a board of its own.
func startBoard(ctx context.Context, o options, dir string) (*app, error) {
	script, err := board.Bundle(ctx, o.modules)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "board.js"), script, 0o644); err != nil {
		return nil, err
	}
	var writes atomic.Int64
	return startHandler(board.Handler(script, &writes), &writes), nil
}

func startHandler(handler http.Handler, writes *atomic.Int64) *app {
	server := httptest.NewServer(handler)
	return &app{
		url:        server.URL,
		takeWrites: func() (int, error) { return int(writes.Swap(0)), nil },
		stop:       server.Close,
	}
}

// startPocketBase builds and starts a server from another module, which keeps PocketBase's dependencies out of this one.
func startPocketBase(ctx context.Context, o options, dir string) (*app, error) {
	binary := filepath.Join(dir, "pocketbase")
	build := command{
		dir:  filepath.Join(o.source, "..", "testdata", "pocketbase"),
		args: []string{"go", "build", "-o", binary, "./server"},
	}
	if err := build.run(ctx); err != nil {
		return nil, err
	}

	server := exec.Command(binary)
	server.Stderr = os.Stderr
	stdin, err := server.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := server.Start(); err != nil {
		return nil, err
	}
	stop := func() {
		_ = stdin.Close() // the server ends with its input
		_ = server.Wait()
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		stop()
		return nil, fmt.Errorf("PocketBase printed no URL: %w", err)
	}
	url := strings.TrimSpace(line)
	return &app{
		url:        url,
		takeWrites: func() (int, error) { return takePocketBaseWrites(url) },
		stop:       stop,
	}, nil
}

func takePocketBaseWrites(url string) (int, error) {
	response, err := http.Post(url+"/bench/writes", "", nil)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var writes int
	err = json.NewDecoder(response.Body).Decode(&writes)
	return writes, err
}
