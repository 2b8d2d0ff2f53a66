package tools

import "github.com/seqtest/seqtest/internal/step"

func scenarioSteps() []step.Def { return nil }
