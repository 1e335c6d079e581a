"""The demo's corpus: model-written phrases, combined into sentences by a seeded generator."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

_SENTENCES_PER_NOUN, _SENTENCES_PER_VERB = 45, 50


def generate_sentences(seed: int = 0) -> Iterator[str]:
    phrases = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
    random = Random(seed)

    def choose_word(words: str) -> str:
        return random.choice(words.split())

    for group in phrases["nouns"]:
        modifiers = group["modifiers"].split()
        for noun in group["nouns"].split():
            noun_modifiers = random.sample(modifiers, 2 * len(modifiers) // 3)
            for _ in range(_SENTENCES_PER_NOUN):
                opening, modifier = choose_word(phrases["openings"]), random.choice(noun_modifiers)
                yield f"{opening}{modifier}{noun}{choose_word(group['predicates'])}。"
    for sense in phrases["senses"]:
        for verb in sense["verbs"].split():
            for _ in range(_SENTENCES_PER_VERB):
                subject, arguments = (
                    choose_word(phrases["people"]),
                    "".join(map(choose_word, sense["arguments"])),
                )
                opening, ending = choose_word(phrases["openings"]), choose_word(phrases["endings"])
                yield f"{opening}{subject}は{arguments}{verb}{ending}。"
    yield from phrases["classifications"].split()


def write_sample(path: Path) -> None:
    path.write_text("".join(f"{sentence}\n" for sentence in generate_sentences()), "utf-8")
