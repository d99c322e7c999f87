"""Encoders from the Hugging Face hub, checked against the hashes that our models were trained with."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from cohorder.reporting import Advance, notice, progress
from cohorder.resources.fetching import fetch_file
from cohorder.resources.locations import cache_home, sha256, staging, stamp


@dataclass(frozen=True)
class HubModel:
    repository: str
    revision: str
    size: int
    hashes: dict[str, str]

    @property
    def folder(self) -> Path:
        return cache_home() / "encoders" / self.repository.replace("/", "--")


HUB_MODELS = {
    "minilm": HubModel(
        "sentence-transformers/all-MiniLM-L6-v2",
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        91_335_235,
        {
            "config.json": "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
            "tokenizer.json": "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
            "model.safetensors": "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        },
    ),
    "albert": HubModel(
        "albert/albert-base-v2",
        "8e2f239c5f8a2c0f253781ca60135db913e5c80c",
        48_686_247,
        {
            "config.json": "f5b7ef285a15ebbc7043b23284e60ac6f6de8d0a6051e282dfdf81da9351dc03",
            "tokenizer.json": "6e2aa3d5ca4c6841bc36a5028179cb4d63c129931fa18fce38fdb38cec4d2ac3",
            "model.safetensors": "d24c30ec641e40087eed68adf958afe2dab0432790ec3ffa88b31ce773ae33eb",
        },
    ),
    "entailment": HubModel(
        "cross-encoder/nli-MiniLM2-L6-H768",
        "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
        329_856_483,
        {
            "config.json": "8b0e41caff7567c0f53e6983f35591c3dec59507c9173ab125c5823394fb57f3",
            "tokenizer.json": "82139106e603ee4e1d5bc99d056ccbed5a92bc24848b1b5a7137c26e00d0dbf6",
            "model.safetensors": "ec9c5b6a08b60d7a01b465c7ed44b496244dfd1bed3274c95875a74cea89ab35",
        },
    ),
    "multilingual": HubModel(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        479_723_763,
        {
            "config.json": "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
            "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
            "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        },
    ),
}


def encoder_folder(name: str, *, verify: bool = False) -> Path:
    """The encoder's cached files, fetched if absent or damaged. `verify` hashes even those that look untouched."""
    model = HUB_MODELS[name]
    if not _wanted(model, verify):
        return model.folder
    with staging(model.folder) as scratch:
        # Asked again under the lock: another process may have fetched them while we waited.
        if files := _wanted(model, verify):
            with progress(f"Downloading {model.repository}", model.size, "bytes") as advance:
                for file in files:
                    _fetch(model, file, scratch, advance)
    return model.folder


def _wanted(model: HubModel, verify: bool) -> list[str]:
    return [file for file, digest in model.hashes.items() if not _is_sound(model.folder / file, digest, verify)]


def _is_sound(path: Path, digest: str, verify: bool) -> bool:
    """A file is hashed again only if it has been written to since it last matched."""
    if not path.is_file():
        return False
    record, proof = path.with_name(f"{path.name}.checked"), f"{digest} {stamp(path)}".encode()
    if not verify and record.is_file() and record.read_bytes() == proof:
        return True
    if sha256(path) != digest:
        notice(f"{path} is damaged, and will be downloaded again.")
        return False
    with suppress(OSError):  # a read-only cache is hashed each time
        record.write_bytes(proof)
    return True


def _fetch(model: HubModel, file: str, scratch: Path, advance: Advance) -> None:
    from huggingface_hub import hf_hub_url

    url = hf_hub_url(model.repository, file, revision=model.revision)
    fetch_file(url, scratch / file, model.hashes[file], f"{file} of {model.repository}", advance)
    model.folder.mkdir(exist_ok=True)
    (scratch / file).replace(model.folder / file)
