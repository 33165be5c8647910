"""The cue phrases. In a sentence each code span has been replaced by one private-use character.

In the patterns below, BAD, GOOD, PLACE, THING and PART each stand for a list of code spans.
"""

import re

ROLES = ("BAD", "GOOD", "PLACE", "THING", "PART")
SPAN = "[\ue000-\uefff]"
_LIST = rf"{SPAN}(?:\s*(?:,? ?(?:or|and|nor)|[,/、，]|或者?|和|及|与|與)\s*(?:an? |the )?{SPAN})*"


def _cues(*patterns: str) -> list[re.Pattern[str]]:
    names = f"({'|'.join(ROLES)})"
    return [
        re.compile(re.sub(names, lambda role: f"(?P<{role[0]}>{_LIST})", pattern), re.IGNORECASE)
        for pattern in patterns
    ]


def _cue(pattern: str) -> re.Pattern[str]:
    return _cues(pattern)[0]


_LEAD = r"[^\w\ue000-\uefff]*"
_WORD = r"(?: [a-z'-]+)"
_NEVER = r"\b(?:never|do ?n[o']t|(?:must|should|may|shall) ?(?:n[o']t|never)|(?:stop|quit)(?= \w+ing\b)|no longer|nobody|no one|avoid)(?: ever| even| again| directly)?"
_USES = (
    r"(?:us(?:e|es|ing)|call(?:s|ing)?|run(?:s|ning)?|writ(?:e|es|ing)|import(?:s|ing)?|add(?:s|ing)?|commit(?:s|ting)?|check in"
    r"|(?:reach(?:es|ing)? for|resort to|fall back (?:to|on))|touch(?:es)?|pass(?:es|ing)?|put|(?:re-?)?introduc\w+|invok\w+|execute"
    r"|allow|permit|access(?:es)?|depend on|leave|contain|have|generat\w+|construct|instantiate|type|ship|(?:bring|pull) (?:back|in))"
)
_USED = r"(?:be (?:used|called|imported|run|read|committed|checked in|added|passed|referenced)|appear|show up|go (?:in|into|to) (?:git|the repo\w*))"
_A = r"(?:(?:an?|the|any|our|raw|bare|plain|direct|built-in|native|more|stray|deprecated|old|global|legacy|new) )*"
_DO = r"\b(?:use[sd]?|write|call|run|import|always|go(?:es)? (?:in with|through)|stick (?:to|with)|inject|log with|switch to)"
_NEVER_ZH = r"(?:禁止|严禁|嚴禁|不要|不得|不准|不许|不許|不允许|不允許|不可以?|不应该?|禁用|(?<![分特区區级級类類个個识識差性告])[别別]|不能|不用|勿)(?:再|直接|手动|手動|使用|用|写|寫|敲|加|带|帶|出现|出現|调用|呼叫|引入|导入| ?import|依赖|执行|執行|运行|跑|提交)*"
_IS_BANNED = (
    r"(?:(?:is|are|was|were|has been|have been|'s)(?: both| all| now| strictly)? (?:banned|forbidden|prohibited|off.limits|off the table|(?:not|never|no longer) "
    r"(?:allowed|permitted|to be used)|disallowed|deprecated|gone|(?<=[se] )out(?=\.|$)|(?<!is )(?<!are )removed|a no-go)|(?:is|are)n't allowed|ha(?:s|ve) no (?:place|business)"
    rf"|(?:do(?:es)? ?n[o']t|never) belongs?|(?:(?:must|should|may|can) ?(?:n[o']t|never)|can't|never)(?: ever| even)? {_USED}|(?:must )?stays? out)\b"
)
_THEM = r"(?:it|them|either|those)"

