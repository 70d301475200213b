package dotenv

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/joho/godotenv"
)

// variables are the assignments so far. The budget bounds the bytes that
// references may add, since each line can double the one before.
type variables struct {
	values map[string]string
	budget int
}

func (v *variables) get(name string) (string, bool) {
	value, ok := v.values[name]
	if !ok || len(value) > v.budget {
		return "", false
	}
	v.budget -= len(value)
	return value, true
}

// read sets a's Value and Readings.
func (a *Assignment) read(text string, known *variables) {
	raw := strings.ReplaceAll(strings.ReplaceAll(text[a.valueStart:a.valueEnd], "\r\n", "\n"), "\r", "\n")
	withComment := raw + text[a.valueEnd:lineEnd(text, a.valueEnd)]
	readings := []string{"", byGodotenv(withComment)}
	switch quoted := isQuoted(raw) && !a.unclosed; {
	case quoted && quotedLength(raw) == len(raw):
		inner := raw[1 : len(raw)-1]
		a.Value = inner
		readings = append(readings, inner)
		if raw[0] == '"' {
			readings = append(readings, strings.ReplaceAll(inner, `\n`, "\n"))
			if utf8.ValidString(inner) {
				// NUL, which no file holds, stops godotenv from expanding $. The dot stops it from trimming a final \".
				hidden := byGodotenv(`"` + strings.ReplaceAll(inner, "$", "\x00") + `."`)
				a.Value = strings.ReplaceAll(strings.TrimSuffix(hidden, "."), "\x00", "$")
			}
		}
		if raw[0] != '\'' && !strings.Contains(inner, `\$`) {
			a.Value = expandBraces(a.Value, known)
		}
		if raw[0] != '`' {
			readings = append(readings, byBash(raw, known))
		}
		readings = append(readings, beforeAny(inner, raw[:1]))
	case quoted: // 'it'\''s', which only a shell reads whole
		a.Value = cmp.Or(byBash(raw, known), byGodotenv(raw), raw)
		readings = append(readings, raw, beforeAny(raw[1:], raw[:1]))
	case strings.Contains(raw, "\n"): // armour, of which readers take only the public first line
		a.Value, readings = raw, readings[:1]
	default:
		a.Value = expandBraces(raw, known)
		readings = append(readings, raw, strings.TrimSpace(beforeAny(raw, "#")), byBash(raw, known))
		if a.unclosed {
			readings = append(readings, raw[1:])
		}
	}
	readings[0] = a.Value
	for _, reading := range readings {
		if reading != "" && !slices.Contains(a.Readings, reading) {
			a.Readings = append(a.Readings, reading)
		}
	}
}

func beforeAny(text, chars string) string {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return text[:i]
	}
	return text
}

// byGodotenv returns godotenv's reading of one value, or "" if it has none. Its
// errors quote the text, so they go no further.
func byGodotenv(raw string) string {
	values, _ := godotenv.Unmarshal("K=" + raw + "\n")
	return values["K"]
}

func expandBraces(text string, known *variables) string {
	pieces := strings.Split(text, "${")
	for i, piece := range pieces[1:] {
		pieces[i+1] = "${" + piece
		if name, rest, ok := strings.Cut(piece, "}"); ok {
			if value, ok := known.get(name); ok {
				pieces[i+1] = value + rest
			}
		}
	}
	return strings.Join(pieces, "")
}

// byBash returns what bash assigns, or "" if it takes the line for a command. It
// runs nothing: a command substitution stays as written.
func byBash(raw string, known *variables) string {
	var word []byte
	var quote byte
	for i := 0; i < len(raw); i++ {
		switch c, rest := raw[i], raw[i+1:]; {
		case c == quote:
			quote = 0
		case quote == '\'':
			word = append(word, c)
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && strings.IndexByte(" \t&|", c) >= 0:
			return ""
		case quote == 0 && strings.IndexByte(";<>", c) >= 0:
			return string(word)
		case c == '\\' && rest != "" && (quote == 0 || strings.IndexByte("$`\"\\\n", rest[0]) >= 0):
			if i++; rest[0] != '\n' {
				word = append(word, rest[0])
			}
		case c == '$':
			name, length := reference(rest)
			if length == 0 {
				word = append(word, c)
			}
			value, _ := known.get(name)
			word, i = append(word, value...), i+length
		default:
			word = append(word, c)
		}
	}
	return string(word)
}

// reference reads the NAME, {NAME} or digit that follows a dollar sign.
func reference(text string) (name string, length int) {
	if inner, ok := strings.CutPrefix(text, "{"); ok {
		if n := identifier(inner); n > 0 && strings.HasPrefix(inner[n:], "}") {
			return inner[:n], n + 2
		}
	}
	if text != "" && isDigit(text[0]) {
		return "", 1
	}
	return text[:identifier(text)], identifier(text)
}
