"""Choosing and opening a Sudachi dictionary."""

import logging
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import sudachipy
from sudachipy import Config, Dictionary
from sudachipy.errors import SudachiError

from semmap_spark.errors import SemmapError
from semmap_spark.storage.checksums import compute_checksum

logger = logging.getLogger(__name__)

HEADER_SIZE = 1024  # bytes
_MAX_REPORTED_HEADWORDS = 5
DATA_DIRECTORY = Path(__file__).parents[1] / "data"
UNKNOWN_WORDS = DATA_DIRECTORY / "unk.def"
PACKAGED_DICTIONARIES = ("small", "core", "full")


def build_plugin_config(unknown_words: Path) -> dict[str, object]:
    """Return Sudachi options without input or rewrite plugins, which batch kernels replace."""
    scripts = str(DATA_DIRECTORY / "char.def")
    provider = {"class": "com.worksap.nlp.sudachi.MeCabOovPlugin", "charDef": scripts}
    return {
        "inputTextPlugin": [],
        "pathRewritePlugin": [],
        "characterDefinitionFile": scripts,
        "oovProviderPlugin": [provider | {"unkDef": str(unknown_words)}],
    }


@dataclass(frozen=True)
class DictionaryChoice:
    """A packaged dictionary's name or a file's path, and the paths of user dictionaries."""

    system: str = "core"
    user: tuple[str, ...] = ()

    def open(self, **plugins: object) -> Dictionary:
        system, *user = map(str, self.list_files())
        try:
            return Dictionary(config=Config(system=system, user=user, **plugins))
        except SudachiError as error:
            raise SemmapError(
                f"Sudachi cannot open {' with '.join([system, *user])} ({error}); "
                "build user dictionaries for this system dictionary with `sudachipy ubuild`."
            ) from error

    def list_files(self) -> list[Path]:
        system = Path(self.system)
        if self.system in PACKAGED_DICTIONARIES:
            package = find_spec(f"sudachidict_{self.system}")
            if package is None or package.origin is None:
                raise SemmapError(f"The dictionary is missing: pip install sudachidict-{system}")
            system = Path(package.origin).with_name("resources") / "system.dic"
        files = [path.resolve() for path in (system, *map(Path, self.user))]
        for file in files:
            if not file.is_file():
                raise SemmapError(f"There is no Sudachi dictionary at {file}.")
        return files

    def resolve_paths(self) -> DictionaryChoice:
        """Return the same choice, valid in any working directory."""
        system, *user = map(str, self.list_files())
        is_packaged = self.system in PACKAGED_DICTIONARIES
        return DictionaryChoice(self.system if is_packaged else system, tuple(user))

    def read_header(self) -> bytes:
        """Return the system dictionary's header, with its date and its table of sections."""
        with self.list_files()[0].open("rb") as file:
            return file.read(HEADER_SIZE)

    def compute_fingerprint(self) -> list[str]:
        """Return Sudachi's version and the hashes of the dictionaries and the data files."""
        data_files = sorted(DATA_DIRECTORY.iterdir())
        return [sudachipy.__version__, *map(compute_checksum, [*self.list_files(), *data_files])]

    def warn_unusable_headwords(self) -> None:
        """Log a warning for each user dictionary with headwords that no normalised text matches."""
        normalize = sudachipy.TextNormalizer().normalize
        for path in self.user:
            entries = DictionaryChoice(self.system, (path,)).open().entries()
            surfaces = {entry.raw_surface() for entry in entries if entry.dictionary_id() > 0}
            if unusable := sorted(text for text in surfaces if normalize(text) != text):
                examples = (f"{text} as {normalize(text)}" for text in unusable)
                logger.warning(
                    "%s: %d headword(s) can never match, because text is normalised first; "
                    "write %s, and build the dictionary again.",
                    path,
                    len(unusable),
                    ", ".join(islice(examples, _MAX_REPORTED_HEADWORDS)),
                )
