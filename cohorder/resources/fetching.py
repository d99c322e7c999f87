"""One file from the network. Every download goes through the hub's client, so all trust the same certificates."""

from collections.abc import Iterator
from pathlib import Path

from cohorder.errors import ResourceError
from cohorder.reporting import Advance
from cohorder.resources.locations import cache_home, sha256

_PATIENCE_SECONDS = 120


def fetch_file(url: str, target: Path, digest: str, what: str, advance: Advance) -> None:
    """A plain request: the files are public, so no token is sent, and each byte is counted once."""
    with target.open("wb") as file:
        for chunk in _chunks(url, what):
            file.write(chunk)
            advance(len(chunk))
    if sha256(target) != digest:
        raise ResourceError(
            f"The download of {what} is damaged, or is not the file that cohorder's models were trained with.\n"
            "Run `cohorder download` to try again; if HF_ENDPOINT names a mirror, check it."
        )


def _chunks(url: str, what: str) -> Iterator[bytes]:
    from huggingface_hub import get_session

    try:
        with get_session().stream("GET", url, follow_redirects=True, timeout=_PATIENCE_SECONDS) as response:
            if response.is_success:
                yield from response.iter_bytes()
                return
            cause = f"{response.url.host} answered {response.status_code} {response.reason_phrase}"
    except Exception as error:  # the client's errors differ by version and transport
        raise _unreachable(what, str(error).partition("\n")[0] or type(error).__name__) from error
    raise _unreachable(what, cause)


def _unreachable(what: str, cause: str) -> ResourceError:
    return ResourceError(
        f"{what} is missing from the cache, or damaged, and could not be downloaded: {cause.rstrip('.')}.\n"
        f"When the network allows, run `cohorder download`, or copy a filled cache to {cache_home()}."
    )
