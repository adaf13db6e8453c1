from collections.abc import Iterable, Sequence

from django.http import FileResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from classifier import scratch
from classifier.files import writing


def file_response(name: str, blocks: Iterable[bytes]) -> StreamingHttpResponse:
    response = StreamingHttpResponse(blocks, content_type=writing.CONTENT_TYPES[writing.kind_of(name)])
    response["Content-Disposition"] = content_disposition_header(True, name) or ""
    return response


def table_response(stem: str, kind: str, header: Sequence[str], rows: writing.Rows) -> HttpResponseBase:
    if kind == "csv":
        return file_response(f"{stem}.csv", writing.csv_blocks(header, rows))
    file = scratch.file()
    writing.write(file, kind, header, rows)
    file.seek(0)
    return FileResponse(
        file, as_attachment=True, filename=f"{stem}.xlsx", content_type=writing.CONTENT_TYPES[kind]
    )
