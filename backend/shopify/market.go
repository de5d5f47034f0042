package shopify

import (
	"context"
	"strings"

	"golang.org/x/text/language"

	"github.com/storetools/storetools/catalog"
)

// A market is a buyer's country and language as Shopify spells them. Each is
// empty for the shop's own.
type market struct{ country, language string }

// marketOf drops the codes that Shopify lacks, since one would fail the request.
func marketOf(ctx context.Context) market {
	var m market
	buyer := catalog.BuyerFrom(ctx)
	if code := strings.ToUpper(strings.TrimSpace(buyer.Country)); countries[code] {
		m.country = code
	}
	if code := languageCode(buyer.Language); languages[code] {
		m.language = code
	}
	return m
}

// inCountry returns a context whose buyer is the same but for the country.
func inCountry(ctx context.Context, country string) context.Context {
	buyer := catalog.BuyerFrom(ctx)
	buyer.Country = country
	return catalog.WithBuyer(ctx, buyer)
}

func languageCode(bcp47 string) string {
	if bcp47 == "" {
		return ""
	}
	tag, err := language.Parse(strings.TrimSpace(bcp47))
	base, confidence := tag.Base()
	if err != nil || confidence != language.Exact {
		return ""
	}
	// Shops publish these two languages only in their regional forms.
	switch code := strings.ToUpper(base.String()); code {
	case "PT":
		if region, _ := tag.Region(); region.String() == "BR" {
			return "PT_BR"
		}
		return "PT_PT"
	case "ZH":
		if script, _ := tag.Script(); script.String() == "Hant" {
			return "ZH_TW"
		}
		return "ZH_CN"
	default:
		return code
	}
}

type wireLocalization struct {
	Country struct {
		IsoCode  string
		Currency struct{ IsoCode string }
	}
}

// localization returns the country that Shopify prices for, which is the shop's
// own if it does not sell to the buyer's.
func (s *shop) localization(ctx context.Context) (wireLocalization, error) {
	return cached(ctx, s.cache, key(ctx, "market"), longer, func(ctx context.Context) (wireLocalization, error) {
		var data struct{ Localization wireLocalization }
		err := s.query(ctx, "Market", vars{}, &data)
		return data.Localization, err
	})
}

func (s *shop) Currency(ctx context.Context) (string, error) {
	l, err := s.localization(ctx)
	return l.Country.Currency.IsoCode, err
}

// atHome reports whether the buyer pays the shop's own prices.
func (s *shop) atHome(ctx context.Context) (bool, error) {
	if marketOf(ctx).country == "" {
		return true, nil
	}
	theirs, err := s.localization(ctx)
	if err != nil {
		return false, err
	}
	home, err := s.localization(catalog.WithBuyer(ctx, catalog.Buyer{IP: catalog.BuyerFrom(ctx).IP}))
	return theirs == home, err
}

// The values of the enums CountryCode and LanguageCode.
var (
	countries = set(`
		AC AD AE AF AG AI AL AM AN AO AR AT AU AW AX AZ BA BB BD BE BF BG BH BI BJ BL BM BN BO BQ BR BS BT BV BW BY
		BZ CA CC CD CF CG CH CI CK CL CM CN CO CR CU CV CW CX CY CZ DE DJ DK DM DO DZ EC EE EG EH ER ES ET FI FJ FK
		FO FR GA GB GD GE GF GG GH GI GL GM GN GP GQ GR GS GT GW GY HK HM HN HR HT HU ID IE IL IM IN IO IQ IR IS IT
		JE JM JO JP KE KG KH KI KM KN KP KR KW KY KZ LA LB LC LI LK LR LS LT LU LV LY MA MC MD ME MF MG MK ML MM MN
		MO MQ MR MS MT MU MV MW MX MY MZ NA NC NE NF NG NI NL NO NP NR NU NZ OM PA PE PF PG PH PK PL PM PN PS PT PY
		QA RE RO RS RU RW SA SB SC SD SE SG SH SI SJ SK SL SM SN SO SR SS ST SV SX SY SZ TA TC TD TF TG TH TJ TK TL
		TM TN TO TR TT TV TW TZ UA UG UM US UY UZ VA VC VE VG VN VU WF WS XK YE YT ZA ZM ZW`)
	languages = set(`
		AF AK AM AR AS AZ BE BG BM BN BO BR BS CA CE CKB CS CU CY DA DE DZ EE EL EN EO ES ET EU FA FF FI FIL FO FR
		FY GA GD GL GU GV HA HE HI HR HU HY IA ID IG II IS IT JA JV KA KI KK KL KM KN KO KS KU KW KY LA LB LG LN LO
		LT LU LV MG MI MK ML MN MO MR MS MT MY NB ND NE NL NN NO OM OR OS PA PL PS PT PT_BR PT_PT QU RM RN RO RU RW
		SA SC SD SE SG SH SI SK SL SN SO SQ SR SU SV SW TA TE TG TH TI TK TO TR TT UG UK UR UZ VI VO WO XH YI YO ZH
		ZH_CN ZH_TW ZU`)
)

func set(codes string) map[string]bool {
	m := map[string]bool{}
	for code := range strings.FieldsSeq(codes) {
		m[code] = true
	}
	return m
}
