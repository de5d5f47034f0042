package ucp

import "github.com/storetools/storetools/catalog"

// The codes of failures to agree with another party. They are the specification's.
const (
	BadProfileURL      catalog.Code = "invalid_profile_url"
	ProfileUnreachable catalog.Code = "profile_unreachable"
	ProfileMalformed   catalog.Code = "profile_malformed"
	ProfileNotTrusted  catalog.Code = "profile_not_trusted"
	VersionUnsupported catalog.Code = "version_unsupported"
	Incompatible       catalog.Code = "capabilities_incompatible"
)

// The codes of failures at a remote merchant.
const (
	MerchantUnavailable catalog.Code = "merchant_unavailable" // it was sent nothing, or a read failed
	MerchantRefused     catalog.Code = "merchant_refused"     // it turned the request away
	OutcomeUnknown      catalog.Code = "outcome_unknown"      // it may have acted
)

// The codes of messages that both sides of the protocol act on.
const (
	PaymentFailed = "payment_failed"
	PriceChanged  = "price_changed"
	Truncated     = "truncated"
)
