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
_NEVER = r"\b(?:never|do ?n[o']t|(?:must|should|may) ?(?:n[o']t|never)|stop|no longer|nobody|avoid)(?: ever)?"
_USES = (
    r"(?:us(?:e|es|ing)|call(?:s|ing)?|run(?:s|ning)?|writ(?:e|ing)|import(?:s|ing)?|add(?:ing)?|commit(?:ting)?"
    r"|reach(?:ing)? for|touch(?:es)?|pass(?:ing)?|put|introduce|invoke|execute|depend on|leave|contain|have|generat\w+)"
)
_A = r"(?:(?:an?|the|any|our|raw|bare|plain|direct|built-in|native|more|stray|deprecated|old) )*"
_DO = r"\b(?:use[sd]?|write|call|run|import|always|go(?:es)? (?:in with|through)|stick to|inject|log with|switch to)"
_NEVER_ZH = r"(?:禁止|严禁|嚴禁|不要|不得|不准|不许|不允许|不允許|禁用|别再?|別再?|不能|不用|勿)(?:再|直接|使用|用|写|寫|加|出现|出現|调用|呼叫|引入|导入|执行|執行|运行|跑|提交)*"

_IS_BANNED = r"(?:(?:is|are|was|were|has been)(?: both| all| now| strictly)? (?:banned|forbidden|prohibited|off.limits|not allowed|never allowed|disallowed|deprecated|gone|removed|out)|ha(?:s|ve) no place)\b"

BANS = _cues(
    rf"{_DO} {_A}GOOD[^.{SPAN[1:-1]}]{{0,25}}?[,(—–-]? ?\(?\b(?:and |but )?(?:not|never|instead of|rather than) {_A}BAD",
    rf"\binstead of {_A}BAD,? {_DO} {_A}GOOD",
    rf"\breplace (?:every |all )?{_A}BAD with {_A}GOOD",
    rf"^{_LEAD}BAD ?(?:→|->|=>) ?GOOD",
    rf"{_NEVER} (?:{_USES}(?: or {_USES})? )?{_A}BAD",
    rf"(?:^|(?<=[:,—–] )|(?<=\bso )|(?<=\band ))no (?:new )?(?:(?:imports?|uses?) of |calls? to )?{_A}BAD",
    rf"(?:^|(?<=\band ))not {_A}BAD",
    rf"\b(?:nothing|no (?:code|file|module)) (?:in|under) PLACE (?:may |should )?{_USES} BAD",
    rf"BAD {_IS_BANNED}",
    r"BAD (?:must|should|may) (?:never|not) (?:be (?:committed|used|called|imported|run|read)|appear)",
    rf"{_NEVER_ZH} ?BAD",
    r"用 ?GOOD ?(?:，|,)? ?(?:代替|替代|取代|而不是|而非) ?BAD",
    r"BAD ?(?:已|已经|已經)?(?:废弃|廢棄|弃用|棄用|禁用|禁止使用|一律不用|一律改[成为用])",
)
# "Don't use it": the thing banned is what the lesson has been talking about.
BANS_IT = _cue(
    rf"{_NEVER} (?:{_USES} (?:it|them|either)|bring (?:it|them) back)\b|\b(?:it|they|both) {_IS_BANNED}|\bso don't(?=\.|$)"
)
# Of commands only: "It's `python3`, not `python`". Of a name, the same words may just state a fact.
BANS_COMMAND = _cue(rf"GOOD[^.{SPAN[1:-1]}]{{0,25}}, not {_A}BAD")
# "`X` does harm. Write `Y` instead."
HARMS = _cue(rf"^{_LEAD}(?:(?:running|using|calling|raw|plain|bare) )?BAD (?!without\b|is fine|and\b)\w")
REMEDIES = _cues(
    rf"^{_LEAD}(?:always |just |so )?(?:use|write|call|run) {_A}GOOD",
    rf"^{_LEAD}(?:plain |only )GOOD(?: only)?",
    rf"^{_LEAD}(?:请|請)?(?:改用|统一用|統一用|一律用|只用) ?GOOD",
)
RECOMMENDS = _cues(
    rf"(?<!n't )(?<!not )(?<!never )(?<!stop ){_DO} {_A}GOOD",
    r"GOOD (?:is|are) (?:still |both )?(?:fine|ok|okay|allowed)\b",
    r"\b(?:it's|call it as|like|prefer) GOOD",
    r"(?:改用|改成|统一[用写]|統一[用寫]|只用|沿用|请用|請用|命令是)[^，。\ue000-\uefff]{0,12}GOOD",
)

_MUST = r"(?:(?:also |always )?(?:needs?|requires?|gets?)|(?:must|has to|have to|should)(?: always| also)? (?:have|pass|include|set|specify|get|carry|contain|use|(?:start|begin) with|be given|be (?:called|run) with))"
NEEDS = _cues(
    rf"{_NEVER} (?:{_USES} )?{_A}THING without {_A}PART",
    rf"^{_LEAD}no THING(?: \w+)? without {_A}PART",
    rf"THING(?: (?:calls?|tags?|elements?|commands?))? {_MUST} (?:an? |the )?(?:explicit |sibling )?PART",
    r"\balways (?:pass|give|set|add|specify|include) (?:an? |the )?(?:explicit )?PART (?:to|on|in|with|for|when calling) (?:every |all )?THING",
    r"\balways (?:run|call|use) THING with (?:an? |the )?PART",
    rf"^{_LEAD}THING without PART [^.]*",
    r"THING ?(?:时|時)?(?:一定要|必须|必須|都要|务必|務必|一律)(?:显式|顯式)?(?:加上?|带上?|帶上?|传入?|傳入?|指定|设置|設定) ?PART",
)
FILES_NEED = _cues(
    rf"(?:in|under) PLACE (?:that (?:calls?|uses?) THING )?{_MUST} (?:an? |the )?PART",
    r"PLACE ?(?:下|里|裡|中)的?[^，。]{0,10}(?:必须|必須|都要)(?:包含|加上?|有|以) ?PART",
)

