package runner

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/seqtest/seqtest/internal/gotest"
	"github.com/seqtest/seqtest/internal/share"
	"github.com/seqtest/seqtest/internal/step/artifact"
	"github.com/seqtest/seqtest/internal/sys/atomicfile"
	"github.com/seqtest/seqtest/internal/sys/realpath"
	"github.com/seqtest/seqtest/internal/sys/textfile"
	"github.com/seqtest/seqtest/result"
)

func (h *host) Path(name string) string {
	path := h.locate(name)
	h.run.reads(path)
	return path
}

func (h *host) locate(name string) string {
	seq := h.frame.seq
	switch {
	case filepath.IsAbs(name) || seq == nil || h.frame.driven:
		return filepath.Clean(name)
	case seq.Path == "":
		return filepath.Join(h.run.engine.options.Dir, name)
	}
	return filepath.Join(filepath.Dir(filepath.FromSlash(h.frame.file)), name)
}

func (h *host) Baselines() string {
	const suffix = artifact.BaselinesSuffix
	switch seq := h.frame.seq; {
	case seq == nil || seq.Path == "":
		return ""
	case seq.GoTest != nil:
		return "testdata/" + gotest.Folder(seq.Path) + suffix
	case h.frame.driven:
		return artifact.OfCase(h.run.engine.File(seq)+suffix, seq)
	default:
		return artifact.OfCase(filepath.Base(seq.Path)+suffix, seq)
	}
}

func (h *host) ReadFile(name string) ([]byte, error) {
	data, err := os.ReadFile(h.Path(name))
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", h.Path(name), textfile.WithoutPath(err))
	}
	return data, nil
}

func (h *host) WriteFile(name string, data []byte) (string, error) {
	path := h.Path(name)
	if !realpath.Under(path, ".") && !realpath.Under(path, h.run.engine.options.Artifacts) {
		return "", fmt.Errorf("cannot write %s: steps write only under the working directory or the artifacts folder", path)
	}
	h.run.mayLeaveApp()
	return path, atomicfile.Write(path, data)
}

// claimArtifactDir returns the run's own folder, which is empty.
func (r *run) claimArtifactDir() string {
	if user := r.auth.user; user != nil {
		return user.artifactPath("auth-" + r.top.seq.Name)
	}
	lease := r.options.evidence
	if lease == nil {
		lease = r.engine.evidence.Lease()
	}
	name := artifact.Folder(r.top.seq)
	if r.session.lasting && r.session.tabs.Spared == "" { // whoever drives it may look back at any run
		return lease.ClaimExtra(name, r.unique)
	}
	if r.options.attempt > 0 {
		name += fmt.Sprint(r.options.attempt + 1)
	}
	return lease.Claim(name)
}

func (r *run) artifactPath(name string) string {
	return filepath.Join(r.artifactDir(), artifact.FileName(r.secrets.Mask(name)))
}

// openEvidence gives the engine its store. Under go test the evidence is the process's, whose reports are written until it ends.
func (e *Engine) openEvidence() {
	e.evidence = artifact.Store{Root: e.options.Artifacts, Owner: new(artifact.Owner)}
	if e.options.Shared == nil {
		e.releases = append(e.releases, e.evidence.Owner.Close)
		return
	}
	type key struct{ root string }
	root, _ := filepath.Abs(e.options.Artifacts) // without a working directory, writing fails
	e.evidence.Owner = share.Kept[artifact.Owner](e.options.Shared, key{root})
	e.evidence.Package = gotest.Package()
	e.evidence.Keep = true
}

func (r *run) saveArtifact(kind result.ArtifactKind, label, name string, data []byte) (string, error) {
	path := r.artifactPath(name)
	if err := atomicfile.Write(path, data); err != nil {
		return "", err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	saved := result.Artifact{Kind: kind, Label: r.secrets.Mask(label), Path: filepath.ToSlash(path)}
	if r.top.seq != nil && !slices.Contains(r.outcome.Artifacts, saved) {
		r.outcome.Artifacts = append(r.outcome.Artifacts, saved)
	}
	return path, nil
}

func (h *host) ArtifactPath(name string) string { return h.run.artifactPath(name) }

func (h *host) SaveArtifact(kind result.ArtifactKind, label, name string, data []byte) (string, error) {
	return h.run.saveArtifact(kind, label, name, data)
}
