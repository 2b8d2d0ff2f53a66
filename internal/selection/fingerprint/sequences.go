package fingerprint

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/seqtest/seqtest/internal/lang/format"
	"github.com/seqtest/seqtest/internal/lang/interp"
	"github.com/seqtest/seqtest/internal/param"
	"github.com/seqtest/seqtest/internal/plan"
	"github.com/seqtest/seqtest/internal/step"
	"github.com/seqtest/seqtest/internal/step/artifact"
	"github.com/seqtest/seqtest/internal/sys/realpath"
	"github.com/seqtest/seqtest/runner"
	"github.com/seqtest/seqtest/suite"
)

// AddSequences adds the selected sequences, those that they may run, and the files that their steps read.
func (s Set) AddSequences(engine *runner.Engine, tree *suite.Suite, selected []*suite.Sequence) {
	o := engine.Options()
	plans := plan.New(tree, engine.Table())
	w := &walk{set: s, dir: o.Dir, writesBaselines: o.Settings.UpdateSnapshots, written: map[string]bool{}, texts: map[string]bool{}, guessIn: map[string]bool{}}
	reached := reach(plans, selected)
	for _, seq := range reached {
		w.addSequence(plans.Program(seq))
	}
	for _, name := range w.read {
		w.addRead(name)
	}
	w.addGuesses()
}

// reach returns each file that a run may come to: all, if a token or code can name one.
func reach(plans *plan.Set, selected []*suite.Sequence) (reached []*suite.Sequence) {
	seen := map[string]bool{}
	for _, seq := range selected {
		program := plans.Program(seq)
		for _, s := range program.AllSteps {
			if s.HidesCallee || s.Is(step.Scripted|step.InGo) {
				return plans.Tree.Sequences
			}
		}
		for _, each := range program.AllSequences {
			if !seen[each.Path] {
				seen[each.Path] = true
				reached = append(reached, each)
			}
		}
	}
	return reached
}

// A walk names files from the folder of sequences, with forward slashes.
type walk struct {
	set             Set
	dir             string
	writesBaselines bool

	read    []string        // they may hold tokens
	written map[string]bool // by steps, so that each shard finds them otherwise
	made    []string        // patterns for the last part of each name that a command has, and may write
	texts   map[string]bool // whatever in a sequence or a script looks like a file's name
	guessIn map[string]bool // the folders of the sequences in which a token or code names files
}

func (w *walk) path(name string) string {
	if isRooted(name) {
		return name
	}
	return filepath.Join(w.dir, name)
}

func (w *walk) add(name string) {
	if !w.written[name] && !w.isElsewhere(name) {
		w.set.AddFile(name, w.path(name))
	}
}

// addData is add for a file that a command may have made.
func (w *walk) addData(name string) {
	isMade := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, path.Base(name)) }
	if !slices.ContainsFunc(w.made, isMade) {
		w.add(name)
	}
}

// isElsewhere reports whether a name is that of a place on the machine, and not in the checkout.
func (w *walk) isElsewhere(name string) bool {
	return isRooted(name) && !realpath.Under(name, ".") && !realpath.Under(name, w.dir)
}

// isRooted holds for /tmp on Windows too.
func isRooted(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }

