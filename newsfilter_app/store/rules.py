"""The user's mutes and "always show" rules."""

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
    check(target, value)
    with transaction(db):
        [row] = db.execute(
            "REPLACE INTO rules (mutes, target, value, until) VALUES (?, ?, ?, ?) RETURNING id",
            [mutes, target, " ".join(value.split()), to_seconds(until)],
        ).fetchall()
    return int(row["id"])


def remove(db: Database, rule_id: int) -> None:
    with transaction(db):
        if not db.execute("DELETE FROM rules WHERE id = ?", [rule_id]).rowcount:
            raise NewsfilterError(f"There is no rule {rule_id}.")


def put_back(db: Database, rule: Rule) -> None:
    with transaction(db):
        db.execute(
            "REPLACE INTO rules (id, mutes, target, value, until) VALUES (?, ?, ?, ?, ?)",
            [rule.id, rule.mutes, rule.target, rule.value, to_seconds(rule.until)],
        )


def in_force(db: Database, now: datetime) -> list[Rule]:
    rows = db.execute(
        "SELECT * FROM rules WHERE until IS NULL OR until > ? ORDER BY id", [to_seconds(now)]
    )
    return [
        Rule(
            id=row["id"],
            mutes=bool(row["mutes"]),
            target=(target := RuleTarget(row["target"])),
            value=row["value"],
            label=_label(db, target, row["value"]),
            until=from_seconds(row["until"]),
        )
        for row in rows.fetchall()
    ]


def _label(db: Database, target: RuleTarget, value: str) -> str:
    return sources.get(db, int(value)).title if target is RuleTarget.SOURCE else value
