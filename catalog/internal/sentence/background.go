package sentence

import (
	"slices"
	"strings"
)

// This file tells the words that describe the product from those that tell of the
// shopper: "we fly to Oslo on Friday and I need wool gloves, mine wore out".

var (
	possessives = set("my our his her their")

	// occasions are what a product may be wanted for, without having to say so itself.
	occasions = set(`birthday anniversary christmas xmas holiday holidays vacation trip travels wedding party graduation valentines mothers fathers
		day days week weekend month year season next upcoming coming new first everyday daily use work school office home house apartment flat
		friend friends partner colleague coworker boss neighbor neighbour family parents teacher teen teenager buddy mate cousin
		spring summer autumn fall winter room living bedroom hallway`)

	// demands come before a word that the product must have, and wishes before one that it should.
	demands = set("with made be want wants need needs")
	wishes  = set("like likes love loves prefer prefers is its something")
	// purposes follow "to" in a clause such as "to wear at a party".
	purposes = set("wear take go match keep use bring replace give put get help start try")

	// trades holds what a whole store may be for, each with its other names. The entries of a
	// list are rivals: a store that has two of them has to say which a product is for.
	trades = func() (lists [][][]string) {
		for line := range strings.Lines(`dog puppy pup doggy pet, cat kitten kitty pet, bird, horse, rabbit, hamster, reptile, aquarium
			ski skiing snow, snowboard snowboarding snow, bike bicycle cycling biking, running run runner jogging, hiking hike, golf, tennis,` +
			`yoga, climbing, surf surfing, skate skateboard, fishing, swim swimming, soccer, football, basketball, baseball, hockey, motorcycle
			camping camp backpacking
			baby infant
			coffee, tea
			kitchen cooking
			garden gardening
			guitar, violin, ukulele`) {
			var rivals [][]string
			for names := range strings.SplitSeq(line, ",") {
				rivals = append(rivals, Terms(names))
			}
			lists = append(lists, rivals)
		}
		return lists
	}()
)

// age reads how old or tall someone is, which is neither a size nor a price: "she's 8",
// "my 8 year old", "I'm 180 cm". It implies a product for children if the age is a child's.
func (r *reader) age(i int) bool {
	n, end := r.number(i)
	if end != i+1 || n%1000 != 0 {
		return false
	}
	person := r.oneOf(i-1, "shes", "hes", "whos", "im", "turning", "turned", "turns") ||
		r.oneOf(i-1, "is", "aged") && (r.oneOf(i-2, "she", "he", "who") || r.isRelative(i-2))
	years := r.oneOf(end, "year", "years", "yr", "yrs")
	switch {
	case years && r.oneOf(end+1, "old", "olds") && (person || r.has(i-1, isPersonal) || !r.content(end+2) || r.isRelative(end+2)):
		end += 2 // but not in "12 year old whisky"
	case r.text(end) == "yo" || person && (years || r.text(end) == "cm" && !r.is(end+1, isSizeWord)):
		end++
	case !person || r.content(end) && !r.tokens[end].pause() || r.text(i-1) == "im" && n < 50_000: // "I'm 10" is a shoe size
		return false
	}
	if n <= 12_000 {
		r.Values = append(r.Values, Value{Attribute: Gender, Any: []string{Kids.String()}, Implied: true})
	}
	if person {
		i--
	}
	r.Ignored = append(r.Ignored, r.span(i, end))
	r.take(i, end)
	return true
}

// isRelative reports whether the token at i is a word such as "daughter" or "boy".
func (r *reader) isRelative(i int) bool {
	alone, _ := r.phrase(i, forWomen, forBoys)
	mine, _ := r.phrase(i-1, forWomen, forBoys)
	return alone != nothing || mine != nothing || audience(r.text(i)) != 0
}

