"""Reading a user's JSON Lines file, with errors that name the line."""

from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from rule_pool.system.errors import InputError
from rule_pool.system.files import decode
from rule_pool.system.validation import explain

M = TypeVar("M", bound=BaseModel)


def read_lines(path: Path, model: type[M]) -> Iterator[tuple[str, M]]:
    """Each line that is not blank, with its place. A log may be larger than memory allows at once."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"{error.strerror}.", where=path, hint="Check the path.") from error
    with file:
        for number, data in enumerate(file, start=1):
            where = f"{path}:{number}"
            if not (line := decode(data, where).strip()):
                continue
            try:
                yield where, model.model_validate_json(line)
            except ValidationError as error:
                if (fault := error.errors()[0])["type"] in ("json_invalid", "model_type"):
                    what = fault["msg"].replace(" line 1 ", " ")
                    raise InputError(
                        f"{what}.", where=where, hint="Each line must be one JSON object."
                    ) from None
                raise InputError(explain(error, model)[1], where=where) from None
