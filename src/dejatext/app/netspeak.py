"""Netspeak's HTTP interface. Its JSON has the field numbers of its protocol buffers as keys."""

import json
import re
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from dejatext.app.guard import NETSPEAK
from dejatext.app.phrases import DEFAULT_CORPUS, MOST_PHRASES, Corpora
from dejatext.app.records import UnknownError
from dejatext.errors import InputError
from dejatext.phrases.layout import MAX_LENGTH
from dejatext.phrases.query import QueryError
from dejatext.phrases.search import Phrase, SearchResult, search

_NO_ERROR, _INVALID_QUERY, _SERVER_ERROR = range(3)
_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]{0,127}")

router = APIRouter()


class _Fields(BaseModel):
    query: str
    corpus: str = DEFAULT_CORPUS
    format: Annotated[Literal["text", "json"], BeforeValidator(str.lower)] = "text"
    topk: int = Field(100, ge=1)
    nmin: int = Field(1, ge=0)
    nmax: int = Field(MAX_LENGTH, ge=1)
    maxfreq: int | None = Field(None, ge=0)
    maxregexmatches: int = Field(10, ge=1)


@router.get(NETSPEAK, include_in_schema=False)
def netspeak_search(request: Request) -> Response:
    given = request.query_params
    as_json, callback = given.get("format", "").lower() == "json", given.get("callback")
    if callback is not None and not _IDENTIFIER.fullmatch(callback):
        return PlainTextResponse("callback must be a plain identifier, such as showPhrases.\n", 400)
    try:
        result = _search(request.app.state.corpora, _Fields.model_validate(dict(given)))
    except ValidationError as error:
        first = error.errors()[0]
        code, message = _INVALID_QUERY, f"{first['loc'][0]}: {first['msg']}."
    except (QueryError, UnknownError) as error:
        code, message = _INVALID_QUERY, str(error)
    except InputError as error:
        code, message = _SERVER_ERROR, str(error)
    else:
        if not as_json:
            lines = (f"{p.id}\t{p.count}\t{' '.join(p.words)}\n" for p in result.phrases)
            return PlainTextResponse("".join(lines))
        phrases = [_numbered(phrase) for phrase in result.phrases]
        return _json({"4": phrases, "5": result.unknown_words, "9": _NO_ERROR}, callback)
    if as_json:
        # Netspeak's clients look for the code in an answer of status 200.
        return _json({"4": [], "5": [], "9": code, "10": message}, callback)
    return PlainTextResponse(f"{message}\n", 400 if code == _INVALID_QUERY else 500)


def _search(corpora: Corpora, fields: _Fields) -> SearchResult:
    return search(
        corpora.store(fields.corpus),
        fields.query,
        min(fields.topk, MOST_PHRASES),
        min_words=fields.nmin,
        max_words=fields.nmax,
        max_count=fields.maxfreq,
        max_spellings=fields.maxregexmatches,
    )


def _numbered(phrase: Phrase) -> dict[str, Any]:
    words = [{"1": tag, "2": word} for tag, word in zip(phrase.tags, phrase.words, strict=True)]
    return {"1": phrase.id, "2": phrase.count, "3": words}


def _json(answer: dict[str, Any], callback: str | None) -> Response:
    if callback is None:
        return JSONResponse(answer)
    # The guard admits a callback only from someone who names the token, never on the cookie.
    headers = {"Cross-Origin-Resource-Policy": "cross-origin"}
    return Response(f"{callback}({json.dumps(answer)});", 200, headers, "text/javascript")
