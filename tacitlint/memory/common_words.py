"""Words that say nothing of what a request is about.

They are listed by hand, because a user has too few notes for word counts to show that "add" or "thanks" is common.
"""

from tacitlint.core import words

_GRAMMAR = """
    above across again against ago almost along already although always am among another anybody anymore anyone
    anything anyway anywhere aren around away back because behind being below beside between both cannot could
    couldn d didn doesn doing don done down during each either else enough etc even ever every everyone
    everything everywhere few he her here him his however isn itself just last later least less let ll lot m many
    may maybe might mine more most much must myself near neither never next no none nor not nothing now off often
    once one only onto other otherwise out over own per perhaps quite rather re really same several shall she
    shouldn since some somehow someone something sometimes somewhere soon still such those though through thus
    together two three four five six ten first second third under unless until up upon ve very via wasn well
    whatever whether whole whose within without won wouldn yet instead currently actually probably
"""
_CONVERSATION = """
    ah ahead alright awesome cool continue fine good great hello hey hi hmm lol morning nice nope oh ok okay
    perfect please pls proceed sorry sounds sure thank thanks thx wait yeah yep yes
"""
_EVERYDAY = """
    able add appear ask bad become begin best better big bit bring came case change check come correct create
    different easy end explain fact feel find fix follow found get give go goes gone got happen help idea
    implement keep kind know leave like little long look made make mean mention need new old part place
    possible problem put remove replace right run said saw say see seem seen sense set show small sort start stuff
    take tell thing think told took try turn understand update use want way went work write wrong
"""
_SOFTWARE = """
    bug code com error fail feature file folder function http https issue line md plan project repo repository
    src task www
"""
# German, Spanish and Portuguese, French, and Russian.
_OTHER_LANGUAGES = """
    aber auch auf aus bei bitte danke das dass dem den der des die ein eine einen für ich ist ja kann mit nach
    nein nicht noch oder sich sie sind und von weiter wenn wie wir wird zu zum zur
    al como con da de del el em en es esta este está favor gracias la las lo los más na não obrigado para pero
    por que se si sim sí sin su um uma un una
    au aux avec ce cette dans du est et il je le les merci ne oui ou par pas pour qui sur une vous
    да для если же из или как мы на не нет но от по пожалуйста спасибо так то что это
"""

COMMON_WORDS = words.STOP_WORDS | frozenset(
    f"{_GRAMMAR} {_CONVERSATION} {_EVERYDAY} {_SOFTWARE} {_OTHER_LANGUAGES}".split()
)
# The same in Chinese, which has no spaces, so this is a regex.
COMMON_CHINESE = (
    "一下|一个|这个|那个|可以|什么|怎么|为什么|如何|我们|继续|谢谢|需要|应该|问题|使用|时候|没有|现在|然后|不要"
    "|[的了是我你他它请帮把吗呢吧啊和在就都也很]"
)
