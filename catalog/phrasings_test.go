package catalog_test

// A phrasing is a sentence with blanks, and the conditions that it states. All of them
// are model-written.
type phrasing struct{ text, conditions string }

// plainPhrasings were used while the reader was developed.
var plainPhrasings = []phrasing{
	{"{kind}", ""},
	{"{kind} under ${under}", "under"},
	{"{kind} below {under}", "under"},
	{"a {kind} for {max} dollars or less", "max"},
	{"{kind} up to ${max}", "max"},
	{"{kind} over {over}", "over"},
	{"{kind} from {min} to {max}", "min max"},
	{"{kind} between ${min} and ${max}", "min max"},
	{"{kind} on sale", "sale"},
	{"{kind} in stock", "stock"},
	{"cheapest {kind}", "cheapest"},
	{"most expensive {kind}", "dearest"},
	{"{brand} {kind}", "brand"},
	{"{kind} by {brand} under {under}", "brand under"},
	{"{kind} not {notbrand}", "notbrand"},
	{"{kind} size {size}", "size"},
	{"{kind} in {size}", "size"},
	{"{color} {kind}", "color"},
	{"{color} {kind} in size {size}", "color size"},
	{"show me {color} {kind} under ${under}", "color under"},
	{"{kind}, not {notcolor}", "notcolor"},
	{"women's {kind}", "women"},
	{"men's {kind} on sale", "men sale"},
}

// loosePhrasings were not run until the reader passed the others.
var loosePhrasings = []phrasing{
	{"{kind} that won't cost me more than ${max}", "max"},
	{"got any {kind} for less than {under} bucks?", "under"},
	{"I can spend up to {max} dollars on {kind}", "max"},
	{"{kind}, {max} USD tops", "max"},
	{"{kind} priced no higher than ${max}", "max"},
	{"looking for {kind} in the ${min}-${max} range", "min max"},
	{"{kind} somewhere between {min} and {max} dollars", "min max"},
	{"high-end {kind} costing upwards of ${min}", "min"},
	{"{kind} starting at ${min}", "min"},
	{"which {kind} are marked down right now?", "sale"},
	{"any deals on {kind}?", "sale"},
	{"{kind} I can actually buy today", "stock"},
	{"only {kind} that are currently available", "stock"},
	{"what's the least expensive {kind} you carry", "cheapest"},
	{"your priciest {kind}", "dearest"},
	{"{kind}, lowest price first", "cheapest"},
	{"do you stock {kind} made by {brand}?", "brand"},
	{"{brand} {kind} below ${under} please", "brand under"},
	{"{kind} from any brand other than {notbrand}", "notbrand"},
	{"{kind}, but nothing by {notbrand}", "notbrand"},
	{"I wear a size {size}, show me {kind}", "size"},
	{"{kind} sz {size}", "size"},
	{"need {color} {kind}, size {size}, max ${max}", "color size max"},
	{"{kind} that come in {color}", "color"},
	{"{color}-colored {kind} on clearance", "color sale"},
	{"{kind} in any color but {notcolor}", "notcolor"},
	{"I don't want {notcolor} {kind}", "notcolor"},
	{"{kind} for my wife under ${under}", "wife under"},
	{"ladies' {kind} in {color}", "women color"},
	{"{kind} for guys, in stock", "men stock"},
}
