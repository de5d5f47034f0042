package sentence

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
)

// A meaning is what a fixed phrase says.
type meaning uint8

const (
	nothing meaning = iota

	// Before a size.
	smaller
	larger

	// Before an amount or a size.
	below
	atMost
	above
	atLeast
	about
	between

	// After a size.
	orSmaller
	orLarger

	// After an amount or a size.
	orLess
	orMore
	orSo

	negation
	onSale
	fullPrice
	inStock
	soldOut
	cheapest
	dearest
	newest
	bestSelling
	forWomen
	forMen
	forGirls
	forBoys
	forAdults
	aside // says nothing of the product
)

type phrase struct {
	words   []string
	meaning meaning
}

// phrases holds the fixed phrases by their first word, the longest first. In the
// lists below, "a/b c" stands for "a c" and "b c".
var phrases = func() map[string][]phrase {
	m := map[string][]phrase{}
	for meaning, list := range map[meaning]string{
		smaller:   `shorter/smaller/narrower/lighter than/then`,
		larger:    `longer/bigger/larger/taller/wider/heavier than/then`,
		orSmaller: `or/and shorter/smaller/narrower/lighter`,
		orLarger:  `or/and longer/bigger/larger/taller/wider/heavier`,
		orSo:      `or so/thereabouts, ish, give or take, more or less`,
		below: `under, below, beneath, sub, <, less/cheaper/lower than/then, less expensive than, south/shy/short of,
			unter, weniger als, moins/menos de, meno di, onder, sotto`,
		atMost: `up to, upto, max, maximum, at most, at the most, within, < =, ≤, budget, limit, cap, capped at, ceiling, bis, hasta,
			at or below/under, less than or equal to, budgets, only/just have/got, spend, afford, pay,
			top/tops/max/maxing/maxes out at, as much/high as`,
		above:   `over, above, >, more/higher/greater/pricier/dearer than/then, more expensive than, exceed, exceeds, exceeding, beyond, north of, uber, plus/mas de`,
		atLeast: `at least, at or above/over, more/greater than or equal to, min, minimum, > =, ≥, upwards/upward of, starting/start/starts at/from, ab`,
		about: `around, about, approximately, approx, roughly, near, close to, circa, ~,
			in the region/ballpark/neighborhood/neighbourhood of`,
		between: `between, from, zwischen, entre`,
		orLess: `or/and less/under/below/lower/cheaper/down, max, maximum, tops, at most, at the most, budget, limit,
			is my/the budget/limit/max/maximum/ceiling, to spend, at max`,
		orMore: `or/and more/over/above/higher/up/upwards, +, plus, min, minimum, at least, up, upwards`,

		negation: `not, no, non, without, except, excluding, exclude, minus, sans, avoid, skip, nothing, none, never, neither, besides,
			isnt, arent, dont, doesnt, wont, cant, cannot, shouldnt, hate, dislike, other/rather than, apart/aside from, instead of,
			anything/everything/all/any but, any color/colour/brand/size but, leave out, ohne,
			allergic to, free of/from, hates, dislikes, avoiding, sick/tired of, barring, omit, w o, excl`,
		onSale: `on sale/offer/special/discount/clearance/promotion/promo, in the sale, sale, discounted, discount, discounts, reduced, clearance,
			marked down, markdown, markdowns, deal, deals, bargain, bargains, special offer/offers, price drop/drops/cut/cuts/reduced,
			on markdown, with a discount, money off, promo, promos, reductions, sales, slashed, specials, closeout, closeouts`,
		fullPrice: `full/regular price/priced`,
		inStock: `in stock, instock, available, on hand, on the shelf/shelves, ready to ship, in store, can buy/order/get, can actually/still buy/order/get,
			ships/ship now/today, ship right away/now, ready to go`,
		soldOut: `out of stock, sold out, soldout, unavailable`,
		cheapest: `cheapest, cheap, cheaper, inexpensive, affordable, budget, budget friendly, least expensive/costly/pricey, most affordable,
			lowest/low/best price/priced/prices/cost, low/lowest to high/highest, price ascending, costs/cost the least,
			on a budget, on a tight budget, wont/doesnt/dont/not break the bank, without breaking the bank, reasonably priced, economical`,
		dearest: `dearest, priciest, costliest, expensive, most expensive/costly/pricey, highest/top price/priced/prices/cost,
			high/highest to low/lowest, price descending, costs/cost the most, pricey, top of the range/line, high/highest/top end,
			most premium/luxurious, fanciest`,
		newest: `newest, latest, new, most recent, recent, new arrival/arrivals/in, just in/arrived/added/released, recently/newly added/arrived/released/listed,
			just came/come/got in, just dropped/landed, latest/newest/recent arrival/arrivals/addition/additions/release/releases`,
		bestSelling: `best/top selling/seller/sellers, bestselling, bestseller, bestsellers, popular, most popular, trending`,
		forWomen:    `for her, for a lady, my wife/girlfriend/mom/mum/mother/sister/aunt/grandma/grandmother, wife`,
		forMen:      `for him, for a guy, my husband/boyfriend/dad/father/brother/uncle/grandpa/grandfather, husband`,
		forGirls:    `my daughter/granddaughter/niece, daughter, granddaughter, niece, daughters`,
		forBoys:     `my son/grandson/nephew, son, grandson, nephew`,
		forAdults:   `adult, adults, grown ups`,
		aside: `for sale, right now, at the moment, price range/point, i wear/take, thank you, sort/sorted/order/ordered/rank/ranked by, as/so long as, let me see,
			any color/colour/brand/size/price, no matter, kind/kinds/type/types/sort of, a pair of, pair/pairs of, as well, by any chance, by the way,
			in advance, a lot/bit/few/couple, no/any preference/rush/worries/idea, not sure/fussy/fussed/picky/bothered, dont/doesnt mind/care/matter/know,
			good morning/afternoon/evening, quick question, in the market for, let me know, as soon as possible, price/money is no object,
			no budget/limit, high/good/top quality, in total, or something/similar/so, at all, of course, if not, cant find/decide/wait`,
	} {
		for entry := range strings.SplitSeq(list, ",") {
			spellings := [][]string{nil}
			for choice := range strings.FieldsSeq(entry) {
				var longer [][]string
				for w := range strings.SplitSeq(choice, "/") {
					for _, s := range spellings {
						longer = append(longer, append(slices.Clip(s), w))
					}
				}
				spellings = longer
			}
			for _, words := range spellings {
				m[words[0]] = append(m[words[0]], phrase{words, meaning})
			}
		}
	}
	for _, list := range m {
		slices.SortFunc(list, func(a, b phrase) int { return len(b.words) - len(a.words) })
	}
	return m
}()