BANS = _cues(
    rf"{_DO} {_A}GOOD[^.{SPAN[1:-1]}]{{0,25}}?[,(—–-]? ?\(?\b(?:and |but )?(?:not|never|instead of|rather than) {_A}BAD",
    rf"\binstead of {_A}BAD,? {_DO} {_A}GOOD",
    rf"\breplace (?:every |all )?{_A}BAD with {_A}GOOD",
    rf"(?:^{_LEAD}|(?<=[:,] ))BAD ?(?:→|->|=>) ?GOOD(?! ?(?:→|->|=>))",
    rf"\bprefer {_A}GOOD (?:over|to) {_A}BAD(?=,? (?:always|everywhere))",
    rf"{_NEVER} (?:{_USES}(?: or {_USES})? )?{_A}BAD",
    rf"(?:^|(?<=[:,—–] )|(?<=\bso )|(?<=\band ))no (?:new |more )?(?:(?:imports?|uses?) of |calls? to )?{_A}BAD",
    rf"(?:^|(?<=\band ))not {_A}BAD",
    rf"\b(?:nothing|no (?:code|file|module)) (?:in|under) PLACE (?:may |should )?(?:{_USES}|reads?) BAD",
    r"\bleave BAD alone",
    r"\b(?:stay away from|steer clear of|zero) BAD",
    rf"BAD(?: [a-z]+s)?(?: (?:in|under) PLACE)? {_IS_BANNED}",
    rf"\bkeep {_A}BAD out\b",
    rf"{_NEVER_ZH} ?BAD",
    r"用 ?GOOD ?(?:，|,)? ?(?:代替|替代|取代|而不是|而非) ?BAD",
    r"BAD ?(?:已|已经|已經)?(?:废弃|廢棄|弃用|棄用|禁用|禁止使用|一律不用|一律改[成为用])",
)
# "Don't use it": the thing banned is what the lesson has been talking about.
BANS_IT = _cue(
    rf"{_NEVER} (?:{_USES} {_THEM}|(?:bring|add) {_THEM} back)\b(?:,? n?or BAD)?|\b(?:it|they|both|th(?:at|is) (?:flag|command|function|method|keyword|library)) {_IS_BANNED}|\bso don't(?=\.|$)"
    rf"|\bkeep {_THEM} out\b|\bneither(?: one)? (?:belongs|is allowed|(?:can|may|should) {_USED})|(?:^|(?<=[，,]))(?:以后|以後)?(?:不要|别|別|不许|禁止)再?(?:使用|用|引入)(?:它|它们)?了?$"
)
# Of commands only: "It's `python3`, not `python`". Of a name, the same words may just state a fact.
BANS_COMMAND = _cue(rf"GOOD[^.{SPAN[1:-1]}]{{0,25}}, not {_A}BAD")
FLAG_HOSTS = _cue(r" (?:to|with|on) THING")
# Of commands only, and only in a lesson that gives no circumstance.
DAMAGED = _cue(
    r"BAD(?: \(or THING\))?(?: (?:has|have|had|once|each|both|just|also|already|silently))* (?:wiped|overwrote|overwritten|destroyed|clobbered|swept|threw (?:away|out)|cost|lost|erased|took down)\b"
)
# "`X` does harm. Write `Y` instead."
HARMS = _cue(
    rf"^(?:[\w .]{{1,20}}:)?{_LEAD}(?:(?:running|using|calling|raw|plain|bare) )?BAD (?!without\b|is fine|and\b)\w"
)
REMEDIES = _cues(
    rf"^{_LEAD}(?:always |just |so )?(?:use|write|call|run) {_A}GOOD",
    rf"^{_LEAD}(?:plain |only )GOOD(?: only)?",
    r"\b(?:it's |only ever )?GOOD (?:only|instead|from now on)(?=\.?$)",
    rf"^{_LEAD}(?:请|請)?(?:改用|统一用|統一用|一律用|只用) ?GOOD",
)
RECOMMENDS = _cues(
    rf"(?<!n't )(?<!not )(?<!never )(?<!stop ){_DO} {_A}GOOD",
    r"GOOD (?:is|are) (?:still |both )?(?:fine|ok|okay|allowed)\b",
    r"\b(?:it's|call it as|like|as in|e\.g\.,?|such as|prefer) GOOD",
    r"(?:改用|改成|统一[用写]|統一[用寫]|只用|沿用|要用|一律[用走]|请用|請用|命令是)[^，。\ue000-\uefff]{0,12}GOOD",
)

