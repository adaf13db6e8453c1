"""Requests that are after the supplier's money or password."""

from classifier.evidence.wording.clues import Clue, Wording

_IN_A_CLAUSE = r"(?:[^.;\n]|\.(?=[ 0]0))"  # "Rs. 500" and 1.5 end nothing
_PAYS = (
    r"\b(?:pay(?:able|ment of|s)?|paid|transfer|remit|wire|send|deposit|cover|settle|bear|collects?"
    r"|required|must|applies"
    r"|refundable|refunded|upfront|in advance|there is)\b|§ (?:of|is) .{0,5}0"
)
_NOT_ASKED = (
    r"(?:\bno|\bnot|n't|\bnever|\bwithout|\bfree of)\b[^.;,\n]{0,30}§|§[^.;,\n]{0,12}\b(?:not|waived)\b"
    r"|\b(?:we|i|buyer|our company)(?:'ll| will| can| shall| would|(?: are| am)? \w+ to)? (?:\w+ )?"
    r"(?:pay|pays|cover|bear|send|transfer)\b[^.;\n]{0,40}§"
    r"|§[^.;\n]{0,30}\b(?:by (?:us|the buyer|buyer)|on us|our account|included)|§[^.;\n]*\?"
    r"|\b(?:includ\w+|quote|state|list|what is|how much|advise|mention|(?:to|for) collect\w*)\b[^.;\n]{0,40}§"
)
_SUPPLIER = r"\b(?:you|(?:supplier|vendor|seller|bidder|winner|manufacturer|contractor|applicant)s?)\b"
_COSTS_OF_TRADE = (
    r"(?:freight|shipping|courier|transport|delivery|dut(?:y|ies)|penalt|damages|return|attention|sample"
    r"|tooling"
    r"|mou?ld|bank|demurrage|late|port|installation|storage|packing|packaging|rework)"
)
# What an honest contract asks of a supplier: a tender's bond, a cost of failing, or a regulator's fee.
_TERMS_OF_TRADE = (
    r"bank guarantee|\b(?:freight|shipping|duty|duties) and (?:\w+ ){1,2}§|\bddp\b"
    r"|§[^.;\n]{0,20}\b(?:if|in case|when)\b[^.;\n]{0,30}"
    r"(?:fail|reject|defect|late|delay)|\b(?:product|drug|trademark) (?:registration )?§"
)
_TERMS_OF_TRADE_ZH = (
    r"保函|公开招标(?!.*(?:个人|私人|微信|支付宝)).*投标§|(?:不合格|违约|逾期|延期)[^。;\n]{0,14}§"
)
_MONEY = r"(?:(?:[$€£₹]|usd|eur|rs\.?) ?0|0[0,]* ?(?:usd|dollars|eur))"
_IN_RETURN = (
    r"\b(?:before (?:we|the (?:order|contract|po))|refund(?:ed|able)"
    r"|to (?:be )?(?:receive|get|qualify|register"
    r"|registered|shortlisted|considered|approved|secure|release|unlock|proceed|participate|activate|view))\b"
)
_PAYS_ZH = (
    r"(?:[缴交付汇转打垫]|收取|承担|需要?(?:一笔|(?![^,。;\n0]{3}))|须)[^。;\n]{0,16}§"
    r"|§[^。;\n]{0,14}(?:[缴交付汇转打垫]|承担|退|0)"
)
_NOT_ASKED_ZH = (
    r"(?:不|无|免|没有|拒绝|勿)[^,。;\n]{0,7}§|含[^,。;\n]{0,10}§|(?:质量|质保)§|§.{0,4}(?:多少|已[交付缴])"
    r"|(?:我方|我司|我们|本公司|买方|甲方|需方)[可会将愿先以意预]{0,3}(?:支付|付|承担|缴|交)[^,。;\n]{0,10}§"
    r"|§[^,。;\n]{0,8}(?:我方|我司|我们|买方|甲方|需方)(?:承担|支付|出|付)"
)

