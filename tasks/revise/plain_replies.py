"""Checking a passage's rewrite that came in plain text, where nothing parts it from the model's remarks."""

from rule_pool.library.terms import capitalised, names, stems
from rule_pool.rules.selection import CLAIMS
from rule_pool.text.quantities import figures
from tasks.revise.edits import Edit


def as_passage(reply: str, before: str) -> str:
    """Closed, so that it does not run into the next sentence, and in the passage's own quotation marks."""
    if '"' in before.strip('"'):
        return reply
    if not (words := reply.strip('"')):
        return ""
    if words[-1].isalnum() and words.isascii() and before.rstrip('"').endswith((".", "!", "?")):
        words += "."
    if before.startswith('"'):
        words = f'"{words}'
    return f'{words}"' if before.endswith('"') else words


def fault_in(words: str, edit: Edit, given: str) -> str:
    """Why the words may not take the passage's place, if there is a reason. Names may come from `given`."""
    if words.count("\n") > edit.text.count("\n") or len(words) > 2 * len(edit.text) + 40:
        return "said too much"
    at_fault = " ".join(edit.phrases)
    sound = {stem for stem in stems(edit.text) - stems(at_fault) if not stem.isdigit()}
    if sound and sound.isdisjoint(stems(words)):
        return "said something else"
    if any(comment.rule_id == CLAIMS for comment in edit.comments):
        return ""  # a source may well give other facts
    if lost := figures(edit.text) - figures(at_fault) - figures(words):
        return f"lost {', '.join(sorted(lost))}"
    new = (figures(words) - figures(edit.text)) | (names(words) - capitalised(f"{edit.text}\n{given}"))
    return f"brought in {', '.join(sorted(new))}" if new else ""
