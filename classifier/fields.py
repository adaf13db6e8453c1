"""A lead's fields, each declared once.

Forms, files, the API, triggers, search, masking, erasure and repeats all follow from this list, and from
the fields that a site adds for itself.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

MAX_SITE_FIELDS = 100


def gettext_noop(title: str) -> str:
    """Mark a title for the catalogue; the page that shows it translates it."""
    return title


class Type(StrEnum):
    """A field's type chooses its parser and its column."""

    TEXT = "text"
    LONG_TEXT = "long_text"  # None where the source has no such field, and "" where it was left empty
    QUANTITY = "quantity"
    PHONE = "phone"
    MOMENT = "moment"
    LABEL = "label"
    # A site's own fields take these.
    YES_NO = "yes_no"
    CATEGORY = "category"
    NUMBER = "number"
    ID = "id"
    EMAIL = "email"
    IP = "ip"


@dataclass(frozen=True)
class Field:
    name: str
    title: str
    type: Type
    headers: str = ""  # other names that files give it, separated by commas
    limit: int = 0  # in characters, for text
    personal: bool = False  # may hold a contact, and so is masked and erased
    searched: bool = False
    learned: bool = False
    derived_from: str = ""  # for a flag: the field that it follows from, unless it is given
    key: str = ""  # for a site's own field: what its values are stored under, whatever its name
    known_on_arrival: bool = False  # an admin says so, and it is learned even if it gives the label away

    @property
    def blank(self) -> Any:
        """A fixed field's value where a lead does not give it."""
        may_be_null = (Type.LONG_TEXT, Type.QUANTITY, Type.MOMENT, Type.LABEL, Type.YES_NO)
        return None if self.type in may_be_null or self.name == "external_id" else ""

    @property
    def links(self) -> bool:
        """Whether leads that share a value of this site field are related."""
        return bool(self.key) and self.type in (Type.ID, Type.EMAIL, Type.IP)


def _text(name: str, title: str, type: Type, limit: int, headers: str) -> Field:
    return Field(name, title, type, headers, limit, personal=True, searched=True, learned=True)


def _flag(name: str, title: str, headers: str, derived_from: str = "") -> Field:
    return Field(name, title, Type.YES_NO, headers, learned=True, derived_from=derived_from)


FIELDS = (
    # Row numbers (序号, No.) are left out on purpose: every file starts again at 1.
    Field(
        "external_id",
        gettext_noop("external id"),
        Type.ID,
        "id, lead id, rfq id, rfq no, rfq number, inquiry id, enquiry id, request id, query id,"
        " unique query id, 编号, 线索编号, 线索id, 询盘编号, 询盘id, 询价单号, 采购单号, 外部编号, 外部id",
        limit=200,
        personal=True,
        searched=True,
    ),
    _text(
        "product",
        gettext_noop("product"),
        Type.TEXT,
        1000,
        "product name, products, title, subject, item, item name, rfq title, query product name,"
        " 产品, 产品名称, 产品名, 产品词, 品名, 标题, 主题, 商品名称, 采购产品, 采购标题, 求购产品",
    ),
    _text(
        "details",
        gettext_noop("details"),
        Type.LONG_TEXT,
        32_000,  # a spreadsheet cell holds 32,767 characters, so even the longest details export whole
        "detail, description, message, requirement, requirements, content, query message,"
        " 详情, 采购详情, 详细描述, 描述, 详细说明, 需求描述, 采购需求, 留言, 内容, 询盘内容",
    ),
    Field(
        "quantity",
        gettext_noop("quantity"),
        Type.QUANTITY,
        "qty, quantity required, required quantity, order quantity, purchase quantity,"
        " 数量, 采购数量, 采购量, 需求数量, 求购数量",
        learned=True,
    ),
    _text(
        "phone",
        gettext_noop("phone"),
        Type.PHONE,
        100,
        "phone number, phone no, mobile, mobile number, mobile no, mobile phone, telephone, tel, cell,"
        " contact number, contact phone, sender mobile,"
        " 电话, 联系电话, 电话号码, 手机, 手机号, 手机号码, 联系方式",
    ),
    _text(
        "company",
        gettext_noop("company"),
        Type.TEXT,
        300,
        "company name, buyer company, sender company, organisation, organization,"
        " 公司, 公司名称, 公司名, 企业名称, 企业, 采购商, 采购单位",
    ),
    Field(
        "posted_at",
        gettext_noop("posted at"),
        Type.MOMENT,
        "posted, posted on, date, date posted, post date, time, created, created at,"
        " query time, rfq date, 日期, 时间, 发布时间, 发布日期, 提交时间, 创建时间, 询盘时间",
    ),
    _flag(
        "in_lexicon",
        gettext_noop("Product in lexicon"),
        "product in lexicon, 产品词在词库中, 在词库中, 是否在词库中, 是否在词库, 词库",
        derived_from="product",
    ),
    _flag(
        "phone_verified",
        gettext_noop("Phone verified"),
        "verified phone, mobile verified,"
        " 手机号已校验, 手机已校验, 手机号已验证, 手机已验证, 手机号校验, 是否校验",
    ),
    _flag(
        "has_details",
        gettext_noop("Has details"),
        "has detail, 有详情, 是否有详情, 有无详情",
        derived_from="details",
    ),
    _flag("is_member", gettext_noop("Member"), "member, membership, 会员, 是否会员, 是否为会员"),
    Field(
        "label",
        gettext_noop("label"),
        Type.LABEL,
        "class, is fake, is real, real or fake, 标签, 标注, 真假, 真伪, 是否虚假, 是否真实, 人工标注",
    ),
)
BY_NAME = {field.name: field for field in FIELDS}
PUBLIC_FIELDS = tuple(BY_NAME)


def names(**properties: Any) -> tuple[str, ...]:
    """The fixed fields that have these properties.

    >>> names(personal=True, learned=False)
    ('external_id',)
    """
    return tuple(
        field.name for field in FIELDS if all(getattr(field, name) == properties[name] for name in properties)
    )


def site_field(key: str, name: str, type: str, learned: bool = True, known_on_arrival: bool = False) -> Field:
    """One of a site's own fields, whose other properties follow from its type."""
    personal = type in (Type.EMAIL, Type.IP)
    searched = personal or type == Type.ID
    return Field(
        name,
        name,
        Type(type),
        "",
        300,
        personal,
        searched,
        learned,
        key=key,
        known_on_arrival=known_on_arrival,
    )
