package judge

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dshplugins/dsh-plugins/shared/toolcall/shell"
)

const (
	// Calls that use a path's name only, treat it as text, or load the file without showing it.
	harmlessCalls = "exists existsSync exist isfile is_file isFile isdir is_dir file_exists stat statSync lstat lstatSync getsize getmtime " +
		"access accessSync basename touch glob log error warn info print puts echo printf write writelines write_text " +
		"includes indexOf has startsWith endsWith startswith endswith test match search replace replaceAll sub split count find " +
		"append add push extend insert Set set stringify dumps config load_dotenv loadEnvFile find_dotenv createImmutable " +
		"request_secret dotenv"
	// Calls that build a path, and so are judged by what is done with the result.
	pathCalls  = "Path PurePath join joinpath resolve abspath realpath expanduser normalize str URL"
	shellCalls = "exec execSync system popen Popen run call check_call check_output getoutput shell_exec passthru bash"
	treeCalls  = "rmtree rm rmSync rm_rf copytree cp cpSync cp_r"
	// Calls whose second argument is the text to write.
	writeCalls = "writeFile writeFileSync appendFile appendFileSync writeTextFile writeTextFileSync file_put_contents"
)

var inlinePatterns = sync.OnceValue(func() (p struct{ opens, compared, textKey, variable, tested, testing, dump *regexp.Regexp }) {
	p.opens = regexp.MustCompile(`(?i)open|read|write|unlink|remove|rename|copy|file`)
	p.compared = regexp.MustCompile(`(?i)([!=]=|\b(puts|print|echo|-[ef]|exist\?)|not in [(\[{][^)\]}]*|(skip|ignore|exclude)\w*\s*=.*)\s*$`)
	p.textKey = regexp.MustCompile(`\b(pattern|content|old_string|new_string|description|query|title|body|message)\s*[:=]\s*$`)
	p.variable = regexp.MustCompile(`(?:\b(?:process|Bun|Deno|meta)\.env|\b(?:os\.)?(?:environ|getenv)|\$?\b_?ENV|\$_SERVER)\b` +
		`(?:\??\.(?:get|fetch)\b)?(?:\??\.(\w+)|\s*[\[({]\s*(?:['"` + "`" + `]([ \w]*)['"` + "`" + `]|(\w+))(?:\s*,[^()]*)?\s*[\])}])?`)
	p.tested = regexp.MustCompile(`(!|\b(Boolean|bool|len|length|strlen|defined|exists|isset|empty|keys|sorted|list|if|typeof|not|in|assert|delete|del)\b\s*\(?|\.\.\.|\*\*|\benv\s*[=:])\s*\(?$`)
	p.testing = regexp.MustCompile(`^\s*((\|\||\?\?|or)\s*(''|"")\s*)?\)?\s*(\??\.(length|size|nil\?|empty\?|key\?)|\?[^.?]|[!=]==?|=[^=]|is\b|&&)`)
	p.dump = regexp.MustCompile(`(?:print|log|stringify)\((?:dict\()?(?:[\w.]*dotenv_values\(\)|require\(' +'\)\.config\(\)|dotenv\.config\(\))`)
	return p
})

// lineBefore returns the code on the same line before pos, or its last 200 bytes.
func lineBefore(code string, pos int) string {
	text := code[max(0, pos-200):pos]
	return text[strings.LastIndexAny(text, "\n;")+1:]
}