var (
	// glue joins the words of a name, and is dropped from beside a condition.
	glue = set("a an the and or of to on at in by for from with is are it its this that as be you your")

	// filler is what shoppers put around what they want.
	filler = set(`i im id ive ill me my we us our do does did have has had got get any some something anything everything all want wants wanted
		need needs would could can should will like love prefer preferably ideally looking look searching search shopping after find show see
		list give tell buy purchase order sell sells carry stock offer recommend suggest help please pls thanks hi hello hey what whats which
		where who there theres here thats those these them they theyre one ones only just also but so if too very really actually currently
		still now today first maybe perhaps either both else other good nice great best decent cool product products item items thing things
		stuff option options gift gifts present store shop cost costs costing price prices priced range somewhere come comes coming made
		make makes brand brands branded color colors colour colours colored coloured size sizes sized sz fit fits am was were been being go goes
		going than more much how interested trying hoping must wanna spend spending pay paying keep each selection nor
		wondering wonder whether seeking seek hunting browse browsing check checking view display kindly ok okay yes sure know think thinking
		anyone someone somebody whose when sold selling offered offering offers stocked carried carrying left money worth retail retails
		youve youre weve lets let fetch bring pull recommendations recommendation suggestions ideas idea suitable possible possibly provided
		every whatever whichever even instead then well quite pretty absolutely definitely strictly exactly
		presently immediately able listed plz hiya howdy yo cheers thx ty lol um uh hmm oh yeah btw asap sorry appreciate appreciated
		she shes he hes him her his their mine myself ya u ur gonna gotta wants needing wanting buying getting finding wish hope happen might may
		usually normally typically generally basically honestly literally probably kinda sorta rather already again about around
		fine alright lovely cute beautiful gorgeous stylish awesome amazing fancy proper perfect favorite favourite quality
		wear wears take takes pick grab replace replacing upgrade gimme lemme wheres whos hows because since though although
		gear merch goods model models version versions style styles choices tomorrow tonight soon`)

	// holding is filler only in an exclusion: "doesn't contain nuts".
	holding = set("contain contains containing include includes including use uses using")

	// nouns are the filler that may be what a store sells, as a "range" is.
	nouns = set("range can stock list shop store fit color colour gear model style pick wear")
)

