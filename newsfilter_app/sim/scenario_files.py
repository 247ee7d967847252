"""Reads a scenario from its TOML file."""

import tomllib
from pathlib import Path
from typing import Any

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.errors import NewsfilterError
from newsfilter_app.sim.corpora.catalogue import PUBLIC_CORPORA
from newsfilter_app.sim.scenarios import JUDGED_BY_PEOPLE, Case, Category, Phase, Scenario

_FOLDER = RESOURCES / "scenarios"
_CORPUS_KINDS = (*PUBLIC_CORPORA, "trec", "demo", "stream", *JUDGED_BY_PEOPLE)
_KEYS_1998: dict[str, type] = {"phase": list, "batches": int, "category": list}
_SHARED_KEYS: dict[str, type] = {
    "phase": list,
    "case": list,
    "batch_size": int,
    "labels": int,
    "wrong": float,
}
_KEYS_2010 = _SHARED_KEYS | {"first_per_class": int}
_DAILY_KEYS = _SHARED_KEYS | {
    "days": int,
    "measured_from": int,
    "rates": int,
    "one_per_thread": bool,
    "opens": bool,
    "typed": bool,
    "phrases": dict,
}


def bundled_names() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.toml"))


def load_scenario(name: str) -> Scenario:
    """A bundled scenario by its name, or the user's own by its path."""
    file = _FOLDER / f"{name}.toml" if name in bundled_names() else Path(name)
    try:
        table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        return _scenario(file.stem, table)
    except (ValueError, RecursionError) as error:
        raise NewsfilterError(f"Cannot use the scenario {file}: {error}.") from error


def _scenario(name: str, table: dict[str, Any]) -> Scenario:
    corpus = str(table.get("corpus", "")).strip().lower()
    if corpus not in _CORPUS_KINDS:
        raise ValueError(f"corpus must be one of {', '.join(_CORPUS_KINDS)}")
    keys = _KEYS_1998 if corpus == "trec" else _DAILY_KEYS if "days" in table else _KEYS_2010
    keys = {} if corpus in JUDGED_BY_PEOPLE else keys
    fields = _checked(table, {"corpus": str}, keys | {"summary": str})
    fields["corpus"] = corpus
    if keys and ("phase" in fields) == ("case" in fields):
        raise ValueError("phase is missing" if "case" not in fields else "give phases or cases")
    if fields.get("days") == 0:
        raise ValueError("sizes must be 1 or more")
    phases = _phases(fields.pop("phase", []))
    cases = [_checked(case, {"name": str, "phase": list}, {}) for case in fields.pop("case", [])]
    categories = tuple(
        Category(**_checked(category, {"topic": str, "documents": int, "stand_in": tuple}, {}))
        for category in fields.pop("category", [])
    )
    return Scenario(
        name,
        phases=phases,
        cases=tuple(Case(case["name"], _phases(case["phase"])) for case in cases),
        categories=categories,
        phrases=tuple(fields.pop("phrases", {}).items()),
        **fields,
    )


def _phases(tables: list[dict[str, Any]]) -> tuple[Phase, ...]:
    optional: dict[str, type] = {"start": float, "fade": float, "kept_aside": tuple}
    return tuple(Phase(**_checked(table, {"relevant": tuple}, optional)) for table in tables)


_KINDS: dict[type, str] = {
    str: "text in quotes",
    int: "a whole number",
    float: "a number",
    dict: "a table of topics, each with a text in quotes",
    bool: "true or false",
    tuple: "a list of topics in quotes",
    list: "written as [[tables]]",
}


def _checked(
    table: dict[str, Any], required: dict[str, type], optional: dict[str, type]
) -> dict[str, Any]:
    kinds = required | optional
    if unknown := table.keys() - kinds.keys():
        raise ValueError(f"{min(unknown)!r} is unknown here; use {', '.join(kinds)}")
    if missing := required.keys() - table.keys():
        raise ValueError(f"{min(missing)} is missing")
    for key, value in table.items():
        if not _is_kind(value, kinds[key]):
            raise ValueError(f"{key} must be {_KINDS[kinds[key]]}")
    return {key: kinds[key](value) for key, value in table.items()}


def _is_kind(value: object, kind: type) -> bool:
    if kind is dict:
        return isinstance(value, dict) and all(isinstance(each, str) for each in value.values())
    if kind in (tuple, list):
        member = str if kind is tuple else dict
        return isinstance(value, list) and all(isinstance(each, member) for each in value)
    return type(value) is kind or (kind is float and type(value) is int)
