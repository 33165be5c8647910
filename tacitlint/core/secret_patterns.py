"""Regexes for secrets, and for the files that hold them. All are compiled with `FLAGS`.

In each of `KEYWORDS_BY_PATTERN`, the group `secret` is what gets masked. Repeats are bounded wherever they
could backtrack, so every pattern takes time linear in the text.

A group that holds a repeat or a lookaround is repeated as `(?>(?:…)*)`, never as `(?:…)*+`. The two mean the
same, but Python before 3.11.5, which Debian 12 has, loses its place in the text with the second.
"""

import re

FLAGS = re.VERBOSE | re.IGNORECASE | re.ASCII


def _not_after(words: str) -> str:
    """Return a regex that matches anywhere but right after one of the words: `(?<!a)(?<!b)` for "a b"."""
    return "".join(f"(?<!{word})" for word in words.split())


_END_OF_WORD = r"(?-i: (?![A-Za-z]) | (?<=[a-z])(?=[A-Z]) )"  # also inside a camelCase name
_NOT_AN_ORDINARY_KEY = _not_after("cache primary foreign sort partition public unique row group object")
_NOT_ABOUT_A_SECRET = _not_after(
    "type kind mode method url uri endpoint path file dir name field class provider backend prefix stdin "
    "count len length size limit index ttl timeout required enabled pattern regex"
)
# The end of a name whose value is a secret: `DB_PASSWORD_2`, but not `tokenizer`, `token_type` or `sort_key`.
_NAME = rf"""
    (?: (?: secret(?:s|key)? | token | (?:api|access)[_-]?tokens | pass(?:w(?:or)?ds?|phrase) | pwd
          | credentials? | auth | cookies? | (?:api|access|private)[_-]?keys? | key-data | 密码 | 密钥 )
        {_END_OF_WORD} [\w-]{{0,30}}+ {_NOT_ABOUT_A_SECRET}
      | (?: (?<!by)(?<!com)(?<!---[ ]) pass                   # `--- PASS:` is how Go reports a test
          | (?=[_-]?key) {_NOT_AN_ORDINARY_KEY} (?: [_-]key | (?-i: (?<=[a-z])Key | \bKEY ) ) )
        [_\d]{{0,4}} \b )
"""
_NAME_KEYWORDS = ("secret", "token", "pass", "pwd", "credential", "auth", "cookie", "key", "密")

# What stands where a value could, but is code.
_CODE = r"""
    (?: [\[({<] | \$[({] | \\\n
      | [&*!]? [a-z_$][\w.:?>$-]{0,80}+ [(\[<] (?: [^\n]{0,200}[)\]>] | \r?\n )  # a call, subscript or generic
      | (?: [&*!]? [a-z_$]{1,40} (?: (?:\.|\?\.|::|->) [a-z_]{1,60} ){1,6}       # an attribute
          | (?-i: [a-z_]{1,40} \d{0,3} (?: \. [a-z_]{1,60} \d{0,3} ){1,6} )        # one such as `oauth2.token`
          | (?: [a-z_]{1,40} (?: _ | (?-i:(?<=[a-z])(?=[A-Z])) ) )? (?:token|key|password)  # a variable
          | auth | secret | credentials
          | none | null | nil | undefined | true | false | await | new | not | lambda | function | async
          | &?str(?:ing)? | bytes | int | bool(?:ean)? | number | any | dict | list | \d{1,3} )
        (?![^\s,;:)\]}`])
      | [a-z_]{1,40} (?: \) | ,\r?\n )                                           # an argument
      | (?:~|\.\.?)? / (?-i:[a-z_.-]{1,40}) / )                                  # a path
"""
_STRING_PREFIX = r"""(?: [bfru]{1,2} (?=["']) )?"""
_VALUE = rf"""
    {_STRING_PREFIX}
    (?P<secret> \\{{1,3}}" (?>(?:[^"\\\n]|\\++(?!"))*) (?:\\++")?  # in escaped quotes, as JSON in a shell string
      | \"\"\" [^"]*+ (?:\"\"\")?
      | " (?:[^"\\\n]|\\.)*+ "?
      | ' (?:[^'\\\n]|\\.)*+ '?
      | ` [^`\s]++ `
      | (?!{_CODE}) (?:[^\s"'`,;&]* [^\s"'`,;&)\]}}.\\]) )  # closing brackets and a full stop are not part of it
"""
_END_OF_KEY = r"""\\{0,3} ["']? \]?"""  # of a quoted key or a subscript
_SPACE = r"(?> (?: [ \t] | \\\r?\n ){1,40} )"  # in a command, which may go on in the next line
_SAME_COMMAND = r"(?: [^\n|;&] | (?<=\\)\n ){0,300}?"
_HAS_DIGIT_AND_LETTER = r"(?=[\w+/=!@#-]{0,60}\d) (?=[\w+/=!@#-]{0,60}(?-i:[a-z]))"

