package main

import (
	"context"

	"github.com/storetools/storetools/backend/remote"
	"github.com/storetools/storetools/tool/shopper"
	"github.com/storetools/storetools/transport"
)

// mountShopper serves an agent that buys for the sample shopper, from this store
// and from any other that speaks UCP.
func (a *app) mountShopper(context.Context) error {
	const path, agentProfile = "/mcp/shopper", "/ucp/agent.json"
	others := remote.New(a.home.String()+agentProfile, &remote.Options{AllowLoopback: a.allowLoopback})
	tools, err := a.registry(shopper.Tools(a.store, &shopper.Options{Remote: others, Accounts: a.accounts, Approvals: a.approvals, Cards: true}))
	if err != nil {
		return err
	}
	a.serve(endpoint{"shopper", path, authorization(a.shopperToken)}, tools, transport.Options{Bearer: a.bearer(path)})
	a.mux.Handle(agentProfile, others)
	return nil
}
