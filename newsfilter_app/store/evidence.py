"""The events that the filter learns from."""

import json
from collections.abc import Collection

from newsfilter_app.records.items import Form
from newsfilter_app.records.ratings import Evidence, EvidenceKind, RatingContext
from newsfilter_app.store.database import AMONG_IDS, Database, as_json

NEWS, MAIL = (Form.POST, Form.BULK), (Form.BULK, Form.LETTER)  # bulk mail is both


def on(db: Database, forms: Collection[Form]) -> list[Evidence]:
    """The evidence that stands on items of these forms, in the order it was given."""
    rows = db.execute(
        f"""SELECT rating.id, item_id, context, verdict, rated_at, ifnull(votes, '[]')
        FROM standing_ratings AS rating CROSS JOIN items ON items.id = item_id
        WHERE form {AMONG_IDS} ORDER BY rating.id""",
        [as_json(forms)],
    ).fetchall()
    all_votes = json.loads(f"[{','.join(row[-1] for row in rows)}]")  # at once is much quicker
    return [
        Evidence(
            id_,
            item_id,
            EvidenceKind.MOVE if context == RatingContext.MOVED else EvidenceKind.THUMB,
            verdict == "up",
            seconds,
            tuple(votes),
        )
        for (id_, item_id, context, verdict, seconds, _), votes in zip(rows, all_votes, strict=True)
    ]


def fingerprint(db: Database) -> tuple[object, ...]:
    """While this stays the same, no score and no question in the tray can have changed."""
    return tuple(
        db.execute(
            """SELECT (SELECT max(id) FROM ratings),
                (SELECT seq FROM sqlite_sequence WHERE name = 'unindexed'),
                (SELECT group_concat(id || '/' || undone) FROM interest_changes
                    WHERE requested OR undone),
                (SELECT group_concat(id) FROM rules),
                (SELECT count(*) FROM skipped),
                (SELECT count(*) FROM sources WHERE removed),
                (SELECT sum(next_uid) FROM mail_sent_folders)"""
        ).fetchone()
    )
