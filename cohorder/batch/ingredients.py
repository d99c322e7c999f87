"""What a batch's output is made from, which must stay the same from its first row to its last."""

from pathlib import Path

from cohorder.errors import CohorderError
from cohorder.options import SEARCHES, Options
from cohorder.resources.folders import SHIPPED_ORDERERS, file_fingerprint, fingerprint, network_folder, orderer_folder
from cohorder.resources.locations import shipped


class Ingredients:
    """`weights` has a hash for each model that the rows might need, in any language."""

    def __init__(self, task: str, source: Path | None, options: Options, *, is_remote: bool) -> None:
        self.task, self.source, self.options, self.is_remote = task, source, options, is_remote
        self.weights, self._stamp = self._current_weights(), self._current_stamp()

    def check_unchanged(self) -> None:
        if self._current_stamp() != self._stamp:
            raise CohorderError(f"{self.source} changed during the run. Put it back to carry on, or start again.")
        if self._current_weights() != self.weights:
            raise CohorderError("A model's weights changed during the run. Put them back to carry on, or start again.")

    def _current_stamp(self) -> tuple[int, int] | None:
        if self.source is None:
            return None
        status = self.source.stat()
        return status.st_size, status.st_mtime_ns

    def _current_weights(self) -> dict[str, str]:
        options = self.options
        weights = {name: fingerprint(shipped(name)) for name in ("flow", "judge", "editor", "editor-multilingual")}
        if self.task == "summarize":
            weights["news"] = fingerprint(shipped("news"))
        if self.task != "score" and (options.order in SEARCHES or options.if_better):
            weights["sources"] = fingerprint(shipped("sources"))
            for name in [options.model] if options.model else ["base", "multilingual"]:
                # A cluster's workers may have a folder that this machine lacks.
                if not self.is_remote or name in SHIPPED_ORDERERS or Path(name).expanduser().exists():
                    weights[name] = fingerprint(network_folder(orderer_folder(name)))
        if options.embedder and Path(options.embedder).is_file():
            weights["embedder"] = file_fingerprint(Path(options.embedder))
        return weights