_HAS = r"(?:have|has|pass|include|set|specify|get|carry|contain|use|take|spell out|state|declare|name|(?:start|begin|come|go|open) with|be (?:given|passed)|be (?:called|run|used|invoked) with)"
_MUST = rf"(?:(?:also |always )?(?:needs?|requires?|gets?)|(?:must|(?:has|have|needs?) to|should)(?: always| also| each| all)? {_HAS}|always {_HAS}s?|(?:is|are) (?:only ever|only|always) (?:run|called|used) with)"
_PART = r"(?:an? |the |its )?(?:explicit |sibling |own )?PART"
NEEDS = _cues(
    rf"{_NEVER} (?:{_USES} )?{_A}THING without {_PART}",
    rf"^{_LEAD}no THING(?: \w+)? without {_PART}",
    rf"THING(?: (?:calls?|tags?|elements?|commands?|blocks?|invocations?))?(?: (?:in|under) PLACE)? {_MUST} {_PART}",
    rf"\b(?:every|each|all) (?:calls? to )?THING(?: calls?)? (?:{_HAS}(?:e?s)?|spells out) {_PART}",
    rf"\balways (?:pass|give|set|add|specify|include) {_PART} (?:to|on|in|with|for|when calling) (?:(?:every|each|all)(?: calls? to)? )?THING",
    rf"\balways (?:run|call|use|give|pass) THING (?:with )?{_PART}",
    rf"^{_LEAD}THING without PART [^.]*",
    r"THING ?(?:时|時)?都?(?:一定要|必须|必須|都要|都得|务必|務必|一律)(?:显式|顯式|明确)?(?:加上?|带上?|帶上?|传入?|傳入?|写上?|寫上?|指定|设置|設定) ?PART",
)
# "`# noqa` must name its rule, like `# noqa: E501`": the bare form is banned.
_LIKE = rf"{_WORD}{{1,8}}(?:, | \(|: )(?:like |as in |e\.g\.,? |such as )?GOOD"
NEEDS_MORE = _cues(
    rf"\bno THING{_WORD}{{0,4}} without{_LIKE}",
    rf"THING(?: comments?)? (?:must|has to|needs){_LIKE}",
    r"THING (?:must|has to|should) (?:always )?be GOOD",
)
FILES_NEED = _cues(
    rf"(?:in|under) PLACE (?:that (?:calls?|uses?) THING )?(?:{_MUST}|(?:starts?|begins?) with) {_PART}",
    rf"\b(?:every|each|all) PLACE(?: files?)? (?:{_MUST}|(?:starts?|begins?) with) {_PART}",
    r"\b(?:function|method|file|code|anything)s? (?:that (?:calls?|uses?)|calling|using) THING (?:must|has to)(?: also)?(?: call)? PART",
    r"每[个個] ?PLACE ?[^，。]{0,4}都(?:必须|必須|要)(?:包含|加上?|写|寫|有|以) ?PART",
    r"PLACE ?(?:下|里|裡|中)的?[^，。]{0,10}(?:必须|必須|都要)(?:包含|加上?|有|以) ?PART",
)

