package search

import (
	"maps"
	"slices"
	"strings"
)

// topics is the vocabulary of running a shop. On each line, the words before the bar are what stores write, and mean
// much the same. After it come other ways that shoppers put it, separated by commas; the words of such a phrase may
// have a few others between them.
const topics = `
return refund | send back, sent back, ship back, mail back, take back, bring back, give back, money back, reimburse, change mind, unwanted, dont like, dont want, not happy, not satisfied, dont fit, doesnt fit, not fit, exchange, swap
exchange swap replace | wrong size, different size, another size, too small, too big, too large, dont fit, doesnt fit
shipping delivery dispatch postage | courier, carrier, freight, send to, post to, arrive, get here, how soon, how fast, how quickly
international worldwide abroad overseas outside | country
express expedited overnight | faster, rush, urgent, next day
day | how long, how soon, when arrive
track status | where order, where package, where parcel, order late, package late, parcel late
label prepaid | return shipping, return postage
delay late | overdue, not arrived, not received, not delivered, hasnt arrived, havent received, didnt receive, never arrived, still waiting
lost missing | stolen, never arrived, never came
package parcel shipment
damaged defective faulty broken | arrived broken, arrived damaged, broke, cracked, smashed, shattered, torn, ripped, defect, stopped working
warranty guarantee | broke, stopped working, repair
cancel | call off
change modify edit amend | update
price cost fee charge rate | how much, expensive, who pay
free | how much, who pay, cost, fee
payment pay | credit card, debit card, visa, mastercard, amex, paypal
installment instalment financing | pay later, pay monthly, payment plan
discount coupon promo promotion voucher | sale, deal, offer
tax vat duty | customs, tariff, pay customs
invoice receipt | bill, proof purchase
contact email phone call | reach, talk, speak, get touch, telephone, customer service, human
open | hours, close
hours | when open, opening time, closing time
monday weekday | when open, time open, opening hours, hours operation, operating hours, business hours, your hours
location located visit showroom | where located, where based, where store, where shop, your address, directions
address | location, located, where based, where store, where shop
pickup collect | pick up
size sizing measurement dimension | fit, run small, run large
wash clean care | laundry, launder, iron, dry clean
material fabric | made of, made from
privacy data | personal information, personal details, my information, my details, gdpr, cookie
delete erase remove
account login password | log in, sign in, sign up, register
unsubscribe newsletter | opt out, mailing list, stop email
stock restock | sold out
wholesale bulk reseller | trade, stockist
loyalty reward | points
job career | hiring, vacancy
buy purchase
difference compare comparison | versus, vs
`

// destinations bring up international orders when they follow "ship" or "deliver".
const destinations = `europe asia africa australia austria belgium brazil canada china denmark finland france germany
	greece india ireland israel italy japan korea mexico netherlands norway poland portugal singapore spain sweden
	switzerland uae uk zealand`

// A paraphrase is a way to bring up a topic.
type paraphrase struct {
	words []string // roots, in order
	means []string // roots that a store may use for it
}

// paraphrases holds each paraphrase under its first word.
var paraphrases = func() map[string][]paraphrase {
	roots := func(s string) []string {
		words := Words(s)
		for i, w := range words {
			words[i] = root(w)
		}
		return words
	}
	all := map[string][]paraphrase{}
	for line := range strings.Lines(topics) {
		written, said, _ := strings.Cut(line, "|")
		means := roots(written)
		for _, phrase := range append(strings.Fields(written), strings.Split(said, ",")...) {
			if words := roots(phrase); len(words) > 0 {
				all[words[0]] = append(all[words[0]], paraphrase{words, means})
			}
		}
	}
	for _, verb := range roots("ship deliver") {
		for _, place := range roots(destinations) {
			all[verb] = append(all[verb], paraphrase{[]string{verb, place}, roots("international worldwide abroad overseas")})
		}
	}
	return all
}()

// commonWords spells the words of this file.
var commonWords = func() speller {
	all := wordSet(topics)
	maps.Copy(all, grammar)
	maps.Copy(all, vague)
	sp := speller{}
	for _, w := range slices.Sorted(maps.Keys(all)) {
		sp.add(w)
	}
	return sp
}()

// grammar holds the words that say nothing of a question's subject.
var grammar = wordSet(`i im ive id me my mine we us our u ur yours they them their he she him his her there here these those
	am was were been being do does did done doing dont doesnt didnt have has had having havent hasnt can cant cannot could
	will wont would shall should may might must isnt arent not no yes if but so then than because also too very just
	what which who whom whose when where why how about into up out any some all each much many more most other such
	please pls plz hi hello hey dear thanks thank sorry ok okay sir madam mam maam kindly bro hii yeah yep
	r n y wat wht hw abt coz bcoz dnt whats yet per during regarding while since until till via through off over under
	someone anyone somebody anybody myself yourself us every either both same own even actually currently exactly`)

// vague holds the words that questions on any subject use. They count for little, found or not.
var vague = wordSet(`want need like know tell ask get got give take make go going come use see look find show help try
	let say think put keep able possible available offer provide accept allow sell work happen mean
	came went gave took made said told bought
	thing something anything item product store shop option information info detail question policy way kind
	day time year good best new long now still already ever really only after before again back guys
	everything stuff number period process procedure method issue problem query wonder interested
	explain suggest share check start run wrong right different`)
