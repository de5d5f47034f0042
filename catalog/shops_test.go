package catalog_test

import (
	"strings"
	"testing"

	"github.com/storetools/storetools/backend/memory"
	"github.com/storetools/storetools/catalog"
	"github.com/storetools/storetools/internal/testutil"
)

// These shops are written as sportShop is. They and their sentences are model-written.

func openShop(t *testing.T, lines string) catalog.Products {
	t.Helper()
	return testutil.Must(memory.New(memory.Data{Products: parseShop(lines)}))(t).Catalog()
}

const skiShop = `pearl|Black Pearl 88|Blizzard|Skis|womens|An easy ski.|Length=156cm/-/650; Length=163cm/-/650!
	santa|Santa Ana|Nordica|Skis|womens||Length=163cm/-/700%; Length=170cm/-/700%
	enforcer|Enforcer|Nordica|Skis|mens|Good for a trip to the Alps.|Length=179cm/-/800; Length=186cm/-/800
	smash|Smash|Head|Skis|kids||Length=120cm/-/180
	hawx|Hawx|Atomic|Ski Boots|||24.5/-/350; 26.5/-/350
	cruise|Cruise|Nordica|Boots|ski-boots||26.5/-/399; 27.5/-/399
	vantage|Vantage Helmet|Smith|Helmets|||M/Black/260; L/White/260
	ledge|Ledge Helmet|Giro|Helmets||To ski in all day.|S/Red/90; M/Red/90
	shell|Ridge Jacket|Pell|Jackets||Waterproof.|M/Red/300
	puffer|Puffer Jacket|Pell|Jackets||Down for the weekend.|M/Blue/200; L/Blue/200`

func TestSizesAndAmounts(t *testing.T) {
	answers(t, openShop(t, skiShop), map[string]string{
		"santa": `womens skis 163; skis 163cm; 163 cm skis; skis length 163; skis in a 163; skis 160-165cm; skis between 160 and 175 cm; skis 20% off;
			half price skis; skis discounted by at least 30 percent; skis with 50% off or more; skis in the 700s; skis around 170cm; skis, $700 exactly`,
		"enforcer":    `skis longer than 180cm; skis over 175 cm; skis 180cm or longer; skis at least 186cm; skis no shorter than 175; skis longer than 1.8m; skis 180cm+`,
		"pearl smash": `skis shorter than 160; skis under 160cm; skis no longer than 156cm; skis -nordica; any skis but Nordica`,
		"hawx": `boots mondo 24.5; ski boots 24.5 mondo; ski boots in a 24.5; boots size 25 or smaller; mondopoint 24.5 ski boots;
			boots size 24 and a half; Atomic boots size 24-25`,
		"hawx cruise": `ski boots; ski boots in the 300s; boots in the $300's; ski boots 26.5; boots size 26 and up; boots 350ish; boots for $350 or so`,
		"smash":       `skis for a couple hundred dollars`,
		"":            `skis longer than 190cm; skis 60% off; skis 200cm; boots mondo 22.5; skis in the 500s`,
	})
	answers(t, openShop(t, `slim|Slim Jeans|Pell|Jeans|||W32 L32/-/80; W34 L32/-/80
		loose|Loose Jeans|Pell|Jeans|||Waist=32/Length=34/90; Waist=34/Length=32/90; Waist=30/Length=32/90
		raw|Raw Jeans|Pell|Jeans|||30/-/150; 32/-/150!
		jute|Jute Rug|Pell|Rugs|||5' x 8'/-/200; 8' x 10'/-/400
		wool|Wool Rug|Pell|Rugs|||8x10/-/900; 9x12/-/1200
		round|Round Rug|Pell|Rugs|||8'/-/300
		ghost|Ghost Max|Brooks|Shoes|||10/-/150; 11/-/150
		clifton|Clifton 9|Hoka|Shoes|||9/-/145!; 10/-/145; 11/-/145
		house|House Blend|Pell|Coffee|||Weight=250g/Grind=Whole Bean/12; Weight=1kg/Grind=Whole Bean/40; Weight=1kg/Grind=Espresso/42
		kenya|Kenya|Pell|Coffee|||Weight=250g/Grind=Espresso/15; Weight=1kg/Grind=Whole Bean/55!
		tote|Canvas Tote|Pell|Bags|||-/-/20`), map[string]string{
		"slim loose":    `jeans W32; W32 jeans; jeans 32 waist; jeans waist 32; jeans size 32; jeans 34x32; jeans W34 L32; jeans 34/32; jeans 34W 32L; jeans L32`,
		"loose":         `jeans 32x34; jeans W32 L34; jeans 32 waist 34 length; jeans, waist 32, inseam 34; loose W30 jeans; jeans size 32 x 34`,
		"jute wool":     `8' x 10' rug; 8x10 rugs; rug 8 by 10; rug, 8 x 10 ft; rug in size 8'x10'; 8ft x 10ft rug`,
		"jute":          `8x10 rug under 500; 5x8 rug`,
		"round":         `8 foot round rug`,
		"ghost":         `Ghost Max 11; ghost max size 10; Ghost Max under 200`,
		"clifton":       `Clifton 9; clifton 9 size 10; Clifton 9 in 11; hoka clifton 9 11`,
		"house":         `1kg coffee; coffee in a 1 kg bag; 1 kilo bag of coffee; whole bean coffee under 20; coffee over 500g; coffee, 1kg, espresso grind`,
		"kenya":         `espresso coffee under 20; 250 grams espresso grind`,
		"ghost clifton": `shoes 10-11; shoes max 150`,
		"":              `6x9 rug; jeans 30x34; jeans W36; Clifton 9 size 9`,
	})
}

