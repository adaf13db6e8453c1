"""A seller's advert. Buyers too say what they make and ask for factory prices, so neither is enough."""

from classifier.evidence.wording.clues import Clue, Wording

_TRADERS = r"manufactur|supplier|factory|exporter|producer|provider|agency|forwarder"
_CUSTOMERS = r"buyer|customer|client|importer|distributor|dealer|agent|reseller"
# A buyer's word is not one when it is said of the reader: "if you need", 欢迎采购.
_WANTS = (
    r"(?<!you )(?<!your )(?<!you are )(?<!you're )(?<!no )(?<!any )(?<!who )"
    r"\b(?:need(?:ed|s)?|require[ds]?|want(?:ed)?(?! to (?:sell|introduce|offer|supply))|seeking|sourcing"
    r"|(?:look|search)ing (?:for|to buy)|(?:to|will) (?:buy|purchase|procure|import|source)|in the market for"
    r"|(?:we|i) (?:buy|purchase|import)|buying|wtb"
    rf"|(?:are|am) (?:interested in|purchasing))\b(?! (?:\w+ ){{0,2}}(?:{_CUSTOMERS})|[^.?!\n]*\?)"
    r"|(?<![有如若迎您你按的])(?<!欢迎.)(?<!欢迎..)(?<!欢迎...)(?<!欢迎....)(?<!前来)(?<!来电)"
    r"(?:求购|采购(?![商经员])|需要(?!的)|急需|现需|需购|想买|要买|想找|寻找|寻求|招标|询购"
    r"|收购|回收|量收|期收)(?!.{0,4}(?:客户|代理|经销|买家))"
)
_ASKS = (
    r"\b(?:please|pls|kindly) (?:quote|offer|advise)"
    r"|\b(?:can|could|do) you (?:supply|provide|make|have|offer)"
    r"|\b(?:send|share|provide|give)(?: us| me)? (?:\w+ ){0,3}(?:quot|price|offer|catalog|sample)(?!.* you\b)"
    r"|\byour (?:\w+ )?(?:best|lowest|quot|price|offer|moq|lead time|catalog)|\brfq\b|\bprefer|\blike to know"
    r"|\b(?:suppliers|vendors|manufacturers) (?:must|should|only|who|with|can|please)"
    r"|(?:^|[.\n] ?|\b(?:i'm|we're) )interested in|\bhow much\b(?! \w+ you)"
    r"|\bwhat(?: is|'s) the (?:price|moq)"
    r"|\b(?:suppliers|vendors|manufacturers|factories) (?:are )?(?:welcome|invited)|\bwith our (?:logo|brand)"
    r"|\b(?:target price|budget|trial order|(?:a|per) (?:month|year)|(?<!available )monthly)\b"
    r"|\bany [^.?\n]*\?|\nany [^.!\n]*for sale|\bquote (?:fob|cif|cfr|exw|ddp|us|me)\b"
    r"|\bare you able to|\b(?:would like|are after|am after) (?:an?|some|0+)\b|\bwe are out of"
    r"|请.{0,6}报价|求报价|报个价|(?<!欢迎)(?<!来电)询价|的(?:厂家|供应商|工厂).{0,3}(?:联系|报价)|要求|优先"
    r"|预算|要0|要货|进货|拿货|想批发|月用量|哪[里家]有|有没有"
    r"|多少钱|什么价|怎么卖|(?:起订量|价格|单价)是?多少|(?:招|征|找|寻)募?.{0,4}(?:供应商|供货商)"
    r"|谁家?有|(?<![请就认])[找寻][^,。\n]{0,6}(?:厂家|货源|工厂|[送货应]商)(?![就请认])|(?<![无按所供刚])[需须](?:一批|长期|0)"
    r"|每[天日周月]0+[斤吨件箱个]|外发"
    r"|欢迎.{0,6}(?:厂家|供应商|供货商)(?!.{0,2}(?:[订选采]购|咨询))|(?:直销|厂家|现货|货源)的(?:来|联系|报价)"
)

