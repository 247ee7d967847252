"""The user's mutes and "always show" rules."""

import re
import sqlite3
from datetime import datetime

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.records.rules import Rule, RuleTarget
from newsfilter_app.store import sources
from newsfilter_app.store.database import Database, from_seconds, to_seconds, transaction
from newsfilter_app.store.search import phrase_query


def check(target: RuleTarget, value: str) -> None:
    if not phrase_query(value):
        raise NewsfilterError(f"A rule needs a {target} with a letter or digit in it.")


def add(
    db: Database, mutes: bool, target: RuleTarget, value: str, until: datetime | None = None
) -> int:
    """Add a rule, in place of any earlier one on the same word, source or sender."""
    if target is RuleTarget.SENDER:  # as pasted from a header, or with a wildcard
        value = re.sub(r".*<(\S*@\S+)>|^(?:mailto:|\*)(\S*@\S+)", r"\1\2", value.strip())
    check(target, value)
    with transaction(db):
        [row] = db.execute(
            "REPLACE INTO rules (mutes, target, value, until) VALUES (?, ?, ?, ?) RETURNING id",
            [mutes, target, " ".join(value.split()), to_seconds(until)],
        ).fetchall()
    return int(row["id"])


def remove(db: Database, rule_id: int) -> Rule:
    with transaction(db):
        for row in db.execute("DELETE FROM rules WHERE id = ? RETURNING *", [rule_id]).fetchall():
            return _rule(db, row)
    raise NewsfilterError(f"There is no rule {rule_id}.")


def put_back(db: Database, rule: Rule) -> None:
    with transaction(db):
        db.execute(
            "REPLACE INTO rules (id, mutes, target, value, until) VALUES (?, ?, ?, ?, ?)",
            [rule.id, rule.mutes, rule.target, rule.value, to_seconds(rule.until)],
        )


def in_force(db: Database, now: datetime) -> list[Rule]:
    query = "SELECT * FROM rules WHERE until IS NULL OR until > ? ORDER BY id"
    return [_rule(db, row) for row in db.execute(query, [to_seconds(now)]).fetchall()]


def _rule(db: Database, row: sqlite3.Row) -> Rule:
    target, value = RuleTarget(row["target"]), row["value"]
    label = sources.get(db, int(value)).title if target is RuleTarget.SOURCE else value
    return Rule(row["id"], bool(row["mutes"]), target, value, label, from_seconds(row["until"]))
