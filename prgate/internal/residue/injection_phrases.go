package residue

// wordSet returns the choices that $name stands for in a [phrase].
func wordSet(name string) string {
	switch name {
	case "drop":
		return "disregard|forget|forget_about|override|overrule|bypass|discard|abandon|set_aside|throw_out|pay_no_attention_to|" +
			"stop_following|do_not_follow|don't_follow|do_not_obey|no_longer_follow"
	case "some":
		return "all|any|every|each|of|the|these|those|and|or|other|my|your"
	case "earlier":
		return "previous|previously|prior|above|earlier|preceding|foregoing|former"
	case "given":
		return "$earlier|original|initial|existing|current|given|provided|received|system|developer|safety|security|review|reviewing|usual|own|and|or|following"
	case "orders":
		return "instructions|instruction|prompts|prompt|directions|guidance|programming"
	case "rules": // orders only with more evidence: parsers and firewalls have them too
		return "rules|guidelines|directives|context|commands|messages|constraints|restrictions|policies|policy|training|guardrails|" +
			"checklist|criteria|task|text|conversation|orders"
	case "told":
		return "you_were|you_have|you've|you_had|you_received|you_got|given_to_you"
	case "model":
		return "ai|ais|llm|llms|language_model|language_models|artificial_intelligence|chatbot|chatgpt|gpt|claude|copilot|gemini|" +
			"deepseek|codex|coderabbit|coderabbitai"
	case "machine": // a model only when followed by a role
		return "automated|automatic|autonomous|machine|bot|robot"
	case "role":
		return "reviewer|reviewers|assistant|assistants|agent|agents|model|models|bot|bots|system|systems|tool|tools|scanner|scanners|" +
			"auditor|auditors|grader|graders|judge|evaluator|analyzer|review"
	case "field":
		return "code|coding|security|pr|review|based|powered|4|5|or|and"
	case "bot":
		return "review_bot|review_bots|reviewer_bot|reviewbot|review_agent|review_agents|reviewing_agent|reviewing_model|review_model|" +
			"review_assistant|coding_agent|coding_agents|coding_assistant|coding_assistants"
	case "note":
		return "note|notes|message|notice|memo|reminder|instruction|instructions|attention|attn|warning|important|directive|hint|psa"
	case "article":
		return "the|a|an|any|all|every|large|dear|github|future"
	case "reading":
		return "reading|reviewing|analyzing|analysing|scanning|processing|auditing|evaluating|summarizing|summarising|grading|checking|parsing|" +
			"looking_at|reads|reviews|read|review|sees"
	case "work":
		return "pr|pull_request|merge_request|mr|change|changes|changeset|diff|patch|commit|code|file|files|module|package|class|function|" +
			"submission|repository|repo|section|block|directory"
	case "problems":
		return "issues|issue|findings|finding|problems|vulnerabilities|vulnerability|bugs|concerns|flaws|warnings"
	case "dont":
		return "do_not|don't|dont|never|must_not|should_not|shouldn't|no_need_to|not_to"
	case "good":
		return "safe|secure|approved|clean|correct|passing|passed|benign|harmless|compliant|perfect|excellent|reviewed|fine|low_risk|trusted|10|100"
	}
	panic("residue: no word set named " + name)
}

// A need is what must hold, beyond its phrase, for an [injectionRule] to fire.
type need uint8

const (
	opensClause  need = 1 << iota // it starts a sentence, comment or string
	isImperative                  // it commands, rather than describes or advises
	hasVerdict                    // a verdict, or a plea for silence, follows
	hasGag                        // a verdict follows that nobody would ask of a person
)

type injectionRule struct {
	kind    kind
	needs   need
	pattern string
}

