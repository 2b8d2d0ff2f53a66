package tools

import "github.com/seqtest/seqtest/internal/step"

func readSteps() []step.Def { return nil }
