"""Compile WordNet 3.0's noun hierarchy into models/wordnet.

apt-get install wordnet-base wordnet-sense-index
python scripts/compile_wordnet.py /usr/share/wordnet
"""

import gzip
import json
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import nltk
from nltk.corpus.reader import WordNetCorpusReader

OUTPUT = Path(__file__).parents[1] / "models" / "wordnet"
LEXICOGRAPHER_FILES = 45


class EnglishOnlyReader(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """Skips the mapping to other languages' wordnets, which needs NLTK's data server."""


def compile_table(folder: Path) -> dict[str, object]:
    nltk.data.path.append(str(folder))
    with warnings.catch_warnings(action="ignore"):
        wordnet = EnglishOnlyReader(str(folder), None)
    numbers: dict[str, int] = {}
    parents: list[int] = []
    senses: dict[str, int] = {}
    for lemma in sorted(wordnet.all_lemma_names("n")):
        if "_" in lemma:
            continue
        parent = -1
        for synset in max(wordnet.synsets(lemma, "n")[0].hypernym_paths(), key=len):
            if synset.name() not in numbers:
                numbers[synset.name()] = len(parents)
                parents.append(parent)
            parent = numbers[synset.name()]
        senses[lemma] = parent
    return {"format_version": 1, "parents": parents, "senses": senses}


def main(source: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(source, Path(scratch) / "wordnet", ignore_dangling_symlinks=True))
        # NLTK insists on this index, which Debian leaves out and the hierarchy does not use.
        (folder / "lexnames").write_text("".join(f"{n:02} file{n} 1\n" for n in range(LEXICOGRAPHER_FILES)))
        table = compile_table(folder)
    (OUTPUT / "nouns.json.gz").write_bytes(gzip.compress(json.dumps(table, separators=(",", ":")).encode(), mtime=0))
    header = [line for line in (source / "data.noun").read_text().splitlines() if line.startswith("  ")]
    (OUTPUT / "LICENSE").write_text("".join(line.strip().partition(" ")[2] + "\n" for line in header))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
