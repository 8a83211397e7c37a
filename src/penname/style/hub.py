"""Fetch style files from the Hugging Face Hub, and put them there."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import HfApi
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError

from penname.errors import StyleError, first_line

_DEFAULT_FILE = "style.penname"
_ADDRESS = re.compile(r"hf://(?P<repo>[^/@]+/[^/@]+)(?:@(?P<revision>[^/]+))?(?:/(?P<file>.*))?")


def download(address: str) -> Path:
    """The cached copy of `hf://user/repo[@revision]/file`. The file is style.penname unless it is named."""
    parts = _ADDRESS.fullmatch(address)
    if not parts:
        raise StyleError(f"Cannot open {address}: it is not a Hub address. Write it as hf://user/repo/file.")
    filename = parts["file"] or _DEFAULT_FILE
    with _explained(f"Cannot open {address}"):
        return Path(HfApi().hf_hub_download(parts["repo"], _checked(filename), revision=parts["revision"]))


def upload(data: bytes, repo_id: str, filename: str, private: bool, token: str | None, *, whole: bool) -> str:
    """Commit a style file to a repository, which is made if need be, and return the file's address."""
    with _explained(f"Cannot upload to {repo_id}"):
        _checked(filename)
        if whole:  # before anything is sent, so that a caller who turns warnings into errors sends nothing
            readers = "whoever is given access to that repository" if private else "anyone"
            warning = f"This style holds its whole sample. It goes to {repo_id}, where {readers} can read it."
            warnings.warn(warning, stacklevel=3)
        api = HfApi(token=token)
        repo_id = api.create_repo(repo_id, private=private, exist_ok=True).repo_id
        if private and not api.model_info(repo_id).private:
            raise StyleError(
                f"Cannot upload to {repo_id}: it is public, so anyone could read the style. "
                "Pass private=False if you mean that, or choose another repository."
            )
        api.upload_file(
            path_or_fileobj=data,
            path_in_repo=filename,
            repo_id=repo_id,
            commit_message="Upload a penname style",
        )
    return f"hf://{repo_id}/{filename}"


def _checked(filename: str) -> str:
    if any(part in ("", ".", "..") for part in re.split(r"[/\\]", filename)):
        raise HFValidationError(f"{filename!r} is not a path inside a repository")
    return filename


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (StyleError, Warning):
        raise
    except Exception as error:  # the client passes on its HTTP library's errors, which vary by release
        raise StyleError(f"{what}: {_cause(error)}") from error


def _cause(error: Exception) -> str:
    # The client reports some refusals as a file missing from its cache, with the refusal as the cause.
    response = getattr(error, "response", getattr(error.__cause__, "response", None))
    status = getattr(response, "status_code", None)
    if isinstance(error, HFValidationError):
        return f"{first_line(error)}. Name a repository as user/repo, and a file as name.penname."
    if status in (401, 403, 404):
        return "the Hub has no such repository or file open to you. Check the name, and run `hf auth login`."
    if status:
        return f"the Hub answered with error {status}. Try again later."
    if isinstance(error, LocalEntryNotFoundError):
        return (
            "it is not downloaded yet, and the Hub cannot be reached. Check the network and HF_HUB_OFFLINE."
        )
    return f"{first_line(error)}. Check the network and HF_HUB_OFFLINE."
