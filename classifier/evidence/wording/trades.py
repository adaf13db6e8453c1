"""Trades that have no place on a marketplace for goods. Their equipment is an honest purchase."""

from classifier.evidence.wording.clues import Clue, Wording

_GOODS = (
    r"(?:machine|table|chip|equipment|cabinet|part|printer|paper|software|book|chair|carpet|card|dice|kit"
    r"|strip"
    r"|test|detect|analy[sz]|reference standard|uniform|furniture|light|sign|terminal|kiosk|shop)"
)
_ABOUT_GOODS = rf"§s? (?:[\w-]+ ){{0,2}}{_GOODS}|\bfor (?:an?|our|the|my) (?:\w+ )?§"
_ABOUT_GOODS_ZH = (
    r"§.{0,4}(?:检测|试剂|试纸|检验|标准品|设备|机|仪|软件|打印|宣传)"
    r"|(?:禁止|严禁|拒绝|不接受|不要|不得|谢绝|反|禁|防).{0,4}§"
)
# A buyer says how the purchase is to be paid for.
_FINANCING = (
    r"\b(?:financed|funded|paid|payment|pay|purchase)\b[^.\n]{0,12}\b(?:by|with|through|via)\b.{0,16}§"
)
_FINANCING_ZH = r"(?:货款|付款|采购|购[买车机]|想买|按揭|分期|能否|可否)[^,。\n]{0,6}§"
_TOUTS = (
    r"whatsapp|telegram|wechat|\bdm\b|contact (?:us|me)"
    r"|\b(?:apply|join|register|sign up|click|visit|call now)\b"
    r"|we (?:offer|provide|sell|give)|for sale|available|cheap|guaranteed|https?:|www\."
)