_PRIVATE_KEY = r"""
    -----BEGIN [A-Z0-9 ]{0,30} PRIVATE[ ]KEY [A-Z ]{0,9} ----- (?!`)  # in backticks, it is only mentioned
    (?P<secret> (?> (?:[^-]|-(?!----))+ ) )
"""
# Keys and tokens of AWS, Google, GitHub and other services. `eyJ` starts a JSON Web Token.
_TOKEN_WITH_KNOWN_PREFIX = r"""
    (?: (?<![a-z0-9]) | (?<=\\[nrt]) | (?<=%[0-9a-f]{2}) )  # also after an escape, such as `\n` or `%3D`
    (?P<secret> (?-i:
        (?: AKIA | AIza | GOCSPX- | ya29\. | gh[pousr]_ | github_pat_ | gl(?:pat|rt|dt)- | [sr]k_(?:live|test)_
          | whsec_ | xox[a-z]- | xapp- | dckr_pat_ | dop_v1_ | shpat_ | eyJ
          # Ordinary names start with these too, but have no long run of letters and digits.
          | (?: ASIA | SG\. | hvs\. | sk- | hf_ | npm_ | pypi- ) (?=[\w-]{0,40}?[A-Za-z0-9]{12}) )
        [\w.-]{11,} [\w-] ) )
"""
_WEBHOOK = r"(?: hooks\.slack\.com/services | discord(?:app)?\.com/api/webhooks ) / (?P<secret> [\w/-]{12,} )"
# Such as `https://name:…@host`.
URL_CREDENTIALS = r"""
    :// (?!git@)
    (?P<secret> [^\s/@:"']{0,100} : (?!\d{1,5}/) [^\s@"]{1,300}+ (?:@[^\s@/"']{1,100}+){0,3}  # not host:port/
      | [^\s/@"']{1,300}+ )                                                                   # a token alone
    (?=@)
"""
# Such as `Cookie: id=…; theme=…`.
_COOKIE_HEADER = rf"""
    cookie {_END_OF_KEY} : [ ]? (?P<secret> [\w.-]{{1,80}} = (?> (?: (?<==)"[^"\s]{{1,200}}" | [^\n"'`\\] )* ) )
"""
# What comes between a header's name and its secret, such as `: Bearer ` or `": "Basic `.
_SCHEME = (
    rf"""{_END_OF_KEY} [ ]?[:=,][ ]? {_STRING_PREFIX} \\?["'`]? (?:[a-z-]{{2,30}}|aws4[\w-]{{1,20}}) [ ]"""
)
_AUTHORIZATION_HEADER = rf"""
    (?: authorization {_SCHEME}
      | \b (?:bearer|basic) [ ] (?-i: (?![A-Z]?[a-z-]{{1,14}}\b) ) (?=[\w.~+/=-]{{6}}) )  # not before a plain word
    [ ]{{0,9}} (?!{_CODE}) (?P<secret> [\w.~+/=:-]* [\w~+/=-] )
"""
# Such as `DB_PASSWORD=…`, `"token": "…"`, `api_key: str = "…"` or `?sig=…`.
_ASSIGNMENT = rf"""
    (?: {_NAME} | authorization (?!{_SCHEME}) | (?<=[?&]) (?:key|sig) | (?<=[?&-]) signature (?==) )
    {_END_OF_KEY}
    (?> (?: (?: :[ ]? [\w\[\]|.<>& ]{{1,40}} [ ] | :[ ]? (?:str|string) ) (?==) )? )  # a type annotation
    [ \t]{{0,40}}+ (?: := | => | \?= | =(?!=) | :(?!:) | ： ) [ \t]{{0,40}}+
    (?> (?: [|>]-? \r?\n [ ]{{0,40}} | \\\r?\n [ \t]{{0,40}} )? )  # the value may be on the next line
    (?! {_STRING_PREFIX} \\?["'`]? (?:bearer|basic)[ ] )           # a header's scheme is not a secret
    {_VALUE}
"""
# A name and its value with no `=` or `:` between them, such as `--token …`.
_NAME_THEN_VALUE = rf"""
    (?: (?<![\w-]) --? [\w-]{{0,30}}? {_NAME} (?: {_SPACE} | ["'],[ ]? )         # a flag, also in a list
      | \b (?-i:set|ENV) [ ] [\w./:]{{0,60}}? [_./:] {_NAME} [ ]                 # `aws configure set`, Dockerfile
      | name: [ ] [\w"'-]{{0,40}}? {_NAME} ["']? \s{{1,40}} value: [ ]           # Kubernetes
      | \b secret [ ] set [ ] {_SAME_COMMAND} [ ] (?:-b|--body) [ =]               # gh
      | convertto-securestring [ ] (?=["'])                                      # PowerShell
      | \b login [ ] \S{{1,80}} \s{{1,9}} password [ ]                           # .netrc
      | (?: identified[ ]by | \bpassword ) [ ] (?='[^\s']{{1,200}}')             # SQL
      | \b (?: auth[ ]?=[ ]? | basicauth ) \( [^\n,()]{{1,80}} ,[ ]? (?=["']) )  # a user and a password
    (?![-|>=]) {_VALUE}
"""
# A text that looks generated, after a name: `getenv("API_KEY", "…")`, or "the password is …".
_GENERATED_AFTER_NAME = rf"""
    {_NAME}
    (?: [^\n]{{0,60}}? ["'] (?=[\w+/=-]{{12,200}}+["'])
      | (?:[ ]is)? [ ] `? (?=[\w+=!@#-]{{8,200}}+(?![(/]|\.\w))
      | : \r?\n [ ]{{1,40}} (?=[\w+/=!@#-]{{8,200}}+(?![^\r\n])) )  # alone on the next line, as YAML allows
    {_HAS_DIGIT_AND_LETTER} (?![\w-]{{0,60}}=[^\s="']|-) (?P<secret> [\w+/=!@#-]++ )
"""
# Such as `<password>…</password>`.
_XML_ELEMENT = rf"< [\w:-]{{0,30}}? {_NAME} > (?P<secret> [^<]{{1,2000}}+ ) (?=</)"
# Such as `curl -u name:…`.
_USER_AND_PASSWORD_FLAG = rf"""
    (?<!\S) (?: --(?:proxy-)?user (?:=|{_SPACE}) | -[fskl]{{0,4}}u (?:{_SPACE})? )
    (?= \\?["']? (?!\d{{1,9}}:\d) [\w$][^\s:/]{{0,80}}+ : (?!//) )  # not the ids of a user and a group, or a URL
    (?P<secret> "[^"\n]*+"? | '[^'\n]*+'? | [^\s`]++ )
"""
# Such as `mysql -p…` or `redis-cli -a …`.
_SHORT_PASSWORD_FLAG = rf"""
    \b (?-i: (?:mysql|mariadb|7z) {_SAME_COMMAND} \s-p                           # the value is attached
           | (?: sshpass (?:[ ]-v)? | (?:login|mongo(?:sh|dump|restore)) \b {_SAME_COMMAND} ) \s-p (?:{_SPACE})?
           | (?: redis-cli {_SAME_COMMAND} \s-a | curl {_SAME_COMMAND} \s-b | ldap {_SAME_COMMAND} \s-w
               | (?:sqlcmd|zip|unzip) \b {_SAME_COMMAND} \s-P ) {_SPACE} )
    {_VALUE}
"""
# Such as `echo … | docker login --password-stdin`.
_PIPED_PASSWORD = rf"""
    \b echo [ ] (?:-n[ ])? (?= [^\n|]{{1,200}}+ \| {_SAME_COMMAND} (?:--password-stdin|--with-token|sudo[ ]-S) )
    {_VALUE}
"""

