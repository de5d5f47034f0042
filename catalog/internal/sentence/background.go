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
	demands = set("with made be it its them")
	wishes  = set("like likes love loves prefer prefers want wants need needs something into")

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
	before := r.text(i - 1)
	person := slices.Contains([]string{"shes", "hes", "whos", "im", "aged", "turning", "turned", "turns"}, before) ||
		before == "is" && (r.text(i-2) == "she" || r.text(i-2) == "he" || r.text(i-2) == "who" || possessives[r.text(i-3)] && r.isRelative(i-3))
	years := slices.Contains([]string{"year", "years", "yr", "yrs"}, r.text(end))
	switch {
	case years && (r.text(end+1) == "old" || r.text(end+1) == "olds") && (person || r.idle(i-1) && !r.joined(end)):
		end += 2
	case r.text(end) == "yo" || person && (years || r.text(end) == "cm" && r.text(end+1) != "waist"):
		end++
	case !person || r.content(end) && !r.tokens[end].pause():
		return false
	case before == "im" && n < 50_000: // "I'm 10" is a shoe size
		return false
	}
	if n <= 12_000 {
		r.Values = append(r.Values, Value{Attribute: Gender, Any: []string{Kids.String()}, Implied: true})
	}
	r.Ignored = append(r.Ignored, r.span(i, end))
	r.take(i, end)
	return true
}

func (r *reader) isRelative(i int) bool {
	m, _ := r.phrase(i, forWomen, forBoys)
	return m != nothing || !r.content(i+1) || audience(r.text(i+1)) != 0
}

// owned takes what the shopper has already, if another product is asked for: the red
// dress of "shoes to go with my red dress".
func (r *reader) owned(i int) bool {
	w, start := r.text(i), i+1
	switch {
	case possessives[w] && r.text(i-1) != "for" && !strings.HasPrefix(r.text(i-1), "fit") && !r.isRelative(i):
	case (w == "i" || w == "ive" || w == "we") && !r.is(i-1, isFiller):
		for r.text(start) == "just" || r.text(start) == "already" {
			start++
		}
		if !slices.Contains([]string{"have", "got", "own", "bought"}, r.text(start)) {
			return false
		}
		for start++; r.idle(start) && !r.is(start, asks); {
			start++
		}
	default:
		return false
	}
	end := start
	for r.content(end) && !r.tokens[end].pause() && !r.isKind(end) {
		end++
	}
	if !r.isKind(end) || r.tokens[end].pause() {
		return false
	}
	for end++; r.isKind(end) && !r.tokens[end].pause(); {
		end++
	}
	for j := range r.tokens {
		if (j < i || j >= end) && r.isKind(j) {
			r.Ignored = append(r.Ignored, r.span(start, end))
			r.take(i, end)
			return true
		}
	}
	return false
}

// findRequest returns where the request itself starts, and marks as background what leads up
// to it and the later clauses that speak of a person.
func (r *reader) findRequest() (from int) {
	chatty := false
	for i := range r.tokens {
		chatty = chatty || r.has(i, isPersonal|startsClause|asks) || r.tokens[i].text == "to"
	}
	if !chatty {
		return 0
	}
	from, noun := r.request()
	r.background = 1<<from - 1
	for i := noun - 1; i >= from && (r.content(i) || possessives[r.tokens[i].text]); i-- {
		if !r.content(i) && !r.isRelative(i) && (i == 0 || r.tokens[i-1].text != "for") { // "my old helmet cracked"
			r.background = 1<<len(r.tokens) - 1
		}
	}
	for start := noun + 1; start < len(r.tokens); {
		end, personal := start+1, r.has(start, isPersonal|startsClause) || r.startsPurpose(start)
		for ; end < len(r.tokens) && !r.tokens[end].pause(); end++ {
			if (r.has(end, isPersonal|startsClause) || r.startsPurpose(end)) && !personal {
				if personal = true; !r.tokens[start].pause() {
					start = end
				}
			}
		}
		if personal && !r.joined(start) {
			r.background |= (1<<end - 1) &^ (1<<start - 1)
		}
		start = end
	}
	return from
}

// startsPurpose reports whether the token at i starts a clause such as "to wear at a party".
func (r *reader) startsPurpose(i int) bool {
	return r.tokens[i].text == "to" && i+1 < len(r.tokens) && purposes[r.tokens[i+1].text]
}

var purposes = set("wear take go match keep use bring replace give put get help start try")

// request returns where the request starts, and the place of its first noun. It starts at the
// word that asks for a kind of product, or else with the first clause that is not personal.
func (r *reader) request() (from, noun int) {
	asked, personal, first := -1, false, -1
	for i := range r.tokens {
		if t := &r.tokens[i]; t.pause() && (t.gap != ',' || asked < 0) {
			if asked = -1; personal && first < 0 {
				from, personal = i, false
			}
		}
		personal = personal || r.has(i, isPersonal)
		switch {
		case r.has(i, asks) && !r.free(i) && (asked < 0 || r.has(i-1, isPersonal)), r.tokens[i].text == "you" && asked < 0:
			asked = i
		case !r.isKind(i):
		case asked >= 0:
			return asked, i
		case !personal && !r.content(i+1):
			return from, i
		case first < 0:
			first = i
		}
	}
	if first >= 0 {
		return from, first
	}
	for i := range r.tokens { // the store has no kind for it
		if r.content(i) && (i > asked || !r.hasContent(asked)) {
			return min(i, max(0, asked)), i
		}
	}
	return 0, len(r.tokens)
}

// dropBackground takes the words that no product of the kind needs to have.
func (r *reader) dropBackground(kinds []string) {
	if !r.hasContent(0) {
		return
	}
	var drop uint64
	cue, inFor := "", false // the latest word that bears on those after it, and whether it is in "for …"
	for i := range r.tokens {
		t := &r.tokens[i]
		if t.pause() {
			cue, inFor = "", false
		}
		if !r.content(i) {
			if !r.has(i, isGlue) || demands[t.text] || t.text == "for" {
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
		case occasions[t.text] && (background || inFor || cue == "gift" || cue == "present"):
			if !r.joined(i) && !r.joined(i+1) && (background || !r.store.KindSays(kinds, t.term, false)) || kinds != nil && !r.store.KindSays(kinds, t.term, false) {
				drop |= 1 << i
			}
		case !background || demands[cue] || r.has(i, isAnimal) || inFor && t.class == number && r.content(i-1) && drop&(1<<(i-1)) == 0:
		case t.class == number && !r.joined(i) || !r.store.KindSays(kinds, t.term, wishes[cue] || inFor && possessives[cue]):
			drop |= 1 << i
		}
	}
	taken := r.taken
	if r.taken |= drop; kinds == nil && taken == 0 && !r.hasContent(0) {
		r.taken = taken
		return
	}
	for i := 0; i < len(r.tokens); i++ {
		start := i
		for drop&(1<<i) != 0 {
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
			if slices.ContainsFunc(names, func(name string) bool { return r.store.Share(name) >= need }) &&
				!slices.ContainsFunc(rivals, func(rival []string) bool { return rival[0] != names[0] && r.store.KindSays(kinds, rival[0], false) }) {
				return true
			}
		}
	}
	return false
}