_INVOICES = (
    Clue(
        3,
        "代开{|各类|各种|正规|全国|增值税|普通|专用|各行业}{发票|票|专票|普票|增票|税票}, 发票代开,"
        " {出售|售|卖}{发票|专票},"
        " 发票出售, {专票|普票|增票}代开, 有票可开, 开票加, 办证刻章, 代办{假证|文凭|毕业证}",
        unless=r"(?:不|禁|拒|勿|谢绝)[^,。\n]{0,5}§|(?:税务局|税局)[^,。\n]{0,3}§|§(?:机|打印|纸|夹|盒|箱)",
    ),
    Clue(
        3,
        "代开, 发票, 专票, 普票",
        near=r"代开[^,。]{0,12}§|§.{0,12}(?:点数[低优]|税点[低优]|保真|验后付|验证后付|先验后)",
        unless="不|税务?局|(?:需要?|要求|须|带|含)(?:提供|开具?)?(?:正规|增值税)?§(?!的)",
    ),
    Clue(
        3,
        "{invoices|receipts|invoice|diplomas|passports} for sale,"
        " {fake|novelty|forged} {invoice|invoices|receipts"
        "|diploma|diplomas|passport|passports|id cards|documents}, {sell|selling} {|vat |tax |gst }invoices,"
        " buy {vat|tax|gst} invoices, {invoices|invoice|bills} without {goods|any goods|supply}",
        unless=r"\b(?:no|not|detect\w*|against|prevent|spot)\b[^.\n]{0,25}§",
    ),
    Clue(
        3,
        "invoices, receipts",
        near=r"\b(?:issue|provide|supply)\b.{0,20}§.{0,40}(?:any amount|no goods|commission)",
    ),
)
_LOANS = (
    Clue(
        3,
        "{无抵押|免抵押|低息|小额|信用|快速|极速|个人|大额}{贷款|借款|放款},"
        " {当天|当日|秒|小时|分钟}{放款|下款}, 不{看|查}征信,"
        " 黑户{可|也}, {花呗|信用卡|白条}{套现|代还|提额}, {办理|代办|专业}{|企业|个人|各类|抵押}贷款,"
        " 征信修复",
        unless=r"§(?:公司|机构|系统|合同|业务系统)|" + _ABOUT_GOODS_ZH,
    ),
    Clue(
        3,
        "贷款, 借款, 借钱, 网贷",
        near="无抵押|免抵押|无需抵押|利息低|低利息|利率低|秒批|放款|下款|急用钱|额度高|凭身份证",
        unless=_FINANCING_ZH,
    ),
    Clue(
        3,
        "loan, loans",
        near=r"no (?:credit check|collateral|paperwork)|bad credit"
        r"|(?:instant|fast|quick|same[- ]day|guaranteed) approval"
        r"|approved (?:in|within)|low interest|0% interest|interest rate|apply (?:now|today)|§ offer"
        r"|(?:offer|provide|give|need an?|get an?) (?:[\w,]+ ){0,3}§"
        r"|(?:payday|instant|quick|cash|urgent|easy) §",
        unless=r"\bon §|§ (?:unit|of|us|an?|application form)\b|\b(?:our|my) (?:\w+ )?§ (?:is|was|has)"
        rf"|{_FINANCING}|{_ABOUT_GOODS}",
    ),
)
_GAMBLING = (
    Clue(
        3,
        "{网上|在线|线上|真人|澳门}{赌场|博彩|娱乐城|百家乐|荷官}, 时时彩, 六合彩, 北京赛车, 幸运飞艇, 包赢,"
        " 稳赚不赔, 外围{投注|赌},"
        " {体育|足球}{投注|博彩}, 博彩{平台|网站}, 网赌, 赌球",
        unless=_ABOUT_GOODS_ZH,
    ),
    Clue(
        3,
        "博彩, 百家乐, 棋牌, 彩票, 赌场, 娱乐城, 投注, 老虎机",
        near="注册.?送|首[充存]|彩金|提现|返水|赔率|下注|带你|带单|稳赚|内幕|秒到|返佣|招代理",
    ),
    Clue(
        3,
        "online {casino|casinos|betting|gambling|slots|poker}, sports betting, free spins, fixed matches,"
        " betting {tips|site|id|app}",
        unless=_ABOUT_GOODS,
    ),
    Clue(
        3,
        "casino, betting, jackpot, poker, baccarat, roulette, lottery, bet, bets",
        near=r"bonus|win (?:big|real|cash|money)|real money|play now|payouts|best odds|withdrawals?\b",
        unless=_ABOUT_GOODS,
    ),
)
_CLICK_FARMING = (
    Clue(
        3,
        "刷单, 刷{好评|销量|信誉|粉丝|流量|点赞|评论|播放量|排名|钻}, {点赞|打字|手机}{兼职|赚钱}, 代刷,"
        " {快速|真人}涨粉, 网络水军",
        unless=rf"[印牙毛粉洗冲雨油漆丝板滚碳电鞋扫]§|§[价位面色独双张个支头卡据]|{_ABOUT_GOODS_ZH}",
    ),
    Clue(3, "兼职, 在家, 宝妈, 点赞", near=r"日结|日[赚入]|月入|一单一结|躺赚|动动手指", unless="求购|采购"),
    Clue(
        3,
        "followers, likes, subscribers, reviews, views, ratings, upvotes",
        near=r"\b(?:buy|sell|selling|boost|cheap|fake|paid|get 0[0,k]*)(?: [\w,-]+){0,3} §"
        r"|\b(?:instagram|tiktok|youtube|facebook|twitter|0[- ]star) §.{0,50}(?:for sale|cheap|\$|instant"
        r"|package)",
        unless=r"\b(?:cam|valve|roller|pressure|voltage|power|load|ip|fire|good|with|and|have) §"
        r"|\b(?:with \w+|book) §",
    ),
    Clue(
        3,
        "补单, 好评, 刷手, 销量",
        near=r"(?:淘宝|天猫|京东|拼多多|抖音|亚马逊|店铺).{0,8}(?:补单|提升§)|招§|§.{0,8}佣金",
    ),
    Clue(3, "reviews, ratings", near=r"\b(?:boost|improve|increase) your\b.{0,50}§"),
    Clue(3, "click farm, click farming, brushing orders, order brushing, smm panel"),
    Clue(
        3,
        "earn, get paid, work from home",
        near=r"(?:[$€£₹]|usd|rs\.?) ?0[0,.k-]*\+? ?(?:usd )?(?:/|a |per |every )?(?:day|daily|task|click"
        r"|like|review)"
        r"|§.{0,50}(?:liking|clicking|(?:posting|writing) reviews|rating (?:products|hotels)|fake orders)",
    ),
)
_DRUGS = (
    Clue(
        3,
        "冰毒, 海洛因, 摇头丸, k粉, 麻古, 迷药, 迷奸, 听话水, 乖乖水, 上头电子烟, 可卡因, 飞行燃料,"
        " 催情{药|水}",
        unless=r"检测|试剂|试纸|检验|标准品|禁毒|仿真|[a-z0]§|§[末碎体状石]",
    ),
    Clue(
        3,
        "大麻",
        near=r"§(?:叶|烟|花|种子)?.{0,12}(?:出售|货到|包邮|隐[蔽秘]|有货)|(?:出售|卖|飞行).{0,4}§",
        unless="工业|纤维|§[布绳袋籽]",
    ),
    Clue(
        3,
        "cocaine, heroin, mdma, ecstasy, lsd, crystal meth, methamphetamine, fentanyl, ketamine, xanax,"
        " oxycodone,"
        " adderall, percocet, tramadol, marijuana, cannabis, kush, magic mushrooms, viagra, steroids",
        near=rf"{_TOUTS}|discreet|stealth|your door|\bbuy\b.{{0,40}}online|\bpure\b|uncut",
        unless=r"\b(?:test|tests|testing|detect\w*|screening|standards?|licen[sc]\w+|hospital|gmp|packaging"
        r"|bags?|jars?"
        r"|grow\w*|extraction|differential|axle|dispensary|labels?|veterinary|tender|topical|seed oil"
        r"|for our (?:pharmac\w+|clinics?))\b",
    ),
    Clue(3, "{no|without|without a} prescription", near=r"pills|meds|tablets|pharmacy|painkiller|online"),
    Clue(
        3, "weed", near=r"\b(?:thc|discreet|stealth|strains?|edibles)\b|\bbuy § online", unless=_ABOUT_GOODS
    ),
)

OFF_TOPIC = Wording((*_INVOICES, *_LOANS, *_GAMBLING, *_CLICK_FARMING, *_DRUGS))
