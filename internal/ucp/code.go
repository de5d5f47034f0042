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

// Truncated is the code of a message that says what a result leaves out.
const Truncated catalog.Code = "truncated"
