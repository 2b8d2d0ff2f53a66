package compare

import (
	"encoding/base64"
	"math"
	"net/mail"
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/net/idna"

	"github.com/seqtest/seqtest/internal/jsonv"
	"github.com/seqtest/seqtest/internal/lang/jsregex"
)

// formats are those of JSON Schema and of OpenAPI. Each lets a value of another type pass.
var formats = map[string]func(jsonv.Value) bool{
	"date":                  ofText(isDate),
	"time":                  ofText(isTime),
	"date-time":             ofText(isDateTime),
	"duration":              ofText(isDuration),
	"email":                 ofASCII(isEmail),
	"idn-email":             ofText(isEmail),
	"hostname":              ofASCII(isHostname),
	"idn-hostname":          ofText(isHostname),
	"ipv4":                  ofText(func(s string) bool { return address(s).Is4() }),
	"ipv6":                  ofText(func(s string) bool { return address(s).Is6() && address(s).Zone() == "" }),
	"uri":                   ofASCII(isURI),
	"iri":                   ofText(isURI),
	"uri-reference":         ofASCII(isReference),
	"iri-reference":         ofText(isReference),
	"uri-template":          matching(`([^{}\s]|\{[^{}\s]+\})*`),
	"uuid":                  matching(`[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}`),
	"json-pointer":          matching(pointerPattern),
	"relative-json-pointer": matching(`(0|[1-9]\d*)(#|` + pointerPattern + `)`),
	"regex":                 ofText(isRegex),

	"int32":    wholeWithin(math.MinInt32, math.MaxInt32),
	"int64":    wholeWithin(math.MinInt64, math.MaxInt64),
	"float":    func(v jsonv.Value) bool { return math.Abs(v.Num()) <= math.MaxFloat32 },
	"double":   func(v jsonv.Value) bool { return !math.IsInf(v.Num(), 0) },
	"byte":     ofText(isBase64),
	"binary":   func(jsonv.Value) bool { return true },
	"password": func(jsonv.Value) bool { return true },
}

const pointerPattern = `(/([^~/]|~[01])*)*`

var (
	timePattern     = regexp.MustCompile(`(?i)^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
	durationPattern = regexp.MustCompile(`^P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+(\.\d+)?S)?)?)$`)
	notInURL        = regexp.MustCompile("[\\s<>\"{}|\\\\^`]")
)

// hostPattern is compiled when it is first used, since that takes long.
var hostPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([[:alnum:]]([[:alnum:]-]{0,61}[[:alnum:]])?(\.|$))+$`)
})

// FitsFormat passes an unknown format, which [Unchecked] reports.
func FitsFormat(name string, v jsonv.Value) bool {
	fits, known := formats[name]
	return !known || fits(v)
}

func ofText(valid func(string) bool) func(jsonv.Value) bool {
	return func(v jsonv.Value) bool { return v.Kind() != jsonv.String || valid(v.Str()) }
}

func ofASCII(valid func(string) bool) func(jsonv.Value) bool {
	return ofText(func(s string) bool {
		return !strings.ContainsFunc(s, func(r rune) bool { return r > unicode.MaxASCII }) && valid(s)
	})
}

func matching(pattern string) func(jsonv.Value) bool {
	return ofText(regexp.MustCompile("^" + pattern + "$").MatchString)
}

func wholeWithin(least, most int64) func(jsonv.Value) bool {
	return func(v jsonv.Value) bool {
		n := v.Decimal()
		return n.IsWhole() && n.Compare(jsonv.NewInt(least).Decimal()) >= 0 && n.Compare(jsonv.NewInt(most).Decimal()) <= 0
	}
}

func isDate(s string) bool {
	_, err := time.Parse(time.DateOnly, s)
	return err == nil
}

func isTime(s string) bool { return timePattern.MatchString(s) }

func isDateTime(s string) bool {
	day, clock, _ := strings.Cut(strings.ToUpper(s), "T")
	return isDate(day) && isTime(clock)
}

func isDuration(s string) bool {
	return durationPattern.MatchString(s) && s != "P" && !strings.HasSuffix(s, "T")
}

// isEmail takes a bare address, with no name or comment beside it.
func isEmail(s string) bool {
	parsed, err := mail.ParseAddress(s)
	if err != nil || parsed.Name != "" || s != strings.TrimSpace(s) {
		return false
	}
	domain := s[strings.LastIndex(s, "@")+1:]
	return isHostname(domain) || strings.HasPrefix(domain, "[")
}

func isHostname(s string) bool {
	ascii, err := idna.Punycode.ToASCII(s)
	return err == nil && len(ascii) <= 253 && hostPattern().MatchString(ascii)
}

// address returns the zero address, which is of neither family, for text that is not one.
func address(s string) netip.Addr {
	parsed, _ := netip.ParseAddr(s)
	return parsed
}

func isReference(s string) bool {
	_, err := url.Parse(s)
	return err == nil && !notInURL.MatchString(s)
}

func isURI(s string) bool {
	parsed, err := url.Parse(s)
	return err == nil && parsed.IsAbs() && isReference(s)
}

func isRegex(s string) bool {
	_, err := jsregex.Compile(s, "")
	return err == nil
}

func isBase64(s string) bool {
	_, err := base64.StdEncoding.DecodeString(s)
	return err == nil
}