func TestWordsThatAreNoConditions(t *testing.T) {
	onBothBackends(t, parseShop(skiShop), testChat)
	answers(t, openShop(t, skiShop), map[string]string{"vantage ledge": `ski helmet; helmet for skiing`, "shell puffer": `ski jacket`, "shell": `down-free jacket`})

	answers(t, openShop(t, `rope|Rope Leash|Pell|Leashes|||-/-/20
		city|City Dog Leash|Pell|Leashes|||-/-/25
		donut|Donut Bed|Pell|Beds||Dogs love it.|S/-/60; L/-/90
		nook|Nook Cat Bed|Pell|Beds|||S/-/40
		scout|Scout Dog Collar|Pell|Dog|||M/-/15
		plain|Plain Collar|Pell|Collars|||M/-/12
		charm|Collar Charm|Pell|Collars|||-/-/5
		star|Star Charm|Pell|Charms|||-/-/5
		kibble|Lamb Dog Food|Pell|Food|||-/-/30
		starter|Puppy Food|Pell|Food|||-/-/30`), map[string]string{
		"rope city":   `dog leash; leash for my puppy; my dog chewed through his leash, need a new one; pet leashes; dog lead`,
		"donut nook":  `pet bed`,
		"donut":       `dog bed; bed for my dog; large dog bed`,
		"nook":        `cat bed; my cat needs a bed`,
		"scout plain": `collars; dog collar`,
		"starter":     `puppy food`,
		"":            `cat leash; collar for my cat`,
	})
}

func testChat(t *testing.T, store catalog.Products) {
	answers(t, store, map[string]string{
		"vantage ledge": `top of the range helmet; I ski a lot and need a helmet; helmet for my wife; a helmet for my son's birthday;
			We're off to Japan in March, so I need a helmet; my old helmet cracked, what have you got?; helmet to go with my red jacket;
			I just bought Nordica skis and want a helmet; helmet, mine got stolen last week; a decent helmet for my trip to Chamonix; helmets for the holidays`,
		"smash": `skis for my daughter, she's 8; skis for a 7 year old; my son is 9 and needs skis; looking for skis for my 6-year-old;
			skis for my 10 year old daughter; skis for a boy aged 7`,
		"ledge":        `hey, my brother recommended Giro, any helmets?; helmet, I'm usually a small; going skiing next week, helmet under 100?`,
		"shell":        `I need a jacket, it has to be waterproof; jacket, I'd like something waterproof; I want a really waterproof, red jacket`,
		"shell puffer": `a jacket to wear on our honeymoon; jacket because winter is coming; jacket, it gets cold here`,
		"": `heated helmet; helmet with a visor; I need a helmet, it must be heated; bike helmet; helmet for my dog; helmet, ventilated;
			I have skis, I need a drone; my drone broke, need one under 100; drone for my kid, I want something small; helmet, I need a visor; 12 year old skis`,
	})
	found := ask(t, store, "a helmet for my trip to Chamonix")
	testutil.Contains(t, strings.Join(found.Notes, ""), "not checked", "Chamonix")
}

func TestAlternativesAndSlips(t *testing.T) {
	answers(t, openShop(t, skiShop), map[string]string{
		"shell puffer": `waterproof or down jacket; red or chartreuse or blue jackets; jackets from 200 up`,
		"ledge":        `Giro or Oakley helmet; Oakley or Giro helmet; helmet not Smith or Oakley; helmet undr 100; smal helmet; helmet size M up to 100`,
		"vantage":      `blak helmet; whtie helmet; helmet w/o red; helmet, not Oakley or red`,
		"enforcer":     `mens or unisex skis; the three cheapest skis for men`,
	})
	testutil.Equal(t, "order", " ledge vantage", fullMatches(ask(t, openShop(t, skiShop), "a new helmet, from cheepest to most expensive")))
}

func TestGeneralKinds(t *testing.T) {
	onBothBackends(t, parseShop(`derby|Derby|Pell|Shoes||Leather.|9/Black/150
		court|Court|Pell|Sneakers||A leather shoe.|9/White/90
		chelsea|Chelsea|Pell|Boots||Not a shoe.|9/Black/200`), func(t *testing.T, store catalog.Products) {
		answers(t, store, map[string]string{"derby court": "shoes; leather shoes size 9", "court": "sneakers; white shoes"})
	})
	answers(t, openShop(t, `court|Court|Pell|Sneakers|||9/White/90
		slim|Slim|Pell|Jeans|||32/Blue/80
		crew|Base Layer Crew|Pell|Apparel|||M/Blue/50
		merino|Merino|Pell|Base Layers|||M/Black/70
		arc|Arc Floor Lamp|Pell|Lighting||Stands beside a table.|-/-/90
		dot|Dot Table Lamp|Pell|Lighting|||-/-/40
		oak|Oak Table|Pell|Tables|||-/-/400
		hoop|Hoop|Pell|Earrings|||-/-/40`), map[string]string{
		"court": "shoes; footwear under 100", "slim": "pants; blue trousers", "hoop": "jewellery for my mum", "crew merino": "base layers",
		"dot": "table lamp", "arc dot": "lamps", "oak": "table; furniture",
	})
}
