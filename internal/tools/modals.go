package tools

import "github.com/seqtest/seqtest/internal/step"

func modalSteps() []step.Def { return nil }
