"""The made-up words of `traffic`. No company or request here is a real one."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    space: str
    products: list[str]
    cities: list[str]
    company_parts: list[list[str]]
    uses: list[str]
    specs: list[str]
    openings: list[str]
    extras: list[str]
    template: str
    surge_product: str
    surge_remarks: list[str]
    old_fakes: list[str]
    copied: str
    campaign: list[str]


def _each(text):
    return [part.strip() for part in text.replace("\n", "|").split("|") if part.strip()]


ENGLISH = Language(
    space=" ",
    products=_each("""
        stainless steel pipe | corrugated cartons | ball bearings | nitrile gloves | centrifugal pump
        LED panel lights | cotton yarn | solar inverter | PVC resin | basmati rice | hydraulic hose
        office chairs | glass jars | copper wire | forklift tyres | ceramic floor tiles | citric acid
        aluminium profiles | safety helmets | conveyor belt | frozen shrimp | kraft paper bags | gate valves
        lithium battery cells | plywood sheets | hex bolts | air compressor | denim fabric | sunflower oil
        blood glucose test strips | welding electrodes | drip irrigation tape | wooden pallets | O-ring seals
    """),
    cities=_each("""
        Durban | Rotterdam | Lagos | Chennai | Santos | Jebel Ali | Gdansk | Manila | Houston | Mombasa
        Izmir | Callao | Leeds | Haiphong | Auckland | Karachi | Valencia | Toronto | Alexandria | Colombo
    """),
    company_parts=[
        _each("Apex | Harbour | Sunrise | Delta | Northgate | Oakfield | Summit | Riverside | Crown | Vega"),
        _each("Trading | Industries | Foods | Engineering | Imports | Supplies | Works | Distribution"),
    ],
    uses=_each("""
        a hotel renovation | our packing line | a government tender | resale in our shops | a new warehouse
        a dairy plant | routine maintenance | a school project | our second factory | a mining site
        a customer of ours | a water treatment works | the coming season | a shipyard | an export order
    """),
    specs=_each("""
        food grade | heavy duty | ISO 9001 certified | matt black | first quality only | the standard size
        rated for outdoor use | free of recycled material | as per DIN standard | in assorted sizes
        suitable for high temperatures | the same as our last batch | CE marked | plain with no logo
    """),
    openings=_each("""
        We need {n} {product} for {use}. | Looking for {product}, {spec}, delivered to {city}.
        Please quote for {product}. | I want to buy {product} for {use}. | {product} required in {city}.
        We are a distributor in {city} and buy {product} every quarter. | Need {product}, about {n} to start.
        Our usual supplier of {product} has closed, so we are looking for a new one.
        Hello, can you supply {product} that is {spec}? | RFQ: {product}, qty {n}, {spec}.
        We are a manufacturer and need {product} for {use}. | Interested in {product}, what is your MOQ?
        Good day, our purchasing team is comparing offers for {product}. | Sourcing {product} for {use}.
    """),
    extras=_each("""
        Please send your best price. | Delivery to {city} within {days} days. | It must be {spec}. | Thanks.
        Quote CIF {city} and FOB. | We need samples before the bulk order. | Payment by letter of credit.
        Kindly share your catalogue and price list. | This is for {use}. | What is your lead time?
        Manufacturers only, no agents please. | A test report is required with each shipment.
        If the trial goes well we will order {n} a month. | Can you print our logo on the packaging?
        Drawings are available on request. | Let me know how many fit in a 20 ft container.
        We pay 30% in advance and the rest against documents. | Please state the warranty period.
        Our engineer would like to visit your factory first. | The offer should be valid for {days} days.
        Do you have stock ready to ship this week? | We have our own forwarder in {city}.
        Goods will be inspected by a third party before loading. | Include the HS code and gross weight.
        Last time the cartons arrived wet, so pack them well. | An equivalent brand is acceptable.
        Please reply in writing as I am travelling. | Our budget is tight but we pay on time.
        We would also like a price for spare parts. | Labels must be in English and French.
        Partial shipments are not allowed under this contract. | Send photos of the actual goods.
        Tell us which customers you already serve in our region. | A certificate of origin is needed.
        The site has no crane, so the truck must unload itself. | We decide at the end of the month.
    """),
    template="Please provide a quotation for the following requirement. Product name: {product}."
    " Specification: {spec}. Quantity required: {n}. Destination port: {city}."
    " Looking for suppliers from: worldwide.",
    surge_product="portable diesel generators",
    surge_remarks=_each("""
        The storm has cut the power in our district. | Silent type with electric start preferred.
        We need them urgently because of the blackout. | Between 5 and 10 kVA, single phase.
        Only ready stock, we cannot wait for production.
    """),
    old_fakes=_each("""
        Best price click here now! | We supply all kinds, factory direct. | Earn money fast from home.
        Contact me on WhatsApp for details. | asdf test test | Cheap SEO service for your website.
        Join our agent programme today. | Just checking prices, not buying.
    """),
    copied="We are opening three branches in {city} next spring and need {n} {product} for each of them."
    " Please send your best price, the packing details and the earliest date on which you could ship the"
    " first lot.",
    campaign=_each("""
        Our ministry has approved a large budget for this purchase.
        Your company was recommended to us by the chamber of commerce.
        The contract will be awarded without a public tender.
        Every new vendor is first entered in the national register by our attorney.
        The board meets in {city} on Friday to sign the award letter.
        We will transfer the full amount before you ship anything.
        Our director invites your manager to a signing dinner.
        A small courtesy for the committee is customary in our country.
        The notary's stamp is shared equally between both parties.
        Kindly treat this opportunity as strictly confidential.
        The relief programme runs for {days} months and can be extended.
        Send a copy of your passport so that the papers can be drawn up.
    """),
)

CHINESE = Language(
    space="",
    products=_each("""
        不锈钢管 | 瓦楞纸箱 | 深沟球轴承 | 丁腈手套 | 离心泵 | LED平板灯 | 纯棉纱线 | 光伏逆变器
        聚氯乙烯树脂
        东北大米 | 液压胶管 | 办公椅 | 玻璃瓶 | 紫铜线 | 叉车轮胎 | 防滑地砖 | 柠檬酸 | 工业铝型材 | 安全帽
        输送带 | 冷冻虾仁 | 牛皮纸袋 | 闸阀 | 锂电芯 | 多层板 | 六角螺栓 | 空压机 | 牛仔面料 | 拉力测试机
        木托盘
    """),
    cities=_each("宁波|佛山|成都|临沂|苏州|郑州|东莞|合肥|厦门|西安|长沙|温州|保定|昆明|沈阳|南昌|烟台|柳州"),
    company_parts=[
        _each("恒达|瑞丰|启明|鼎盛|华茂|新源|博远|嘉禾|宏图|锦程"),
        _each("机械有限公司|贸易有限公司|食品厂|建材商行|电子科技有限公司|包装厂|工程公司"),
    ],
    uses=_each("""
        酒店装修 | 车间改造 | 投标项目 | 门店零售 | 新建仓库 | 乳品生产线 | 设备检修 | 学校食堂 | 二期厂房
        矿山工地 | 客户配套 | 污水处理站 | 旺季备货 | 出口订单
    """),
    specs=_each(
        "食品级|加厚款|符合国标|哑光黑色|一等品|常规尺寸|能在户外使用|全新料|耐高温|不带商标|规格齐全"
    ),
    openings=_each("""
        求购{product}{n}件，用于{use}。 | 需要一批{product}，要求{spec}，送到{city}。 | {product}请报价。
        我司在{city}，每季度采购{product}。 | 原来的{product}供应商停产了，想找新的厂家。 | 急需{product}。
        你好，有没有{spec}的{product}？ | 询价：{product}，数量{n}，{spec}。 | {use}要用{product}，先要{n}件。
        我们是生产厂家，长期需要{product}。 | 想了解一下{product}的起订量和价格。
        {city}本地找{product}现货。
    """),
    extras=_each("""
        请报含税含运费的价格。 | {days}天内交货到{city}。 | 要求{spec}。 | 谢谢。 | 需要先寄样品确认。
        能开增值税专用发票。 | 麻烦发一份产品目录和报价单。 | 主要用于{use}。 | 交期大概多久？
        只要源头厂家，中间商勿扰。 | 每批货要附质检报告。 | 试用合格后每月要{n}件。 | 包装上能印我们的商标吗？
        有图纸，可以按图加工的联系。 | 付款方式是月结{days}天。 | 预付三成，货到验收后付清。 | 请注明质保期。
        下单前想去工厂看一下。 | 最好离{city}近一点，方便自提。 | 本周有现货可以发吗？ | 同等品牌也可以考虑。
        上次的货受潮了，这次包装要结实。 | 白天在车间，请下午五点以后来电。 | 预算有限，但是付款很及时。
        配件的价格也请一起报。 | 不接受分批发货。 | 请拍几张实物照片给我看看。 | 需要提供营业执照和相关资质。
        工地没有吊车，要负责卸货。 | 月底之前定下来。 | 量大的话价格还能不能再商量？ | 要包安装和调试。
    """),
    template="您好，我对贵公司的{product}很感兴趣，采购数量{n}，收货地{city}，"
    "请尽快与我联系并提供详细的报价和产品资料。",
    surge_product="防汛沙袋",
    surge_remarks=_each("""
        台风马上要来了，防汛急用。 | 要加厚帆布的，带抽绳。 | 连日暴雨，地下车库进水了。
        吸水膨胀的那种也可以。 | 只要现货，等不了生产。
    """),
    old_fakes=_each("""
        加微信详聊。 | 厂家直销全网最低价。 | 兼职日结，在家就能做。 | 诚招各地代理。 | 点击链接领取优惠。
        测试一下随便填的。 | 专业网站推广，效果好。 | 随便问问价格，不买。
    """),
    copied="我们明年春天要在{city}新开三家分店，每家需要{product}{n}件，"
    "请把最优惠的价格、包装方式和第一批最早的发货日期一起告诉我们。",
    campaign=_each("""
        本单位已经批下专项资金用于这次采购。 | 贵公司是商会领导向我们推荐的。 | 这个项目不走公开招标流程。
        新供应商都要先由我方律师办理入库手续。 | 周五在{city}开会当场签订合同。 | 发货之前我们就把全款打过去。
        我们主任想请贵方负责人过来吃个饭。 | 按照惯例要给评审组准备一点心意。 | 公证处的手续由双方各承担一半。
        此事请务必保密，不要对外声张。 | 援建项目为期{days}个月，还可以续签。
        请把法人身份证照片发来以便起草文件。
    """),
)
