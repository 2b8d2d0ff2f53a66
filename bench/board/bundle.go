package board

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

//go:embed board.jsx
var source []byte

// Bundle builds the app's script from the packages in modules, the absolute path of a node_modules folder.
func Bundle(ctx context.Context, modules string) ([]byte, error) {
	esbuild := filepath.Join(modules, ".bin", "esbuild")
	cmd := exec.CommandContext(ctx, esbuild, "--bundle", "--minify", "--loader=jsx", "--jsx=automatic")
	cmd.Dir = filepath.Dir(modules)
	cmd.Stdin = bytes.NewReader(source)
	cmd.Stderr = os.Stderr
	script, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("cannot bundle the board, which needs the packages of package.json: %w", err)
	}
	return script, nil
}