_CHANGES = r"(?:chang|touch|edit|modif|updat)\w*"
_THEN_CHANGE = rf"[^{SPAN[1:-1]}]*?\b(?:{_CHANGES}|needs?|requires?|regenerate|bump|add|commit)\b[^{SPAN[1:-1]}]{{0,40}}PART"
CHANGES_WITH = _cues(
    rf"{_CHANGES}(?: to)? (?:(?:any(?:thing| file)? )?(?:in|under) |the )?THING{_THEN_CHANGE}",
    rf"THING (?:changes|is {_CHANGES}){_THEN_CHANGE}",
    rf"THING changes,? PART (?:must|has to|needs to) (?:be )?{_CHANGES}",
    rf"(?:改了|修改|改动|改動|改)了? ?THING[^{SPAN[1:-1]}]*?(?:同步|更新|一起改|也要)[^{SPAN[1:-1]}]{{0,8}}PART",
)
CHANGE_TOGETHER = _cues(
    rf"THING (?:always |must |have to )*(?:be )?(?:(?:{_CHANGES}|committed) together|(?:stay|kept) in sync)",
    r"\bkeep THING in sync",
    r"THING ?(?:必须|必須|要)(?:一起|同时|同時|同步)(?:改|修改|更新)",
)
_EDITS = r"(?:hand-)?(?:edit|modify|change|touch)"
PROTECTS = _cues(
    rf"{_NEVER} (?:manually |directly )?{_EDITS}(?: or \w+)? (?:(?:any(?:thing)?|the|files?) )*(?:(?:in|under|inside) )?THING",
    rf"^{_LEAD}(?:the |files in |everything in )?THING [^{SPAN[1:-1]}]*?{_NEVER} {_EDITS} (?:anything in |files in )?(?:it|them|there|by hand)",
    rf"^{_LEAD}THING is read-only",
    r"(?:禁止|严禁|不要|不得|别)(?:手动|手動|直接)?(?:修改|改|编辑|編輯) ?THING",
)
BY_HAND = _cue(r"by hand|hand-edit|manually|directly|generat|lock|手动|手動|生成|直接")
NAMED = _cue(r"(?:in|under) PLACE (?:must|should|has to|have to) be (?:named|called) PART")
SEARCH_AFTER_RENAME = _cue(
    r"\b(?:after|when(?:ever)?) (?:you |an? )?(?:renam|delet|remov)\w+[^.]*\b(?:search|grep)\w*[^.]*"
    r"\b(?:repo\w*|code ?base|project|everywhere|old name|references)\b|(?:重命名|改名|删除)[^。]*(?:全局|全仓库?|整个\w{2})搜索"
)

SCOPES = _cues(
    r"\b(?:in|under|inside|within) (?:the |any )?PLACE",
    r"\(PLACE\)",
    rf"^{_LEAD}(?:the )?PLACE (?:package|folder|directory|module|layer|code|files|must|never|may|should)\b",
    r"PLACE ?(?:目录|目錄|包)?(?:下|里|裡|内|內|中)",
)
EXCEPTIONS = _cues(
    r"\b(?:except|outside|other than|apart from)(?: (?:in|for|of|under|inside))? (?:the )?PLACE",
    r"\b(?:fine|ok|okay|allowed|exempt)(?: only)? (?:in|under|inside) PLACE",
    r"\bonly PLACE (?:may|can)\b",
    r"PLACE (?:is|are) (?:exempt|the (?:one |only )?exception|fine)",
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
    r"|(?:in|for|on|from|across) (?:this|the|our) (?:whole )?(?:repo\w*|project|code ?base|machine|workspace)"
    r"|(?:in )?(?:(?:new|committed|source|our) )?(?:code|files?)|to git|to the repo\w*|by hand|manually|must|should"
    r"|statements?|calls?|imports?|types?|casts?|keyword|comments?|flags?|commands?|function|method|package|library"
    r"|module|tags?|elements?|folder|directory|arguments?|parameters?|links with|in the same (?:commit|change|PR)"
    r"|(?:in )?(?:python|typescript|javascript|go|rust|java|c#|ts|js)(?: [\d.]+)?|since [\w .]* upgrade)(?!\w)|[了吧的都也请請]|一律|任何|文件|代码|项目[里中]|[\W_]"
)
CLAUSE_ENDS = _cue(r"[,;:(，；：（—–→]| - |\b(?:because|since|as it|which)\b")
CONDITIONS = _cue(
    r"\b(?:if|when|whenever|while|during|before|after|until|unless|for|on|in|inside|within|where)\b|如果|若|当|當"
)
HEDGES = _cue(
    r"\b(?:unless|except (?:in|for|when|if|where|on|\W)|only (?:if|when|for)|(?:if|where|when) (?:possible|needed|necessary|you can)|usually|generally"
    r"|sometimes|ideally|try to|consider|ask|permission|approval|(?:fine|ok|okay|acceptable|allowed) (?:for|when|if|in|on)"
    r"|go ahead|as a last resort)\b|除非|尽量|盡量|一般|通常|不一定|可以用"
)
IMPORTS = _cue(r"\bimport|\bdepend|\blibrary|\bpackage|bring \w+ back|引入|导入|依赖|依賴")
RUNS = _cue(r"\brun(?:ning)?\b|\bcommand|命令|执行|執行|运行")
