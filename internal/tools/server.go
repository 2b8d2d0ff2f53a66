package tools

import "github.com/seqtest/seqtest/internal/step"

func serverSteps(step.Settings) []step.Def { return nil }
