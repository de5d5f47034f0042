package search

import (
	"slices"
	"strings"
	"sync"
)

// Index ranks documents for a query. It is safe for concurrent use.
//
// Ids index a slice, so they should be dense, and must be below 1<<24. Updates edit the index in place: after any
// sequence of them it answers as a new index of the same documents would.
type Index struct {
	mu        sync.RWMutex
	ids       map[string]termID
	terms     []term
	unused    []termID // of terms that no document has any more
	speller   speller  // the words of titles and keywords
	endings   endings  // the same words, by how they end
	docs      []document
	typed     Set // the documents that have a type
	codes     codeTable
	synonyms  thesaurus
	languages [romance + 1]int // how many documents show each
	count     int              // of documents with any term
}

type termID = uint32

type term struct {
	text     string
	postings []posting // the documents with the term in their title, type or keywords, in order
	mentions docSet    // those with it only in their body
	heads    int32     // how many have it as the head of their title or type
	types    int32     // how many have it as the head of their type
	kind     kind
}

// NewIndex indexes the documents numbered 0 to n-1. It may call doc concurrently.
//
// Each group of synonyms holds words or phrases that name the same thing. They are added to the built-in ones.
func NewIndex(n int, doc func(i int) Doc, synonyms ...[]string) *Index {
	x := &Index{
		ids: map[string]termID{}, speller: speller{}, endings: endings{},
		docs: make([]document, 0, n), synonyms: newThesaurus(synonyms),
	}

	// Parsing takes about as long as adding, so one batch is parsed while the one before is added.
	const batchSize = 256
	var adding sync.WaitGroup
	batch, other := make([]parsedDoc, min(n, batchSize)), make([]parsedDoc, min(n, batchSize))
	for start := 0; start < n; start += batchSize {
		parsed := batch[:min(batchSize, n-start)]
		for i := range parsed {
			parsed[i].parse(doc(start + i))
		}
		adding.Wait()
		adding.Go(func() {
			for i := range parsed {
				x.add(start+i, &parsed[i])
			}
		})
		batch, other = other, batch
	}
	adding.Wait()

	// Give back the room that append kept.
	x.terms = slices.Clone(x.terms)
	for i := range x.terms {
		t := &x.terms[i]
		t.postings = slices.Clone(t.postings)
		for j, block := range t.mentions {
			t.mentions[j] = slices.Clone(block)
		}
	}
	return x
}

// Put adds a document, or replaces the one with this id.
func (x *Index) Put(id int, d Doc) {
	var p parsedDoc
	p.parse(d)
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(id)
	x.add(id, &p)
}

// Delete removes a document, if it is there.
func (x *Index) Delete(id int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.remove(id)
}

func (x *Index) add(id int, p *parsedDoc) {
	if id < 0 || id >= maxDocs {
		panic("search: document id out of range")
	}
	if id >= len(x.docs) {
		x.docs = append(x.docs, make([]document, id+1-len(x.docs))...)
	}
	doc := &x.docs[id]
	names, terms := make([]termID, 0, 64), make([]termID, 0, 256)
	for i, tok := range p.tokens {
		at := p.place(i)
		if at == inBody && tok.kind == stop {
			continue
		}
		tid := x.intern(tok)
		t := &x.terms[tid]
		if at == inBody {
			if _, named := find(t.postings, id); !named && t.mentions.add(id) {
				terms = append(terms, tid)
			}
			continue
		}
		if x.post(t, newPosting(id, at, p.titleEnd)) {
			terms = append(terms, tid)
		}
		if tok.kind == stop && p.isName(i) {
			name := x.intern(token{text: asName(tok.text), kind: stop})
			if x.post(&x.terms[name], newPosting(id, at, p.titleEnd)) {
				terms = append(terms, name)
			}
		}
		if tok.kind != stop && tok.kind != measure {
			names = append(names, tid)
		}
		if i < p.titleEnd {
			doc.titleEnd = int32(len(names))
		}
		if i < p.typeEnd {
			doc.typeEnd = int32(len(names))
		}
	}
	if len(terms) > 0 {
		doc.names, doc.terms = append([]termID(nil), names...), newTermSet(terms)
		doc.language = p.language
		if doc.typeEnd > doc.titleEnd {
			x.typed = append(x.typed, make(Set, max(0, id/64+1-len(x.typed)))...)
			x.typed.Add(id)
		}
		x.languages[p.language]++
		x.codes.set(id, p.codes)
		x.count++
	}
}

// post records p, keeping the better place if its document has t already, and reports whether it did not.
func (x *Index) post(t *term, p posting) bool {
	if len(t.postings) == 0 && t.kind == word {
		x.speller.add(t.text)
		x.endings.add(t.text)
	}
	i, found := find(t.postings, p.doc())
	if found {
		t.heads -= t.postings[i].heads()
		t.types -= t.postings[i].types()
		t.postings[i] = t.postings[i].merge(p)
	} else {
		t.postings = slices.Insert(t.postings, i, p)
	}
	t.heads += t.postings[i].heads()
	t.types += t.postings[i].types()
	return !found
}

func (x *Index) remove(id int) {
	if id < 0 || id >= len(x.docs) || x.docs[id].terms == "" {
		return
	}
	for tid := range x.docs[id].terms.all() {
		t := &x.terms[tid]
		if i, named := find(t.postings, id); named {
			t.heads -= t.postings[i].heads()
			t.types -= t.postings[i].types()
			if t.postings = without(t.postings, i); len(t.postings) == 0 && t.kind == word {
				x.speller.remove(t.text)
				x.endings.remove(t.text)
			}
		} else {
			t.mentions.remove(id)
		}
		if len(t.postings) == 0 && t.mentions.len() == 0 {
			delete(x.ids, t.text)
			*t = term{}
			x.unused = append(x.unused, tid)
		}
	}
	x.languages[x.docs[id].language]--
	x.codes.set(id, "")
	x.docs[id] = document{}
	if x.typed.Has(id) {
		x.typed[id/64] &^= 1 << (id % 64)
	}
	x.count--
}

func (x *Index) intern(tok token) termID {
	id, ok := x.ids[tok.text]
	if ok {
		return id
	}
	if n := len(x.unused); n > 0 {
		id, x.unused = x.unused[n-1], x.unused[:n-1]
	} else {
		id, x.terms = termID(len(x.terms)), append(x.terms, term{})
	}
	text := strings.Clone(tok.text) // or it would keep the whole field alive
	x.ids[text], x.terms[id] = id, term{text: text, kind: tok.kind}
	return id
}