ADVANCE_FEE = Wording(
    clues=(
        # Fees that only a supplier could be asked for.
        Clue(
            3,
            "{registration|processing|application|tender|bidding|bid|vendor|membership|verification"
            "|activation"
            "|administrative|administration|admin|notary|notarization|notarisation|legal|approval|onboarding"
            "|documentation|document|enrolment|enrollment|qualification|prequalification|accreditation"
            "|listing"
            "|facilitation|release|contract|participation|advance|upfront|refundable|signing|endorsement"
            "|entry"
            "|attorney|vetting} {fee|fees|charge}, earnest money, caution money,"
            " {security|refundable|guarantee|good faith|good-faith|tender|bid|caution} deposit",
            near=_PAYS,
            unless=f"{_NOT_ASKED}|{_TERMS_OF_TRADE}",
        ),
        # Any payment, if the supplier is to make it.
        Clue(
            3,
            "fee, fees, charge, charges, deposit, commission",
            near=rf"{_SUPPLIER} (?:(?!we |us |i )\w+ ){{0,4}}(?:(?:pays?|remit|wire|transfer|cover)\b"
            rf"{_IN_A_CLAUSE}{{0,40}}§|(?:to|must|shall|first) §)"
            rf"|§ (?:\S+ ){{0,4}}(?:from|by) (?:the )?{_SUPPLIER}",
            unless=rf"{_NOT_ASKED}|{_TERMS_OF_TRADE}|{_COSTS_OF_TRADE}\w* (?:\w+ )?§|free of §|in §"
            r"|you (?:a |the )?(?:0+% )?§",
        ),
        # Or if it is the price of the order itself.
        Clue(
            3,
            "fee, fees, charge, charges",
            near=rf"(?=.*(?:{_IN_RETURN}|western union|moneygram|gift card))"
            rf"(?:\b(?:pay|send|transfer|remit)\b{_IN_A_CLAUSE}{{0,40}}§"
            r"|.*§ (?:of \S+ (?:\w+ )?)?is required)",
            unless=rf"{_NOT_ASKED}|{_COSTS_OF_TRADE}\w* §",
        ),
        Clue(
            3,
            "{must|shall|should|to|first|please|kindly} {pay|remit|wire|transfer|deposit},"
            " {must|should} send",
            near=rf"(?:{_SUPPLIER}(?: (?!we |us |i )\w+){{0,2}} "
            rf"|(?<![a-z] )(?=§.*{_IN_RETURN}))§ (?:a sum of )?{_MONEY}",
            unless=rf"§[^.;\n]{{0,30}}{_COSTS_OF_TRADE}",
        ),
        Clue(
            3,
            "{for|buy|purchase} {|the }{tender|bid|bidding} {document|documents|form|forms}",
            near=rf"\b(?:pay|send|transfer|remit) {_MONEY}{_IN_A_CLAUSE}{{0,20}}§",
            unless=f"{_NOT_ASKED}|{_TERMS_OF_TRADE}",
        ),
        Clue(3, "垫付, 垫资, 代购, 代订, 代买", near="§.{0,12}指定|指定.{0,12}§", unless=_NOT_ASKED_ZH),
        Clue(
            3,
            "保证金, 诚意金, 履约金, {入围|入库|入网|入驻|报名|注册|公证|审核|建档|资料|标书|会员|好处|介绍"
            "|茶水}费,"
            " {激活|解冻|备案|签约|考察|评审|准入|资质|合同|中介|公关|打点}费",
            near=_PAYS_ZH,
            unless=f"{_NOT_ASKED_ZH}|{_TERMS_OF_TRADE_ZH}",
        ),
        Clue(
            3,
            "押金, 手续费, 认证费, 服务费, 工本费, 保险费, 管理费, 检测费, 回扣, 佣金, 红包, 缴费, 交费,"
            " 垫付, 代付",
            near=r"(?:供应商|供方|供货[方商]|卖方|乙方|贵[司方厂公]|厂家|中标|你|您)[^。;\n]{0,14}"
            r"(?:(?:[缴交付汇垫]|转账|打款)[^。;\n]{0,14}|[需须先])§"
            r"|先行?(?:[缴交付汇垫转打]|支付|帮忙)[^。;\n]{0,12}§|§.{0,6}才能?(?:签|下单|合作)",
            unless=f"{_NOT_ASKED_ZH}|{_TERMS_OF_TRADE_ZH}|租|§运费",
        ),
    )
)

_LINK = (
    r"https?:|www\.|\w\.[a-z]{2,6}/|(?<![@\w.-])[\w.-]+\.(?:com|net|org|cn|xyz|top|info|io|co|cc|site|online"
    r"|example)\b"
    r"|\b(?:link|click|portal|attach\w+|url)\b|链接|网址|点击|附件|扫码|二维码"
)

PHISHING = Wording(
    clues=(
        Clue(
            3,
            "password, passwords, credentials, passcode, login details, verification code",
            near=r"(?:\byour (?:[\w/&-]+,? ){0,5}"
            r"|\b(?:e-?mail|mailbox|webmail|account|username|office ?0+|outlook)"
            r"(?: address| id| login)?(?: and| &|/|,)? ?)§|§ (?:of|for|to) your"
            r"|\b(?:enter|input|type|confirm|verify) §|\b(?:asks? for|requires?) (?:an? )?§",
            unless=r"§ ?(?:is\b|will be|:|=|lock|protect|manager|reset)"
            r"|(?:\bno|\bnot|\bnever|\bwithout)\b[^.;\n]{0,30}§"
            r"|(?:company|business|export|quality|supplier|factory) §",
        ),
        Clue(
            3,
            "{log in|login|sign in|signin|log on|sign-in|log-in|authenticate} {with|using|to|via} your,"
            " {log|sign} into your, {verify|validate|reactivate|unlock|re-verify|confirm} your"
            " {account|mailbox|login|identity|email account|e-mail account}",
            unless=r"§ (?:app|phone|number|details (?:on|in|for))"
            r"|(?:\bno|\bnot|\bwithout|\bcannot)\b[^.;\n]{0,30}§"
            r"|\b(?:i|we)\b[^.;,\n]{0,16}§",
        ),
        Clue(
            3,
            "log in, login, sign in, sign-in, log on",
            near=r"§.{0,70}\b(?:with|use|using) (?:your )?(?:\w+ )?(?:e-?mail|mailbox|office ?0+|outlook"
            r"|microsoft)",
            unless=r"\b(?:no|not|without|users?|supports?)\b[^.;\n]{0,30}§",
        ),
        Clue(
            3,
            "密码, 验证码, 口令",
            near=r"(?:邮箱|账号|帐号|账户|帐户|用户名|您的|你的|登录|登陆|支付|银行卡|网银"
            r"|短信|qq|微信|手机号)[^,。;\n]{0,5}§"
            r"|(?:输入|填写|提供|验证)§[^0a-z:]",
            unless=r"支持.{0,4}§|§ ?(?:[:是为]|[0a-z]{3}|开?[锁门机]|解锁|箱|柜|键盘|器|功能)"
            r"|(?:不|无需|无须|免)[^,。;\n]{0,8}§"
            r"|(?:解压|提取|文件)§|(?:交付|交货|验收).{0,8}§",
        ),
        Clue(
            3,
            "{登录|登陆|验证|激活}{|您的|你的|企业}{邮箱|账号|账户}, 邮箱{登录|登陆}",
            unless="(?:不|无需|无须|免|支持).{0,6}§",
        ),
    ),
    needs=_LINK,
)
