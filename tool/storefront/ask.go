package storefront

import (
	"cmp"
	"context"
	"strings"

	"github.com/storetools/storetools"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/tool"
	"github.com/storetools/storetools/tool/internal/toolset"
)

const askDescription = "Ask the store about its policies and services: returns, shipping, privacy, terms, subscriptions, contact details, hours, gift wrapping and the like. " +
	"It answers from its own knowledge base or its published pages. " +
	"Ask one question a call, in the shopper's words, and name the topic if they only imply it. " +
	"Changes nothing and starts no return. For products, prices and stock, use search_catalog or get_product."

type askArgs struct {
	Ask struct {
		Query   string `json:"query" jsonschema:"maxLength=10000" jsonschema_description:"The question."`
		Context struct {
			Intent   string `json:"intent,omitempty" jsonschema_description:"What the shopper is trying to do."`
			Country  string `json:"address_country,omitempty" jsonschema_description:"Such as \"US\"."`
			Region   string `json:"address_region,omitempty" jsonschema_description:"State or region, such as \"CA\"."`
			Language string `json:"language,omitempty" jsonschema_description:"Such as \"en\"."`
		} `json:"context,omitzero" jsonschema_extras:"additionalProperties=true" jsonschema_description:"About the shopper. Send only what the question needs."`
	} `json:"ask"`
}

type askResult struct {
	Answer struct {
		Plain string `json:"plain"`
	} `json:"answer"`
	Links []catalog.Link `json:"links"`
}

const noAnswer = "The store has published no answer to this question. Do not guess: suggest contacting the store."

func askBusiness(ctx context.Context, store *storetools.Store, args askArgs) (*askResult, error) {
	if strings.TrimSpace(args.Ask.Query) == "" {
		return nil, tool.Errorf("ask.query is empty. Give the shopper's question.")
	}
	about := args.Ask.Context
	ctx = toolset.WithHints(ctx, catalog.Buyer{Country: about.Country, Region: about.Region, Language: about.Language})
	text, links, err := toolset.Ask(ctx, store, catalog.Question{Text: args.Ask.Query, Intent: about.Intent})
	if err != nil {
		return nil, err
	}
	result := &askResult{Links: links}
	result.Answer.Plain = cmp.Or(text, noAnswer)
	return result, nil
}
