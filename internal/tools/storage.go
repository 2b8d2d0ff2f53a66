package tools

import "github.com/seqtest/seqtest/internal/step"

func storageSteps() []step.Def { return nil }