# Every match of a pattern contains one of its keywords, in some case. Compiling a pattern takes longer than
# running it, so the hook compiles only those whose keywords a text has.
KEYWORDS_BY_PATTERN = {
    _PRIVATE_KEY: ("private key",),
    _TOKEN_WITH_KNOWN_PREFIX: (
        *("akia", "asia", "aiza", "gocspx-", "ya29.", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "_pat_"),
        *("glpat-", "glrt-", "gldt-", "k_live_", "k_test_", "whsec_", "xox", "xapp-", "dop_v1_", "shpat_"),
        *("eyj", "sg.", "hvs.", "sk-", "hf_", "npm_", "pypi-"),
    ),
    _WEBHOOK: ("hooks",),
    URL_CREDENTIALS: ("://",),
    _COOKIE_HEADER: ("cookie",),
    _ASSIGNMENT: (*_NAME_KEYWORDS, "sig"),
    _AUTHORIZATION_HEADER: ("authorization", "bearer", "basic"),
    _NAME_THEN_VALUE: (*_NAME_KEYWORDS, "identified by", "securestring"),
    _GENERATED_AFTER_NAME: _NAME_KEYWORDS,
    _XML_ELEMENT: ("</",),
    _USER_AND_PASSWORD_FLAG: ("-u", "-f", "-s", "-k", "-l"),
    _SHORT_PASSWORD_FLAG: ("-p", "redis-cli", "-b", "ldap"),
    _PIPED_PASSWORD: ("--password-stdin", "--with-token", "sudo -s"),
}

