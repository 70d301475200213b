package redact

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// TooShort reports whether value is left unmasked because it has under [MinLength]
// characters, not counting line breaks and the space around it.
func TooShort(value string) bool {
	return utf8.RuneCountInString(strings.TrimSpace(flatten(value, false))) < MinLength
}

const commonWords = `true false null none nil yes no on off live test dev prod local debug info warn error admin root user guest
	secret secrets password passwd changeme change_me change-me default example sample testing development production staging sandbox preview
	localhost 127.0.0.1 0.0.0.0 enabled disabled undefined required optional public private internal external warning verbose
	postgres postgresql mysql mariadb mongodb redis sqlite rabbitmq minioadmin elastic docker database server client service
	master release latest stable active normal standard system console string number object config application
	administrator username account welcome placeholder redacted bearer token apikey api_key unknown success failed
	123456 1234567 12345678 123456789 1234567890 000000 111111 abcdef abc123 qwerty foobar`

// Common reports whether value is a word that ordinary output holds too, so that
// masking it blanks harmless text and shows by that what the value is.
func Common(value string) bool { return among(commonWords, strings.TrimSpace(value)) }

func among(list, word string) bool {
	for known := range strings.FieldsSeq(list) {
		if strings.EqualFold(known, word) {
			return true
		}
	}
	return false
}

// LooksSecret guesses from a variable's name and value whether it is a credential.
func LooksSecret(name, value string) bool {
	if strings.TrimSpace(value) == "" || standIn().MatchString(value) {
		return false
	}
	if strings.Contains(value, "PRIVATE KEY") {
		return true
	}
	words := nameWords(name)
	public := slices.ContainsFunc(words, func(w string) bool { return among("public publishable", w) })
	if secretName(name) && (!public || slices.Contains(words, "secret")) {
		return slices.ContainsFunc(words, secretWord) || secretWord(strings.Join(words, "")) || !ordinary(value)
	}
	if public {
		return false
	}
	if urlScheme().MatchString(value) {
		_, password, _ := splitURL(value)
		return password != "" && !Common(password) || len(urlParts(value)) > 0
	}
	if parts, ok := structureParts(value); ok {
		return slices.ContainsFunc(parts, random)
	}
	return !settingName(name) && len(value) >= 20 && random(value) && !strings.HasPrefix(value, "/") &&
		slices.ContainsFunc(strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./", r) }), looksLikeToken)
}

// IsName reports whether a variable is a setting that names something, as DB_USER=shop does.
func IsName(name, value string) bool {
	return (settingName(name) || strings.HasSuffix(name, "_DB")) && fewWords().MatchString(value)
}

// secretName reports whether a name such as DB_PASSWORD or apiKey says that its
// value is secret. TOKEN_URL and MAX_TOKENS do not.
func secretName(name string) bool {
	return !settingName(name) && slices.ContainsFunc(nameWords(name), func(word string) bool {
		return secretWord(word) || among("key keys auth authorization credential credentials sig signature", word)
	})
}

// secretWord reports whether a word of a name leaves no doubt. Those of CACHE_KEY and AUTH_DRIVER do.
func secretWord(word string) bool {
	return among("secrets pass pwd pw passphrase passcode pin pat salt pepper mnemonic", word) ||
		slices.ContainsFunc([]string{"password", "passwd", "secret", "token", "apikey"}, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

var (
	standIn  = lazy(`(?i)^(your[-_ ][-_ a-z]+|[-_ a-z]+[-_ ]here|<[-_ a-z]+>|([a-z]+[-_])*x{6,})$`) // as in a template
	fewWords = lazy(`^/?[a-z]{1,12}([-_./][a-z]{1,12}){0,3}$`)
	filePath = lazy(`^((~|\.\.?)/[\w./-]+|[\w./-]+\.(json|pem|key|crt|p8|p12|pfx))$`)
)

// ordinary reports whether value reads as an identifier or a path.
func ordinary(value string) bool {
	return fewWords().MatchString(value) || filePath().MatchString(value)
}

// settingName reports whether a name ends in a word for an ordinary setting.
func settingName(name string) bool {
	words := nameWords(name)
	return len(words) > 0 && among(`url uri endpoint host hostname server source domain port path file dir name user username email id type
		region bucket model version mode method provider algorithm header prefix issuer audience scope scopes protocol suffix database catalog
		ttl timeout expiry expires expiration lifetime in seconds minutes hours days length size limit rounds enabled required sha commit`, words[len(words)-1])
}

// nameWords splits DB_PASSWORD, db-password and dbPassword alike, into lower case.
func nameWords(name string) []string {
	var b strings.Builder
	previous := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			b.WriteByte(' ')
		}
		if unicode.IsLetter(r) {
			b.WriteRune(unicode.ToLower(r))
		}
		previous = r
	}
	return strings.Fields(b.String())
}

// random reports whether text keeps changing between digits, small and capital
// letters, as generated text does and words with a number in them do not.
func random(text string) bool {
	changes, last := 0, 0
	for _, r := range text {
		class := 0
		switch {
		case unicode.IsSpace(r):
			return false
		case unicode.IsDigit(r):
			class = 1
		case unicode.IsUpper(r):
			class = 2
		case unicode.IsLower(r):
			class = 3
		}
		if class != 0 && last != 0 && class != last && (last != 2 || class != 3) {
			changes++
		}
		last = class
	}
	return changes >= 2
}

func looksLikeToken(text string) bool {
	return len(text) >= 12 && random(text) || len(text) >= 20 && !strings.ContainsAny(text, "-_./ ")
}