// A usage is what the reader knows of a word. It is looked up once for each token.
type usage struct {
	phrases []phrase // that start with it
	roles   role
}

// A role is a set of the lists that a word is in.
type role uint16

const (
	isGlue role = 1 << iota
	isFiller
	isSizeWord
	isColorWord
	startsAmount
	isPersonal // it starts talk of the shopper
	asks       // for what follows
	isAnimal
)

var usages = func() map[string]*usage {
	m := map[string]*usage{}
	for w, list := range phrases {
		m[w] = &usage{phrases: list}
	}
	add := func(r role, words iter.Seq[string]) {
		for w := range words {
			m[w] = cmp.Or(m[w], &usage{})
			m[w].roles |= r
		}
	}
	add(isGlue, maps.Keys(glue))
	add(isFiller, maps.Keys(filler))
	add(isSizeWord, maps.Keys(sizeWords))
	add(isColorWord, maps.Keys(colorWords))
	add(isPersonal, strings.FieldsSeq("i im id ive ill me my mine we weve our she shes he hes her his him you thanks cheers"))
	add(isPersonal, strings.FieldsSeq("going heading flying moving starting planning hoping trying"))
	add(isAnimal, strings.FieldsSeq("dog dogs puppy pup cat cats kitten bird horse rabbit hamster"))
	add(isPersonal, strings.FieldsSeq("because since cause cuz although though"))
	add(asks, strings.FieldsSeq("need needs want wants wanted looking searching shopping show find recommend suggest buy get sell carry any after"))
	add(startsAmount, maps.Keys(currencies))
	add(startsAmount, maps.Keys(dollarPrefixes))
	add(startsAmount, maps.Keys(numberWords))
	add(startsAmount, strings.FieldsSeq("hundred thousand grand half couple"))
	return m
}()

// is reports whether the token at i is free and has one of the roles.
func (r *reader) is(i int, roles role) bool { return r.free(i) && r.has(i, roles) }

// has is like is, for a token that may be taken.
func (r *reader) has(i int, roles role) bool {
	return 0 <= i && i < len(r.tokens) && r.tokens[i].usage != nil && r.tokens[i].usage.roles&roles != 0
}

// phrase returns the longest phrase at i whose meaning is from first to last, and its end.
func (r *reader) phrase(i int, first, last meaning) (meaning, int) {
	if !r.free(i) || r.tokens[i].usage == nil {
		return nothing, i
	}
next:
	for _, p := range r.tokens[i].usage.phrases {
		if p.meaning < first || p.meaning > last {
			continue
		}
		for j := 1; j < len(p.words); j++ {
			if r.text(i+j) != p.words[j] || r.tokens[i+j].pause() {
				continue next
			}
		}
		return p.meaning, i + len(p.words)
	}
	return nothing, i
}

// idle reports whether the token at i says nothing of a product.
func (r *reader) idle(i int) bool { return r.is(i, isGlue|isFiller) }

// EndsIdly reports whether the last word of a phrase says nothing, as in "united by".
func EndsIdly(phrase string) bool { return glue[phrase[strings.LastIndexByte(phrase, ' ')+1:]] }