// owns reports whether the token at i is a possessive before a thing that is not to be served,
// as it is in "a case for my phone".
func (r *reader) owns(i int) bool {
	return possessives[r.tokens[i].text] && r.content(i+1) && !r.isRelative(i+1) &&
		(i == 0 || !slices.Contains([]string{"for", "fit", "fits"}, r.tokens[i-1].text))
}

// owned takes what the shopper has already, if another product is asked for: the red
// dress of "shoes to go with my red dress".
func (r *reader) owned(i int) bool {
	start := i + 1
	if !r.owns(i) {
		if r.oneOf(start, "just", "already") {
			start++
		}
		if !r.oneOf(i, "i", "ive", "we") || !r.oneOf(start, "have", "got", "own", "bought") {
			return false
		}
		for start++; r.idle(start) && !r.is(start, asks); {
			start++
		}
	}
	end, named := start, false
	for ; r.content(end) && !r.tokens[end].pause() && (!named || r.isKind(end)); end++ {
		named = r.isKind(end)
	}
	wantsOther := r.oneOf(i-1, "with", "match", "matches")
	for j := range r.tokens {
		wantsOther = wantsOther || named && (j < i || j >= end) && r.isKind(j)
	}
	if !wantsOther || end == start {
		return false
	}
	r.Ignored = append(r.Ignored, r.span(start, end))
	r.take(i, end)
	return true
}

// findRequest returns where the request itself starts, and marks as background what leads up
// to it and the later clauses that speak of a person.
func (r *reader) findRequest() (from int) {
	chatty := false
	for i := range r.tokens {
		chatty = chatty || r.has(i, asks) || r.chats(i)
	}
	if !chatty {
		return 0
	}
	from, noun := r.request()
	r.background = 1<<from - 1
	before := noun - 1
	for r.content(before) {
		before--
	}
	inChat := before >= from && r.owns(before) // "my old helmet cracked"
	if inChat {
		r.background = 1<<noun - 1
	}
	for i := noun + 1; i < len(r.tokens); i++ {
		if r.tokens[i].pause() {
			inChat = r.chats(i)
			for j := i + 1; j < len(r.tokens) && !r.tokens[j].pause(); j++ {
				inChat = inChat || r.chats(j) && r.tokens[j-1].text != "for"
			}
		}
		if inChat = inChat || r.chats(i) && !r.joined(i); inChat {
			r.background |= 1 << i
		}
	}
	return from
}

// chats reports whether the token at i turns from the product to something else: "I", "because",
// "to wear", or the "it" that starts a clause.
func (r *reader) chats(i int) bool {
	t := &r.tokens[i]
	return r.has(i, isPersonal) || t.text == "to" && i+1 < len(r.tokens) && purposes[r.tokens[i+1].text] ||
		t.pause() && (t.text == "it" || t.text == "its")
}

// request returns where the request starts, and the place of its first noun. It starts at the
// word that asks for something, or else with the first clause that is not personal.
func (r *reader) request() (from, noun int) {
	asked, personal := -1, false
	mentioned := -1                   // a kind that was neither asked for nor named by itself
	other := [2]int{0, len(r.tokens)} // the result if the store has no kind for what is wanted
	for i := range r.tokens {
		if t := &r.tokens[i]; t.pause() && (t.gap != ',' || asked < 0) {
			if asked = -1; personal && mentioned < 0 {
				from, personal = i, false
			}
		}
		personal = personal || r.has(i, isPersonal)
		switch {
		case r.has(i, asks) && !r.free(i) && (asked < 0 || r.has(i-1, isPersonal)), r.tokens[i].text == "you" && asked < 0:
			asked = i
		case !r.isKind(i):
			if r.content(i) && other[1] == len(r.tokens) && (asked >= 0 || !personal) {
				other = [2]int{max(from, asked), i}
			}
		case asked >= 0:
			return asked, i
		case !personal && !r.content(i+1):
			return from, i
		case mentioned < 0:
			mentioned = i
		}
	}
	if mentioned >= 0 && (other[0] < mentioned || other[1] == len(r.tokens)) {
		return from, mentioned
	}
	return other[0], other[1]
}