_OFFERS = (
    Clue(
        2,
        "{we|i} {|can |also |mainly |could }{supply|sell|offer|provide|export|wholesale},"
        " {we are|we're|i am} {selling|offering|supplying|exporting}, we have {|ready |large }stock,"
        " {pleased|glad|happy|like|want} to {offer|introduce our|introduce ourselves|supply you},"
        " our {main products|products are|products include|product range|services|factory produces},"
        " our company {offers|provides|supplies|sells}, {buy|order} from us, we {help|can help} you,"
        " {grow|boost|increase|promote} your {business|sales|traffic|brand|ranking}, can deliver worldwide,"
        " {本|我}{公司|司|厂|们|店}{|长期|专业|常年|大量|主要|现|可}{供应|销售|批发|提供|承接},"
        " {长期|常年|专业|大量|现货|厂家|低价|特价|批量}{供应|出售|销售|批发|承接}, 专业提供, 为您提供, 帮您,"
        " 助您",
        unless=r"§(?: you)?(?: with)?(?: the| our| a)? (?:drawing|design|artwork|spec|sample|mou?ld|logo)"
        r"|§ (?:on|in|at|to|through|online)\b|§(?:图纸|样品|模具|图样|设计稿|的)|[能可需要求找].{0,3}§",
    ),
    Clue(3, "{本|我}{公司|司|厂|们|店}{|现|有|现有}{出售|转让}"),
    # A title says what the post is for.
    Clue(
        3,
        "供应, 出售, 转让, 甩卖, selling",
        near=r"^\n[【\[]?§(?![商链部员价方室站科费]| machine)",
        unless="§.{0,20}求",
    ),
    Clue(1, "{supplier|manufacturer|exporter} of, cheap, {厂家|工厂}直销, 批发, services", near=r"^\n.*§"),
    Clue(2, "出售, 转让", near=r"^\n.*§\n"),
    Clue(2, "{for|on|hot|clearance} sale, hot selling", unless=r"§ (?:in|at|to) (?:our|my)"),
)
_INTRODUCTIONS = (
    Clue(
        1,
        "{we are|we're|i am} {a|an|the|one|manufacturer|manufacturers|exporter|exporters|supplier|suppliers},"
        " our {company|factory} {is|has}, 我们是, {本|我}{公司|司|厂}是",
        near=rf"§(?: of\b|.{{0,50}}(?:{_TRADERS}|making|producing|厂家|生产|供应商))",
    ),
    Clue(
        1,
        "{we|which|who} {specialize|specialise}, {specialized|specializing|specialising|specialised} in,"
        " we {manufacture|produce}, {leading|professional} {manufacturer|supplier|exporter|factory},"
        " 专业{生产|制造|从事|定制|加工|代理|办理|做}, 主营, {源头|实力}{厂家|工厂}, 专注",
    ),
)
_PRAISE = (
    # Buyers use all of these too, so together they count once.
    Clue(
        1,
        "factory {direct|price|prices|outlet}, direct from {|our |the }factory, {high|top|best|good} quality,"
        " {low|lowest|cheap|cheapest|competitive|wholesale} {price|prices}, best {prices|rates},"
        " {low|no} moq,"
        " free {samples|shipping}, fast {delivery|shipping}, {厂家|工厂}{直销|直供|直发}, 质量好, 效果好",
    ),
    Clue(
        1,
        "unbeatable, {special|limited time|limited} offer, 0% {off|discount}, {big|huge} discount,"
        " {price|prices|quality} guaranteed, 价格{优惠|实惠|低廉|最低|美丽|低}, 量大{从优|优惠|价优},"
        " 物美价廉, 质优价廉, 全网最低, 特价, 清仓",
    ),
    Clue(
        1,
        "free {quote|consultation|trial}, worldwide {delivery|shipping}, ship worldwide, available in stock,"
        " {large|huge|ready} stock, ready to ship, all {sizes|grades|kinds|types} available,"
        " years {of experience|experience}, {oem|odm} {welcome|available|accepted|service},"
        " {规格|型号|品种}齐全, {品质|质量}{保证|保障}, {现货|库存|货源}充足, 大量现货, 支持定制,"
        " 全国{发货|包邮|配送}, 免费{拿样|寄样|样品|打样}, 一件代发, 诚信经营, 售后无忧,"
        " 年经验, 不满意{退款|包退}",
    ),
)
_INVITATIONS = (
    Clue(
        2,
        "{order|buy|call|shop|inquire|enquire} {now|today}, {contact us|call us|get in touch} {now|today},"
        " place your order, send us your {drawings|requirements},"
        " your {inquiry|enquiry|inquiries|enquiries|orders}, dear {buyer|purchasing},"
        " welcome to {order|inquire|visit|contact|buy}, {inquiries|enquiries|orders} {|are }welcome,"
        " {our|my} {|latest |full |new }{catalog|catalogue|price list|pricelist},"
        " {interested|serious} buyers,"
        " {looking for|seeking} {buyers|customers|distributors|importers|agents|dealers},"
        " {us|me} for {|a |the |best }{price|prices|rates|quote|quotation|catalog|catalogue|samples},"
        " if you {need|are looking for}, {are you looking for|do you need}, if you are interested in our,"
        " 欢迎{选购|订购|采购|下单|咨询|洽谈|惠顾|订货|询价|垂询|新老|广大|前来},"
        " 欢迎来{电咨询|电洽谈|电订购|厂|图}, 诚招{代理|经销|加盟|全国}, 招商加盟,"
        " {有需要|有需求|需要}的{老板|朋友|客户|联系|请联系|可以联系}",
        unless=r"§ (?:more|any|further|the|a|other)? ?(?:info|detail|drawing|spec|sample|clarif|photo)"
        r"|quote §",
    ),
    Clue(
        1,
        "{contact|whatsapp|call|message|email} us, if you are interested, hope to cooperate,"
        " {visit|check} our {website|store|shop|site}, {咨询|销售|订购}{热线|电话}, 如有需要, 有意者, 详询,"
        " 看货",
    ),
    Clue(1, "to order", near=r"(?:whatsapp|call|contact|visit|dm)\b[^.]{0,30}§"),
)

ADVERT = Wording((*_OFFERS, *_INTRODUCTIONS, *_PRAISE, *_INVITATIONS), against=((3, _WANTS), (3, _ASKS)))
