package search

func isStopWord(w string) bool {
	switch w {
	case "a", "an", "and", "the", "of", "to", "on", "at", "is", "are", "it", "its", "this", "that", "as", "be", "you", "your":
		return true
	}
	return startsAside(w) || functionWord(w) != unknown
}

func isArticle(w string) bool { return w == "a" || w == "an" || w == "the" }

// startsAside reports whether the words after w qualify a thing already named: a "case for phones" is no phone.
func startsAside(w string) bool {
	switch w {
	case "for", "with", "without", "in", "by", "from", "or":
		return true
	}
	return false
}

// chatter is what shoppers put around the name of what they want. It helps a product that has the word, and
// does not count against one that lacks it.
var chatter = wordSet(`i im me my we do does have has any some something anything want need like would looking find show
	buy get sell please can what which best good nice great cheap cheapest affordable new only product item thing stuff
	size price under below over around less than dollar`)

// americanSpelling gives one spelling to the words that have two.
func americanSpelling(w string) string {
	switch w {
	case "grey":
		return "gray"
	case "colour":
		return "color"
	case "coloured":
		return "colored"
	case "multicolour":
		return "multicolor"
	case "flavour":
		return "flavor"
	case "aluminium":
		return "aluminum"
	case "fibre":
		return "fiber"
	case "jewellery":
		return "jewelry"
	case "mould":
		return "mold"
	case "pyjama":
		return "pajama"
	case "tyre":
		return "tire"
	case "woollen":
		return "woolen"
	}
	return w
}

func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for _, w := range Words(list) {
		set[w] = true
	}
	return set
}
