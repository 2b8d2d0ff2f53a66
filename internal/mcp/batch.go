package mcp

import (
	"context"

	"github.com/seqtest/seqtest/internal/batch"
	"github.com/seqtest/seqtest/internal/fault"
	"github.com/seqtest/seqtest/internal/jsonv"
)

const batchDoc = `Runs 1-100 strict steps on a page that is already open, and gives one receipt. They are not recorded. ` +
	`A selector is CSS in the top document and must match one element. A navigation stops the rest. ` + batch.Advice

type batchParams struct {
	Steps            jsonv.Value `json:"steps" type:"array" doc:"Objects with an action: click {selector}, fill|select {selector, value}, check {selector, checked?}, press {key, selector?}, wait {selector, state?: visible|hidden|absent, text?, value?}, read {selector, name?, property?: text|value|checked, attribute?}, checkpoint {name}."`
	File             string      `json:"file" doc:"Or a JSON file that holds {steps}."`
	ConnectionReason string      `json:"connectionReason" doc:"The connection."`
	Connect          string      `json:"connect" doc:"Or a browser's debugging URL."`
	Target           string      `json:"target" doc:"With connect: a page's id, id prefix or URL substring."`
	TimeoutMs        int         `json:"timeoutMs" default:"30000" min:"1" max:"120000" doc:"For the whole batch."`
}

func (s *Server) batchTool() tool { return newTool("batch", batchDoc, s.runBatch) }

func (p batchParams) load() (steps batch.Batch, err error) {
	switch {
	case p.Steps.IsZero() && p.File == "":
		return steps, fault.Coded(fault.MissingParameter, `batch needs "steps" or "file"`)
	case p.ConnectionReason == "" && p.Connect == "":
		return steps, fault.Coded(fault.MissingParameter, `batch needs "connectionReason" or "connect"`)
	case !p.Steps.IsZero() && p.File != "":
		return steps, fault.Coded(fault.InvalidParameter, `batch takes "steps" or "file", not both`)
	case p.ConnectionReason != "" && (p.Connect != "" || p.Target != ""):
		return steps, fault.Coded(fault.InvalidParameter, `batch takes "connectionReason", or "connect" and "target", not both`)
	case p.File != "":
		steps, err = batch.ReadFile(p.File)
	default:
		steps, err = batch.FromSteps(p.Steps)
	}
	if err == nil && p.Connect != "" {
		err = batch.CheckAddress(p.Connect)
	}
	if err != nil {
		err = fault.Coded(fault.InvalidParameter, "%w", err)
	}
	return steps, err
}

func (s *Server) runBatch(ctx context.Context, p batchParams) (reply, error) {
	steps, err := p.load()
	if err != nil {
		return reply{}, err
	}
	timeout, err := batch.Timeout(p.TimeoutMs)
	if err != nil {
		return reply{}, fault.Coded(fault.InvalidParameter, "%w", err)
	}
	doing(ctx, "batch is under way, for at most %v", timeout)
	s.runs.NoteLiveCall()
	var receipt batch.Receipt
	if p.Connect != "" {
		if receipt, err = steps.RunAt(ctx, p.Connect, p.Target, timeout, s.session.Secrets()); err != nil {
			return reply{}, fault.Coded("CONNECTION_FAILED", "%w", err)
		}
	} else {
		page, err := s.session.Page(p.ConnectionReason)
		if err != nil {
			return reply{}, fault.Coded("CONNECTION_NOT_FOUND", "%w", err)
		}
		receipt = steps.Run(ctx, page, timeout, s.session.Secrets())
		page.TakeRemarks() // they are not the next step's
	}
	switch {
	case receipt.Failure == nil:
	case ctx.Err() != nil:
		err = fault.Coded(codeCancelled, "%s", receipt.Error)
	default:
		err = fault.Coded("BATCH_FAILED", "%s", receipt.Error)
	}
	return reply{text: receipt.JSON(), data: receipt}, err
}
