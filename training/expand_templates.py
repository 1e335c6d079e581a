"""Print the trees of attachments.toml as JSON lines, for `semmap train-parser`."""

import re
import tomllib
from pathlib import Path
from random import Random

from semmap_spark.japanese.syntax.treebank import Bunsetsu, Tree


def build_tree(line: str) -> Tree:
    items, text, spans = line.split(), "", []
    for index, item in enumerate(items):
        surface, _, distance = item.removesuffix("$").partition("+")
        head = len(items) - 1 if item.endswith("$") else index + int(distance or 1)
        spans.append(Bunsetsu(len(text), len(text + surface), head if head < len(items) else -1))
        text += surface
    return Tree(text, spans)


if __name__ == "__main__":
    source = tomllib.loads(Path(__file__).with_name("attachments.toml").read_text("utf-8"))
    lists, random = {name: items.split("|") for name, items in source["lists"].items()}, Random(0)
    for template, count in source["templates"].items():
        for _ in range(count):
            line = re.sub(r"{(\w+)}", lambda slot: random.choice(lists[slot[1]]), template)
            print(build_tree(line).to_json())
