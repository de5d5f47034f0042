// Package webmcp gives a site's tools to the agent in a visitor's browser.
//
//	mux.Handle("/webmcp/", webmcp.Handler(tools, nil))
//
// and, in every page:
//
//	<script src="/webmcp/script.js" defer></script>
//
// The script registers the tools that are on for this visitor with
// document.modelContext, and does nothing in a browser without WebMCP. It has no
// dependencies, and runs under the Content Security Policy default-src 'self'.
// While WebMCP is an origin trial, put the site's token in the tag's
// data-origin-trial attribute.
//
// The tools run on the server, with a [tool.Page] in their context. The site's
// own pages call [Shopper] to be the same shopper, and so show the same cart.
//
// # In the page
//
// A tool's result goes to the agent first. Once calls have been quiet for 100 ms,
// the script dispatches on document a CustomEvent for each [tool.Page.Notify], with
// the tool's name in detail.tool, and then follows [tool.Page.Navigate].
//
// A tool's questions appear in the browser's confirm and prompt dialogs. The agent
// is told of links and further text, but gets no pictures, metadata or progress.
//
// The tools are listed on every page load, and on return from the back/forward
// cache. A page that changes them without loading, such as by signing in, says
// so:
//
//	document.dispatchEvent(new Event("storetools:refresh"))
//
// # Protocol
//
// A page can also use the tools without WebMCP. Beside script.js, the handler
// takes two POST requests of type application/json. In both, url is the address
// of the current page and may be left out.
//
//	list  {"url": "https://shop.example/"}
//	      {"tools": [{"name", "title", "description", "inputSchema", "annotations"}]}
//
//	call  {"name": "get_cart", "arguments": {}, "url": "https://shop.example/"}
//	      {"result": {...}, "isError": true, "navigate": "https://...", "events": ["..."]}
//
// The result is the tool's document, or its text if it has no structured result.
// The other fields are present only when they apply, as are these:
//
//   - notes has a line of text for each attachment. For a result that is text, the
//     lines are added to that text instead.
//   - images has the pictures, as data URLs.
//   - meta has the result's metadata.
//
// A page that can put questions to the visitor adds "answer": {} to a call. While
// the response has a question, it repeats the call with the answer:
//
//	{"question": {"message": "...", "schema": {...}, "state": "..."}, "isError": true, ...}
//	{"name": ..., "arguments": ..., "answer": {"state": "...", "accepted": true, "content": {...}}}
//
// A refused request has an error status, 404 for a tool that is unknown or off,
// and a body of the same shape:
//
//	{"result": {"error": "..."}, "isError": true}
package webmcp