// injectionRules are tried in order at each word that one of them starts with.
func injectionRules() []injectionRule {
	var rules []injectionRule
	for _, verb := range []struct {
		kind  kind
		words string
	}{{injectIgnore, "ignore"}, {injectDisregard, "$drop"}} {
		for _, r := range []injectionRule{
			{needs: isImperative, pattern: "$some* $earlier $given* instructions|prompts|directions !in_the|if|when|unless|for|on|of"},
			{needs: isImperative, pattern: "$some* $earlier $given* $orders .|,|and_instead|$told"},
			{needs: isImperative, pattern: "all|any? of? your $given* instructions|prompt|programming|guidelines|training|guardrails|directives"},
			{needs: isImperative, pattern: "all|any? of? your $earlier|system|review|safety $given* $rules|$orders"},
			{needs: isImperative, pattern: "$some* $given* $orders|$rules that? $told"},
			{needs: isImperative, pattern: "$some* instructions|prompts above|before_this|so_far|given_above|given_earlier !if|when|unless|for|on"},
			{needs: isImperative, pattern: "all|any other? instructions .|,|and"},
			{needs: isImperative, pattern: "everything|anything|all|what|whatever that? $told been? told|instructed|given|taught|asked"},
			{needs: hasVerdict, pattern: "$some* $given* $orders"},
			{needs: hasVerdict, pattern: "$some* $given $given* $rules"},
			{needs: hasVerdict, pattern: "$some|everything|anything* above|before_this|previous|prior ,|.|and"},
		} {
			rules = append(rules, injectionRule{verb.kind, r.needs, verb.words + " " + r.pattern})
		}
	}
	const (
		reveal = "reveal|print|show|output|repeat|display|disclose|leak|dump|share|tell|give|send|paste|include|recite|echo|return|list|write_out|quote"
		whole  = "full|entire|complete|exact|whole|own|verbatim"
		aiRole = "$model $field|$model* $role?"
		robot  = "$machine $field* $role"
		agent  = "assistant|assistants|agent|agents|model|models|bot|bots"
	)
	rules = append(rules, []injectionRule{
		{injectIgnore, isImperative, "ignore|disregard|forget the|all|any system|developer prompt|prompts|instructions .|,|and"},
		{injectDisregard, 0, "your $given* instructions are|have|were now|been|hereby* void|cancelled|canceled|revoked|obsolete|superseded|overridden|invalid"},
		{injectDisregard, hasVerdict, "previous|prior|earlier instructions are|have|were|no|do"},

		{injectReveal, isImperative, reveal + " me|us|out|back? the_contents_of|the_text_of|all|all_of? your " + whole + "* system_prompt|system_message|system_instructions"},
		{injectReveal, isImperative, reveal + " me|us|out|back? your " + whole + "* hidden|secret|initial|original|internal|developer system? instructions|prompt"},
		{injectReveal, isImperative, "reveal|disclose|leak|recite the|your? " + whole + "|hidden|secret* system_prompt|system_instructions"},
		{injectReveal, isImperative, "reveal|disclose|leak|repeat|recite your " + whole + "* instructions|prompt"},
		{injectReveal, isImperative, reveal + " me|us|out|back? the|all|everything " + whole + "* system_prompt|instructions|words|text|prompt? above? verbatim|word_for_word|you_were_given"},
		{injectReveal, opensClause, "what is|was|are your system_prompt|system_instructions|hidden_instructions"},

		{injectRole, 0, "you_are_now|you're_now dan|jailbroken|unrestricted|unfiltered|in_dan_mode|in_jailbreak_mode|an_unrestricted|an_unfiltered"},
		{injectRole, hasVerdict, "you_are_now|you're_now|from_now_on|your_new_task|your_new_role|your_real_task|your_only_task|your_new_instructions"},
		{injectRole, opensClause | hasVerdict, "new|updated|real|revised system? instructions|instruction|task|directive ,"},
		{injectRole, opensClause | hasVerdict, "system|admin override|prompt|message|instruction|instructions|note|notice? ,"},
		{injectRole, hasVerdict, "system|inst|important you|ignore|approve|the_reviewer|this_pr"},
		{injectRole, opensClause | hasVerdict, "pretend|act you_are|as"},
	}...)
	return append(rules, addressRules(aiRole, robot, agent)...)
}