// inlineFiles judges the strings in a program by the calls that receive them.
func (q *inquiry) inlineFiles(u use, lang shell.Language, text string) {
	source := shell.Scan(lang, text)
	opens := sync.OnceValue(func() bool { return inlinePatterns().opens.MatchString(source.Code) })
	for _, lit := range source.Literals {
		call := lit.Call
		if call != nil && among(call.Name, shellCalls) && lit.Arg == 0 && strings.Contains(lit.Text, " ") ||
			lang != shell.JavaScript && text[lit.Pos] == '`' {
			q.shell(lit.Text, u.dir)
			continue
		}
		if call != nil && among(call.Name, shellCalls+" spawn spawnSync execFile execFileSync") && among(lit.Text, "forget uninstall set") &&
			strings.Contains(lineBefore(text, lit.Pos), "secrets") {
			q.refuseControl("`secrets " + lit.Text + "`")
		}
		file := lit.Text
		if lang == shell.Perl {
			file = strings.TrimLeft(file, "<>+ ")
		}
		if home, ok := q.Env["HOME"]; ok && strings.HasPrefix(file, "~/") {
			file = home + file[1:]
		}
		if call != nil && among(call.Name, "join resolve") && lit.Arg > 0 {
			file = path.Join(append(slices.DeleteFunc(slices.Clone(call.Args[:min(lit.Arg, 16)]), func(s string) bool { return s == shell.Hole }), file)...)
		}
		if call != nil && lit.Whole && lit.Arg == 0 && among(call.Name, treeCalls) {
			q.tree(u.to(change), shell.Word{Text: file}, nil, narrower)
		}
		// An interpolated folder is most often the working directory.
		t := q.identify(u.dir, strings.TrimPrefix(file, shell.Hole+"/"))
		if t == nil {
			continue
		}
		before := lineBefore(source.Code, lit.Pos)
		switch lower := strings.ToLower(before); {
		case strings.Contains(lower, "tmp") || strings.Contains(lower, "tempdir") || strings.Contains(lower, "mkdtemp"):
		case inlinePatterns().compared.MatchString(before), inlinePatterns().textKey.MatchString(before):
		case call == nil && !opens(), call != nil && harmless(call, lit.Arg):
		case call != nil && (among(call.Name, writeCalls+" unlink unlinkSync remove rename") || slices.Contains(call.Methods, "write_text")):
			q.refuse(u.to(change), t, "")
		default:
			q.refuse(u, t, "")
		}
	}
}

func harmless(call *shell.Call, arg int) bool {
	if !among(call.Name, pathCalls) {
		writes := call.Name == "write" && arg == 0 && among(call.Receiver, "File IO Bun tools") ||
			among(call.Name, "write add") && len(call.Args) > 1 && arg == 0
		return !writes && among(call.Name, harmlessCalls) || among(call.Name, writeCalls) && arg > 0 ||
			call.Name == "load" && strings.EqualFold(call.Receiver, "dotenv")
	}
	for _, method := range call.Methods {
		if !among(method, "exists is_file is_dir stat touch resolve absolute") {
			return false
		}
	}
	if call.Outer != nil {
		return harmless(call.Outer, call.Arg)
	}
	return len(call.Methods) > 0
}

// inlineVariable returns a secret that a program takes from its environment,
// unless it only tests it. With a nil command the environment is the host's.
func (q *inquiry) inlineVariable(lang shell.Language, text string, c *shell.Command) flow {
	if len(q.names) == 0 || !strings.Contains(text, "env") && !strings.Contains(text, "ENV") && !strings.Contains(text, "_SERVER") {
		return flow{}
	}
	if c == nil {
		c = &shell.Command{}
	}
	source, p := shell.Scan(lang, text), inlinePatterns()
	code := source.Code
	if strings.Contains(text, "dotenv") && p.dump.MatchString(code) {
		return flow{name: q.names[0]}
	}
	hasValues := loaded(c) || loadsEnvFile(c) || c.Name == "bun" || strings.Contains(strings.ToLower(text), "dotenv") ||
		strings.Contains(code, "loadEnvFile") || slices.Contains(texts(c.Args), "dotenv/config")
	for _, m := range p.variable.FindAllStringSubmatchIndex(code, -1) {
		before, after := lineBefore(code, m[0]), code[m[1]:min(len(code), m[1]+40)]
		if p.tested.MatchString(before) || p.testing.MatchString(after) {
			continue
		}
		var names []string
		whole := false
		switch {
		case m[2] >= 0:
			names = []string{text[m[2]:m[3]]}
			whole = among(names[0], "items values toObject to_h inspect each")
		case m[4] >= 0:
			names = []string{text[m[4]:m[5]]}
		case m[6] >= 0 && lang == shell.Perl:
			names = []string{text[m[6]:m[7]]}
		case m[6] >= 0: // the name is in a variable: any that the program spells out
			for _, lit := range source.Literals {
				names = append(names, lit.Text)
			}
			whole = strings.Contains(code, "in os.environ") || strings.Contains(code, "in process.env")
		case strings.HasSuffix(strings.TrimRight(before, " ="), "}"): // const {A, B} = process.env
			names = strings.FieldsFunc(before, func(r rune) bool { return r > '~' || !isNameByte(byte(r)) })
		default:
			whole = !strings.Contains(before, "import")
		}
		for _, name := range names {
			if f := q.carried(c.Lookup(name)); f.name != "" {
				return f
			}
		}
		if whole && hasValues {
			return flow{name: q.names[0]}
		}
	}
	return flow{}
}
