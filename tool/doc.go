// Package tool turns typed Go functions into tools that a model can call.
//
//	type wrapArgs struct {
//		Style string `json:"style" jsonschema:"enum=plain,enum=festive" jsonschema_description:"Paper to use."`
//		Note  string `json:"note,omitempty" jsonschema:"maxLength=200"`
//	}
//
//	wrap := tool.New("gift_wrap", "Gift-wrap the cart.", func(ctx context.Context, a wrapArgs) (tool.Text, error) {
//		return tool.Text("Wrapped in " + a.Style + " paper."), nil
//	}, tool.Idempotent)
//
//	tools, err := tool.NewRegistry(wrap)
//	...
//	result, err := tools.Call(ctx, "gift_wrap", []byte(`{"style":"festive"}`))
//
// [New] defines a tool, [Adapt] changes a set of them, and a [Registry] lists
// and calls them. The package knows nothing of stores or of MCP: the packages
// below it hold ready-made tool sets, and
// [github.com/storetools/storetools/transport] serves a Registry.
//
// # Schemas
//
// A tool's input schema comes from its argument struct, by way of
// [github.com/invopop/jsonschema]. A field is required unless its json tag has
// omitempty or omitzero. These tags say more:
//
//	jsonschema_description:"..."   what the model reads about the field
//	jsonschema:"keyword=value,..." the keywords below; repeat enum for each value
//	jsonschema_extras:"additionalProperties=true"
//	                               on a struct: expect other keys (false: refuse them)
//	missing:"..."                  the error when a required field is absent
//	ignore:"key,..."               on a field named _: keys to drop without comment
//	unknown:"keys"                 on a []string with json:"-": gets the first 64 other
//	                               keys, which the tool then reports itself
//
// The keywords are default and enum; minimum, maximum, exclusiveMinimum,
// exclusiveMaximum and multipleOf; minLength, maxLength, pattern and format
// (date, date-time, email, uri or uuid); minItems, maxItems and uniqueItems;
// and type, title and example. On a slice, those for strings and numbers apply
// to its items. A keyword that would not be enforced is an error from
// [NewRegistry], as is a value that a comma cuts short.
//
// The fields of an embedded struct count as the outer struct's. An embedded pointer
// stays nil unless one of them is set, and its type must be exported. A field with
// the json option "string" is published as a string, and takes its value with or
// without the quotes.
//
// A named type can shape its schema with invopop's JSONSchema or
// JSONSchemaExtend method. If it also has an UnmarshalJSON method, it gets the
// caller's JSON unchecked and enforces that schema itself. An error that it
// makes with [Errorf] reaches the model.
//
// # Arguments
//
// A function runs only with arguments that fit its schema. Otherwise the model
// is told of all its mistakes at once, up to twenty, each with its path and
// what is allowed. Slips with one clear meaning are put right instead:
//
//   - "2", 2.0 and "true" are taken for 2 and true.
//   - A number sent for a string keeps its digits, as does one in an [ID], an
//     [encoding/json.Number] or an interface, where it is a json.Number.
//   - An object or array that is sent inside a string is decoded, and a lone
//     plain value is taken as an array of one.
//   - null for an optional field means that it is absent. So does "", except
//     for a string that may be empty and has no default.
//   - An absent field gets its default, even within an absent struct. An absent
//     slice is nil, and [] is empty but not nil.
//
// An unknown key fails the call if it is a near miss of an absent key, or if its
// object has no known key at all. The error names the key that was probably meant.
// Any other unknown key is passed over, and the result says so, as for [Ignored].
// These are passed over in silence:
//
//   - a key whose value is null, or that an ignore tag names
//   - any key of an object that expects others, or of a tool with no arguments
//   - the keys that some clients add at the top level: toolCallId, sessionId and
//     chatInput, and beside those action and tool. If there is no other key, the
//     call runs only on a tool that is [ReadOnly], or [Idempotent] and marked as not
//     [Destructive].
//
// Arguments are refused before they are decoded if they are larger than 4 MiB,
// nested deeper than 64, or hold more than 50,000 values. So are those that are both
// large and deep: the sizes of all their objects and arrays may add up to 32 MiB,
// in which each escape in a string counts for eight more bytes. A number that is slow
// to convert, having more than 24 characters or an exponent of three digits, counts
// as 100 more values, or one for each character if that is more.
//
// # Attachments, progress and questions
//
// While it runs, a tool can add pictures and links to its result with [Attach],
// add metadata with [SetMeta], report [Progress], and put a question to the person
// with [Confirm] or [Ask]. Its options can make it need [SignIn], or carry a page
// that shows its results, with [WithResource]. An app reads the arguments of a
// ready-made tool with [Before], and changes its result with [After].
package tool