# Most code has a keyword such as `pass` or `key`. So each pattern that is slow to compile also has an outline: a short
# regex that is found, with `OUTLINE_FLAGS`, in the lower-cased text wherever the pattern matches.
OUTLINE_FLAGS = re.VERBOSE | re.DOTALL
_KEYWORD = f"(?:{'|'.join(_NAME_KEYWORDS)})"
OUTLINE_BY_PATTERN = {
    _ASSIGNMENT: rf"""(?: {_KEYWORD} | [?&-]sig ) [\w-]{{0,50}} [\\"'\]]{{0,5}} [ \t]{{0,40}} [:=?：]""",
    _NAME_THEN_VALUE: rf"""
        (?: - | set[ ] | env[ ] | name:[ ] ) [\w./:"'-]{{0,70}}? {_KEYWORD}
        | secret[ ]set | securestring | password[ ] | identified[ ]by | auth [ =]{{0,3}} \(
    """,
    _GENERATED_AFTER_NAME: rf"""{_KEYWORD} .{{0,180}}? ["'` ] (?=[\w+/=!@#-]{{8}}) [a-z_+/=!@#-]{{0,60}} \d""",
    _XML_ELEMENT: rf"{_KEYWORD} [\w-]{{0,50}} >",
    _SHORT_PASSWORD_FLAG: r"\s-[pabw]",
}

# The name of a file of secrets, in a path or a command. Every match contains one of `SECRET_FILE_KEYWORDS`.
SECRET_FILE = r"""
    (?: ^ | [/\\\s"'<>=] )
    (?: (?!process|import) [\w.-]{0,40} \.env (?: [._-][\w.-]{1,80} | rc )?  # but not JavaScript's process.env
      | id_(?:rsa|dsa|ecdsa|ed25519) [\w-]{0,40}
      | \.(?:netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials|my\.cnf)
      | credentials | kubeconfig | \.kube/config | \.docker/config\.json
      | secrets?\.\w{1,80}
      | [\w.-]{0,40}? (?:secrets?|credentials?|service[_-]?account) (?:[._-][\w.-]{0,80})?
        \.(?:json|ya?ml|toml|ini|cfg|conf|properties|xml|txt|csv|enc)
      | [\w.-]{1,80} \.(?:pem|key|p12|pfx|jks|keystore|ppk|tfvars|tfstate) )
    (?![\w.(])                                                              # the name ends here, and is not a call
"""
SECRET_FILE_KEYWORDS = (
    *(".env", "id_", "rc", "pass", "credential", ".cnf", "config", "secret", "account"),
    *(".pem", ".key", ".p12", ".pfx", ".jks", ".ppk", ".tf"),
)
