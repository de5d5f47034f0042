package conversation

// A Flow is how a shop passes one kind of request to its team: the bot asks the
// customer, and once they agree it tells them what happens next. Every field is
// optional, and an empty text has a default in English.
type Flow struct {
	Method  Method  `json:"method,omitempty"`  // by default [ByChat]
	Contact string  `json:"contact,omitempty"` // the address for [ByEmail] or [ByLink]
	Fields  []Field `json:"fields,omitempty"`  // after a sale, by default orderNumber, email and issueDetails

	Prompt    string `json:"prompt,omitempty"`    // asks the customer to confirm
	Confirmed string `json:"confirmed,omitempty"` // is the reply once they have
	Declined  string `json:"declined,omitempty"`  // is the reply if they refuse
	Busy      string `json:"busy,omitempty"`      // replaces Confirmed in a chat while the whole team is away
	Closed    string `json:"closed,omitempty"`    // replaces Confirmed in a chat outside business hours
}

// Method is the way in which a request reaches the team.
type Method string

// The methods. Only [ByRequest] stores anything.
const (
	ByChat    Method = "live_chat" // a member takes over the conversation
	ByForm    Method = "form"      // the customer gives the flow's fields in the chat
	ByEmail   Method = "email"     // the customer writes to the flow's contact
	ByLink    Method = "link"      // the customer goes to the page at the flow's contact
	ByRequest Method = "request"   // the bot verifies the order and files a [FiledRequest]; not for a handover
)

// A Field is a detail that the team needs.
type Field struct {
	Name     string `json:"name"`
	Label    string `json:"label"` // what to call it in a sentence, such as "order number"
	Required bool   `json:"required,omitempty"`
	Value    string `json:"value,omitempty"` // in a [Reply], what the customer has given
}

func (f *Flow) check() error {
	switch f.Method {
	case "", ByChat, ByForm, ByRequest:
		return nil
	case ByEmail, ByLink:
		if f.Contact == "" {
			return invalid("The method %s needs a contact.", f.Method)
		}
		return nil
	}
	return invalid("There is no method %q.", f.Method)
}