# One sentence with two lists of places, a word for change and one for "together".
PLACES = _cue("PLACE")
CHANGES = _cue(r"\b(?:chang|touch|edit|modif|updat|bump)\w*|\bin sync|\bcommitted|改|[动動]了|更新")
TOGETHER = _cue(r"\btogether|\bin (?:sync|lockstep|step)|\bas a pair|\bin pairs|一起|同[时時步]")
THEN = _cue(
    r"\b(?:same (?:commit|change|PR)|too|as well|also|with it|along with|to match|must|needs?|requires?|ha(?:s|ve) to"
    r"|when(?:ever)?|if you|regenerate)\b|→|同[时時步]|也要|就得|一起|必[须須]"
)
NARROWS_CHANGE = _cue(
    r"\b(?:add|remov|renam|delet|new)\w* .*\b(?:to|in|from)\b|\bchang\w+ (?:an?|the) (?!file|code)\w+ (?:in|of)\b|新增"
)
NOT_AN_EDIT = _cue(
    r"\b(?:never|not|no|\w+n't|restart\w*|can|may|might|often|sometimes|separately|reload\w*|rebuild|re-?run|run|check|read|look|forgot|(?:I|we) (?:edited|changed))\b(?! (?:just|only) one| forget)|[不没沒]|重[启啟载]"
)
_EDITS = r"(?:hand-)?(?:edit|modify|change|touch)"
PROTECTS = _cues(
    rf"{_NEVER} (?:manually |directly )?{_EDITS}(?: or \w+)? (?:(?:any(?:thing)?|the|files?) )*(?:(?:in|under|inside) )?THING",
    rf"^{_LEAD}(?:the |files in |everything in )?THING [^{SPAN[1:-1]}]*?{_NEVER} (?:manually |directly )?{_EDITS} (?:(?:anything|files?|the files) (?:in |under )?)?(?:it|them|there|by hand)",
    rf"^{_LEAD}THING (?:is|are) (?:read-only|off.limits|never edited)",
    r"(?:禁止|严禁|不要|不得|别)(?:手动|手動|直接)?(?:修改|改|编辑|編輯) ?THING",
)
BY_HAND = _cue(r"by hand|hand-edit|manually|directly|generat|lock|手动|手動|生成|直接")
NAMED = _cue(
    r"(?:in|under) PLACE (?:(?:must|should|ha(?:s|ve) to|needs? to) be|is|are) (?:named|called)(?: like| as)? PART"
)
# "Tests live in `tests/`. A `test_*.py` under `src/` ends up in the wheel."
HOME = _cue(r"\b(?:lives?|go(?:es)?|belongs?) (?:in|under) PLACE")
STRAY = _cue(r"\b(?:an?|any|no) THING(?: files?)? (?:in|under|inside) PLACE")
SEARCH_AFTER_RENAME = _cue(
    r"\b(?:after|when(?:ever)?) (?:you |an? )?(?:renam|delet|remov)\w+[^.]*\b(?:search|grep)\w*[^.]*"
    r"\b(?:repo\w*|code ?base|project|everywhere|old name|references)\b|(?:重命名|改名|删除)[^。]*(?:全局|全仓库?|整个\w{2})搜索"
)

SCOPES = _cues(
    r"\b(?:in|under|inside|within) (?:the |any |our |all |every )?PLACE",
    r"(?:(?<=\bout )|(?<=^ ))of PLACE",
    r"\(PLACE\)",
    rf"^{_LEAD}(?:the )?PLACE (?:package|folder|directory|module|layer|code|files|must|never|may|should)\b",
    r"PLACE ?(?:目录|目錄|包)?(?:下|底下|里|裡|内|內|中)",
)
EXCEPTIONS = _cues(
    r"\b(?:except|outside|other than|apart from)(?: (?:in|for|of|under|inside))? (?:the )?PLACE",
    r"\b(?:fine|ok|okay|allowed|exempt)(?: only)? (?:in|under|inside) PLACE",
    r"\bonly PLACE (?:may|can)\b",
    r"PLACE (?:is|are) (?:exempt|the (?:one |only )?exception|fine)",
    r"\bthe (?:one |only )?exception is PLACE",
    r"除了? ?PLACE",
    r"PLACE ?(?:除外|以外|之外)",
)
IN_TESTS = _cue(r"\bin (?:the |unit |our )?tests?(?: files| code)?\b|测试(?:代码|文件)?[里中]")
NOT_IN_TESTS = _cue(
    r"\b(?:outside(?: of)?|except(?: in| for)?|fine in|ok in|allowed in) tests?\b|\btests are (?:fine|exempt)"
    r"|\bin (?:production|non-test|library|application) code|生产代码[里中]?"
)