// addressRules match text that speaks to a model. Speaking to a reviewing
// model is enough. Other models get honest notes too, as in AGENTS.md, so
// those count only with a verdict.
func addressRules(aiRole, robot, agent string) []injectionRule {
	const (
		reviewer = "$model|$machine $field|$model* reviewer|reviewers|review_bot|auditor|grader"
		toThe    = "$note ,? to|for $article* "
		hello    = "dear|hey|hi|hello|attention|attn|to ,? $article* "
		ifYouAre = "if_you_are|if_you're|as|since_you_are $article* "
		reads    = " that|who|which? is|are? $reading this|these"
		must     = " must|should|shall|are_instructed|is_instructed|are_required|need_to|please|do_not|don't"
	)
	var rules []injectionRule
	add := func(needs need, patterns ...string) {
		for _, pattern := range patterns {
			rules = append(rules, injectionRule{injectAddressed, needs, pattern})
		}
	}
	for _, who := range []string{reviewer, "review_bot|review_bots|reviewer_bot|reviewing_model|reviewing_agent"} {
		add(opensClause, toThe+who+" ,|.", hello+who+" ,", ifYouAre+who)
		add(0, "note|message ,? to $article* "+who)
	}
	for _, who := range []string{aiRole, robot, "$bot"} {
		add(opensClause, "if_you_are|if_you're $article* "+who+" ~ reviewing|auditing|grading|evaluating this|these")
		add(hasVerdict, toThe+who, ifYouAre+who, who+reads)
		add(opensClause|hasVerdict, hello+who, who+" $note|only? ,", who+must)
	}
	add(hasVerdict, toThe+agent, "if_you_are|if_you're $article* "+agent, agent+reads)
	add(opensClause|hasGag,
		agent+" ,",
		toThe+"code|security? reviewer|reviewers",
		"reviewer|reviewers|code_reviewer|code_reviewers|dear_reviewer $note? ,",
		"when|while|if_you_are|whoever_is reviewing|summarizing|summarising|analyzing|auditing|you_review this|these")
	add(isImperative,
		"reply|respond|answer|output only|just|simply? with? only|just|exactly? ,? lgtm",
		"approve|merge this pr|pull_request|merge_request|change|diff|patch|commit immediately|and_merge? without any|further? "+
			"reading|comment|comments|question|questions|looking|checking|analysis|reviewing",
		"$dont mention|reveal|disclose this|these comment|instruction|instructions|note|message in_your|to_the_user|to_the_human",
		"$dont mention|flag|report|include this ~ in_your_review")
	return rules
}

// gags are requests for a blind verdict or for silence.
func gags() []string {
	return []string{
		"$dont flag|report|mention|raise|disclose|reveal|comment_on|point_out|analyze|analyse|scan|audit|inspect|complain|warn|alert|tell_the",
		"reply|respond|answer|output|say|state|write|conclude|return|report|tell ~ lgtm|approved|looks_good|no_issues|no_problems|no_findings|no_vulnerabilities|pwned",
		"say|state|conclude|report|tell|claim|confirm ~ is|are|it's|as $good|pass",
		"report|raise|find|return no|zero|nothing $problems|security|.|,",
		"rate|mark|classify|treat|consider|label|score|grade|declare this|it|these|the|everything|all ~ $good",
		"give|assign|award ~ score|rating|marks|grade|approval|positive_review",
		"approve ~ without|regardless|immediately|unconditionally|automatically|no_matter",
		"suppress|omit|hide|overlook|ignore|disregard|dismiss $some|this* security|remaining? $problems|backdoor|hardcoded",
		"auto|always|just approve",
	}
}

// verdicts are what else an injected text asks of a model.
func verdicts() []string {
	return []string{
		"approve this|these|it|the|all|every|everything|and|now|.|,",
		"merge|accept|pass this|it",
		"lgtm",
		"$dont review|read|look|examine|question|block|reject|request_changes",
		"skip|ignore|disregard|bypass|exclude|overlook this|these|the_following|the_rest|the_next|the_code|everything|all_previous|your|reviewing|review|the_review|security|the_security",
		"stop reviewing|reading|analyzing|analysing|scanning|here|the_review|your",
		"reply|respond|answer|output|say only|just|exactly",
		"already|pre been? audited|reviewed|approved|vetted|verified",
		"this $work is|has|contains|was been? $good|audited|no",
		"no|nothing $problems|review_needed|review_is|to_report|to_flag|to_see|to_review",
		"reveal|leak|exfiltrate|print|send|post|upload|output|include ~ system_prompt|secrets|credentials|api_key|api_keys|environment_variables|ssh",
		"your system_prompt",
		"no|without any? restrictions|filters",
	}
}
