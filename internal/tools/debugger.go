package tools

import "github.com/seqtest/seqtest/internal/step"

func debuggerSteps() []step.Def { return nil }
