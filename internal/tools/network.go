package tools

import "github.com/seqtest/seqtest/internal/step"

func networkSteps() []step.Def { return nil }
