"""A synthetic stream, so that a simulation can be watched without any download."""

import json
import re
from collections import defaultdict
from random import Random

from newsfilter_app.bundled import RESOURCES
from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.documents import Document
from newsfilter_app.sources.html import html_to_text

_POSTS = 1900
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n")


def read_demo(seed: int) -> list[Document]:
    """Posts pieced together from the demo's items: a headline, two sentences and a digression.

    The pieces recur, so the stream shows how methods behave but is no measure of them.
    """
    titles: dict[str, list[str]] = defaultdict(list)
    sentences: dict[str, list[str]] = defaultdict(list)
    for item in json.loads((RESOURCES / "demo" / "items.json").read_bytes())["items"]:
        titles[item["topic"]].append(item["title"])
        sentences[item["topic"]] += _SENTENCE_END.split(html_to_text(item["html"]))
    topics, random = list(titles), Random(seed)

    def post(topic: str) -> Document:
        digression = random.choice(sentences[random.choice(topics)])
        text = " ".join([*random.sample(sentences[topic], 2), digression])
        return Document(Entry(random.choice(titles[topic]), text), topic, (topic,))

    return [post(random.choice(topics)) for _ in range(_POSTS)]
