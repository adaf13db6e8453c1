"""Which column is which, by the names that marketplaces and people give them."""

import re

from classifier.evidence.folding import fold
from classifier.models.lead import PUBLIC_FIELDS

# Written by an export: the flags that were derived, and which lead of which site a row is.
DERIVED, REFERENCE = "derived_flags", "leadcheck_ref"

# Row numbers (序号, No.) are left out on purpose: every file starts again at 1.
_NAMES = {
    "external_id": "id, lead id, rfq id, rfq no, rfq number, inquiry id, enquiry id, request id, query id,"
    " unique query id, 编号, 线索编号, 线索id, 询盘编号, 询盘id, 询价单号, 采购单号, 外部编号, 外部id",
    "product": "product name, products, title, subject, item, item name, rfq title, query product name,"
    " 产品, 产品名称, 产品名, 产品词, 品名, 标题, 主题, 商品名称, 采购产品, 采购标题, 求购产品",
    "details": "detail, description, message, requirement, requirements, content, query message,"
    " 详情, 采购详情, 详细描述, 描述, 详细说明, 需求描述, 采购需求, 留言, 内容, 询盘内容",
    "quantity": "qty, quantity required, required quantity, order quantity, purchase quantity,"
    " 数量, 采购数量, 采购量, 需求数量, 求购数量",
    "phone": "phone number, phone no, mobile, mobile number, mobile no, mobile phone, telephone, tel, cell,"
    " contact number, contact phone, sender mobile,"
    " 电话, 联系电话, 电话号码, 手机, 手机号, 手机号码, 联系方式",
    "company": "company name, buyer company, sender company, organisation, organization,"
    " 公司, 公司名称, 公司名, 企业名称, 企业, 采购商, 采购单位",
    "posted_at": "posted, posted on, date, date posted, post date, time, created, created at, "
    "query time, rfq date, 日期, 时间, 发布时间, 发布日期, 提交时间, 创建时间, 询盘时间",
    "in_lexicon": "product in lexicon, 产品词在词库中, 在词库中, 是否在词库中, 是否在词库, 词库",
    "phone_verified": "verified phone, mobile verified,"
    " 手机号已校验, 手机已校验, 手机号已验证, 手机已验证, 手机号校验, 是否校验",
    "has_details": "has detail, 有详情, 是否有详情, 有无详情",
    "is_member": "member, membership, 会员, 是否会员, 是否为会员",
    "label": "class, is fake, is real, real or fake, 标签, 标注, 真假, 真伪, 是否虚假, 是否真实, 人工标注",
}
_REMARK = re.compile(r"[(\[【].*[)\]】]")
_NOT_A_NAME = re.compile(r"[\W_]+")


def simplified(name: str) -> str:
    """Without case, spacing, punctuation or a remark in brackets."""
    return _NOT_A_NAME.sub("", _REMARK.sub("", fold(name[:200])))


PUBLIC_NAMES = {simplified(field): field for field in (*PUBLIC_FIELDS, DERIVED, REFERENCE)}
KNOWN_NAMES = {simplified(name): field for field, names in _NAMES.items() for name in names.split(",")}
KNOWN_NAMES |= PUBLIC_NAMES
