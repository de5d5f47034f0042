package transport

import (
	"context"
	"maps"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/transport/internal/gate"
)

// amend removes from each page of a list what is switched off, and declares the
// views. It changes copies, as the app's middleware may have cached a result.
func (m *mounted) amend(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		// go-sdk would send an unknown URI back, at up to six times its size.
		if read, ok := req.GetParams().(*mcp.ReadResourceParams); ok && read != nil && len(read.URI) > gate.Small && exchangeFrom(ctx) != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "the URI is longer than the limit of 64 KiB"}
		}
		res, err := next(ctx, method, req)
		if err != nil || method == methodCall || ctx.Value(unfilteredKey{}) != nil {
			return res, err
		}
		switch res := res.(type) {
		case *mcp.ListToolsResult:
			if res != nil {
				return m.filterTools(ctx, req, *res)
			}
		case *mcp.ListResourcesResult:
			if res != nil && len(m.resources) > 0 {
				return m.filterResources(ctx, req, *res)
			}
		case *mcp.InitializeResult:
			if res != nil {
				amended := *res
				amended.Capabilities = m.declare(res.Capabilities)
				return &amended, nil
			}
		case *mcp.DiscoverResult:
			if res != nil {
				amended := *res
				amended.Capabilities = m.declare(res.Capabilities)
				return &amended, nil
			}
		}
		return res, nil
	}
}

func (m *mounted) declare(capabilities *mcp.ServerCapabilities) *mcp.ServerCapabilities {
	for _, r := range m.resources {
		if r.MIMEType == tool.ViewType && capabilities != nil && capabilities.Extensions[appsExtension] == nil {
			with := *capabilities
			with.Extensions = maps.Clone(with.Extensions)
			with.AddExtension(appsExtension, map[string]any{"mimeTypes": []string{tool.ViewType}})
			return &with
		}
	}
	return capabilities
}

func (m *mounted) filterTools(ctx context.Context, req mcp.Request, page mcp.ListToolsResult) (mcp.Result, error) {
	listed, err := m.list(ctx, req)
	if err != nil {
		return nil, err
	}
	on := make(map[*tool.Tool]bool, len(listed))
	for _, t := range listed {
		on[t] = true
	}
	page.CacheScope = "private"
	page.Tools = slices.DeleteFunc(slices.Clone(page.Tools), func(t *mcp.Tool) bool {
		ours := m.byName[t.Name]
		return ours != nil && !on[ours]
	})
	return &page, nil
}

func (m *mounted) filterResources(ctx context.Context, req mcp.Request, page mcp.ListResourcesResult) (mcp.Result, error) {
	listed, err := m.list(ctx, req)
	if err != nil {
		return nil, err
	}
	on := resourcesOf(listed)
	page.CacheScope = "private"
	page.Resources = slices.DeleteFunc(slices.Clone(page.Resources), func(r *mcp.Resource) bool {
		_, ours := m.resources[r.URI]
		_, isOn := on[r.URI]
		return ours && !isOn
	})
	return &page, nil
}

func (m *mounted) list(ctx context.Context, req mcp.Request) ([]*tool.Tool, error) {
	inner, done, refusal := m.enter(ctx, req)
	if refusal != nil {
		return nil, m.wireError(ctx, refusal)
	}
	defer done()
	return m.tools.List(inner), nil
}
