"""Requests that are after the supplier's money or password."""

from classifier.evidence.wording.clues import Clue, Wording

_PAYS = (
    r"\b(?:pay(?:able|ment of)?|paid|transfer|remit|wire|send|deposit|cover|settle|bear|required|must|applies"
    r"|refundable|refunded|upfront|in advance)\b"
)
_NOT_ASKED = (
    r"(?:\bno|\bnot|n't|\bnever|\bwithout|\bfree of)\b[^.;,\n]{0,30}§|§[^.;,\n]{0,12}\b(?:not|waived)\b"
    r"|\b(?:we|i|buyer)(?:'ll| will| can| shall| would| are \w+ to| agree to)? (?:\w+ )?(?:pay|cover|bear)\b"
    r"[^.;\n]{0,40}§|§[^.;\n]{0,30}\b(?:by (?:us|the buyer|buyer)|on us|our account|included)"
    r"|\b(?:includ\w+|quote|state|list|what is|how much)\b[^.;\n]{0,40}§"
)
_SUPPLIER = (
    r"\b(?:you|(?:supplier|vendor|seller|bidder|winner|manufacturer|factory|contractor|applicant)s?)\b"
)
_COSTS_OF_TRADE = r"freight|shipping|courier|transport|delivery|dut(?:y|ies)|penalt|damages|return|attention"
_PAYS_ZH = r"[缴交付汇转打垫]|支付|收取|承担|需|须"
_NOT_ASKED_ZH = (
    r"(?:不|无|免|没有|拒绝|勿)[^,。;\n]{0,7}§"
    r"|(?:我方|我司|我们|本公司|买方|甲方|需方)[可会将愿先以意预]{0,3}(?:支付|付|承担|缴|交)"
    r"[^,。;\n]{0,10}§|§[^,。;\n]{0,8}(?:我方|我司|我们|买方|甲方|需方)(?:承担|支付|出|付)"
    r"|含[^,。;\n]{0,10}§|(?:质量|质保)§"
)

ADVANCE_FEE = Wording(
    clues=(
        Clue(
            3,
            "{registration|processing|application|tender|bidding|bid|vendor|membership|verification"
            "|activation"
            "|administrative|administration|admin|notary|notarization|notarisation|legal|approval"
            "|documentation"
            "|document|onboarding|enrolment|enrollment|qualification|prequalification|accreditation|listing"
            "|entry"
            "|facilitation|release|contract|participation|advance|upfront|refundable|one-time|signing|permit"
            "|endorsement|attorney|stamp|vetting} {fee|fees|charge},"
            " {security|refundable|guarantee|good faith"
            "|good-faith|tender|bid|caution} deposit, earnest money, caution money",
            near=_PAYS,
            unless=_NOT_ASKED,
        ),
        Clue(
            3,
            "{must|shall|should|to|will|first|please|kindly|you} {pay|remit|wire|transfer|deposit}, pays",
            near=rf"(?:{_SUPPLIER}(?! (?:\w+ ){{0,2}}(?:we|us|i)\b)[^.;,\n]{{0,25}}§[^.;\n]{{0,50}}"
            r"(?:\b(?:fees?|deposit|commission|bond|upfront)\b|(?:[$€£]|usd|eur|rs\.?) ?0"
            r"|0 ?(?:usd|dollars|eur)))",
            unless=rf"§[^.;\n]{{0,30}}(?:{_COSTS_OF_TRADE})|\b(?:we|i|not|never)\b[^.;,\n]{{0,16}}§"
            r"|§ (?:you|a 0+%|0+%)",
        ),
        Clue(
            3,
            "western union, moneygram, {gift|itunes} {card|cards}",
            near=r"\b(?:send|pay|transfer)\b[^.;\n]{0,30}\b(?:fee|charge)\b[^.;\n]{0,30}§",
            unless=_NOT_ASKED + r"|\b(?:we|i)\b[^.;\n]{0,12}(?:send|pay|transfer)",
        ),
        Clue(
            3,
            "fee, fees",
            near=r"\b(?:pay|send|transfer|remit)\b[^.;\n]{0,40}§[^.;\n]{0,40}\b(?:before|first"
            r"|to (?:receive|get|be"
            r"|qualify|register|secure|release|unlock|proceed|confirm|view))\b",
            unless=rf"{_NOT_ASKED}|(?:{_COSTS_OF_TRADE}|sample|tooling|mou?ld) §",
        ),
        Clue(
            3,
            "保证金, 诚意金, 入围费, 入库费, 入网费, 入驻费, 报名费, 注册费, 公证费, 审核费, 建档费, 资料费,"
            " 标书费, 会员费,"
            " 好处费, 介绍费, 茶水费, 激活费, 解冻费, 备案费, 签约费, 考察费, 评审费, 准入费, 资质费,"
            " 合同费, 中介费",
            near=_PAYS_ZH,
            unless=_NOT_ASKED_ZH,
        ),
        Clue(
            3,
            "押金, 手续费, 认证费, 服务费, 工本费, 保险费, 管理费, 回扣, 佣金",
            near=r"(?:供应商|供方|供货[方商]|卖方|乙方|贵[司方厂公]|厂家|中标|你"
            r"|您)[^。;\n]{0,14}(?:[缴交付汇垫]|转账|打款)[^。;\n]{0,14}§"
            r"|先行?(?:[缴交付汇垫转打]|支付)[^。;\n]{0,12}§",
            unless=_NOT_ASKED_ZH + "|租",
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
            r"(?: address| id| login)?(?: and| &|/|,)? ?)§|§ (?:of|for|to) your",
            unless=r"§ ?(?:is\b|:|=|lock|protect|manager|reset)"
            r"|(?:\bno|\bnot|\bnever|\bwithout)\b[^.;\n]{0,30}§"
            r"|(?:company|business|export|quality|supplier|factory) §",
        ),
        Clue(
            3,
            "{log in|login|sign in|signin|log on|sign-in|log-in|authenticate} {with|using|to|via} your,"
            " {log|sign} into your, {verify|validate|reactivate|unlock|re-verify|confirm} your"
            " {account|mailbox|login|identity|email account|e-mail account}",
            unless=r"(?:\bno|\bnot|\bwithout|\bcannot)\b[^.;\n]{0,30}§|\b(?:i|we)\b[^.;,\n]{0,16}§",
        ),
        Clue(
            3,
            "密码, 验证码, 口令",
            near=r"(?:邮箱|账号|帐号|账户|帐户|用户名|您的|你的|登录|登陆|支付|银行卡|网银"
            r"|短信)[^,。;\n]{0,5}§"
            r"|(?:输入|填写|提供|验证)§[^0a-z:]",
            unless=r"支持.{0,4}§|§ ?(?:[:是为]|[0a-z]{3}|锁|箱|柜|键盘|门|器)"
            r"|(?:不|无需|无须|免)[^,。;\n]{0,8}§"
            r"|(?:解压|提取|文件)§",
        ),
        Clue(
            3,
            "{登录|登陆|验证|激活}{|您的|你的|企业}{邮箱|账号|账户}, 邮箱{登录|登陆}",
            unless="(?:不|无需|无须|免|支持).{0,6}§",
        ),
    ),
    needs=_LINK,
)