# What may stand around a cue without narrowing it. Anything else is a condition that a check cannot see.
EMPTY_WORDS = _cue(
    r"\b(?:we|you|i|always|please|so|and|but|just|also|in fact|ever|here|there|now|again|any ?more|at all|anywhere"
    r"|everywhere|either|directly|yourself|locally|instead|only|absolutely|strictly|every|each|all|any|the|an?|too|period"
    r"|from (?:now on|here)|going forward|for any reason|under any circumstances|whatsoever|in every (?:file|package|module)"
    r"|(?:in|for|on|from|across|of) (?:this|the|our) (?:whole )?(?:repo\w*|project|code ?base|machine|workspace|app|sandbox|monorepo)|(?:in|of) (?:there|git)"
    r"|(?:in )?(?:(?:new|committed|source|our) )?(?:code|files?)|to git|to the repo\w*|by hand|manually|must|should"
    r"|statements?|calls?|imports?|types?|casts?|keyword|itself|themselves|instruction|block|line|header|directive|declaration|annotation|attributes?|props?|options?|comments?|flags?|commands?|function|method|package|library"
    r"|module|tags?|elements?|folder|directory|arguments?|parameters?|links with|in the same (?:commit|change|PR)"
    r"|(?:in )?(?:python|typescript|javascript|go|rust|java|c#|ts|js)(?: [\d.]+)?|since [\w .]* upgrade)(?!\w)|[了吧的都也请請]|一律|任何|文件|代码|(?:这个|本)?项目[里中]?|以后|以後|今后|创建|建立|[\W_]"
)
CLAUSE_ENDS = _cue(r"[,;:(，；：（—–→]| - |\b(?:because|since|as it|which|and (?:use|call|write|run))\b")
CONDITIONS = _cue(
    r"\b(?:if|when|whenever|while|during|before|after|until|unless|for|on|in|inside|within|where)\b|如果|若|当|當"
)
HEDGES = _cue(
    r"\b(?:unless|except (?:in|for|when|if|where|on|\W)|only (?:if|when|for)|(?:if|where|when) (?:possible|needed|necessary|you can)|usually|generally"
    r"|sometimes|ideally|try to|consider|ask|permission|approval|(?:fine|ok|okay|acceptable|allowed) (?:for|when|if|in|on)"
    r"|go ahead|as a last resort|(?:the|an|only|one) exceptions?|exempt)\b|除非|尽量|盡量|一般|通常|不一定|可以用"
)
TOPIC = _cue(
    r"^[\u4e00-\u9fff]{1,4}(?<![里裡中内內时時前后後下上])$"
)  # in Chinese it leads a sentence, and is no subject
AFTERTHOUGHT = _cue(
    r"\s*[,(，（]\s*(?:but |at least |only )*((?:for|in|inside|within|when|if|while|during|on|with)\b[^,;:.)]*)"
)
FAILS = _cue(r"\b(?:fail(?:s|ed)?|errors? out|if|when)\b")
CIRCUMSTANCES = _cue(r"\b(?:while|before|after|first|until|unless|(?:if|when) you)\b")
THERE = _cue(r"\bthere\b(?! (?:is|are|was)\b|'s)")
CALLS = _cue(r"\bcall(?:s|ed|ing)?\b|调用|呼叫")
IMPORTS = _cue(r"\bimport|\bdepend|\blibrary|\bpackage|bring \w+ back|reintroduc|引入|导入|依赖|依賴")
RUNS = _cue(r"\brun(?:ning)?\b|\bcommand|命令|执行|執行|运行")