func within(folder, name string) string {
	if isRooted(name) {
		return name
	}
	return path.Join(folder, strings.ReplaceAll(name, `\`, "/"))
}

func (w *walk) addSequence(program *plan.Program) {
	seq := program.Sequence
	folder := path.Dir(seq.Path)
	if seq.Document.IsZero() {
		w.add(seq.Path)
		return
	}
	text := seq.Document.String()
	w.set.AddText(seq.Path, text)
	w.noteWritten(folder, text)
	seq.Document.EachString(func(text string) { w.noteTexts(folder, text) })
	if !w.writesBaselines {
		for _, name := range w.matches(seq.Path+artifact.BaselinesSuffix, "**") {
			w.add(name)
		}
	}
	for _, s := range program.Written {
		for _, name := range s.Files() {
			w.read = append(w.read, within(folder, name))
			if step.HasToken(name) {
				w.guessIn[folder] = true
			}
		}
		if s.Is(step.Scripted | step.InGo) {
			w.guessIn[folder] = true
		}
		if s.Needs.Command {
			s.Params.EachString(w.noteMade)
		}
		if s.Is(step.Agent) {
			w.addCode(folder, format.CacheOf(seq.Path))
		}
		if name := s.Text(param.ScriptFile); name != "" {
			w.addCode(folder, within(folder, name))
		}
	}
}

func (w *walk) addCode(folder, name string) {
	w.add(name)
	if w.set[name] == nil {
		return
	}
	code, _ := os.ReadFile(w.path(name)) // it has just been read
	w.noteTexts(folder, string(code))
}

var (
	// quotedName and savedName allow for the backslash before a quote in a script that JSON holds.
	quotedName = regexp.MustCompile("[\"'`]([^\"'`\\\\\r\n]+\\.\\w+)\\\\?[\"'`]")
	savedName  = regexp.MustCompile("saveToDisk[\\\\\"']*\\s*:\\s*\\\\?[\"'`]([^\"'`\\\\\r\n]+)")
)

// bareName is the last part of a file's name in a command. It may hold stars, but not only those.
var bareName = regexp.MustCompile(`[\pL\pN_*.-]*[\pL\pN][\pL\pN_*.-]*\.\w+`)

// quotedNames returns the strings in code that look like the names of files.
func quotedNames(code string) (names []string) {
	for _, match := range quotedName.FindAllStringSubmatch(code, -1) {
		names = append(names, match[1])
	}
	return names
}

func (w *walk) noteTexts(folder, text string) {
	const maxName = 255
	if len(text) <= maxName && path.Ext(text) != "" {
		w.texts[text] = true
	}
	for _, name := range quotedNames(text) {
		w.texts[name] = true
	}
	w.noteWritten(folder, text)
}

func (w *walk) noteWritten(folder, text string) {
	for _, match := range savedName.FindAllStringSubmatch(text, -1) {
		w.written[within(folder, match[1])] = true
	}
}

func (w *walk) noteMade(text string) {
	w.made = append(w.made, bareName.FindAllString(starred(text), -1)...)
}

// starred puts a star for each token.
func starred(text string) string {
	for _, token := range interp.Tokens(text) {
		text = strings.Replace(text, token.Text, "*", 1)
	}
	return text
}

// addRead adds a file or, if tokens are a part of its name, all that it may stand for.
func (w *walk) addRead(name string) {
	tokens := interp.Tokens(name)
	if len(tokens) == 0 || w.written[name] {
		w.addData(name)
		return
	}
	fixed, _, _ := strings.Cut(name, tokens[0].Text)
	folder, _ := path.Split(fixed)
	pattern := starred(name[len(folder):])
	switch {
	case w.isElsewhere(folder):
	case strings.Trim(pattern, "*/") == "" && w.holdsMore(folder):
		w.guessIn[path.Clean(folder)] = true
	default:
		for _, match := range w.matches(folder, pattern) {
			w.addData(match)
		}
	}
}

// holdsMore reports whether a folder is a sequence's own or lies above them all, and so has more than what steps read.
func (w *walk) holdsMore(folder string) bool {
	return w.guessIn[path.Clean(folder)] || realpath.Under(w.dir, w.path(folder))
}

// matches leaves out hidden files, which systems and editors leave.
func (w *walk) matches(folder, pattern string) (names []string) {
	found, _ := doublestar.Glob(os.DirFS(w.path(folder)), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow())
	for _, match := range found {
		if !strings.Contains("/"+match, "/.") {
			names = append(names, path.Join(folder, match))
		}
	}
	return names
}

// addGuesses adds the project's files whose names are written anywhere, since a token or code may hand one to a step.
func (w *walk) addGuesses() {
	for folder := range w.guessIn {
		for text := range w.texts {
			if isRooted(text) {
				continue
			}
			name := within(folder, text)
			if _, err := os.Stat(w.path(name)); err == nil && (realpath.Under(w.path(name), ".") || filepath.IsLocal(name)) {
				w.addData(name)
			}
		}
	}
}
