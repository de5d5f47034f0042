// Package transport serves a [tool.Registry] over the Model Context Protocol.
//
//	tools, err := tool.NewRegistry(storefront.Tools(store, nil)...)
//	if err != nil {
//		log.Fatal(err)
//	}
//	mux.Handle("/mcp", transport.Handler(tools, &transport.Options{
//		Identify: shopperFromRequest,
//	}))
//
// Pick the entry point by what you already have:
//
//   - an HTTP server: [Handler]
//   - an [mcp.Server] with tools of its own: [Mount], and [ServerHandler] to serve it
//   - a program that a client starts: [ServeStdio]
//
// Package [github.com/storetools/storetools/transport/webmcp] serves a web page, and
// [github.com/storetools/storetools/transport/modelapi] a model's function calling.
//
// The entry points here speak protocol 2026-07-28 and the versions before it, and
// apply the Registry's switches to every list and call. A result's document is
// sent as compact JSON text and again as structured content. Its attachments are
// further content, a tool's questions are elicitations, and the resources that tools
// carry are served by resources/list and resources/read.
//
// # Identity
//
// The app authenticates. The transport puts the outcome in the context as a
// [tool.Caller], with this request's headers and address. A caller with no ID
// is a guest, and tools that need to know the shopper refuse to run. Package
// [github.com/storetools/storetools/transport/oauth] signs callers in with OAuth.
//
// # Errors
//
// A tool that fails gives a result marked as an error, for the model to read.
// A [tool.Error] with a Code goes out as a JSON-RPC error, and over [Handler] or
// [ServerHandler] its Status and Header are those of the HTTP response.
package transport
