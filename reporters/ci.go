package reporters

import (
	"os"
	"path/filepath"

	"github.com/seqtest/seqtest/result"
)

// CI describes the system that will read the reports. With the zero value,
// paths stay as the results give them and nothing is said to GitHub.
type CI struct {
	Checkout    string // the absolute folder that paths in JUnit and annotations are relative to
	Jenkins     bool   // attachments need absolute paths, and a testcase may have no file
	GitHub      bool   // this is a GitHub Actions job
	StepSummary string // the file of GitHub's job summary
}

// DetectCI reads the environment (usually [os.Getenv]). The checkout is the
// nearest folder that holds .git, or else the job's folder, or else the working directory.
func DetectCI(getenv func(string) string) CI {
	ci := CI{Jenkins: getenv("JENKINS_URL") != "", GitHub: getenv("GITHUB_ACTIONS") == "true"}
	if ci.GitHub {
		ci.StepSummary = getenv("GITHUB_STEP_SUMMARY")
	}
	wd, err := os.Getwd()
	if err != nil {
		return ci
	}
	ci.Checkout = wd
	for _, name := range []string{"GITHUB_WORKSPACE", "CI_PROJECT_DIR"} {
		if _, inside := relative(getenv(name), wd); inside {
			ci.Checkout = getenv(name)
		}
	}
	for dir := wd; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			ci.Checkout = dir
			break
		}
	}
	return ci
}

// relative returns the way from dir to path, if dir holds it.
func relative(dir, path string) (string, bool) {
	abs, err := filepath.Abs(path)
	if err != nil || dir == "" || path == "" {
		return "", false
	}
	rel, err := filepath.Rel(dir, abs)
	return rel, err == nil && filepath.IsLocal(rel)
}

func (ci CI) path(file string) string {
	if rel, inside := relative(ci.Checkout, file); inside {
		file = rel
	}
	return filepath.ToSlash(file)
}

func (ci CI) attachment(file string) string {
	if ci.Jenkins {
		if abs, err := filepath.Abs(file); err == nil {
			return abs
		}
	}
	return ci.path(file)
}

// locate returns a copy of f whose file is relative to the checkout.
func (ci CI) locate(f *result.Failure) *result.Failure {
	located := *f
	located.File = ci.path(f.File)
	return &located
}