// dropBackground takes the words that no product of the kind needs to have. A word of the
// background stays if the shopper demands it, or if the store uses it for such products.
func (r *reader) dropBackground(kinds []string) {
	var drop, occasional uint64
	cue, inFor := "", false // the latest word that bears on those after it, and whether that is in "for …"
	for i := range r.tokens {
		t := &r.tokens[i]
		if t.pause() {
			cue, inFor = "", false
		}
		if !r.content(i) {
			if demands[t.text] || wishes[t.text] && !demands[cue] || r.has(i, isPersonal) || t.text == "for" || t.text == "to" {
				cue = t.text
			}
			inFor = t.text == "for" && !r.has(i-1, asks) || inFor && !demands[t.text]
			continue
		}
		background := r.background&(1<<i) != 0
		switch {
		case slices.Contains(kinds, t.term):
		case kinds != nil && r.isImplied(i, kinds) || r.namesOption(i, kinds):
			r.take(i, i+1)
		case occasions[t.text] && (background || inFor):
			if kinds == nil && !r.joined(i) && !r.joined(i+1) || !r.store.KindSays(kinds, t.term, false) {
				occasional |= 1 << i
			}
		case !background || demands[cue] || r.has(i, isAnimal):
		case t.class == number:
			if !r.content(i-1) || drop&(1<<(i-1)) != 0 { // "for my Pixel 8" keeps its number
				drop |= 1 << i
			}
		case !r.store.KindSays(kinds, t.term, wishes[cue] || inFor && possessives[cue]):
			drop |= 1 << i
		}
	}
	if r.taken |= drop | occasional; kinds == nil && !r.hasContent() {
		r.taken &^= drop // they are all that tells what is wanted
		drop = 0
	}
	for i := 0; i < len(r.tokens); i++ {
		start := i
		for (drop|occasional)&(1<<i) != 0 {
			i++
		}
		if i > start {
			r.Ignored, r.Hints = append(r.Ignored, r.span(start, i)), append(r.Hints, r.span(start, i))
		}
	}
}

// namesOption reports whether the token at i is only the name of an option, as in "oak finish".
func (r *reader) namesOption(i int, kinds []string) bool {
	term := r.tokens[i].term
	return (r.has(i, isSizeWord) && !r.content(i-1) && r.Values != nil || r.store.Has(Option, term) && r.store.KindHas(kinds, Option, term)) &&
		len(r.tokens) > 1 && !r.joined(i) && !r.joined(i+1) && !r.isKind(i)
}

// IsTrade reports whether a term says what a product is for, as "dog" and "ski" do.
func IsTrade(term string) bool {
	return slices.ContainsFunc(trades, func(rivals [][]string) bool {
		return slices.ContainsFunc(rivals, func(names []string) bool { return names[0] == term })
	})
}

// isImplied reports whether the token at i says only what the store is for, as "dog" does in a store
// for dogs. It is not if the store uses it, or a rival, to tell such products apart.
func (r *reader) isImplied(i int, kinds []string) bool {
	term := r.tokens[i].term
	const some, most = 0.15, 0.4 // shares of the store's products that mention it
	for _, rivals := range trades {
		for _, names := range rivals {
			if !slices.Contains(names, term) {
				continue
			}
			need := some
			if said := r.store.KindSays(kinds, term, false); said && !r.has(i, isAnimal) {
				need = most
			} else if said && term != names[0] {
				return false // puppy food is not just any dog food
			}
			for _, name := range names {
				need -= r.store.Share(name)
			}
			isSaid := func(rival []string) bool {
				return !slices.Contains(rival, term) && r.store.KindSays(kinds, rival[0], false)
			}
			if need <= 0 && !slices.ContainsFunc(rivals, isSaid) {
				return true
			}
		}
	}
	return false
}
